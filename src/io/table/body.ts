import type { Progress } from '../../common/parallel.ts';
import { formatTruncatedList } from '../../common/text-format.ts';
import { formatLineNumbers } from '../messages.ts';
import type { Rows } from '../text/rows.ts';
import { getLeftMargin } from './header.ts';
import type { TablePlan } from './plan.ts';
import { createRowValidator } from './validation.ts';

const CELLS_PER_PROGRESS_REPORT = 1 << 17;

/** Called for a row with no cell. `isBlankLine` is true for a line of text that has no separator either. */
type EmptyRowVisitor = (line: number, isBlankLine: boolean) => void;

/** Returns a cursor before the first row of the body, which may be empty. */
function seekBody({ sheet, head, options }: TablePlan): Rows {
  if (head.header && head.lastLine) {
    // A header cell may span several lines, so the row is scanned and not skipped.
    const row = sheet.rows(head.lastLine - 1);
    row.next();
    return row;
  }
  // Empty rows under a title, or above an indented table or a single column of text, are formatting.
  const isFormatting =
    !sheet.isTyped && (head.lastLine || getLeftMargin(head) > 0 || (sheet.text && head.data[0].cells.length === 1));
  return sheet.rows(isFormatting ? head.data[0].line - 1 : options.skipLines);
}

/** `lines 4, 7` of text or a sheet, or `rows 3, 6` of a typed table, whose header is not a row. */
export function formatRowLocations({ sheet, head }: TablePlan, lines: readonly number[]): string {
  if (!sheet.isTyped) return formatLineNumbers(lines);
  return `${lines.length === 1 ? 'row' : 'rows'} ${formatTruncatedList(lines.map((line) => line - (head.header?.line ?? 0)))}`;
}

/**
 * Visits each row of data under the header. Returns notes on the lines that were passed over.
 * Empty rows go to `visitEmpty`, except those at the end of text or a sheet, which are formatting.
 */
export function forEachRow(
  plan: TablePlan,
  progress: Progress,
  visitRow: (row: Rows) => void,
  visitEmpty?: EmptyRowVisitor,
): string[] {
  const { header } = plan.head;
  const row = seekBody(plan);
  const pendingEmptyRows: Parameters<EmptyRowVisitor>[] = [];
  const flushEmptyRows = () => {
    for (const [line, isBlankLine] of pendingEmptyRows.splice(0)) visitEmpty?.(line, isBlankLine);
  };
  const checkRow = createRowValidator(plan);
  const [comments, headers]: number[][] = [[], []];
  const lastValueIndex = plan.valueColumns[plan.valueColumns.length - 1].index;
  const hasNames = header?.kinds.includes('word') && header.kinds[lastValueIndex] === 'word';
  // A logger that restarts writes its header again.
  const isRepeatedHeader = () =>
    hasNames &&
    Number.isNaN(row.plainNumber(lastValueIndex, plan.decimalCode)) &&
    header?.cells.every((name, column) => row.cell(column) === name);
  let cellCount = 0;
  while (row.next(visitEmpty !== undefined)) {
    if (row.width === 0) {
      if (plan.sheet.isTyped) visitEmpty?.(row.line, false);
      else pendingEmptyRows.push([row.line, row.isBlankLine]);
    } else if (row.isComment()) comments.push(row.line);
    else if (isRepeatedHeader()) headers.push(row.line);
    else {
      checkRow(row);
      if (pendingEmptyRows.length > 0) flushEmptyRows();
      visitRow(row);
    }
    cellCount += row.width;
    if (cellCount < CELLS_PER_PROGRESS_REPORT) continue;
    cellCount = 0;
    progress(row.share);
  }
  return [
    ...(comments.length > 0 ? [`Skipped the comments on ${formatLineNumbers(comments)}.`] : []),
    ...(headers.length > 0 ? [`Skipped the repeated header on ${formatLineNumbers(headers)}.`] : []),
  ];
}
