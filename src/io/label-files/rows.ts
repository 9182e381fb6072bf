import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun, formatTruncatedList } from '../../common/text-format.ts';
import { SOURCES } from '../../data/label.ts';
import { getClassKey, hasLabel, type LabelFileRow } from '../../data/label-file.ts';
import { checkLimit } from '../limits.ts';
import { quoteExcerpt } from '../messages.ts';
import { NO_CLASS_PLACEHOLDER } from '../placeholders.ts';
import { parseNumberLeniently } from '../text/numbers.ts';
import type { Rows } from '../text/rows.ts';
import type { LabelColumns } from './columns.ts';
import type { TableHead } from './header.ts';
import { AmbiguousLabelFileError, type LabelReadOptions } from './options.ts';
import { parseRowSpan } from './span-columns.ts';
import type { LabelTable } from './tables.ts';

const getCell = (row: Rows, column: number) => (column < 0 ? '' : row.cell(column));

function parseRound(row: Rows, column: number): number | undefined {
  const round = parseNumberLeniently(getCell(row, column));
  if (Number.isNaN(round)) return undefined;
  if (round !== undefined && Number.isSafeInteger(round) && round >= 0 && round < 2 ** 30) return round;
  throw new InputError(
    `On line ${row.line}, the round ${quoteExcerpt(row.cell(column))} is not a whole number from 0 to ${2 ** 30 - 1}.`,
  );
}

function parseConfidence(row: Rows, column: number): number | undefined {
  const confidence = parseNumberLeniently(getCell(row, column));
  if (Number.isNaN(confidence)) return undefined;
  if (confidence !== undefined && confidence >= 0 && confidence <= 1) return confidence;
  throw new InputError(
    `On line ${row.line}, the confidence ${quoteExcerpt(row.cell(column))} is not a number from 0 to 1.`,
  );
}

function parseRow(row: Rows, columns: LabelColumns, options: LabelReadOptions): LabelFileRow {
  const { optionalColumns = [] } = options;
  row.checkQuotes();
  if (row.width > columns.count) {
    throw new InputError(
      `On line ${row.line} there are ${row.width} cells where ${columns.count} are expected: ` +
        `${formatTruncatedList(row.cells().map(quoteExcerpt))}. Put quotes around a name that holds the separator.`,
    );
  }
  const isPlaceholder = !row.isQuoted(columns.label) && NO_CLASS_PLACEHOLDER.test(row.cell(columns.label));
  const id = columns.id < 0 ? '' : row.id(columns.id);
  const entry: LabelFileRow = {
    ...(columns.span ? parseRowSpan(row, id, columns.span, options) : { id }),
    label: isPlaceholder ? '' : row.className(columns.label),
  };
  if (entry.label !== '') {
    const sourceName = getCell(row, columns.source).trim().toLowerCase();
    const source = SOURCES.find((candidate) => candidate === sourceName);
    if (source) entry.source = source;
    const round = source === 'model' ? undefined : parseRound(row, columns.round);
    if (round !== undefined) entry.round = round;
    if (source === 'model' && optionalColumns.includes('confidence'))
      entry.confidence = parseConfidence(row, columns.confidence);
  }
  if (hasLabel(entry) && entry.id === '')
    throw new InputError(`On line ${row.line}, the label ${quoteExcerpt(entry.label)} has no id.`);
  if (!hasLabel(entry) && /^(yes|true|1)$/i.test(getCell(row, columns.unsure).trim())) entry.unsure = true;
  if (optionalColumns.includes('note') && getCell(row, columns.note)) entry.note = row.id(columns.note);
  return entry;
}

/** Gives each class the first of its equivalent spellings, and appends what it did to `notes`. */
export function unifyClassNames(rows: readonly LabelFileRow[], notes: string[]): void {
  const spellings = Map.groupBy(new Set(rows.map(({ label }) => label)), getClassKey);
  const unifiedNames = new Map<string, string>();
  for (const names of spellings.values()) {
    if (names.length === 1) continue;
    for (const name of names) unifiedNames.set(name, names[0]);
    notes.push(
      `Read ${formatTruncatedList(names.map(quoteExcerpt))} as one class. They differ only in spaces, Unicode form or a trailing ".0".`,
    );
  }
  for (const row of rows) row.label = unifiedNames.get(row.label) ?? row.label;
}

/** Combines two rows of one id. A label takes precedence over a prediction, and a prediction over a blank. */
export function mergeRows(first: LabelFileRow, second: LabelFileRow, locations: readonly string[]): LabelFileRow {
  if (hasLabel(first) && hasLabel(second) && getClassKey(first.label) !== getClassKey(second.label))
    throw new InputError(
      `The id ${quoteExcerpt(first.id)} has the label ${quoteExcerpt(first.label)} ${locations[0]} and ` +
        `${quoteExcerpt(second.label)} ${locations[1]}. Keep one of them.`,
    );
  const merged = { ...(hasLabel(first) || (first.label && !hasLabel(second)) ? first : second) };
  if (!hasLabel(merged) && (first.unsure || second.unsure)) merged.unsure = true;
  if (first.note || second.note) merged.note = [...new Set([first.note, second.note])].filter(Boolean).join('\n');
  return merged;
}

/** The rows that have a class, an unsure mark or a note, each id once. Appends what it skipped to `notes`. */
export function readLabelRows(
  table: LabelTable,
  head: TableHead,
  columns: LabelColumns,
  options: LabelReadOptions,
  notes: string[],
): LabelFileRow[] {
  const row = head.openRows();
  const entries = new Map<string, { entry: LabelFileRow; line: number }>();
  const placeholders: string[] = [];
  while (row.next()) {
    if (row.line < (head.header ? head.header.line + 1 : head.data[0].line) || row.isComment()) continue;
    const entry = parseRow(row, columns, options);
    if (entry.label === '' && row.cell(columns.label) !== '') placeholders.push(row.cell(columns.label));
    if (entry.id === '' || !(entry.label || entry.unsure || entry.note)) continue;
    // A note may really contain U+FFFD, so it is accepted once an encoding is chosen.
    const garbled = [entry.id, entry.label, options.encoding ? '' : entry.note].find((text) =>
      text?.includes('\uFFFD'),
    );
    if (garbled && table.listEncodings)
      throw new AmbiguousLabelFileError(
        `On line ${row.line}, ${quoteExcerpt(garbled)} is garbled, because the file has another encoding. Choose the encoding`,
        'encoding',
        table.listEncodings(),
      );
    const earlier = entries.get(entry.id);
    if (!earlier) checkLimit('series', entries.set(entry.id, { entry, line: row.line }).size);
    else
      entries.set(entry.id, {
        entry: mergeRows(earlier.entry, entry, [`on line ${earlier.line}`, `on line ${row.line}`]),
        line: hasLabel(earlier.entry) ? earlier.line : row.line,
      });
  }
  if (placeholders.length > 0)
    notes.push(
      `Read ${formatTruncatedList([...new Set(placeholders)].map(quoteExcerpt))} as no class, in ${formatCountWithNoun(placeholders.length, 'row')}. ` +
        'In a CSV file, quotes make such text a class.',
    );
  const rows = Array.from(entries.values(), ({ entry }) => entry);
  // The workbench's own label export has both columns, and its class names are exact.
  if (columns.source < 0 || columns.unsure < 0) unifyClassNames(rows, notes);
  return rows;
}
