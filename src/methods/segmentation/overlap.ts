import { getSeriesLength, type SeriesSet } from '../../data/series/series-set.ts';

type Items = Iterable<number>;

/** Returns a predicate: whether an item of any set shares a recording sample with one of `items`. */
export function createOverlapPredicate(series: SeriesSet, items: Items): (other: SeriesSet, item: number) => boolean {
  const getItemSpan = (set: SeriesSet, item: number) => {
    const start = set.facts?.start?.[item] ?? 0;
    return { start, end: start + getSeriesLength(set, item) };
  };
  const spansByRecording = new Map<string | undefined, { start: number; end: number }[]>();
  for (const item of series.facts?.recording ? items : []) {
    const recording = series.facts?.recording?.[item];
    if (recording === undefined) continue;
    if (!spansByRecording.has(recording)) spansByRecording.set(recording, []);
    spansByRecording.get(recording)?.push(getItemSpan(series, item));
  }
  for (const spans of spansByRecording.values()) {
    spans.sort((a, b) => a.start - b.start);
    // Each `end` becomes the running maximum, so one binary search is sufficient.
    for (let index = 1; index < spans.length; index++)
      spans[index].end = Math.max(spans[index].end, spans[index - 1].end);
  }
  return (other, item) => {
    const spans = spansByRecording.get(other.facts?.recording?.[item]);
    if (!spans) return false;
    const { start, end } = getItemSpan(other, item);
    let [low, high] = [0, spans.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (spans[middle].start < end) low = middle + 1;
      else high = middle;
    }
    return low > 0 && spans[low - 1].end > start;
  };
}

/** The fraction of items that overlap the next item. */
export function computeOverlapFraction(series: SeriesSet): number {
  const { recording, start } = series.facts ?? {};
  let count = 0;
  for (let item = 1; recording && start && item < recording.length; item++)
    if (
      recording[item] === recording[item - 1] &&
      (start[item] ?? Infinity) < (start[item - 1] ?? 0) + getSeriesLength(series, item - 1)
    )
      count++;
  return count / series.ids.length;
}
