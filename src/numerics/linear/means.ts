import { getPointRow, type Points } from '../points.ts';

/** The members' mean relative to the first member, so that a large offset loses no precision. */
function computeMeanOffset(points: Points, members: readonly number[]): Float64Array {
  const { width, values } = points;
  const origin = getPointRow(points, members[0]);
  const mean = new Float64Array(width);
  for (let i = 1; i < members.length; i++) {
    const start = members[i] * width;
    for (let column = 0; column < width; column++) mean[column] += values[start + column] - origin[column];
  }
  for (let column = 0; column < width; column++) mean[column] /= members.length;
  return mean;
}

export function computeCentroid(points: Points, members: readonly number[]): Float64Array {
  const origin = getPointRow(points, members[0]);
  const mean = computeMeanOffset(points, members);
  for (let column = 0; column < mean.length; column++) mean[column] += origin[column];
  return mean;
}

/** Each member's squared distance to the members' mean. */
export function computeSquaredDistancesToMean(points: Points, members: readonly number[]): number[] {
  const { width, values } = points;
  const origin = getPointRow(points, members[0]);
  const mean = computeMeanOffset(points, members);
  return members.map((member) => {
    let total = 0;
    for (let column = 0, start = member * width; column < width; column++) {
      const difference = values[start + column] - origin[column] - mean[column];
      total += difference * difference;
    }
    return total;
  });
}
