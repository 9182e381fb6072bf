import { createKernels, reserveMemory, roundUp } from '../../numerics/kernels/kernels.ts';

/** `sortByCounting` is quadratic in the length, and is faster than the built-in sort up to this length. */
export const MAX_COUNTING_SORT_LENGTH = 512;

/** Sorts indices by their values. Values that agree to four digits or more may stay in index order. */
export class IndexSorter {
  private readonly kernels = createKernels();
  private readonly floats: Float32Array;
  private readonly words: Int32Array;
  private readonly keys: Float64Array;
  private readonly sortedIndices: Int32Array;

  constructor(maxLength: number) {
    const capacity = roundUp(maxLength, 8);
    const memory = reserveMemory(this.kernels, 12 * capacity + 64);
    this.floats = new Float32Array(memory, 0, capacity);
    this.words = new Int32Array(memory, 0, 2 * capacity);
    this.keys = new Float64Array(memory, 0, capacity);
    this.sortedIndices = new Int32Array(memory, 8 * capacity, capacity + 8);
  }

  /** The result is valid until the next call. Each sort key stores its index in its low bits. */
  sortIndices(values: Float64Array, count: number): Int32Array {
    const { floats, words, keys, sortedIndices } = this;
    if (count > MAX_COUNTING_SORT_LENGTH) {
      for (let index = 0; index < count; index++) {
        keys[index] = Math.fround(values[index]);
        words[2 * index] |= index;
      }
      keys.subarray(0, count).sort();
      for (let rank = 0; rank < count; rank++) sortedIndices[rank] = words[2 * rank] & 0x1fffffff;
      return sortedIndices;
    }
    floats.set(values);
    // With these bits flipped, negative floats sort as integers too.
    for (let index = 0; index < count; index++)
      words[index] = ((words[index] ^ ((words[index] >> 31) >>> 1)) & -MAX_COUNTING_SORT_LENGTH) | index;
    for (let index = count; index % 8; index++) words[index] = 0x7fffffff;
    this.kernels.sortByCounting(0, count, sortedIndices.byteOffset);
    for (let rank = 0; rank < count; rank++) sortedIndices[rank] &= MAX_COUNTING_SORT_LENGTH - 1;
    return sortedIndices;
  }
}
