import type { ReadOptions } from '../read-options.ts';
import { findColumn } from './chosen-roles.ts';
import type { Column } from './column.ts';

/**
 * The choices for our own table with labels: `id`, the user's columns, `label,source,confidence`, and the samples.
 * A confidence is a number, so it would otherwise be taken for a channel or a feature.
 */
export function addExportedColumnOptions(columns: readonly Column[], options: ReadOptions): ReadOptions {
  const getNameAt = (index: number) => columns[index]?.name;
  const labelIndex = columns.findIndex(
    ({ name, index }) => name === 'label' && getNameAt(index + 1) === 'source' && getNameAt(index + 2) === 'confidence',
  );
  if (getNameAt(0) !== 'id' || labelIndex < 0) return options;
  const { idColumn, labelColumn, timeColumn, channelColumn, ignoreColumns = [], extraColumns = [] } = options;
  const chosen = [idColumn, labelColumn, timeColumn, channelColumn, ...ignoreColumns, ...extraColumns].map(
    (choice) => choice && findColumn(columns, choice),
  );
  const getNumberIfUnassigned = (index: number) => (chosen.includes(columns[index]) ? undefined : String(index + 1));
  const isLong = ['time', 'sample'].includes(getNameAt(labelIndex + 3)) && (options.layout ?? 'long') === 'long';
  const roles = {
    idColumn: idColumn ?? getNumberIfUnassigned(0),
    labelColumn: labelColumn ?? getNumberIfUnassigned(labelIndex),
  };
  const extras = columns.slice(0, labelIndex + 3).flatMap(({ index }) => getNumberIfUnassigned(index) ?? []);
  return {
    ...options,
    ...roles,
    extraColumns: [...extraColumns, ...extras.filter((number) => !Object.values(roles).includes(number))],
    ...(isLong && { layout: 'long', timeColumn: timeColumn ?? getNumberIfUnassigned(labelIndex + 3) }),
  };
}
