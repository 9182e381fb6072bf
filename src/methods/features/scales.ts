/** A series at one scale, and how many of its samples lie between a kernel's taps. */
export interface ScaledSeries {
  readonly values: Float64Array;
  readonly gap: number;
}

/** The mean of `width` samples (an odd number) at every `step`-th sample, with edge padding. */
export function computeMovingAverage(values: Float64Array, width: number, step = 1): Float64Array {
  if (width === 1) return values;
  const [half, last, first] = [width >> 1, values.length - 1, step >> 1];
  const result = new Float64Array(Math.ceil((values.length - first) / step));
  let total = 0;
  for (let index = -half; index < half; index++) total += values[Math.max(0, Math.min(last, index))];
  for (let index = 0, writeIndex = 0; writeIndex < result.length; index++) {
    total += values[Math.min(last, index + half)];
    if (index === first + writeIndex * step) result[writeIndex++] = total / width;
    total -= values[Math.max(0, index - half)];
  }
  return result;
}

export function computeDifferences(values: Float64Array): Float64Array {
  const result = new Float64Array(values.length - 1);
  for (let index = 0; index < result.length; index++) result[index] = values[index + 1] - values[index];
  return result;
}

/** A series has two scales, itself and its slope, at each power-of-two dilation that fits. */
export function countScales(length: number): number {
  return 2 * (32 - Math.clz32(Math.max(1, (length - 1) / 8)));
}

/** Large dilations are smoothed and decimated for speed. */
function dilateSeries(values: Float64Array, dilation: number): ScaledSeries {
  const step = Math.max(1, dilation >> 2);
  return { values: computeMovingAverage(values, dilation | 1, step), gap: dilation / step };
}

const computeSlopeScale = ({ values, gap }: ScaledSeries) => ({ values: computeDifferences(values), gap });

export function computeScale(values: Float64Array, scaleIndex: number): ScaledSeries {
  const scale = dilateSeries(values, 2 ** (scaleIndex >> 1));
  return scaleIndex % 2 ? computeSlopeScale(scale) : scale;
}

/** Yields `computeScale` of every index in order. */
export function* iterateScales(values: Float64Array): Generator<ScaledSeries> {
  for (let scaleIndex = 0; scaleIndex < countScales(values.length); scaleIndex += 2) {
    const scale = computeScale(values, scaleIndex);
    yield scale;
    yield computeSlopeScale(scale);
  }
}
