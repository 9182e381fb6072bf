import type { LabelFileRow } from '../data/label-file.ts';
import type { Dataset } from '../data/series/series-set.ts';
import { resolveRowSpans } from '../data/spans/span-rows.ts';
import { extractSegments } from '../methods/segmentation/segment-recordings.ts';

/** Makes each row's span an item of the uncut `dataset`, by recording and then by time. The rows get the items' ids. */
export function cutAtRowSpans(dataset: Dataset, rows: readonly LabelFileRow[]) {
  const { series: recordings, classes } = dataset;
  const itemById = new Map(recordings.ids.map((id, item) => [id, item]));
  const segments = resolveRowSpans(dataset, rows)
    .map((span, index) => ({ ...span, item: itemById.get(span.recording) as number, row: rows[index] }))
    .sort((a, b) => a.item - b.item || a.start - b.start || a.end - b.end || (a.copy ?? 0) - (b.copy ?? 0));
  const series = extractSegments(recordings, segments);
  // A WFDB annotation needs only the sample of each beat.
  const kind = series.kind ?? (segments.every(({ anchor }) => anchor !== undefined) ? 'beats' : undefined);
  return {
    dataset: { series: { ...series, kind }, recordings, classes: classes && segments.map(({ item }) => classes[item]) },
    rows: segments.map(({ row }, item) => ({ ...row, id: series.ids[item] })),
  };
}
