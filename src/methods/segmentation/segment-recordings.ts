import { InputError } from '../../common/errors.ts';
import { ignoreProgress, type Progress, scaleProgress } from '../../common/parallel.ts';
import { formatCountWithNoun, formatTruncatedList } from '../../common/text-format.ts';
import {
  getSampleTime,
  getSeriesMetadata,
  type MetadataColumns,
  type SeriesMetadata,
} from '../../data/series/metadata.ts';
import {
  type Dataset,
  getChannelRange,
  getSeriesLength,
  mayHaveGaps,
  type SeriesSet,
} from '../../data/series/series-set.ts';
import { type SeriesRange, viewRanges } from '../../data/series/series-views.ts';
import { computeSum } from '../../numerics/arrays.ts';
import { hasBeatAnnotations, labelSegmentsBySpans, segmentByAnnotations } from './annotations.ts';
import { isBeat, segmentByBeats } from './beats.ts';
import { findEvents } from './events.ts';
import { getSegmentationMode, parseSampleCount, type SegmentationMode, type SegmentationOptions } from './options.ts';
import type { RecordingSegment, SegmentationInput } from './segment.ts';
import { checkSegmentCount, createWindowSegments } from './windows.ts';

/** The options are valid, but no recording gives a segment. */
export class NoSegmentsError extends InputError {}

const SEGMENTERS: Record<SegmentationMode, { cut(input: SegmentationInput): RecordingSegment[]; none: string }> = {
  windows: {
    cut({ length, window, step, marks }) {
      if (!window) throw new InputError('Give the length of the windows (--window).');
      return labelSegmentsBySpans(createWindowSegments(0, length, window, step), marks);
    },
    none: 'shorter than one window (--window)',
  },
  events: {
    cut: (input) => labelSegmentsBySpans(findEvents(input), input.marks),
    none: 'without an event above the threshold (--threshold)',
  },
  annotations: { cut: segmentByAnnotations, none: 'without annotations' },
  beats: { cut: segmentByBeats, none: 'without a heartbeat that stands out from the noise (--channels, --rate)' },
};

/** A segment, with the index of its recording in `item`. */
type SourcedSegment = RecordingSegment & SeriesRange;

function findSegments(
  recordings: SeriesSet,
  source: number,
  options: SegmentationOptions,
  mode: SegmentationMode,
  progress: Progress,
): RecordingSegment[] {
  const metadata = getSeriesMetadata(recordings, source);
  try {
    const window =
      options.window === undefined ? undefined : parseSampleCount(options.window, '--window', metadata.rate);
    const step =
      options.step === undefined ? undefined : parseSampleCount(options.step, '--step', metadata.rate, window);
    return SEGMENTERS[mode].cut({
      ...metadata,
      kind: recordings.kind,
      length: getSeriesLength(recordings, source),
      channelCount: recordings.channels,
      readRange: (channel, start, end) => getChannelRange(recordings, source, channel, start, end),
      window,
      step,
      threshold: options.threshold,
      progress,
    });
  } catch (error) {
    if (error instanceof InputError) error.message = `${recordings.ids[source]}: ${error.message}`;
    throw error;
  }
}

/** Nearly every segment has a value in its first samples, so those are read first. */
const GAP_PROBE_LENGTHS = { first: 16, later: 2 ** 16 };

function hasValue(recordings: SeriesSet, { item, start, end }: SourcedSegment, hasGaps: boolean): boolean {
  const [first, last] = [Math.max(0, start), Math.min(end, getSeriesLength(recordings, item))];
  if (!hasGaps) return first < last;
  for (let probeStart = first, probeEnd = 0; probeStart < last; probeStart = probeEnd) {
    probeEnd = Math.min(last, probeStart + GAP_PROBE_LENGTHS[probeStart === first ? 'first' : 'later']);
    for (let channel = 0; channel < recordings.channels; channel++)
      if (!getChannelRange(recordings, item, channel, probeStart, probeEnd).every(Number.isNaN)) return true;
  }
  return false;
}

/** `file:start-end`, in zero-based samples with `end` exclusive. Duplicate ranges get a numeric suffix. */
function createSegmentIds(recordings: SeriesSet, segments: readonly SourcedSegment[]): string[] {
  const counts = new Map<string, number>();
  return segments.map(({ item, start, end }) => {
    const id = `${recordings.ids[item]}:${Math.max(0, start)}-${Math.min(getSeriesLength(recordings, item), end)}`;
    const count = (counts.get(id) ?? 0) + 1;
    counts.set(id, count);
    return count > 1 ? `${id} (${count})` : id;
  });
}

/** Built by column, as an object for each of a million segments would take several times the memory. */
function createSegmentMetadata(recordings: SeriesSet, segments: readonly SourcedSegment[]): MetadataColumns {
  const metadata = recordings.ids.map((_, item) => getSeriesMetadata(recordings, item));
  const getters: { [Key in keyof SeriesMetadata]: (segment: SourcedSegment) => SeriesMetadata[Key] } = {
    recording: ({ item }) => recordings.ids[item],
    start: ({ start }) => start,
    end: ({ item, end }) => Math.min(end, getSeriesLength(recordings, item)),
    anchor: ({ anchor }) => anchor,
    rate: ({ item }) => metadata[item].rate,
    dated: ({ item }) => metadata[item].dated,
    time: ({ item, start }) => getSampleTime(metadata[item], start),
    anchorTime: ({ item, anchor }) =>
      anchor === undefined ? undefined : metadata[item].times && getSampleTime(metadata[item], anchor),
    before: ({ before }) => before,
    after: ({ after }) => after,
    usual: ({ usual }) => usual,
  };
  return Object.fromEntries(
    Object.entries(getters)
      .filter(([, getValue]) => segments.some((segment) => getValue(segment) !== undefined))
      .map(([key, getValue]) => [key, segments.map<unknown>(getValue)]),
  );
}

export function extractSegments(recordings: SeriesSet, segments: readonly SourcedSegment[]): SeriesSet {
  const { channels, named, kind } = recordings;
  const extras = recordings.extras?.map(({ name, cells }) => ({
    name,
    cells: segments.map(({ item }) => cells[item]),
  }));
  const areBeats = segments.every(({ usual }) => usual !== undefined);
  return {
    ids: createSegmentIds(recordings, segments),
    channels,
    ...viewRanges(recordings, segments),
    named,
    kind: areBeats ? 'beats' : kind,
    facts: createSegmentMetadata(recordings, segments),
    extras,
  };
}

function* generateSegmentationNotes(
  recordings: SeriesSet,
  mode: SegmentationMode,
  allSegments: readonly SourcedSegment[],
  retainedSegments: readonly SourcedSegment[],
): Iterable<string> {
  const ends = new Map(allSegments.values().map(({ item, end }) => [item, end]));
  const unsegmentedIds = recordings.ids.filter((_, source) => !ends.has(source));
  if (unsegmentedIds.length)
    yield `Left out ${formatCountWithNoun(unsegmentedIds.length, 'recording')} ${SEGMENTERS[mode].none}: ${formatTruncatedList(unsegmentedIds)}.`;
  if (retainedSegments.length < allSegments.length)
    yield `Left out ${formatCountWithNoun(allSegments.length - retainedSegments.length, 'piece')} with only gaps.`;
  const trailingSampleCount = computeSum(
    Array.from(ends, ([source, end]) => getSeriesLength(recordings, source) - end),
  );
  if (mode === 'windows' && trailingSampleCount > 0)
    yield `Left out ${formatCountWithNoun(trailingSampleCount, 'sample')} after the last whole window.`;
  const discontinuousSegments = retainedSegments.filter(({ item, start, end }) => {
    const [times, rate] = [recordings.facts?.times?.[item], recordings.facts?.rate?.[item] ?? 0];
    const getTime = (sample: number) => getSampleTime({ times }, sample) ?? Number.NaN;
    return times && (getTime(end - 1) - getTime(start)) * rate > 1.1 * (end - start) + 1;
  });
  if (discontinuousSegments.length)
    yield `${formatCountWithNoun(discontinuousSegments.length, 'item spans', 'items span')} a jump in time, and ${discontinuousSegments.length > 1 ? 'so last' : 'so lasts'} longer than the others.`;
  const nonBeatMarks =
    recordings.facts?.marks
      ?.filter(hasBeatAnnotations)
      .flatMap((marks = []) => marks.filter((mark) => !isBeat(mark))) ?? [];
  if (mode === 'annotations' && recordings.kind !== 'sound' && nonBeatMarks.length)
    yield `Left out ${formatCountWithNoun(nonBeatMarks.length, 'annotation that marks', 'annotations that mark')} no beat.`;
}

/** Segments each recording into items. They inherit its extra columns, and its class unless annotated otherwise. */
export function segmentRecordings(
  { series: recordings, classes }: Dataset,
  options: SegmentationOptions,
  progress: Progress = ignoreProgress,
): Dataset & { notes: string[] } {
  const mode = getSegmentationMode(options);
  if (!mode) return { series: recordings, classes, notes: [] };
  if (recordings.features) throw new InputError('A feature table has no time, so it cannot be cut.');
  if (options.threshold !== undefined && !(options.threshold > 1))
    throw new InputError('The threshold must be above 1 (--threshold).');
  const allSegments: SourcedSegment[] = [];
  for (let source = 0; source < recordings.ids.length; source++) {
    const recordingProgress = scaleProgress(
      progress,
      (0.8 * source) / recordings.ids.length,
      (0.8 * (source + 1)) / recordings.ids.length,
    );
    for (const segment of findSegments(recordings, source, options, mode, recordingProgress))
      allSegments.push({ item: source, ...segment });
    checkSegmentCount(allSegments.length);
    recordingProgress(1);
  }
  const hasGaps = mayHaveGaps(recordings);
  const segments = allSegments.filter((segment) => hasValue(recordings, segment, hasGaps));
  if (segments.length === 0)
    throw new NoSegmentsError(
      `There is nothing to cut: ${recordings.ids.length > 1 ? 'every recording' : recordings.ids[0]} is ${allSegments.length ? 'all gaps' : SEGMENTERS[mode].none}.`,
    );
  const groundTruth = segments.map(({ label, item }) => label ?? classes?.[item] ?? null);
  return {
    series: extractSegments(recordings, segments),
    classes: groundTruth.some(Boolean) ? groundTruth : undefined,
    recordings,
    notes: [...generateSegmentationNotes(recordings, mode, allSegments, segments)],
  };
}
