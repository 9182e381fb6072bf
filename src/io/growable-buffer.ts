import { checkLimit, LIMITS } from './limits.ts';

/** Below this many values, too little of the file has been read to estimate the final size. */
const MIN_COUNT_FOR_SIZE_ESTIMATE = 1 << 17;

/** A float64 buffer whose final length is not known in advance. */
export class GrowableBuffer {
  values: Float64Array = new Float64Array(0);
  length = 0;

  /** Estimates the capacity from `fractionRead` of the file, so that a large buffer is rarely copied. */
  reserveCapacity(additionalCount: number, fractionRead = 1): void {
    const requiredCapacity = this.length + additionalCount;
    if (requiredCapacity <= this.values.length) return;
    checkLimit('values', requiredCapacity);
    const estimatedCapacity =
      requiredCapacity < MIN_COUNT_FOR_SIZE_ESTIMATE
        ? 2 * requiredCapacity
        : Math.max((1.05 * requiredCapacity) / fractionRead, 1.3 * requiredCapacity);
    const larger = new Float64Array(Math.ceil(Math.min(estimatedCapacity, LIMITS.values)));
    larger.set(this.values.subarray(0, this.length));
    this.values = larger;
  }

  /** A view, unless that would keep much more memory than it needs. */
  finish(): Float64Array {
    return this.values[this.length < 0.75 * this.values.length ? 'slice' : 'subarray'](0, this.length);
  }
}
