/**
 * A float64 sequence, compressed without loss and read by index in constant time. It is plain data, and is stored.
 *
 * Each block of 1,024 numbers holds integers over a divisor, as a line and each integer's residual above that line, in
 * as few bits as the largest residual needs. Evenly spaced numbers therefore take no bits, and a clock's jitter a few.
 */
export interface PackedNumbers {
  readonly length: number;
  /** For each block: the line's base and slope, the divisor, the bits per residual, and its first index in `words`. */
  readonly headers: Float64Array;
  readonly words: Uint32Array;
  /** Every number is multiplied by it when read. */
  readonly factor: number;
}

export const PACKED_BLOCK_LENGTH = 1024;
const HEADER_LENGTH = 5;
/** The bit count of a block that holds the float64 numbers themselves. */
const UNCOMPRESSED_BIT_COUNT = 64;
const MAX_DECIMAL_DIVISOR = 1e9;

const scratchFloat = new Float64Array(1);
const scratchWords = new Uint32Array(scratchFloat.buffer);
const scratchResiduals = new Float64Array(PACKED_BLOCK_LENGTH);

/** The smallest power of ten, from `minDivisor` on, for which each value but NaN is exactly an integer divided by it. */
export function findDecimalDivisor(values: Float64Array, minDivisor = 1): number | undefined {
  let divisor = minDivisor;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    while (Math.round(value * divisor) / divisor !== value && !Number.isNaN(value)) {
      divisor *= 10;
      if (divisor > MAX_DECIMAL_DIVISOR) return undefined;
    }
  }
  return divisor;
}

/** Any floats with the same exponent are 53-bit integers over this power of two. */
function findBinaryDivisor(values: Float64Array): number {
  const magnitude = Math.max(Math.abs(values[0]), Math.abs(values[values.length - 1]));
  return 2 ** (52 - Math.floor(Math.log2(magnitude)));
}

/** Writes the residuals to `scratchResiduals`. Undefined unless they fit 32 bits and reproduce `values` exactly. */
function fitLine(values: Float64Array, divisor: number | undefined) {
  if (divisor === undefined) return undefined;
  const { length } = values;
  const first = Math.round(values[0] * divisor);
  const slope = (Math.round(values[length - 1] * divisor) - first) / Math.max(1, length - 1);
  let [min, max] = [0, 0];
  for (let index = 0; index < length; index++) {
    const residual = Math.round(values[index] * divisor) - first - Math.round(index * slope);
    scratchResiduals[index] = residual;
    if (residual < min) min = residual;
    if (residual > max) max = residual;
  }
  if (!(max - min < 2 ** 32)) return undefined;
  const base = first + min;
  for (let index = 0; index < length; index++) {
    const residual = (scratchResiduals[index] - min) >>> 0;
    scratchResiduals[index] = residual;
    if (!Object.is((base + (Math.round(index * slope) + residual)) / divisor, values[index])) return undefined;
  }
  return { base, slope, divisor, bitCount: 32 - Math.clz32(max - min) };
}

export function getPackedNumber({ headers, words, factor }: PackedNumbers, index: number): number {
  const header = HEADER_LENGTH * Math.floor(index / PACKED_BLOCK_LENGTH);
  const indexInBlock = index & (PACKED_BLOCK_LENGTH - 1);
  const bitCount = headers[header + 3] | 0;
  let residual = 0;
  if (bitCount > 0) {
    const bitOffset = indexInBlock * bitCount;
    const wordIndex = headers[header + 4] + (bitOffset >> 5);
    if (bitCount === UNCOMPRESSED_BIT_COUNT) {
      scratchWords[0] = words[wordIndex];
      scratchWords[1] = words[wordIndex + 1];
      return scratchFloat[0] * factor;
    }
    const shift = bitOffset & 31;
    const bits = (words[wordIndex] >>> shift) | (shift + bitCount > 32 ? words[wordIndex + 1] << (32 - shift) : 0);
    residual = (bits << (32 - bitCount)) >>> (32 - bitCount);
  }
  const integer = headers[header] + (Math.round(indexInBlock * headers[header + 1]) + residual);
  return (integer / headers[header + 2]) * factor;
}

function ensureCapacity<Values extends Float64Array | Uint32Array>(values: Values, capacity: number): Values {
  if (capacity <= values.length) return values;
  const larger = new (values.constructor as new (length: number) => Values)(Math.ceil(1.5 * capacity));
  larger.set(values);
  return larger;
}

/** Builds `PackedNumbers`, and can be read as such meanwhile. */
export class NumberPacker implements PackedNumbers {
  length = 0;
  headers: Float64Array = new Float64Array(0);
  words: Uint32Array = new Uint32Array(0);
  readonly factor = 1;
  private headerEnd = 0;
  private wordCount = 0;

  /** In every call but the last, `values.length` must be a multiple of `PACKED_BLOCK_LENGTH`. */
  appendValues(values: Float64Array): void {
    for (let start = 0; start < values.length; start += PACKED_BLOCK_LENGTH)
      this.appendBlock(values.subarray(start, start + PACKED_BLOCK_LENGTH));
  }

  finish(factor = 1): PackedNumbers {
    const { length, headers, words } = this;
    return { length, headers: headers.slice(0, this.headerEnd), words: words.slice(0, this.wordCount), factor };
  }

  private appendBlock(values: Float64Array): void {
    const line = fitLine(values, findDecimalDivisor(values)) ?? fitLine(values, findBinaryDivisor(values));
    const { base = 0, slope = 0, divisor = 1, bitCount = UNCOMPRESSED_BIT_COUNT } = line ?? {};
    const firstWord = this.wordCount;
    this.headers = ensureCapacity(this.headers, this.headerEnd + HEADER_LENGTH);
    this.headers.set([base, slope, divisor, bitCount, firstWord], this.headerEnd);
    this.headerEnd += HEADER_LENGTH;
    this.length += values.length;
    this.wordCount += Math.ceil((values.length * bitCount) / 32);
    this.words = ensureCapacity(this.words, this.wordCount);
    const { words } = this;
    if (!line) words.set(new Uint32Array(values.buffer, values.byteOffset, 2 * values.length), firstWord);
    else if (bitCount > 0)
      for (let index = 0; index < values.length; index++) {
        const wordIndex = firstWord + ((index * bitCount) >> 5);
        const shift = (index * bitCount) & 31;
        words[wordIndex] |= scratchResiduals[index] << shift;
        if (shift + bitCount > 32) words[wordIndex + 1] |= scratchResiduals[index] >>> (32 - shift);
      }
  }
}
