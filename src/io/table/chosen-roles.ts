import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun, formatTruncatedList } from '../../common/text-format.ts';
import { quoteExcerpt } from '../messages.ts';
import type { ReadOptions } from '../read-options.ts';
import type { Column } from './column.ts';
import { getColumnRole, type Roles } from './roles.ts';

/** A numeric `choice` is a position before it is a name, so that columns under the header `0,1,2` are unambiguous. */
export function findColumn(columns: readonly Column[], choice: string): Column | undefined {
  const normalizedChoice = choice.trim().toLowerCase();
  return (
    (/^\d+$/.test(normalizedChoice) ? columns[Number(normalizedChoice) - 1] : undefined) ??
    columns.find(({ name }) => name === choice) ??
    columns.find(({ name }) => name.trim().toLowerCase() === normalizedChoice)
  );
}

/** The roles that the user has set. */
export function resolveChosenRoles(columns: Column[], options: ReadOptions): Roles {
  const roles: Roles = { time: [], extras: new Set(), ignored: new Map() };
  const resolveColumn = (choice: string | undefined, flag: string): Column | undefined => {
    if (choice === undefined || choice === 'none') return undefined;
    const column = findColumn(columns, choice);
    if (column && getColumnRole(column, roles) === 'value') return column;
    if (column ? roles.ignored.has(column) : flag === '--label-column' && choice === 'folder') return undefined;
    const names = columns.filter(({ name }) => name).map(({ name }) => quoteExcerpt(name));
    const columnSummary = `${formatCountWithNoun(columns.length, 'column')}${names.length > 0 ? `: ${formatTruncatedList(names)}` : ', and no header'}`;
    roles.problem ??= new InputError(
      column
        ? `Column ${quoteExcerpt(choice)} is chosen for two things. Choose another (${flag}).`
        : `There is no column ${quoteExcerpt(choice)} (${flag}). The table has ${columnSummary}.`,
    );
    return undefined;
  };
  roles.id = resolveColumn(options.idColumn, '--id-column');
  roles.label = resolveColumn(options.labelColumn, '--label-column');
  roles.channel = resolveColumn(options.channelColumn, '--channel-column');
  const time = resolveColumn(options.timeColumn, '--time-column');
  if (time) roles.time = [time];
  for (const choice of options.ignoreColumns ?? []) {
    const column = resolveColumn(choice, '--ignore-columns');
    if (column) roles.ignored.set(column, 'chosen');
  }
  for (const choice of options.extraColumns ?? []) {
    const column = resolveColumn(choice, '--extra-columns');
    if (column) roles.extras.add(column);
  }
  return roles;
}
