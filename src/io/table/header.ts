import type { ReadOptions } from '../read-options.ts';
import { isClassHeader, isIdHeader, isRoleHeader } from '../text/column-names.ts';
import { getCellKind, parseNumberLeniently } from '../text/numbers.ts';
import { isDateOrClock } from '../text/times.ts';
import { COMMENT_MARK } from '../text/unquoted-text.ts';
import { countKind, getLikelyDataRows, getMaxRowWidth, isConsecutiveIndex, type SampleRow } from './sample.ts';

/** The parsed first rows of a table. */
export interface Head {
  /** Titles, comments and units above the first series. */
  skippedRows: SampleRow[];
  header?: SampleRow;
  /** Each column's unit, from a line under the header. */
  units?: string[];
  /** The line of the last row above the data: a title, a comment, the header or its units. */
  lastLine?: number;
  /** The sampling rate in Hz, if the metadata lines above the table give it. */
  rate?: number;
  data: SampleRow[];
}

/** The number of blank columns before the data, as in a sheet whose table does not begin at A1. */
export function getLeftMargin({ data }: Head): number {
  return Math.min(...data.map(({ cells }) => cells.findIndex((cell) => cell !== '')));
}

/** The shape of the rows that are almost certainly data. */
interface Body {
  rows: SampleRow[];
  medianWidth: number;
  isText: boolean[];
}

/** From this length on, a row of consecutive integers is unlikely to be a series. */
const MIN_NUMBERED_HEADER_LENGTH = 8;
const MIN_SETTING_LINE_COUNT = 2;
/** These name a time column, unless they stand under its name. */
const TIME_UNIT = /^\W?(ts|ms|secs?|seconds?|milliseconds|utc)\W?$/i;

export function splitHead(sample: SampleRow[], options: ReadOptions): Head {
  const body = describeBody(sample);
  const rows = sample.filter((row) => !row.isComment);
  const top = options.skipLines === undefined && body.rows.length > 0 ? findFirstTableRow(rows, body) : rows[0];
  if (!top) return { skippedRows: sample, data: [] };

  let header: SampleRow | undefined;
  if (options.header !== false) {
    header = isHeader(top, body) ? top : parseCommentedHeader(sample[sample.indexOf(top) - 1], body);
    if (options.header) header ??= top;
  }
  let first = rows.indexOf(top) + Number(header === top);
  const underHeader = first;
  // Some loggers follow the units with a line on how each column was measured.
  while (header && first + 1 < rows.length && first < underHeader + 2 && isUnitsRow(rows[first], body)) first++;
  const units =
    first > underHeader ? rows[underHeader].cells.map((cell) => cell.replace(/^[-(['"]+|[)\]'"]+$/g, '')) : undefined;

  const data = rows.slice(first);
  const skippedRows = sample.filter(
    (row) =>
      row.line < (data[0]?.line ?? Infinity) && row.line !== header?.line && (!units || row !== rows[underHeader]),
  );
  const rowsAboveData = sample.filter((row) => row.line < (data[0]?.line ?? 0));
  return {
    skippedRows,
    header: header && alignHeader(header, data),
    units,
    data,
    lastLine: rowsAboveData.at(-1)?.line,
    rate: parseRate(rowsAboveData),
  };
}

/** From `Sample Rate,512 Hz`, `Sample Interval,1e-5`, `tInc = 1e-5`, or a number under `Increment`. */
function parseRate(rowsAboveData: SampleRow[]): number | undefined {
  const text = rowsAboveData.map(({ cells }) => cells.slice(0, 40).join(' ')).join('\n');
  const NUMBER = '[ =:]+(\\d+(?:\\.\\d+)?(?:e[+-]?\\d+)?)';
  const [, rate, kilo] =
    new RegExp(`sampl(?:e|ing)[ _]?(?:rate|frequency)(?: \\(hz\\))?${NUMBER} ?(?:(k)?(?:hz|hertz))?$`, 'im').exec(
      text,
    ) ?? [];
  const incrementIndex = rowsAboveData.at(-2)?.cells.indexOf('Increment') ?? -1;
  const step =
    rowsAboveData.at(-1)?.cells[incrementIndex] ??
    new RegExp(`(?:sample interval|tInc)${NUMBER}(?: ?s)?$`, 'im').exec(text)?.[1];
  const rateHz = rate ? Number(rate) * (kilo ? 1000 : 1) : Number((1 / Number(step)).toPrecision(9));
  return rateHz > 0 && rateHz < Infinity ? rateHz : undefined;
}

function describeBody(sample: SampleRow[]): Body {
  const rows = getLikelyDataRows(sample);
  const widths = rows.map((row) => row.cells.length).sort((a, b) => a - b);
  const isText = Array.from(
    { length: getMaxRowWidth(rows) },
    (_, column) => rows.filter((row) => row.kinds[column] === 'word').length > rows.length / 2,
  );
  return { rows, medianWidth: widths[widths.length >> 1] ?? 0, isText };
}

/** Counts the numbers and the words that `row` has in the body's numeric columns. */
function countCellKinds(row: SampleRow, body: Body): { numbers: number; words: number } {
  const kinds = row.kinds.filter((_, column) => !body.isText[column]);
  return { numbers: countKind(kinds, 'number'), words: countKind(kinds, 'word') };
}

/** The header, or else the first series. */
function findFirstTableRow(rows: SampleRow[], body: Body): SampleRow | undefined {
  // `Rate,250` could be a short series, so the search for a header goes on until a row that cannot be anything else.
  const firstSeriesIndex = rows.findIndex(
    (row) => isSeries(row, body) && (row.cells.length >= body.medianWidth || countCellKinds(row, body).numbers > 2),
  );
  // Where every row of data starts with a number or a time, lines that start with a word may all be settings.
  const hasDataStart = ({ cells, kinds }: SampleRow) => kinds[0] === 'number' || isDateOrClock(cells[0]);
  const firstDataIndex = body.rows.every(hasDataStart) ? rows.findIndex(hasDataStart) : -1;
  const end = Math.max(firstSeriesIndex, firstDataIndex);
  if (body.medianWidth === 1 && firstDataIndex >= MIN_SETTING_LINE_COUNT && rows[firstDataIndex - 1].cells.length > 1)
    return rows[firstDataIndex];
  // R's header is one cell short. So may a title be, but `Bench run 12` mixes words and numbers.
  const mayBeShortHeader = ({ cells, kinds }: SampleRow) =>
    cells.length > 1 && cells.length === body.medianWidth - 1 && !(kinds.includes('word') && kinds.includes('number'));
  const headers = rows
    .slice(0, end < 0 ? rows.length : end)
    .filter((row) => (row.cells.length >= body.medianWidth || mayBeShortHeader(row)) && isHeader(row, body));
  const fullWidth = headers.filter((row) => row.cells.length >= body.medianWidth);
  const withRoles = fullWidth.filter(
    (row, index) =>
      hasRoleNames(row, body) &&
      !(index > 0 && TIME_UNIT.test(row.cells[0]) && hasRoleNames(fullWidth[index - 1], body)),
  );
  return (
    withRoles.findLast((row) => !row.kinds.includes('number')) ??
    withRoles[0] ??
    fullWidth.find((row) => row.cells.includes('Increment')) ??
    fullWidth
      .filter((row) => row.cells.length === getMaxRowWidth(body.rows))
      .sort((a, b) => countBlanks(a) - countBlanks(b))[0] ??
    headers.at(-1) ??
    rows.find((row) => isSeries(row, body)) ??
    rows[0]
  );
}

/** Counts blank cells, with a minimum of 1, since an unnamed index column leaves one. */
function countBlanks(row: SampleRow): number {
  return Math.max(1, countKind(row.kinds, 'gap'));
}

function isSeries(row: SampleRow, body: Body): boolean {
  if (isHeader(row, body)) return false;
  const { numbers, words } = countCellKinds(row, body);
  if (row.cells.length >= body.medianWidth || row.kinds[0] === 'number') return true;
  return numbers > words || (words === 0 && row.kinds.includes('gap'));
}

function isHeader(row: SampleRow, body: Body): boolean {
  const { numbers, words } = countCellKinds(row, body);
  return words > numbers || hasRoleNames(row, body) || isNumberedHeader(row, body);
}

/** A word such as `target` that comes again further down is a class, and not the name of a column. */
function hasRoleNames(row: SampleRow, body: Body): boolean {
  if (!isMonotonicRow(row)) return false;
  return row.cells.some(
    (cell, column) =>
      row.kinds[column] === 'word' &&
      isRoleHeader(cell) &&
      !body.rows.some((other) => other !== row && other.cells[column] === cell),
  );
}

function getNumberCells(row: SampleRow): string[] {
  return row.cells.filter((_, column) => row.kinds[column] === 'number');
}

/** Whether the row's numbers are monotonic, as numeric column names such as times or wavelengths are. */
function isMonotonicRow(row: SampleRow): boolean {
  const values = getNumberCells(row).map((cell) => parseNumberLeniently(cell) ?? 0);
  return new Set(values.slice(1).map((value, index) => Math.sign(value - values[index]))).size <= 1;
}

/** A header such as pandas's `,0,1,2`. */
function isNumberedHeader(row: SampleRow, body: Body): boolean {
  const numbers = getNumberCells(row);
  const others = body.rows.filter((other) => other !== row);
  if (others.length === 0 || numbers.length < 2 || row.cells.length < body.medianWidth - 1) return false;
  if (row.cells[0] === '' && others.every((other) => other.cells[0] !== '')) {
    if (isConsecutiveIndex(numbers) || (numbers.length > 2 && isMonotonicRow(row) && hasIndex(others))) return true;
  }
  if (!isConsecutiveIndex(numbers) || others.some((other) => isConsecutiveIndex(getNumberCells(other)))) return false;
  if (numbers.length >= MIN_NUMBERED_HEADER_LENGTH) return true;
  // A short count may well be a series, unless the rest of the table is written differently.
  const hasFractions = others.some((other) => getNumberCells(other).some((cell) => /[.,]/.test(cell)));
  return hasFractions && !row.kinds.includes('word') && row.cells.length >= getMaxRowWidth(others);
}

function hasIndex(rows: SampleRow[]): boolean {
  return rows.every((row) => row.kinds[0] === 'word' || /^\d+$/.test(row.cells[0]));
}

/** NumPy writes its header as a comment. */
function parseCommentedHeader(row: SampleRow | undefined, body: Body): SampleRow | undefined {
  if (!row?.isComment) return undefined;
  const first = row.cells[0].replace(COMMENT_MARK, '');
  const cells = first ? [first, ...row.cells.slice(1)] : row.cells.slice(1);
  const header = { ...row, cells, kinds: cells.map(getCellKind) };
  return cells.length === getMaxRowWidth(body.rows) && isHeader(header, body) ? header : undefined;
}

/** `,mV,mV` or a row of dashes under the header. */
function isUnitsRow(row: SampleRow, body: Body): boolean {
  // Past the data's last column, a line of units may hold settings.
  if (
    row.kinds.slice(0, getMaxRowWidth(body.rows)).includes('number') ||
    body.rows.length === 0 ||
    row.cells.some(isDateOrClock)
  )
    return false;
  const isRule = row.cells.every((cell) => /^-*$/.test(cell));
  const numberColumns = body.medianWidth - body.isText.filter(Boolean).length;
  return isRule || countCellKinds(row, body).words >= Math.max(1, (numberColumns - 1) / 2);
}

/** R leaves the header without a cell for its row names. */
function alignHeader(header: SampleRow, data: SampleRow[]): SampleRow {
  const longer = data.filter((row) => row.cells.length === header.cells.length + 1);
  if (longer.length <= data.length / 2) return header;
  const firstIsNamed = isIdHeader(header.cells[0]) || isClassHeader(header.cells[0]);
  const hasRowNames =
    isConsecutiveIndex(data.map((row) => row.cells[0])) || data.every((row) => row.kinds[0] === 'word');
  if (!data.every((row) => row.startsQuoted) && (firstIsNamed || !hasRowNames)) return header;
  return { ...header, cells: ['', ...header.cells], kinds: ['gap', ...header.kinds] };
}
