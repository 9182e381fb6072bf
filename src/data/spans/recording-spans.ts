import { type Dataset, getSeriesLength } from '../series/series-set.ts';
import { parseSpanId, type Span } from './span.ts';

/** The ids of the recordings that a span can name. */
export function listRecordingIds({ series, recordings }: Dataset): string[] {
  return (series.features ? [] : [series, recordings ?? []].flat()).flatMap(({ ids, facts }) =>
    ids.map((id, item) => facts?.recording?.[item] ?? id),
  );
}

/**
 * The length of each recording by its id. A series that was not cut is a recording too, unless it is a feature table's
 * row. Without `recordings`, only those that have an item are known.
 */
export function getRecordingLengths({ series, recordings }: Dataset): Map<string, number> {
  const lengths = new Map<string, number>();
  for (const set of series.features ? [] : recordings ? [series, recordings] : [series])
    for (const [item, id] of set.ids.entries())
      if (set.facts?.recording?.[item] === undefined) lengths.set(id, getSeriesLength(set, item));
  if (recordings) return lengths;
  const { facts, views } = series;
  for (const [item, id] of facts?.recording?.entries() ?? []) {
    if (id === undefined) continue;
    const storedLength = views?.recordings[views.recordingIndices[item]].length ?? 0;
    lengths.set(id, Math.max(lengths.get(id) ?? storedLength, facts?.end?.[item] ?? 0));
  }
  return lengths;
}

/**
 * The span that `file:start-end` names, with its end clamped, or the whole recording for `file`. Undefined unless it
 * has a sample in one of the recordings.
 */
export function resolveSpanId(
  id: string,
  recordingLengths: ReadonlyMap<string, number>,
  anchor?: number,
): Span | undefined {
  const span = recordingLengths.has(id) ? { recording: id, start: 0, end: Infinity } : parseSpanId(id);
  const end = span ? Math.min(span.end, recordingLengths.get(span.recording) ?? 0) : 0;
  return span && span.start < end ? { ...span, end, anchor } : undefined;
}
