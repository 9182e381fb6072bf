import { formatCountWithNoun, formatTruncatedList } from '../../common/text-format.ts';
import { formatLineNumbers, quoteExcerpt } from '../messages.ts';
import type { ReadOptions } from '../read-options.ts';
import { isClassHeader } from '../text/column-names.ts';
import { parseNumberLeniently } from '../text/numbers.ts';
import { formatColumnReference, isLikelyClassCodes } from './column.ts';
import { isTall } from './layout.ts';
import type { TablePlan } from './plan.ts';
import type { IgnoreReason } from './roles.ts';
import { isConsecutiveIndex } from './sample.ts';

/** What was assumed or left out, and the choice that changes it. */
export function listPlanNotes(plan: TablePlan, options: ReadOptions): string[] {
  return [
    ...generateHeadNotes(plan, options),
    ...generateRoleNotes(plan, options),
    ...(plan.layout === 'rows' || plan.layout === 'features' ? generateRowLayoutNotes : generateSampleLayoutNotes)(
      plan,
      options,
    ),
    ...generateFormatNotes(plan),
  ];
}

function* generateHeadNotes({ head, valueColumns, layout }: TablePlan, options: ReadOptions): Iterable<string> {
  const { header, data, skippedRows } = head;
  if (skippedRows.length > 0) {
    const lines = formatLineNumbers(skippedRows.map(({ line }) => line));
    yield `Skipped ${lines} above the data, starting ${quoteExcerpt(skippedRows[0].cells[0] || skippedRows[0].cells.join(' '))}.`;
  }
  if (options.header !== undefined) return;
  if (header && !header.kinds.includes('word')) {
    yield `The numbers on line ${header.line} were read as a header. If they are a series, turn the header off (--no-header).`;
  }
  const firstRow = valueColumns.map(({ index }) => data[0].cells[index] ?? '');
  if (
    layout === 'rows' &&
    !header &&
    data.length > 1 &&
    firstRow.length > 2 &&
    (isConsecutiveIndex(firstRow) || isLongRamp(firstRow))
  ) {
    yield `Line ${data[0].line} rises evenly, and was read as a series. If it names the columns, turn the header on (--header).`;
  }
}

const MIN_RAMP_LENGTH = 8;
const MAX_TYPICAL_CHANNEL_COUNT = 8;

function isLongRamp(cells: string[]): boolean {
  const values = cells.map((cell) => parseNumberLeniently(cell) ?? Number.NaN);
  const step = values[1] - values[0];
  const isEven = (value: number, index: number) => Math.abs(value - values[0] - index * step) < step / 10;
  return values.length >= MIN_RAMP_LENGTH && values.every(isEven);
}

const IGNORE_EXPLANATIONS: Record<Exclude<IgnoreReason, 'chosen'>, string> = {
  index: 'an index is not a sample. It can be chosen as the id (--id-column)',
  empty: 'nothing is there',
  time: 'a second time is not a channel. It can be chosen as the time (--time-column)',
};

function* generateRoleNotes({ roles }: TablePlan, options: ReadOptions): Iterable<string> {
  const { label, ignored } = roles;
  if (label && options.labelColumn === undefined && !isClassHeader(label.name)) {
    yield `The classes come from ${formatColumnReference(label)}.`;
  }
  for (const [reason, explanation] of Object.entries(IGNORE_EXPLANATIONS)) {
    const columns = [...ignored.keys()].filter((column) => ignored.get(column) === reason);
    if (columns.length > 0)
      yield `Left out ${formatTruncatedList(columns.map(formatColumnReference))}: ${explanation}.`;
  }
}

function* generateSampleLayoutNotes(
  { roles, layout, valueColumns }: TablePlan,
  options: ReadOptions,
): Iterable<string> {
  const unorderedColumns = valueColumns.filter((column) => roles.unorderedTimes?.has(column));
  if (unorderedColumns.length > 0 && roles.time.length === 0)
    yield `The values in ${formatTruncatedList(unorderedColumns.map(formatColumnReference))} are not in order, so they were read as a signal and not as times. To sort the rows by a column, choose it (--time-column).`;
  if (options.layout) return;
  if (roles.time.length === 0)
    yield 'There is no time column. Each row was read as one sample, in the file’s order (--layout).';
  if (layout === 'recording' && valueColumns.length > MAX_TYPICAL_CHANNEL_COUNT)
    yield `The ${valueColumns.length} columns were read as channels of one recording. If each column or each row is a series, choose that layout (--layout columns or --layout rows).`;
}

function* generateRowLayoutNotes(plan: TablePlan, options: ReadOptions): Iterable<string> {
  const { columns, roles, valueColumns } = plan;
  const first = valueColumns[0];
  if (!roles.label && options.labelColumn === undefined) {
    for (const column of new Set([first, valueColumns[valueColumns.length - 1]])) {
      if (!isLikelyClassCodes(column, columns)) continue;
      yield `The few repeated whole numbers in ${formatColumnReference(column)} were read as samples. If they are classes, ` +
        `choose the class column (--label-column ${column.index + 1}).`;
    }
  }
  if (!roles.id && options.idColumn === undefined && !first.isNumbered && first.cells.length > 2) {
    if (isConsecutiveIndex(first.cells)) {
      yield `The count in ${formatColumnReference(first)} was read as samples. If it numbers the rows, choose it as the id ` +
        `(--id-column ${first.index + 1}); if it is the class, as the class column (--label-column ${first.index + 1}).`;
    }
  }
  if (roles.extras.size > (options.extraColumns?.length ?? 0)) {
    const extras = columns.filter((column) => roles.extras.has(column));
    yield `Kept ${formatTruncatedList(extras.map(formatColumnReference))} beside the samples, for filters and exports.`;
  }
  if (isTall(plan) && !options.layout) {
    yield `Each row was read as a series of ${formatCountWithNoun(valueColumns.length, 'sample')}. If the rows follow one another in time, choose the layout (--layout recording or --layout columns).`;
  }
}

function* generateFormatNotes({ valueColumns, decimal, sheet, layout }: TablePlan): Iterable<string> {
  const nameMatches = valueColumns.map(({ name, isNumbered }) => (isNumbered ? /^\D*(\d+)$/.exec(name) : null));
  const getStem = (match: RegExpExecArray) => match[0].slice(0, -match[1].length);
  const stems = new Set(nameMatches.flatMap((match) => (match ? [getStem(match)] : [])));
  const outOfOrderIndex = nameMatches.findIndex(
    (match, index) => Number(match?.[1]) < Number(nameMatches[index - 1]?.[1]),
  );
  if (layout === 'rows' && stems.size === 1 && outOfOrderIndex > 0) {
    yield `The samples were kept in the file's order, though ${quoteExcerpt(valueColumns[outOfOrderIndex].name)} comes after ` +
      `${quoteExcerpt(valueColumns[outOfOrderIndex - 1].name)}.`;
  }
  if (decimal || !sheet.text || sheet.text.separator === 'comma') return;
  const ambiguousCell = valueColumns.flatMap(({ cells }) => cells).find((cell) => cell.includes('.'));
  if (ambiguousCell) {
    yield `${quoteExcerpt(ambiguousCell)} was read with a decimal point. If points group thousands, choose the decimal comma (--decimal comma).`;
  }
}
