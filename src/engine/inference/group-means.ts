import { computeCentroid } from '../../numerics/linear/means.ts';
import { allocatePoints, getPointRow, type Points } from '../../numerics/points.ts';

/** A mean of this many distinct series discloses none of them. */
const MIN_GROUP_SIZE = 10;

function computeSquaredDistance(first: Float64Array, second: Float64Array): number {
  let total = 0;
  for (let index = 0; index < first.length; index++) total += (first[index] - second[index]) ** 2;
  return total;
}

/**
 * Partitions `rows` into groups of neighbours, or into none if they are too few for one. The last group takes the
 * remainder, since a single row left out could be derived from the other means and the pool's.
 */
export function computeGroupMeans(points: Points, rows: readonly number[]): { groups: number[][]; means: Points } {
  const groups: number[][] = [];
  const remaining = [...rows];
  const distances = new Float64Array(points.count);
  while (remaining.length >= MIN_GROUP_SIZE) {
    // The last row is the farthest from the previous group.
    const seed = getPointRow(points, remaining[remaining.length - 1]);
    for (const row of remaining) distances[row] = computeSquaredDistance(seed, getPointRow(points, row));
    remaining.sort((a, b) => distances[a] - distances[b]);
    groups.push(remaining.splice(0, remaining.length < 2 * MIN_GROUP_SIZE ? remaining.length : MIN_GROUP_SIZE));
  }
  const means = allocatePoints(groups.length, points);
  for (const [index, group] of groups.entries()) getPointRow(means, index).set(computeCentroid(points, group));
  return { groups, means };
}
