import { InputError } from '../../../../common/errors.ts';
import { type ByteChunk, createByteStore } from '../../../../data/samples/byte-store.ts';
import { BYTES_PER_SAMPLE } from '../../../../data/samples/sample-encoding.ts';
import { createDataView } from '../../../binary.ts';
import { checkLimit } from '../../../limits.ts';
import { MemoryBudget } from '../../../memory-budget.ts';
import { type ByteSource, spillBytes } from '../../../source.ts';
import type { InterleavedSound } from '../sound.ts';

const CHUNK_BYTES = 2 ** 22;

export interface SoundFormat {
  readonly rate: number;
  readonly channelCount: number;
  /** Of a lossless format, whose integers are restored. Lossy formats are kept as float32. */
  readonly bitDepth?: number;
}

function getEncoding({ bitDepth }: SoundFormat) {
  return bitDepth === undefined ? 'f4' : bitDepth <= 8 ? 'i1' : bitDepth <= 16 ? 'i2' : 'i3';
}

/** Writes `samples` from `offset` on, `stride` bytes apart. */
function encodeSamples(format: SoundFormat, samples: Float32Array, view: DataView, offset: number, stride: number) {
  const encoding = getEncoding(format);
  // The FLAC decoder divides by the largest positive integer.
  const scale = 2 ** ((format.bitDepth ?? 1) - 1) - 1;
  for (let index = 0; index < samples.length; index++, offset += stride) {
    if (encoding === 'f4') {
      view.setFloat32(offset, samples[index], true);
      continue;
    }
    const integer = Math.floor(samples[index] * scale + 0.5);
    if (encoding === 'i1') view.setInt8(offset, integer);
    else view.setInt16(offset, integer, true);
    if (encoding === 'i3') view.setInt8(offset + 2, integer >> 16);
  }
}

/** Interleaves decoded samples, and spills those that exceed the memory budget. */
export class SampleWriter {
  /** In samples of one channel. */
  length = 0;
  private readonly file: ByteSource;
  private readonly format: SoundFormat;
  private readonly memoryBudget: MemoryBudget;
  private readonly chunks: ByteChunk[] = [];
  private buffer = new Uint8Array(0);
  private bufferedBytes = 0;

  constructor(file: ByteSource, format: SoundFormat, memoryBudget = new MemoryBudget()) {
    this.file = file;
    this.format = format;
    this.memoryBudget = memoryBudget;
  }

  /** The duration so far, for messages. */
  formatPosition(): string {
    return `${(this.length / this.format.rate).toFixed(1)} s`;
  }

  createDamageError(formatName: string): InputError {
    return new InputError(
      `This ${formatName} file is damaged after ${this.formatPosition()}, so the times of later samples are unknown. Restore it from a copy, or convert it to WAV.`,
    );
  }

  createTruncationNote(): string {
    return `It is cut short or damaged after ${this.formatPosition()}. The samples before that were read.`;
  }

  /** Appends the samples from `start` to `end` (exclusive) of each channel. */
  appendSamples(channels: readonly Float32Array[], start: number, end: number): void {
    if (end <= start) return;
    const { channelCount } = this.format;
    const sampleBytes = BYTES_PER_SAMPLE[getEncoding(this.format)];
    const frameBytes = sampleBytes * channelCount;
    this.length += end - start;
    checkLimit('samples in recordings', this.length * channelCount);
    const byteCount = (end - start) * frameBytes;
    if (this.bufferedBytes + byteCount > CHUNK_BYTES) this.flushBuffer();
    if (this.bufferedBytes + byteCount > this.buffer.length) {
      const larger = new Uint8Array(Math.max(this.bufferedBytes + byteCount, 2 * this.buffer.length));
      larger.set(this.buffer.subarray(0, this.bufferedBytes));
      this.buffer = larger;
    }
    const view = createDataView(this.buffer);
    for (let channel = 0; channel < channelCount; channel++) {
      const offset = this.bufferedBytes + channel * sampleBytes;
      encodeSamples(this.format, channels[channel].subarray(start, end), view, offset, frameBytes);
    }
    this.bufferedBytes += byteCount;
  }

  finishSound(): InterleavedSound {
    this.flushBuffer();
    const { rate, channelCount, bitDepth = 1 } = this.format;
    const layout = { encoding: getEncoding(this.format), byteOffset: 0, gain: 2 ** (1 - bitDepth) } as const;
    return { ...layout, store: createByteStore(this.chunks), length: this.length, rate, channelCount };
  }

  private flushBuffer(): void {
    if (this.bufferedBytes === 0) return;
    const bytes = this.buffer.subarray(0, this.bufferedBytes);
    this.chunks.push(this.memoryBudget.reserveBytes(bytes.length) ? bytes.slice() : spillBytes(this.file, bytes));
    this.bufferedBytes = 0;
  }
}
