import type { ByteRequests, ByteStore } from './byte-store.ts';
import { BYTES_PER_SAMPLE, decodeSamples, type SampleEncoding } from './sample-encoding.ts';

/**
 * Where one channel's samples are, in their file's own data type. From `byteOffset` on, the store holds records of
 * `recordLength` samples each. The channel has `samplesPerRecord` consecutive ones in each record, from `indexInRecord`.
 * That describes interleaved frames (one sample a record), EDF's records and a contiguous array (one record).
 */
export interface ChannelLayout {
  readonly store: ByteStore;
  readonly encoding: SampleEncoding;
  readonly isBigEndian?: boolean;
  readonly byteOffset: number;
  readonly recordLength: number;
  readonly indexInRecord: number;
  readonly samplesPerRecord: number;
  /** In the channel's own samples. */
  readonly length: number;
  /** The channel's rate over its recording's. The default is 1. A slower channel is interpolated linearly when read. */
  readonly rateRatio?: number;
  /** The physical value is `(offset + (stored - zero) * gain / divisor) * unitFactor`. The defaults change nothing. */
  readonly zero?: number;
  readonly gain?: number;
  readonly divisor?: number;
  readonly offset?: number;
  readonly unitFactor?: number;
  /** The stored number that marks a gap. */
  readonly gapValue?: number;
}

/** Bounds the memory of one read, however long the range and however many channels are interleaved. */
const MAX_READ_BYTES = 2 ** 21;

/** A channel whose samples are consecutive in `store`. */
export function createContiguousLayout(
  store: ByteStore,
  encoding: SampleEncoding,
  byteOffset: number,
  length: number,
): ChannelLayout {
  return { store, encoding, byteOffset, recordLength: 1, indexInRecord: 0, samplesPerRecord: 1, length };
}

function getPosition({ recordLength, indexInRecord, samplesPerRecord }: ChannelLayout, sample: number): number {
  return Math.floor(sample / samplesPerRecord) * recordLength + indexInRecord + (sample % samplesPerRecord);
}

/** The offset in its store after the channel's last byte. */
export function getLayoutEnd(layout: ChannelLayout): number {
  const sampleCount = layout.length && getPosition(layout, layout.length - 1) + 1;
  return layout.byteOffset + Math.ceil(sampleCount * BYTES_PER_SAMPLE[layout.encoding]);
}

function convertToPhysical(layout: ChannelLayout, values: Float64Array): void {
  const { zero = 0, gain = 1, divisor = 1, offset, unitFactor = 1, gapValue } = layout;
  const { length } = values;
  if (gapValue !== undefined) for (let i = 0; i < length; i++) if (values[i] === gapValue) values[i] = Number.NaN;
  // Each step is skipped where it changes nothing, which also keeps the sign of a zero.
  if (zero !== 0 || gain !== 1) for (let i = 0; i < length; i++) values[i] = (values[i] - zero) * gain;
  if (divisor !== 1) for (let i = 0; i < length; i++) values[i] /= divisor;
  if (offset !== undefined) for (let i = 0; i < length; i++) values[i] += offset;
  if (unitFactor !== 1) for (let i = 0; i < length; i++) values[i] *= unitFactor;
}

/** Fills `target` with the channel's own samples from `start` on, in physical units. The range must lie within the channel. */
export function* requestNativeSamples(layout: ChannelLayout, start: number, target: Float64Array): ByteRequests {
  const { store, encoding, byteOffset, recordLength, samplesPerRecord } = layout;
  const sampleBytes = BYTES_PER_SAMPLE[encoding];
  const maxBlockLength = Math.ceil((MAX_READ_BYTES / sampleBytes / recordLength) * samplesPerRecord);
  const end = start + target.length;
  for (let blockStart = start; blockStart < end; blockStart += maxBlockLength) {
    const blockEnd = Math.min(end, blockStart + maxBlockLength);
    // An even position starts on a whole byte in every encoding.
    const origin = 2 * Math.floor(getPosition(layout, blockStart) / 2);
    const bytes = yield {
      store,
      start: byteOffset + origin * sampleBytes,
      end: byteOffset + Math.ceil((getPosition(layout, blockEnd - 1) + 1) * sampleBytes),
    };
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const stride = samplesPerRecord === 1 ? recordLength : 1;
    for (let sample = blockStart, runEnd = 0; sample < blockEnd; sample = runEnd) {
      const recordEnd = sample - (sample % samplesPerRecord) + samplesPerRecord;
      runEnd = samplesPerRecord === 1 ? blockEnd : Math.min(blockEnd, recordEnd);
      const run = target.subarray(sample - start, runEnd - start);
      decodeSamples(view, encoding, !layout.isBigEndian, getPosition(layout, sample) - origin, stride, run);
    }
  }
  convertToPhysical(layout, target);
}

/** As `requestNativeSamples`, but `start` and `target` count samples at the recording's rate. */
export function* requestSamples(layout: ChannelLayout, start: number, target: Float64Array): ByteRequests {
  const { rateRatio = 1, length } = layout;
  if (rateRatio === 1) return yield* requestNativeSamples(layout, start, target);
  const getNativePosition = (sample: number) => Math.min(sample * rateRatio, length - 1);
  const first = Math.floor(getNativePosition(start));
  const native = new Float64Array(Math.ceil(getNativePosition(start + target.length - 1)) - first + 1);
  yield* requestNativeSamples(layout, first, native);
  for (let index = 0; index < target.length; index++) {
    const position = getNativePosition(start + index);
    const left = Math.floor(position);
    const value = native[left - first];
    target[index] = position === left ? value : value + (position - left) * (native[left - first + 1] - value);
  }
}
