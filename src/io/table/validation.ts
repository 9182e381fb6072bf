import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun, formatTruncatedList } from '../../common/text-format.ts';
import { AmbiguousInputError, quoteExcerpt } from '../messages.ts';
import type { ReadOptions } from '../read-options.ts';
import { checkDecodedText } from '../text/decode.ts';
import { getCellKind } from '../text/numbers.ts';
import type { Rows } from '../text/rows.ts';
import { formatColumnReference } from './column.ts';
import { isTall, isUnnamed } from './layout.ts';
import type { TablePlan } from './plan.ts';

const TALL_LAYOUT_CHOICES = [
  { name: 'One recording, a channel a column', options: { layout: 'recording' } },
  { name: 'A series a column', options: { layout: 'columns' } },
  { name: 'A series a row', options: { layout: 'rows' } },
  { name: 'A feature table', options: { layout: 'features' } },
] as const;

/** Throws an `InputError` if the table would be misread. */
export function checkPlan(plan: TablePlan, options: ReadOptions): void {
  const { head, roles, valueColumns, layout } = plan;
  const { header, data, units = [] } = head;
  if (data.length === 0) {
    throw new InputError(header ? `There are no series under the header on line ${header.line}.` : 'There is no data.');
  }
  if (header) for (const name of [...header.cells, ...units]) checkDecodedText(name, header.line);
  if (roles.problem) throw roles.problem;
  if (valueColumns.length === 0) {
    throw new InputError(
      `No column holds numbers: line ${data[0].line} reads ${formatTruncatedList(data[0].cells.map(quoteExcerpt))}. ` +
        `Save plain numbers without units${plan.sheet.text ? ', or choose the separator (--separator)' : ''}.`,
    );
  }
  if (!options.layout && layout === 'rows' && isUnnamed(plan) && isTall(plan)) {
    throw new AmbiguousInputError(
      `This tall table of ${formatCountWithNoun(valueColumns.length, 'unnamed column')} may be one recording with a channel in each ` +
        'column (--layout recording), a series in each column (--layout columns) or in each row (--layout rows), ' +
        'or a feature table (--layout features). Choose which.',
      TALL_LAYOUT_CHOICES,
    );
  }
}

/** Returns a function that throws if a row is inconsistent with the header and the sampled rows. */
export function createRowValidator({ head, columns, roles }: TablePlan): (row: Rows) => void {
  const emptyColumns = columns.filter((column) => roles.ignored.get(column) === 'empty');
  return (row) => {
    row.checkQuotes();
    if (head.header && row.width > columns.length) {
      throw new InputError(
        `On line ${row.line} there are ${row.width} cells, but the header on line ${head.header.line} has ` +
          `${columns.length}: ${quoteExcerpt(row.cell(row.width - 1))} has no column. Correct the line, or choose the ` +
          'separator (--separator) or the lines to skip (--skip-lines).',
      );
    }
    for (const column of emptyColumns) {
      if (getCellKind(row.cell(column.index)) === 'gap') continue;
      throw new InputError(
        `On line ${row.line}, ${formatColumnReference(column)} holds ${quoteExcerpt(row.cell(column.index))}, but it is empty at the ` +
          'top of the file. Move this line to the top, or ignore the column (--ignore-columns).',
      );
    }
  };
}
