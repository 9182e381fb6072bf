import { type ByteChunk, type ByteRequests, type ByteStore, concatenateBytes, createByteStore } from './byte-store.ts';
import { requestNativeSamples } from './channel-layout.ts';
import { requestChannelRange, type StoredRecording } from './stored-recording.ts';

/**
 * The minimum and maximum of a recording's samples, in buckets that are longer at each level. A level is read by range,
 * like the samples. For each complete bucket, it holds each channel's minimum and maximum as float64.
 */
export interface MinMaxPyramid {
  /** How many samples of each channel have been scanned. It equals the recording's length once the pyramid is complete. */
  readonly scannedLength: number;
  readonly levels: readonly ByteStore[];
}

export const EMPTY_PYRAMID: MinMaxPyramid = { scannedLength: 0, levels: [] };

/** The level of the samples themselves. */
const SAMPLE_LEVEL = -1;
const BASE_BUCKET_LENGTH = 256;
const LEVEL_FACTOR = 16;
const BYTES_PER_BUCKET = 16;
/** How many values, over all channels, are scanned at once. The channels of a block share one cached read. */
const BLOCK_VALUE_COUNT = 2 ** 19;
const MIN_SPILL_BYTES = 2 ** 20;

const getBucketLength = (level: number) => (level < 0 ? 1 : BASE_BUCKET_LENGTH * LEVEL_FACTOR ** level);

function countBuckets({ channels }: StoredRecording, store: ByteStore | undefined): number {
  return (store?.chunkOffsets.at(-1) ?? 0) / (BYTES_PER_BUCKET * channels.length);
}

/** Consecutive buckets of one channel. The first starts at the recording's sample `start`. */
export interface Extrema {
  readonly start: number;
  readonly bucketLength: number;
  /** The minimum and then the maximum of each bucket. They are Infinity and -Infinity if it has only gaps. */
  readonly values: Float64Array;
}

function createExtrema(start: number, end: number, bucketLength: number): Extrema {
  const values = new Float64Array(2 * Math.ceil((end - start) / bucketLength));
  for (let index = 0; index < values.length; index++) values[index] = index % 2 ? -Infinity : Infinity;
  return { start, bucketLength, values };
}

/** Merges a block of `level`, which starts at the recording's sample `blockStart`, into `target`. */
function mergeBlock(target: Extrema, block: Float64Array, blockStart: number, level: number): void {
  const { start, bucketLength, values } = target;
  const stride = level === SAMPLE_LEVEL ? 1 : 2;
  let bucket = Math.floor((blockStart - start) / bucketLength);
  for (let index = 0; index < block.length; bucket++) {
    const bucketEnd = start + (bucket + 1) * bucketLength;
    const endIndex = Math.min(block.length, (stride * (bucketEnd - blockStart)) / getBucketLength(level)) | 0;
    let min = values[2 * bucket];
    let max = values[2 * bucket + 1];
    for (; index < endIndex; index += stride) {
      if (block[index] < min) min = block[index];
      if (block[index + stride - 1] > max) max = block[index + stride - 1];
    }
    values[2 * bucket] = min;
    values[2 * bucket + 1] = max;
  }
}

/** Merges the samples in [`start`, `end`) into `target`, from `level` where it has whole buckets and else from below. */
function* mergeRange(
  recording: StoredRecording,
  levels: MinMaxPyramid['levels'],
  channel: number,
  level: number,
  [start, end]: readonly [number, number],
  target: Extrema,
): ByteRequests {
  if (end <= start) return;
  if (level === SAMPLE_LEVEL) {
    const buffer = new Float64Array(Math.min(BLOCK_VALUE_COUNT, end - start));
    for (let blockStart = start; blockStart < end; blockStart += buffer.length) {
      const block = buffer.subarray(0, Math.min(buffer.length, end - blockStart));
      yield* requestChannelRange(recording, channel, blockStart, block);
      mergeBlock(target, block, blockStart, level);
    }
    return;
  }
  const [store, bucketLength] = [levels[level], getBucketLength(level)];
  const bucketCount = countBuckets(recording, store);
  const [firstBucket, endBucket] = [
    Math.ceil(start / bucketLength),
    Math.min(bucketCount, Math.floor(end / bucketLength)),
  ];
  if (endBucket <= firstBucket) return yield* mergeRange(recording, levels, channel, level - 1, [start, end], target);
  const block = new Float64Array(2 * (endBucket - firstBucket));
  const record = { recordLength: 2 * recording.channels.length, indexInRecord: 2 * channel, samplesPerRecord: 2 };
  const layout = { store, encoding: 'f8', byteOffset: 0, length: 2 * bucketCount, ...record } as const;
  yield* requestNativeSamples(layout, 2 * firstBucket, block);
  mergeBlock(target, block, firstBucket * bucketLength, level);
  yield* mergeRange(recording, levels, channel, level - 1, [start, firstBucket * bucketLength], target);
  yield* mergeRange(recording, levels, channel, level - 1, [endBucket * bucketLength, end], target);
}

function findCoarsestLevel(maxBucketLength: number): number {
  let level = SAMPLE_LEVEL;
  while (getBucketLength(level + 1) <= maxBucketLength) level++;
  return level;
}

/** The longest bucket that a pyramid can serve, up to `maxLength` samples. It is more than half of `maxLength`. */
export function chooseBucketLength(maxLength: number): number {
  const levelBucketLength = getBucketLength(findCoarsestLevel(maxLength));
  return Math.max(1, Math.floor(maxLength / levelBucketLength)) * levelBucketLength;
}

/**
 * The exact extrema of the samples in [`start`, `end`). Buckets are aligned to multiples of `bucketLength`, which must
 * come from `chooseBucketLength`. What `pyramid` does not cover is scanned, so it changes only how much is read.
 */
export function* requestExtrema(
  recording: StoredRecording,
  pyramid: MinMaxPyramid,
  channel: number,
  [start, end]: readonly [number, number],
  bucketLength: number,
): ByteRequests<Extrema> {
  const extrema = createExtrema(Math.floor(start / bucketLength) * bucketLength, end, bucketLength);
  const rangeInRecording = [Math.max(0, start), Math.min(recording.length, end)] as const;
  yield* mergeRange(recording, pyramid.levels, channel, findCoarsestLevel(bucketLength), rangeInRecording, extrema);
  return extrema;
}

/** The bytes of the buckets of `level` from `firstBucket` to `endBucket`, computed from the level below. */
function* requestLevelBytes(
  recording: StoredRecording,
  levels: MinMaxPyramid['levels'],
  level: number,
  [firstBucket, endBucket]: readonly [number, number],
): ByteRequests<Uint8Array> {
  const [channelCount, bucketLength] = [recording.channels.length, getBucketLength(level)];
  const records = new Float64Array(2 * channelCount * (endBucket - firstBucket));
  const blockBucketCount = Math.ceil(BLOCK_VALUE_COUNT / BASE_BUCKET_LENGTH / channelCount);
  for (let bucket = firstBucket; bucket < endBucket; bucket += blockBucketCount) {
    const range = [bucket * bucketLength, Math.min(endBucket, bucket + blockBucketCount) * bucketLength] as const;
    for (let channel = 0; channel < channelCount; channel++) {
      const extrema = createExtrema(...range, bucketLength);
      yield* mergeRange(recording, levels, channel, level - 1, range, extrema);
      for (let index = 0; index < extrema.values.length; index++)
        records[2 * ((bucket - firstBucket + (index >> 1)) * channelCount + channel) + (index & 1)] =
          extrema.values[index];
    }
  }
  return new Uint8Array(records.buffer);
}

/**
 * Returns `pyramid` with up to `sampleCount` more samples of each channel. With `spill`, which moves bytes out of the
 * heap, memory is bounded by `sampleCount` and not by the recording's length.
 */
export function* requestExtendedPyramid(
  recording: StoredRecording,
  pyramid: MinMaxPyramid,
  sampleCount: number,
  spill: (bytes: Uint8Array) => ByteChunk = (bytes) => bytes,
): ByteRequests<MinMaxPyramid> {
  const scannedLength = Math.min(recording.length, pyramid.scannedLength + sampleCount);
  const levels = [...pyramid.levels];
  for (let level = 0; getBucketLength(level) <= scannedLength; level++) {
    const buckets = [
      countBuckets(recording, levels[level]),
      Math.floor(scannedLength / getBucketLength(level)),
    ] as const;
    if (buckets[0] === buckets[1]) break;
    const newBytes = yield* requestLevelBytes(recording, levels, level, buckets);
    const chunks = levels[level]?.chunks ?? [];
    const lastChunk = chunks.at(-1);
    const isLastChunkOpen = lastChunk instanceof Uint8Array && lastChunk.length < MIN_SPILL_BYTES;
    const bytes = isLastChunkOpen ? concatenateBytes([lastChunk, newBytes]) : newBytes;
    levels[level] = createByteStore([
      ...(isLastChunkOpen ? chunks.slice(0, -1) : chunks),
      bytes.length < MIN_SPILL_BYTES ? bytes : spill(bytes),
    ]);
  }
  return { scannedLength, levels };
}
