import { createByteStore } from '../../src/data/samples/byte-store.ts';
import { createOffsets } from '../../src/data/series/series-set.ts';

/** A deterministic 16-bit noise value for each position. */
export function computeNoise(position) {
  const bits = Math.imul(position ^ (position >>> 15), 0x85ebca6b);
  return Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35) >> 20;
}

/**
 * Consecutive windows of an interleaved 16-bit recording whose samples are computed when they are read.
 * `computeSample` gets the position in the file and the item. `reads` has the total and the largest read.
 */
export function createSyntheticWindows({ count, channels = 1, length, computeSample = computeNoise, ...fields }) {
  const reads = { byteCount: 0, maxByteCount: 0 };
  function read(start, end) {
    reads.byteCount += end - start;
    reads.maxByteCount = Math.max(reads.maxByteCount, end - start);
    const samples = new Int16Array((end - start) / 2);
    for (let index = 0, position = start / 2; index < samples.length; index++, position++)
      samples[index] = computeSample(position, Math.floor(position / (channels * length)));
    return new Uint8Array(samples.buffer);
  }
  const store = createByteStore([{ size: 2 * count * channels * length, read }]);
  const layout = { store, encoding: 'i2', byteOffset: 0, recordLength: channels, samplesPerRecord: 1 };
  const recording = {
    length: count * length,
    channels: Array.from({ length: channels }, (_, indexInRecord) => [
      { ...layout, indexInRecord, length: count * length },
    ]),
  };
  const starts = new Float64Array(count).map((_, item) => item * length);
  const series = {
    ids: Array.from(starts, (_, item) => `${item}`),
    channels,
    offsets: createOffsets(count, () => length),
    views: { recordings: [recording], recordingIndices: new Int32Array(count), starts },
    ...fields,
  };
  return { series, reads };
}
