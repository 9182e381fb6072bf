import type { SeriesSet } from '../../data/series/series-set.ts';
import type { VisibleRange } from '../../data/series/trace.ts';
import { getRecordingOrigin } from '../../project/context-excerpts.ts';

/** The bounds of an item, in samples of the plotted recording. */
export interface ChartSpan {
  readonly start: number;
  readonly end: number;
}

/** The items along one recording. */
export interface ItemSpans {
  getSpan(item: number): ChartSpan;
  /** Visits the items that overlap `range`, in order of their starts. The time depends only on how many do. */
  visitRange(range: VisibleRange, visit: (item: number, start: number, end: number) => void): void;
  findNearestItem(sample: number): number | undefined;
}

interface RecordingItems {
  /** Sorted by start. */
  readonly items: number[];
  maxLength: number;
}

const indexCache = new WeakMap<SeriesSet, Map<string | undefined, RecordingItems>>();

function indexItemsByRecording({ facts }: SeriesSet): Map<string | undefined, RecordingItems> {
  const { recording: recordingIds = [], start: starts = [], end: ends = [] } = facts ?? {};
  const index = new Map<string | undefined, RecordingItems>();
  for (let item = 0; item < recordingIds.length; item++) {
    const entry = index.getOrInsertComputed(recordingIds[item], () => ({ items: [], maxLength: 0 }));
    entry.items.push(item);
    entry.maxLength = Math.max(entry.maxLength, (ends[item] ?? 0) - (starts[item] ?? 0));
  }
  for (const { items } of index.values()) items.sort((a, b) => (starts[a] ?? 0) - (starts[b] ?? 0));
  return index;
}

/** The spans of those items of `series` that were segmented from `recordings[recordingIndex]`. */
export function getItemSpans(recordings: SeriesSet, recordingIndex: number, series?: SeriesSet): ItemSpans {
  const { id, offset } = getRecordingOrigin(recordings, recordingIndex);
  const index = series && indexCache.getOrInsertComputed(series, indexItemsByRecording);
  const { items = [], maxLength = 0 } = index?.get(id) ?? {};
  const { start: starts = [], end: ends = [] } = series?.facts ?? {};
  const getStart = (item: number) => (starts[item] ?? 0) - offset;
  const getEnd = (item: number) => (ends[item] ?? 0) - offset;
  return {
    getSpan: (item) => ({ start: getStart(item), end: getEnd(item) }),

    visitRange([from, to], visit) {
      let [position, high] = [0, items.length];
      while (position < high) {
        const middle = (position + high) >> 1;
        if (getStart(items[middle]) < from - maxLength) position = middle + 1;
        else high = middle;
      }
      for (; position < items.length && getStart(items[position]) <= to; position++) {
        const item = items[position];
        if (getEnd(item) >= from) visit(item, getStart(item), getEnd(item));
      }
    },

    findNearestItem(sample) {
      const getDistance = (item: number) => Math.abs((getStart(item) + getEnd(item)) / 2 - sample);
      return items.length
        ? items.reduce((nearest, item) => (getDistance(item) < getDistance(nearest) ? item : nearest))
        : undefined;
    },
  };
}
