import {
  createMetadataColumns,
  getSampleTime,
  getSeriesMetadata,
  type SeriesMetadata,
  sliceSampleTimes,
} from '../data/series/metadata.ts';
import { getSeriesLength, type SeriesSet } from '../data/series/series-set.ts';
import { viewRanges } from '../data/series/series-views.ts';

/** The context on either side of an item, in item lengths. A heartbeat is judged against the beats beside it. */
export const getContextFactor = ({ kind }: SeriesSet) => (kind === 'beats' ? 3 : 1);

/** A sample range of one recording, with `end` excluded. */
interface ExcerptRange {
  readonly recordingIndex: number;
  readonly start: number;
  end: number;
}

/** The disjoint ranges of `recordings` that cover `items` of `series` with their context. */
export function findContextRanges(series: SeriesSet, items: readonly number[], recordings: SeriesSet): ExcerptRange[] {
  const recordingIndexById = new Map(recordings.ids.map((id, index) => [id, index]));
  const ranges = items.flatMap((item) => {
    const { recording = '', start = 0, end = 0 } = getSeriesMetadata(series, item);
    const recordingIndex = recordingIndexById.get(recording);
    if (recordingIndex === undefined) return [];
    const margin = getContextFactor(series) * getSeriesLength(series, item);
    const recordingLength = getSeriesLength(recordings, recordingIndex);
    return { recordingIndex, start: Math.max(0, start - margin), end: Math.min(recordingLength, end + margin) };
  });
  const disjointRanges: ExcerptRange[] = [];
  for (const range of ranges.sort((a, b) => a.recordingIndex - b.recordingIndex || a.start - b.start)) {
    const last = disjointRanges.at(-1);
    if (last?.recordingIndex === range.recordingIndex && range.start <= last.end)
      last.end = Math.max(last.end, range.end);
    else disjointRanges.push(range);
  }
  return disjointRanges;
}

/** Views of `ranges` with their times, and with no annotation or extra column. Each excerpt names its recording and range. */
export function extractExcerpts(recordings: SeriesSet, ranges: readonly ExcerptRange[]): SeriesSet {
  const { channels, named, kind } = recordings;
  const metadata = ranges.map(({ recordingIndex, start, end }): SeriesMetadata => {
    const whole = getSeriesMetadata(recordings, recordingIndex);
    const { rate, dated } = whole;
    const times = sliceSampleTimes(whole, start, end);
    const recording = recordings.ids[recordingIndex];
    return { recording, start, end, rate, dated, time: getSampleTime(whole, start), times };
  });
  const ids = metadata.map(({ recording, start, end }) => `${recording}:${start}-${end}`);
  const views = viewRanges(
    recordings,
    ranges.map(({ recordingIndex, start, end }) => ({ item: recordingIndex, start, end })),
  );
  return { ids, channels, ...views, named, kind, facts: createMetadataColumns(metadata) };
}

/** The id of the recording that `recordings[index]` is, or is an excerpt of, and its first sample's index there. */
export function getRecordingOrigin({ ids, facts }: SeriesSet, index: number): { id: string; offset: number } {
  return { id: facts?.recording?.[index] ?? ids[index], offset: facts?.start?.[index] ?? 0 };
}

/** The index of the recording or excerpt that contains `item`, or -1. */
export function findContainingRecording(recordings: SeriesSet, series: SeriesSet, item: number): number {
  const { recording, end = 0 } = getSeriesMetadata(series, item);
  return recordings.ids.findIndex((_, index) => {
    const { id, offset } = getRecordingOrigin(recordings, index);
    return id === recording && end > offset && end <= offset + getSeriesLength(recordings, index);
  });
}

/** Exports address samples of whole recordings, so they cannot use excerpts. */
export function getWholeRecordings(recordings: SeriesSet | undefined): SeriesSet | undefined {
  return recordings?.facts?.recording ? undefined : recordings;
}
