import { getPackedNumber, NumberPacker, PACKED_BLOCK_LENGTH, type PackedNumbers } from '../samples/packed-numbers.ts';

/** An annotation: `length` samples from `start`, or an instant if that is 0. */
export interface Mark {
  readonly start: number;
  readonly length: number;
  readonly text: string;
  /** A beat's class, where its symbol in `text` only stands in for that. */
  readonly className?: string;
}

/** Optional metadata of one series. */
export interface SeriesMetadata {
  /** The sampling rate, in Hz. */
  readonly rate?: number;
  /** Of the first sample, in seconds: since 1970 if `dated`, and else as the file counts them. */
  readonly time?: number;
  /** `local` is a clock whose zone the file does not give. */
  readonly dated?: 'local' | 'utc';
  /** Each sample's time, where the steps are uneven. `createSampleTimes` builds it, and `getSampleTime` reads it. */
  readonly times?: Float64Array | PackedNumbers;
  readonly marks?: readonly Mark[];
  /** A recording's own class, kept for when it is segmented again. */
  readonly groundTruth?: string;
  /** As recorded, for each channel that is slower than `rate` and was interpolated up to it. */
  readonly slower?: readonly ({ readonly rate: number; readonly values: Float64Array } | undefined)[];
  /** The id of the recording that it was cut from, and its range there, from 0 and without `end`. */
  readonly recording?: string;
  /** Negative if the series is padded with gaps before the start of the recording. */
  readonly start?: number;
  readonly end?: number;
  /** The recording's sample that it was cut around: a beat, an event's peak or an annotation. */
  readonly anchor?: number;
  /** The time of `anchor`, where the recording's steps are uneven, so that `time` and `rate` do not give it. */
  readonly anchorTime?: number;
  /** Seconds to the previous and the next beat, and the typical interval at that time. */
  readonly before?: number;
  readonly after?: number;
  readonly usual?: number;
}

/** One array per metadata key, which transfers between threads much faster than one object per series. */
export type MetadataColumns = { readonly [Key in keyof SeriesMetadata]: readonly SeriesMetadata[Key][] };

export function createMetadataColumns(records: readonly SeriesMetadata[]): MetadataColumns {
  const columns: Record<string, unknown[]> = {};
  records.forEach((metadata, item) => {
    for (const [key, value] of Object.entries(metadata)) {
      if (value === undefined) continue;
      columns[key] ??= Array(records.length).fill(undefined);
      columns[key][item] = value;
    }
  });
  return columns;
}

export function getSeriesMetadata({ facts = {} }: { facts?: MetadataColumns }, item: number): SeriesMetadata {
  return Object.fromEntries(Object.entries(facts).map(([key, column]) => [key, column[item]]));
}

/** Undefined where the series has no time. */
export function getSampleTime(
  { times, time, rate, start = 0, anchor, anchorTime }: SeriesMetadata,
  sample: number,
): number | undefined {
  if (anchorTime !== undefined && start + sample === anchor) return anchorTime;
  if (times && sample >= 0 && sample < times.length && Number.isInteger(sample))
    return 'words' in times ? getPackedNumber(times, sample) : times[sample];
  return rate ? (time ?? 0) + sample / rate : sample === 0 ? time : undefined;
}

const timeBlock = new Float64Array(PACKED_BLOCK_LENGTH);

/** The `times` of a series whose sample at `index` is at `getTime(index) * unitSeconds`. A long one's are compressed. */
export function createSampleTimes(
  sampleCount: number,
  getTime: (index: number) => number,
  unitSeconds = 1,
): SeriesMetadata['times'] {
  if (sampleCount <= PACKED_BLOCK_LENGTH)
    return new Float64Array(sampleCount).map((_, index) => getTime(index) * unitSeconds);
  const packer = new NumberPacker();
  for (let start = 0; start < sampleCount; start += PACKED_BLOCK_LENGTH) {
    const block = timeBlock.subarray(0, sampleCount - start);
    for (let index = 0; index < block.length; index++) block[index] = getTime(start + index);
    packer.appendValues(block);
  }
  return packer.finish(unitSeconds);
}

/** The `times` of the samples from `start` up to `end`, if the series has any. */
export function sliceSampleTimes(metadata: SeriesMetadata, start: number, end: number): SeriesMetadata['times'] {
  return metadata.times && createSampleTimes(end - start, (index) => getSampleTime(metadata, start + index) as number);
}

/** Whether every sample's time is a whole number of seconds. */
export function isOnWholeSeconds(metadata: SeriesMetadata): boolean {
  const { times, time = 0, rate = 1 } = metadata;
  if (!times) return Number.isInteger(time) && Number.isInteger(Number((1 / rate).toPrecision(14)));
  for (let sample = 0; sample < times.length; sample++)
    if (!Number.isInteger(getSampleTime(metadata, sample))) return false;
  return true;
}

/** Exports write microseconds, so a larger error would show. */
const MAX_TIME_ERROR_SECONDS = 4e-7;

/** Whether the first time and `rate` reproduce all of the times, up to floating-point error. */
export function hasUniformTimes(sampleCount: number, getTime: (index: number) => number, rate: number): boolean {
  const first = getTime(0);
  const magnitude = Math.max(Math.abs(first), Math.abs(getTime(sampleCount - 1)));
  const tolerance = Math.min(4 * Number.EPSILON * magnitude, MAX_TIME_ERROR_SECONDS);
  for (let index = 0; index < sampleCount; index++)
    if (!(Math.abs(first + index / rate - getTime(index)) <= tolerance)) return false;
  return true;
}

/** As ISO 8601, to the millisecond. The machine's zone takes no part. */
export function formatInstant(seconds: number, dated: SeriesMetadata['dated']): string {
  // biome-ignore lint/style/noRestrictedGlobals: it formats a given time, and reads no clock
  const date = new Date(Math.round(seconds * 1000));
  return Number.isNaN(date.getTime())
    ? String(seconds)
    : date.toISOString().replace(/(\.000)?Z$/, dated === 'utc' ? 'Z' : '');
}
