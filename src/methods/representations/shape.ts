import { allocatePoints, type Points } from '../../numerics/points.ts';
import { applyRowLayout, estimateLayoutBytes, raw } from './raw.ts';

/** Writes the z-scores of the values, or leaves zeros if they are flat. */
function writeZScores(values: Float64Array, target: Float64Array): void {
  // Relative to the first value, a constant series is exactly zero and an offset loses no precision.
  const origin = values[0];
  let mean = 0;
  for (let index = 0; index < values.length; index++) mean += values[index] - origin;
  mean /= values.length;
  let squaredSum = 0;
  for (let index = 0; index < values.length; index++) {
    target[index] = values[index] - origin - mean;
    squaredSum += target[index] * target[index];
  }
  const deviation = Math.sqrt(squaredSum / values.length) || Infinity;
  for (let index = 0; index < values.length; index++) target[index] /= deviation;
}

export function standardizeRows(aligned: Points): Points {
  const points = allocatePoints(aligned.count, aligned);
  const length = points.width / points.channels;
  for (let start = 0; start < points.values.length; start += length) {
    writeZScores(aligned.values.subarray(start, start + length), points.values.subarray(start, start + length));
  }
  return points;
}

export const shape: typeof raw = {
  ...raw,
  id: 'shape',
  name: 'Shape',
  about: 'Ignores level and size. Helps when baselines drift or gains differ.',
  onlyFor: 'series',
  ignoresLevel: true,
  cost: (pool) => ({ ...pool, seconds: 0, bytes: 2 * estimateLayoutBytes(pool) }),
  transform: (series, layout) => standardizeRows(applyRowLayout(series, layout)),
};
