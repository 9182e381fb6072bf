import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import { createIndexRange } from './arrays.ts';

/** Hashes a seed word. Consecutive small seeds would otherwise start with nearly the same draws. */
function mixBits(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

export class Random {
  private readonly generator: RandomGenerator;

  constructor(seed: number) {
    this.generator = xoroshiro128plusFromState([1, 2, 3, 4].map((word) => mixBits(seed + word * 0x9e3779b9)));
  }

  drawUniform(low = 0, high = 1): number {
    return low + (high - low) * uniformFloat64(this.generator);
  }

  /** A uniform integer from 0 to `count - 1`. */
  drawInteger(count: number): number {
    return uniformInt(this.generator, 0, count - 1);
  }

  drawNormal(mean = 0, deviation = 1): number {
    const radius = Math.sqrt(-2 * Math.log(1 - this.drawUniform()));
    return mean + deviation * radius * Math.cos(2 * Math.PI * this.drawUniform());
  }

  drawPermutation(count: number): Int32Array {
    const order = createIndexRange(count);
    for (let i = count - 1; i > 0; i--) {
      const j = this.drawInteger(i + 1);
      [order[i], order[j]] = [order[j], order[i]];
    }
    return order;
  }

  /** Indices drawn with replacement, with probability proportional to `weights`. Empty if every weight is zero. */
  drawWeightedIndices(weights: ArrayLike<number>, drawCount: number): Int32Array {
    let total = 0;
    for (let i = 0; i < weights.length; i++) total += weights[i];
    if (total === 0) return new Int32Array();
    const targets = new Float64Array(drawCount).map(() => this.drawUniform(0, total)).sort();
    const drawn = new Int32Array(drawCount);
    let drawIndex = 0;
    let cumulativeWeight = 0;
    for (let i = 0; i < weights.length && drawIndex < drawCount; i++) {
      cumulativeWeight += weights[i];
      while (drawIndex < drawCount && targets[drawIndex] < cumulativeWeight) drawn[drawIndex++] = i;
    }
    return drawn;
  }
}
