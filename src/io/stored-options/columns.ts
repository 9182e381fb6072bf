import type { ReadOptions, SchemaColumn } from '../read-options.ts';
import type { TablePreview } from '../table-preview.ts';
import {
  isKnownName,
  isMonotonic,
  isSameName,
  listColumns,
  type ProbedColumn,
  type Resolution,
  type Resolver,
} from './probe.ts';

const OPTION_BY_ROLE = {
  id: 'idColumn',
  class: 'labelColumn',
  time: 'timeColumn',
  channel: 'channelColumn',
  ignored: 'ignoreColumns',
  extra: 'extraColumns',
} as const;

type Role = keyof typeof OPTION_BY_ROLE;

/** A column's name, its number from 1, `none` or `folder`. */
interface Choice {
  readonly role: Role;
  readonly value: string;
}

const ROLES = Object.keys(OPTION_BY_ROLE) as Role[];
const isListRole = (role: Role) => role === 'ignored' || role === 'extra';
const isNumber = (value: string) => /^\s*\d+\s*$/.test(value);
const isKeyword = ({ role, value }: Choice) => value === 'none' || (role === 'class' && value === 'folder');
const isDistinct = ({ cells }: ProbedColumn) => new Set(cells).size === cells.length;

function listChoices(options: ReadOptions): Choice[] {
  return ROLES.flatMap((role) => [options[OPTION_BY_ROLE[role]] ?? []].flat().map((value) => ({ role, value })));
}

function toOptions(choices: readonly Choice[]): ReadOptions {
  return Object.fromEntries(
    Array.from(
      Map.groupBy(choices, ({ role }) => role),
      ([role, group]) => [OPTION_BY_ROLE[role], isListRole(role) ? group.map(({ value }) => value) : group[0].value],
    ),
  );
}

function findByChoice<Column extends SchemaColumn>(columns: readonly Column[], value: string): Column | undefined {
  return columns.find(({ number, name }) => (isNumber(value) ? number === Number(value) : isSameName(name, value)));
}

/** Whether the cells can be those of a column with this role, and of the earlier column's type where that is known. */
function matchesRole(column: ProbedColumn, role: Role, earlierType?: SchemaColumn['type']): boolean {
  const { type, cells } = column;
  if (role === 'time') return type === 'time' || isMonotonic(cells);
  if (type === 'empty' || earlierType === 'empty') return role !== 'id';
  if (type === 'fraction') return earlierType ? earlierType === type : isListRole(role);
  return type !== 'time' || (earlierType ?? type) === type;
}

/** A stored `none` applies to a column that the earlier files had, and not to a new one. */
function shouldKeepKeyword(resolution: Resolution, columns: readonly ProbedColumn[], { role }: Choice): boolean {
  const detected = columns.find((column) => column.role === role);
  if (!detected?.name || isKnownName(resolution, detected.name)) return true;
  const { schema, extraNames, isSameCommand, stored } = resolution;
  if (listChoices(stored).some(({ value }) => findByChoice([detected], value))) return true;
  return Boolean(isSameCommand && !schema && !extraNames && role !== 'time');
}

/** Finds the chosen column in a table with a header: by its earlier name, or else by what it holds. */
function findNamedColumn(resolution: Resolution, columns: readonly ProbedColumn[], { role, value }: Choice) {
  const { schema, extraNames = [] } = resolution;
  const earlier = findByChoice(schema?.columns ?? [], value);
  const name = isNumber(value) ? earlier?.name : value;
  const atIndex = findByChoice(columns, String(earlier?.number ?? value));
  if (earlier && atIndex?.name === earlier.name) return atIndex;
  const named = name ? columns.find((column) => isSameName(column.name, name)) : undefined;
  if (named || (name && isListRole(role))) return named;

  const detected = columns.find((column) => column.role === role && !isKnownName(resolution, column.name));
  if (detected && !isListRole(role)) return detected;
  const isAvailable = (column: ProbedColumn) =>
    (column.role === role || column.role === 'extra' || column.role === 'ignored' || column.role === 'value') &&
    (!isKnownName(resolution, column.name) || (role === 'extra' && extraNames.includes(column.name))) &&
    !(column.role === 'value' && column.type === 'fraction' && /\d$/.test(column.name) && role !== 'time') &&
    matchesRole(column, role, earlier?.type);
  const fallback = atIndex && isAvailable(atIndex) ? atIndex : undefined;
  if (role !== 'id' || (name && !earlier) || (fallback && fallback.type !== 'time' && isDistinct(fallback)))
    return fallback;
  // Dates or repeated cells at the stored position are ids only if no other column can be.
  const others = columns.filter(
    (column) => column.role === 'extra' && column.type !== 'time' && isAvailable(column) && isDistinct(column),
  );
  return others.length === 1 ? others[0] : fallback;
}

/** The earlier files' columns that hold no samples. Without a schema, they are assumed to come first. */
export function listEarlierColumns({ schema, stored, extraNames = [], hasClasses }: Resolution): SchemaColumn[] {
  if (schema?.columns) return schema.columns.filter(({ role }) => role !== 'value');
  const choices = listChoices(stored).filter((choice) => !isKeyword(choice));
  const columns: SchemaColumn[] = choices
    .filter(({ value }) => isNumber(value))
    .map(({ role, value }) => ({ role, number: Number(value), name: '' }));
  const unnumbered = [
    ...choices.filter(({ role, value }) => !isNumber(value) && !isListRole(role)),
    ...(hasClasses ? [] : extraNames).map((value) => ({ role: 'extra' as const, value })),
  ];
  let number = 1;
  for (const { role, value } of unnumbered) {
    while (columns.some((column) => column.number === number)) number++;
    columns.push({ role, number, name: value });
  }
  return columns;
}

/** Without a header, each column has the role that its position had, if its cells allow that. */
function listPositionalChoices(resolution: Resolution, columns: readonly ProbedColumn[]): Choice[][] {
  const earlierColumns = listEarlierColumns(resolution);
  // Detection joins a date and a clock column, which one option cannot name.
  const hasSplitTime = earlierColumns.filter(({ role }) => role === 'time').length > 1;
  const choices = earlierColumns.flatMap(({ number, role, type, name }) => {
    const column = findByChoice(columns, String(number));
    if (!column || role === 'value' || (role === 'time' && hasSplitTime)) return [];
    const isAssumed = !type && name !== '';
    const isSample = isAssumed && role !== 'time' && column.type === columns.at(-1)?.type;
    return !isSample && matchesRole(column, role, type) ? [{ role, value: String(number) }] : [];
  });
  // New files mostly lack the class column, and the columns after it move up.
  const classNumber = earlierColumns.find(({ role }) => role === 'class')?.number ?? Infinity;
  const withoutClass = earlierColumns.flatMap(({ number, role, type }) => {
    const column = findByChoice(columns, String(number - Number(number > classNumber)));
    const isKept = column && role !== 'value' && role !== 'class' && matchesRole(column, role, type);
    return isKept ? [{ role, value: String(column.number) }] : [];
  });
  return classNumber < Infinity ? [choices, withoutClass, []] : [choices, []];
}

/** The preview omits the middle of a wide table, unless those columns are chosen. */
async function probeColumns(resolution: Resolution, options: ReadOptions, table: TablePreview) {
  const columns = listColumns(table);
  if (columns.length === table.columnCount) return columns;
  const values = [
    ...listChoices(resolution.stored).flatMap((choice) => (isKeyword(choice) ? [] : choice.value)),
    ...listEarlierColumns(resolution).map(({ name, number }) => (table.header && name) || String(number)),
  ].filter((value) => !findByChoice(columns, value));
  const lookup = values.length > 0 ? await resolution.probe({ ...options, extraColumns: values }) : {};
  const hidden = (lookup.table ? listColumns(lookup.table) : [])
    .filter(({ number }) => !findByChoice(columns, String(number)))
    .map((column) => ({ ...column, role: 'value' as const }));
  return [...columns, ...hidden].sort((a, b) => a.number - b.number);
}

/** Column choices carry over by name. Positions count only where a file has no names, or the earlier ones had none. */
export const resolveColumns: Resolver = async (resolution, options) => {
  const storedChoices = listChoices(resolution.stored);
  if (storedChoices.length === 0 && listEarlierColumns(resolution).length === 0) return [{}];
  const { table } = await resolution.probe(options);
  if (!table) return [toOptions(storedChoices.filter(isKeyword))];
  const columns = await probeColumns(resolution, options, table);
  const keywords = storedChoices.filter(isKeyword);
  const keptKeywords = keywords.filter((choice) => shouldKeepKeyword(resolution, columns, choice));
  const columnChoices = storedChoices.filter((choice) => !isKeyword(choice));

  let alternatives = listPositionalChoices(resolution, columns);
  if (table.header) {
    const found = columnChoices.flatMap((choice) => {
      const column = findNamedColumn(resolution, columns, choice);
      if (!column) return [];
      return findByChoice(columns, choice.value) === column ? choice : { ...choice, value: String(column.number) };
    });
    const isNameKnown = ({ value }: Choice) =>
      !isNumber(value) || Boolean(findByChoice(resolution.schema?.columns ?? [], value)?.name);
    alternatives = columnChoices.every(isNameKnown) ? [found] : [found, columnChoices, found.filter(isNameKnown)];
  }

  const explicitColumns = listChoices(options).flatMap(({ value }) => findByChoice(columns, value) ?? []);
  const isUnassigned = ({ role, value }: Choice) =>
    !(OPTION_BY_ROLE[role] in options) && !findByChoice(explicitColumns, value);
  return [keptKeywords, keywords].flatMap((keywordChoices) =>
    alternatives.map((choices) => toOptions([...keywordChoices, ...choices.filter(isUnassigned)])),
  );
};
