import { type ByteChunk, createByteStore, runRequests } from '../../../data/samples/byte-store.ts';
import {
  type ChannelLayout,
  createContiguousLayout,
  requestNativeSamples,
} from '../../../data/samples/channel-layout.ts';
import { findDecimalDivisor } from '../../../data/samples/packed-numbers.ts';

const ARRAY_TYPES = { i2: Int16Array, f4: Float32Array, i4: Int32Array, f8: Float64Array };

/** The stored numbers are the values times `divisor`. */
interface ValueFormat {
  readonly encoding: keyof typeof ARRAY_TYPES;
  readonly divisor: number;
  readonly gapValue?: number;
}

interface SpilledBlock {
  readonly chunk: ByteChunk;
  readonly length: number;
  readonly format: ValueFormat;
}

/** Spills a sequence of values block by block, in the narrowest data type that reproduces all of them bit for bit. */
export class ValueWriter {
  private readonly spill: (bytes: Uint8Array) => ByteChunk;
  private readonly blocks: SpilledBlock[] = [];
  /** Undefined once a value has too many decimals. */
  private divisor: number | undefined = 1;
  private maxMagnitude = 0;
  private hasNegativeZero = false;
  private hasGaps = false;

  constructor(spill: (bytes: Uint8Array) => ByteChunk) {
    this.spill = spill;
  }

  appendValues(values: Float64Array): void {
    this.divisor &&= findDecimalDivisor(values, this.divisor);
    let { maxMagnitude } = this;
    for (let index = 0; index < values.length; index++) {
      const magnitude = Math.abs(values[index]);
      if (magnitude > maxMagnitude) maxMagnitude = magnitude;
      else if (Number.isNaN(magnitude)) this.hasGaps = true;
      else if (magnitude === 0 && Object.is(values[index], -0)) this.hasNegativeZero = true;
    }
    this.maxMagnitude = maxMagnitude;
    this.blocks.push(this.spillBlock(values));
  }

  /** The layout of all values. Blocks that were spilled before the data type widened are spilled again. */
  finish(): ChannelLayout {
    const { blocks } = this;
    const { encoding, divisor, gapValue } = this.selectFormat();
    for (const [index, { chunk, length, format }] of blocks.entries()) {
      if (format.encoding === encoding && format.divisor === divisor) continue;
      const values = new Float64Array(length);
      const layout = { ...createContiguousLayout(createByteStore([chunk]), format.encoding, 0, length), ...format };
      runRequests(requestNativeSamples(layout, 0, values));
      blocks[index] = this.spillBlock(values);
    }
    const store = createByteStore(blocks.map(({ chunk }) => chunk));
    const valueCount = blocks.reduce((total, { length }) => total + length, 0);
    const layout = { ...createContiguousLayout(store, encoding, 0, valueCount), divisor };
    return this.hasGaps && gapValue !== undefined ? { ...layout, gapValue } : layout;
  }

  /** Float32 holds 24-bit integers, and also the `-0.000` that rounding a small negative number writes. */
  private selectFormat(): ValueFormat {
    const { divisor = Number.NaN, hasNegativeZero } = this;
    const maxInteger = Math.round(this.maxMagnitude * divisor);
    if (maxInteger < 2 ** 15 && !hasNegativeZero) return { encoding: 'i2', divisor, gapValue: -(2 ** 15) };
    if (maxInteger <= 2 ** 24) return { encoding: 'f4', divisor };
    if (maxInteger < 2 ** 31 && !hasNegativeZero) return { encoding: 'i4', divisor, gapValue: -(2 ** 31) };
    return { encoding: 'f8', divisor: 1 };
  }

  private spillBlock(values: Float64Array): SpilledBlock {
    const format = this.selectFormat();
    const { encoding, divisor, gapValue = Number.NaN } = format;
    const { length } = values;
    const stored = encoding === 'f8' ? values : new ARRAY_TYPES[encoding](length);
    if (stored !== values)
      for (let index = 0; index < length; index++)
        stored[index] = Number.isNaN(values[index]) ? gapValue : Math.round(values[index] * divisor);
    return { chunk: this.spill(new Uint8Array(stored.buffer, stored.byteOffset, stored.byteLength)), length, format };
  }
}
