import { InputError } from '../../common/errors.ts';
import type { LabelFileRow } from '../../data/label-file.ts';
import { formatSpanId, parseSpanId } from '../../data/spans/span.ts';
import { quoteExcerpt } from '../messages.ts';
import { parseNumberLeniently } from '../text/numbers.ts';
import type { Rows } from '../text/rows.ts';
import type { LabelReadOptions } from './options.ts';

/** The indices of the columns `file`, `start` and `end`, and of `sample` or -1. */
export type SpanColumnIndices = Record<'file' | 'start' | 'end' | 'sample', number>;

export function findSpanColumns(keys: readonly string[]): SpanColumnIndices | undefined {
  const [file, start, end, sample] = ['file', 'start', 'end', 'sample'].map((name) => keys.indexOf(name));
  return Math.min(file, start, end) < 0 ? undefined : { file, start, end, sample };
}

function parseBound(row: Rows, columns: SpanColumnIndices, name: 'start' | 'end'): number {
  const cell = row.cell(columns[name]);
  // `2,000` and `2.000` may be two thousand or two.
  const bound = /[.,]\d{3}\s*$/.test(cell) ? undefined : parseNumberLeniently(cell);
  if (bound !== undefined && Number.isSafeInteger(bound) && bound >= 0) return bound;
  throw new InputError(
    `On line ${row.line}, the ${name} ${quoteExcerpt(cell)} is not a whole number of samples from 0. ` +
      'To label whole files, leave start and end blank, or choose the id column (--labels-id-column).',
  );
}

/** Blank bounds mean the whole recording. */
function formatRowSpan(row: Rows, columns: SpanColumnIndices): string {
  const recording = row.id(columns.file);
  if (recording === '' || (row.cell(columns.start) + row.cell(columns.end)).trim() === '') return recording;
  return formatSpanId({ recording, start: parseBound(row, columns, 'start'), end: parseBound(row, columns, 'end') });
}

/** The row's span. `idCell` takes precedence if it is a span, or if the columns came with the data's own series. */
export function parseRowSpan(
  row: Rows,
  idCell: string,
  columns: SpanColumnIndices,
  options: LabelReadOptions,
): Pick<LabelFileRow, 'id' | 'anchor'> {
  const { ids, recordingIds, copiedColumns } = options;
  const areBoundsCopied = ids?.has(idCell) && copiedColumns?.includes('start');
  const usesColumns =
    idCell === '' || (recordingIds?.has(row.id(columns.file)) && !parseSpanId(idCell) && !areBoundsCopied);
  const id = usesColumns ? formatRowSpan(row, columns) : idCell;
  const span = columns.sample < 0 ? undefined : parseSpanId(id);
  const anchor = span && parseNumberLeniently(row.cell(columns.sample));
  const isAnchor =
    span && anchor !== undefined && Number.isInteger(anchor) && anchor >= span.start && anchor < span.end;
  return isAnchor ? { id, anchor } : { id };
}
