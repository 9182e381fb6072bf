import { computeMean } from '../arrays.ts';

/** A second-order Butterworth filter, run forwards and then backwards so that nothing is delayed. In place. */
export function applyZeroPhaseFilter(
  values: Float64Array,
  pass: 'low' | 'high',
  cutoffCyclesPerSample: number,
): Float64Array {
  const warped = Math.tan(Math.PI * Math.min(cutoffCyclesPerSample, 0.45));
  const scale = 1 / (1 + Math.SQRT2 * warped + warped * warped);
  const b0 = pass === 'low' ? warped * warped * scale : scale;
  const b1 = pass === 'low' ? 2 * b0 : -2 * b0;
  const [a1, a2] = [2 * (warped * warped - 1) * scale, (1 - Math.SQRT2 * warped + warped * warped) * scale];
  const settlingLength = pass === 'low' ? Math.ceil(1 / cutoffCyclesPerSample) : 1;
  for (const step of [1, -1]) {
    let index = step > 0 ? 0 : values.length - 1;
    // The state starts at the mean of the first values, as a single value may be a peak of mains hum.
    let x1 = computeMean(step > 0 ? values.subarray(0, settlingLength) : values.subarray(-settlingLength));
    let x2 = x1;
    let y1 = pass === 'low' ? x1 : 0;
    let y2 = y1;
    for (; index >= 0 && index < values.length; index += step) {
      const y = b0 * (values[index] + x2) + b1 * x1 - a1 * y1 - a2 * y2;
      x2 = x1;
      x1 = values[index];
      y2 = y1;
      // The tiny term keeps a long silence from decaying into subnormal numbers, which are slow.
      y1 = y + 1e-200;
      values[index] = y;
    }
  }
  return values;
}

/** The first index of the maximum of `sign * values` from `start` to `end` (exclusive), clamped to the array. */
export function findPeakIndex(values: ArrayLike<number>, start: number, end: number, sign = 1): number {
  let best = Math.max(0, Math.min(values.length - 1, start));
  for (let index = best + 1; index < end && index < values.length; index++)
    if (sign * values[index] > sign * values[best]) best = index;
  return best;
}
