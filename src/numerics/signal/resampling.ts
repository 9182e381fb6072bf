/** Samples in memory, or a signal that is too long for that, and is read by range. */
export type Signal = Float64Array | { readonly length: number; readRange(start: number, end: number): Float64Array };

/** Interpolates gaps linearly, and extends the nearest value at either end. Returns zeros if all values are NaN. */
export function interpolateGaps(values: Float64Array): Float64Array {
  if (!values.includes(Number.NaN)) return values;
  const filled = values.slice();
  let lastValidIndex = -1;
  for (let index = 0; index < filled.length; index++) {
    if (Number.isNaN(filled[index])) continue;
    const startValue = lastValidIndex < 0 ? filled[index] : filled[lastValidIndex];
    for (let gap = lastValidIndex + 1; gap < index; gap++)
      filled[gap] = startValue + ((filled[index] - startValue) * (gap - lastValidIndex)) / (index - lastValidIndex);
    lastValidIndex = index;
  }
  return filled.fill(lastValidIndex < 0 ? 0 : filled[lastValidIndex], lastValidIndex + 1);
}

/** Resamples `withGaps` linearly to the length of `target`, keeping the first and last samples. */
export function resampleInto(target: Float64Array, withGaps: Signal): void {
  const step = (withGaps.length - 1) / Math.max(1, target.length - 1);
  const last = withGaps.length - 1;
  if ('readRange' in withGaps) {
    for (let index = 0; index < target.length; index++) {
      const left = Math.min(Math.floor(index * step), last);
      const [value, next = value] = withGaps.readRange(left, Math.min(left + 1, last) + 1);
      target[index] = value + (next - value) * (index * step - left);
    }
    target.set(interpolateGaps(target));
    return;
  }
  const values = interpolateGaps(withGaps);
  if (values.length === target.length) {
    target.set(values);
    return;
  }
  for (let index = 0; index < target.length && values.length; index++) {
    const left = Math.min(Math.floor(index * step), last);
    const right = Math.min(left + 1, last);
    target[index] = values[left] + (values[right] - values[left]) * (index * step - left);
  }
}
