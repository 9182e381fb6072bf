import { formatCountWithNoun } from '../../common/text-format.ts';
import { AmbiguousInputError } from '../messages.ts';
import type { TablePreview } from '../table-preview.ts';
import { getCellKind } from '../text/numbers.ts';
import { isKnownName, isMonotonic, listColumns, type Resolution, type Resolver } from './probe.ts';

const countFilledCells = (row: readonly string[] = []) => row.filter((cell) => cell !== '').length;

function countKnownNames(resolution: Resolution, { columns }: TablePreview): number {
  return columns.filter(({ name }) => isKnownName(resolution, name)).length;
}

/** Whether the stored `skipLines` applies to a file in which detection finds a header on another line. */
function shouldUseStoredHeader(resolution: Resolution, detected: TablePreview, skipped: TablePreview): boolean {
  if (!skipped.header) return false;
  const difference = countKnownNames(resolution, skipped) - countKnownNames(resolution, detected);
  if (difference !== 0) return difference > 0;
  // If the data rows are the same, the stored `skipLines` points at a line of units.
  return skipped.skipLines > detected.skipLines && String(skipped.rows) !== String(detected.rows);
}

/** Lines that are a header or data in this file are not skipped because other files had a title there. */
export const resolveSkipLines: Resolver = async (resolution, options) => {
  const { probe, schema, stored } = resolution;
  const { skipLines } = stored;
  if (skipLines === undefined) return [{}];
  const { table: detected } = await probe(options);
  if (detected?.skipLines === skipLines) return [{ skipLines }];
  if (!detected) return [{ skipLines }, {}];
  // The stored count corrected detection, which makes the same mistake here.
  if (schema?.detected?.skipLines === detected.skipLines && schema.detected.header === detected.header) {
    const hadHeader = schema.columns?.some(({ name }) => name);
    if (!hadHeader || (await probe({ ...options, skipLines, header: stored.header })).table?.header)
      return [{ skipLines }];
  }
  const { table: skipped } = await probe({ ...options, skipLines });
  if (!skipped?.rows.length) return [{}];
  if (detected.header) return shouldUseStoredHeader(resolution, detected, skipped) ? [{ skipLines }, {}] : [{}];
  if (skipLines < detected.skipLines) return [{}];
  if (skipped.header || countFilledCells(detected.rows[0]) < Math.min(...skipped.rows.map(countFilledCells)) / 2)
    return [{ skipLines }];
  const hasTextColumn = listColumns(detected).some(({ type }) => type === 'text' || type === 'time');
  if (schema?.detected || hasTextColumn) return [{}];
  if (resolution.isSameCommand) return [{ skipLines }];
  throw new AmbiguousInputError(
    `The earlier files had ${formatCountWithNoun(skipLines, 'line')} above the table, and this one’s first lines look like data. Say how many it has: ${skipLines} or ${detected.skipLines} (--skip-lines).`,
    [skipLines, detected.skipLines].map((count) => ({
      name: `Skip ${formatCountWithNoun(count, 'line')}`,
      options: { skipLines: count },
    })),
  );
};

/** The stored choice decides only for a first row of numbers that can name columns, such as wavelengths. */
export const resolveHeader: Resolver = async (resolution, options) => {
  const { probe, schema, stored } = resolution;
  const { header } = stored;
  if (header === undefined) return [{}];
  const { table } = await probe(options);
  if (!table || table.header === header) return [{ header }];
  if (!header) {
    const hasNames = table.columns.some(({ name, role }) => role !== 'extra' && getCellKind(name) === 'word');
    return hasNames && !schema?.detected?.header ? [{}] : [{ header }, {}];
  }
  const [firstRow = [], ...otherRows] = table.rows.map((row) =>
    row.filter((_, index) => table.columns[index].role === 'value'),
  );
  if (firstRow.length > 0 && firstRow.every((cell) => isKnownName(resolution, cell))) return [{ header }];
  const isAxis = firstRow.length > 2 && isMonotonic(firstRow) && !otherRows.every(isMonotonic);
  return [isAxis && !schema?.detected?.header ? { header } : {}];
};

/** A time or id column that the earlier files lacked states the layout. Any other difference is in detection only. */
export const resolveLayout: Resolver = async (resolution, options) => {
  const { layout } = resolution.stored;
  if (!layout) return [{}];
  const { table } = await resolution.probe(options);
  if (!table || table.layout === layout || layout === 'features') return [{ layout }];
  const decidingRole = table.layout === 'long' ? 'id' : layout === 'rows' && 'time';
  const isStated = table.columns.some(({ role, name }) => role === decidingRole && !isKnownName(resolution, name));
  return isStated ? [{}, { layout }] : [{ layout }, {}];
};
