import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun } from '../../common/text-format.ts';
import { formatExamples, hasLabel, hasPrediction, type LabelFileRow } from '../label-file.ts';
import type { Dataset } from '../series/series-set.ts';
import { getRecordingLengths, resolveSpanId } from './recording-spans.ts';
import { parseSpanId, type Span } from './span.ts';
import { findCoveredItems } from './span-coverage.ts';
import { SpanIndex } from './span-index.ts';

type Row = Readonly<LabelFileRow>;

function createUnknownIdError(ids: readonly string[], { series }: Dataset, lengths: Map<string, number>): InputError {
  const spans = ids.map(parseSpanId);
  const [span] = spans;
  if (!span || lengths.size === 0)
    return new InputError(
      `The data has no series for ${formatCountWithNoun(ids.length, 'id')}: ${formatExamples(ids)} Its ids look like ${JSON.stringify(series.ids[0])}.`,
    );
  const length = lengths.get(span.recording);
  const [recording, exampleRecording] = [span.recording, lengths.keys().next().value].map((id) => JSON.stringify(id));
  const cause =
    length === undefined
      ? `There is no recording ${recording}. The recordings' ids look like ${exampleRecording}.`
      : span.start < span.end
        ? `${recording} has ${formatCountWithNoun(length, 'sample')}, and start and end count samples from 0.`
        : 'The end must be greater than the start.';
  return new InputError(
    `The data has no samples for ${formatCountWithNoun(ids.length, 'span')}: ${formatExamples(ids)} ${cause}`,
  );
}

/** The span of each row. Throws an `InputError` that names the ids that have no sample in `dataset`'s recordings. */
export function resolveRowSpans(dataset: Dataset, rows: readonly Row[]): Span[] {
  const lengths = getRecordingLengths(dataset);
  const spans = rows.map(({ id, anchor }) => resolveSpanId(id, lengths, anchor));
  const unknownIds = rows.filter((_, index) => !spans[index]).map(({ id }) => id);
  if (unknownIds.length > 0) throw createUnknownIdError(unknownIds, dataset, lengths);
  return spans as Span[];
}

function describeAssignment(spanCount: number, itemCount: number, unusedCount: number): string {
  const summary = `${formatCountWithNoun(spanCount - unusedCount, 'span')} gave ${formatCountWithNoun(itemCount, 'item')} a label, and ${formatCountWithNoun(unusedCount, 'span')} gave none.`;
  return unusedCount ? `${summary} An item takes the class that covers more than half of it (--window).` : summary;
}

/** A project imports labels in these groups and unsure marks last, so ties between covers are broken as they are there. */
function createImportOrder(rows: readonly Row[]): (row: Row) => number {
  const getGroupKey = ({ source, round, label }: Row) => `${source} ${round} ${label}`;
  const orderByGroup = new Map(Array.from(new Set(rows.map(getGroupKey)), (key, order) => [key, order]));
  return (row) => (row.label ? (orderByGroup.get(getGroupKey(row)) as number) : rows.length);
}

/** Gives the items that `assigned` lacks the row of the same bounds or anchor, or else of the class that covers them. */
function assignSpans(
  spanIndex: SpanIndex,
  rows: readonly Row[],
  spans: readonly Span[],
  assigned: Map<number, Row>,
  getOrder: (row: Row) => number,
) {
  const covers = rows.flatMap((row, index) => {
    const item = spanIndex.findItem(spans[index]);
    if (item !== undefined) {
      const earlier = assigned.getOrInsert(item, row);
      if (hasLabel(earlier) && hasLabel(row) && earlier.label !== row.label)
        throw new InputError(
          `"${earlier.id}" and "${row.id}" are one item, with the labels "${earlier.label}" and "${row.label}". Keep one of them.`,
        );
      return [];
    }
    return { row, span: spans[index], classKey: row.label, order: getOrder(row) };
  });
  for (const [item, { row }] of findCoveredItems(spanIndex, covers)) if (!assigned.has(item)) assigned.set(item, row);
}

/**
 * Replaces the rows that name spans by rows for the items that take their class or unsure mark. A row for the item
 * itself takes precedence, and a label over a prediction. `note` is undefined if every label names an item.
 */
export function assignRowsToItems<ItemRow extends Row>(
  dataset: Dataset,
  rows: readonly ItemRow[],
  itemById: ReadonlyMap<string, number> = new Map(dataset.series.ids.map((id, item) => [id, item])),
): { rows: readonly ItemRow[]; note?: string } {
  const { itemRows = [], spanRows } = Object.groupBy(rows, ({ id }) => (itemById.has(id) ? 'itemRows' : 'spanRows'));
  if (!spanRows) return { rows };
  const spanIndex = new SpanIndex(dataset.series);
  const getOrder = createImportOrder(rows);
  const assigned = new Map<number, ItemRow>();
  function assignRows(isIncluded: (row: Row) => boolean): Span[] {
    for (const row of itemRows.filter(isIncluded)) assigned.getOrInsert(itemById.get(row.id) as number, row);
    const included = spanRows?.filter(isIncluded) ?? [];
    const spans = resolveRowSpans(dataset, included);
    assignSpans(spanIndex, included, spans, assigned, getOrder);
    return spans;
  }
  const isDecision = (row: Row) => !hasPrediction(row) || Boolean(row.unsure);
  const spans = assignRows(isDecision);

  const getSpanLabel = (item: number) => (itemById.has(assigned.get(item)?.id ?? '') ? '' : assigned.get(item)?.label);
  const areUsed = spanRows.filter(isDecision).flatMap(({ label, unsure }, index) => {
    if (!label || unsure) return [];
    return spanIndex.listOverlappingItems(spans[index]).some((item) => getSpanLabel(item) === label);
  });
  const itemCount = [...assigned.keys()].filter(getSpanLabel).length;
  const unusedCount = areUsed.filter((isUsed) => !isUsed).length;
  const note = areUsed.length > 0 ? describeAssignment(areUsed.length, itemCount, unusedCount) : undefined;

  assignRows((row) => !isDecision(row));
  // Rows that repeat an item's id are kept, so that the caller can report a contradiction.
  const keptRows = itemRows.filter((row) => assigned.get(itemById.get(row.id) as number)?.id === row.id);
  const derivedRows = [...assigned]
    .filter(([, { id }]) => !itemById.has(id))
    .map(([item, row]) => ({ ...row, id: dataset.series.ids[item] }));
  return { rows: [...keptRows, ...derivedRows], note };
}
