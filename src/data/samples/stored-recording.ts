import { type ByteRequests, type ByteStore, createByteStore, hasBlobChunks } from './byte-store.ts';
import { type ChannelLayout, createContiguousLayout, requestSamples } from './channel-layout.ts';

/** A recording whose samples are read by range. It is plain data apart from the chunks of its stores. */
export interface StoredRecording {
  /** In samples of the fastest channel. */
  readonly length: number;
  /** Each channel is the mean of its layouts. There are several only where sound was mixed down. */
  readonly channels: readonly (readonly ChannelLayout[])[];
}

/** Series as ranges of recordings, so that overlapping series copy no sample. */
export interface SampleViews {
  readonly recordings: readonly StoredRecording[];
  /** For each series, an index in `recordings`. */
  readonly recordingIndices: Int32Array;
  /** For each series, its first sample there. It is negative where the series begins before the recording. */
  readonly starts: Float64Array;
}

export function isBlobBacked({ channels }: StoredRecording): boolean {
  return channels.flat().some(({ store }) => hasBlobChunks(store));
}

/** Keeps only the recordings that `items` use. */
export function subsetViews({ recordings, recordingIndices, starts }: SampleViews, items: Int32Array): SampleViews {
  const newIndexByOld = new Map<number, number>();
  const newIndices = items.map((item) => newIndexByOld.getOrInsert(recordingIndices[item], newIndexByOld.size));
  return {
    recordings: Array.from(newIndexByOld.keys(), (index) => recordings[index]),
    recordingIndices: newIndices,
    starts: Float64Array.from(items, (item) => starts[item]),
  };
}

export function joinViews(parts: readonly SampleViews[]): SampleViews {
  const itemCount = parts.reduce((count, { starts }) => count + starts.length, 0);
  const [recordingIndices, starts] = [new Int32Array(itemCount), new Float64Array(itemCount)];
  let [item, firstRecording] = [0, 0];
  for (const part of parts) {
    starts.set(part.starts, item);
    for (const recordingIndex of part.recordingIndices) recordingIndices[item++] = firstRecording + recordingIndex;
    firstRecording += part.recordings.length;
  }
  return { recordings: parts.flatMap(({ recordings }) => recordings), recordingIndices, starts };
}

/** Describes series that are laid out as `SeriesSet.values`, as float64 in `store` from `byteOffset` on. */
export function describeFlatSeries(
  store: ByteStore,
  offsets: ArrayLike<number>,
  channelCount: number,
  byteOffset = 0,
): StoredRecording[] {
  return Array.from({ length: offsets.length - 1 }, (_, item) => {
    const length = offsets[item + 1] - offsets[item];
    const getLayout = (channel: number) =>
      createContiguousLayout(store, 'f8', byteOffset + 8 * (offsets[item] * channelCount + channel * length), length);
    return { length, channels: Array.from({ length: channelCount }, (_, channel) => [getLayout(channel)]) };
  });
}

/** A store that shares the memory of `values`. */
export function wrapValues({ buffer, byteOffset, byteLength }: Float64Array): ByteStore {
  return createByteStore([new Uint8Array(buffer, byteOffset, byteLength)]);
}

/** Fills `target` with one channel from sample `start` on. What lies outside the recording is NaN. */
export function* requestChannelRange(
  { length, channels }: StoredRecording,
  channel: number,
  start: number,
  target: Float64Array,
): ByteRequests {
  const [first, end] = [Math.max(0, start), Math.min(length, start + target.length)];
  if (end - first < target.length) target.fill(Number.NaN);
  if (end <= first) return;
  const inside = target.subarray(first - start, end - start);
  const layouts = channels[channel];
  if (layouts.length === 1) return yield* requestSamples(layouts[0], first, inside);
  const samples = new Float64Array(inside.length);
  inside.fill(0);
  for (const layout of layouts) {
    yield* requestSamples(layout, first, samples);
    for (let index = 0; index < inside.length; index++) inside[index] += samples[index] / layouts.length;
  }
}

/** Replaces the channels of every recording. No sample is read. */
export function mapViewChannels(
  views: SampleViews,
  mapChannels: (channels: StoredRecording['channels']) => StoredRecording['channels'],
): SampleViews {
  const recordings = views.recordings.map((recording) => ({ ...recording, channels: mapChannels(recording.channels) }));
  return { ...views, recordings };
}
