import { guardFormula } from '../formula-guard.ts';
import { NO_CLASS_PLACEHOLDER } from '../placeholders.ts';
import { needsQuoting } from '../text/unquoted-text.ts';

type Row = readonly (string | number)[];

function formatCell(cell: Row[number]): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = guardFormula(cell);
  // Papa's writer has the same rule, but setting it up for each row takes most of an export's time.
  const needsQuotes = /[",\r\n\ufeff]|^ | $/.test(text) || needsQuoting(text) || NO_CLASS_PLACEHOLDER.test(text);
  return needsQuotes ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Cells between commas that are safe to open in a spreadsheet, and whose every string reads back unchanged. */
export function formatCsvCells(row: Row): string {
  return row.map(formatCell).join();
}

export function formatCsvLine(row: Row): string {
  return `${formatCsvCells(row)}\n`;
}

export function writeCsv(header: string[], rows: Iterable<Row>): string {
  return formatCsvLine(header) + Array.from(rows, formatCsvLine).join('');
}

/** Some rows of a table that is written in parts. Only the first part has the header. */
export function formatCsvChunk(
  columns: string[],
  rows: readonly Record<string, Row[number]>[],
  isFirstChunk: boolean,
): string {
  const lines = rows.map((row) => formatCsvLine(columns.map((column) => row[column] ?? '')));
  return (isFirstChunk ? formatCsvLine(columns) : '') + lines.join('');
}
