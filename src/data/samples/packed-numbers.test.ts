import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { getPackedNumber, NumberPacker } from './packed-numbers.ts';

function packValues(values) {
  const packer = new NumberPacker();
  packer.appendValues(values);
  return structuredClone(packer.finish());
}

const unpackValues = (packed) => Float64Array.from({ length: packed.length }, (_, i) => getPackedNumber(packed, i));
const createValues = (length, getValue) => Float64Array.from({ length }, (_, index) => getValue(index));
const getJitter = (index, range) => Math.floor(Math.abs(Math.sin(index)) * range);

describe('packed numbers', () => {
  it('reproduce any floats bit for bit', async () => {
    const value = fc.oneof(fc.double(), fc.integer(), fc.constantFrom(0, -0, 0.1, 2 ** 53, -(2 ** 53)));
    await fc.assert(
      fc.property(fc.array(value, { minLength: 1, maxLength: 5 }), (list) => {
        expect([...unpackValues(packValues(Float64Array.from(list)))]).toEqual(list);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it.each([1, 1000, 1024, 7])('reproduce residuals of every bit count, over the divisor %d', (divisor) => {
    for (let bitCount = 0; bitCount <= 34; bitCount++) {
      const values = createValues(2100, (index) => (20 * index - 5000 + getJitter(index, 2 ** bitCount)) / divisor);
      expect(unpackValues(packValues(values)).findIndex((value, i) => !Object.is(value, values[i]))).toBe(-1);
    }
  });

  it.each([
    ['even seconds', (index) => index / 50, 0],
    ['milliseconds with jitter', (index) => 1.7e12 + 20 * index + getJitter(index, 4), 3],
    ['nanoseconds beyond 2^53', (index) => 1.7e18 + 2e7 * index, 0],
    ['products with rounding errors', (index) => 5000 + index * 0.02, 3],
    ['a clock with one gap', (index) => (index + (index > 5000 ? 180_000 : 0)) / 50, 1],
  ])('compress %s', (_, getValue, maxBitsPerValue) => {
    const values = createValues(50_000, getValue);
    const packed = packValues(values);
    expect((32 * packed.words.length) / values.length).toBeLessThanOrEqual(maxBitsPerValue);
    expect(unpackValues(packed).findIndex((value, index) => value !== values[index])).toBe(-1);
  });
});
