import readWorkbook from 'read-excel-file/universal';
import { InputError } from '../../common/errors.ts';
import { formatTruncatedList } from '../../common/text-format.ts';
import { listZipEntries } from '../archives.ts';
import type { FormatReader } from '../format.ts';
import { checkLimit } from '../limits.ts';
import { AmbiguousInputError, catchInputError, quoteExcerpt, wrapLibraryErrors } from '../messages.ts';
import { readByteRange } from '../source.ts';
import { type Cell, createGridSheet } from '../table/grid.ts';
import { getUnsafeIntegerText } from '../text/numbers.ts';
import { readTable } from './table/table.ts';

/** A cell that holds only a clock time is a date before this one. */
const MIN_DATE_MS = Date.UTC(1904, 0, 2);

/** Large integers stay text, so that an id keeps every digit. So does a malformed number, which the table reader reports. */
function parseNumber(text: string): Cell {
  const value = Number(text);
  return Number.isNaN(value) ? text : (getUnsafeIntegerText(text) ?? value);
}

function convertToCell(value: unknown): Cell {
  if (typeof value === 'boolean') return Number(value);
  if (!(value instanceof Date)) return value as Cell;
  if (Number.isNaN(value.getTime())) return 'no date';
  // The library rounds down, so a time that is stored slightly too low comes out a millisecond early.
  const date = new Date(value.getTime() + Number(value.getUTCMilliseconds() % 100 === 99));
  // A workbook's dates have no zone.
  return date
    .toISOString()
    .slice(value.getTime() < MIN_DATE_MS ? 11 : 0, -1)
    .replace(/(T00:00:00)?\.000$/, '');
}

/** Reads the chosen sheet, or else the first that holds series. */
export const readXlsx: FormatReader = async (file, context) => {
  const byteCounter = { bytes: 0 };
  await listZipEntries(file, byteCounter);
  checkLimit('bytes of XML in a workbook', byteCounter.bytes, 'Save the sheet as CSV.');
  const sheets = await wrapLibraryErrors('workbook', () =>
    readWorkbook(readByteRange(file).slice().buffer as ArrayBuffer, { parseNumber }),
  );
  const names = sheets.filter(({ data }) => data.length > 0).map(({ sheet }) => sheet);
  const { part } = context.options;
  const requestedSheet =
    names.find((name) => name.toLowerCase() === part?.toLowerCase()) ?? sheets[Number(part) - 1]?.sheet;
  if (names.length > 1) context.preview.parts = { kind: 'Sheet', names, chosen: requestedSheet ?? names[0] };
  if (part !== undefined && !requestedSheet)
    throw new InputError(
      `There is no sheet ${quoteExcerpt(part)} (--sheet). The workbook has ${formatTruncatedList(names.map(quoteExcerpt))}.`,
    );

  let firstFailure: { problem: InputError; preview: typeof context.preview } | undefined;
  for (const { sheet, data } of sheets.filter((candidate) =>
    requestedSheet ? candidate.sheet === requestedSheet : candidate.data.length > 0,
  )) {
    const width = data.reduce((max, row) => Math.max(max, row.length), 0);
    const grid = { height: data.length, width, at: (row: number, column: number) => convertToCell(data[row][column]) };
    if (context.preview.parts) context.preview.parts = { ...context.preview.parts, chosen: sheet };
    const contents = await catchInputError(() => readTable(file.name, createGridSheet(grid), context));
    if (!(contents instanceof InputError)) {
      const others = requestedSheet ? [] : names.filter((name) => name !== sheet);
      if (others.length)
        contents.notes.unshift(
          `Read the sheet ${quoteExcerpt(sheet)}, and left out ${formatTruncatedList(others.map(quoteExcerpt))} (--sheet).`,
        );
      return contents;
    }
    if (names.length > 1) contents.message = `Sheet ${quoteExcerpt(sheet)} (--sheet): ${contents.message}`;
    // A title sheet is skipped, but a numeric sheet with an error is the intended one, so its error is thrown.
    if (
      contents instanceof AmbiguousInputError ||
      data.some((row) => row.filter((cell) => typeof cell === 'number').length > 1)
    )
      throw contents;
    firstFailure ??= { problem: contents, preview: { ...context.preview } };
  }
  Object.assign(context.preview, firstFailure?.preview);
  throw firstFailure?.problem ?? new InputError('There is no data.');
};
