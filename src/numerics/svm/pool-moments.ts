import { computeColumnMoments } from '../linear/matrix.ts';
import type { Space } from '../neighbors/space.ts';
import { gatherPoints, getEvenlySpacedRows, type Points } from '../points.ts';

/** The data's variance is estimated from this many rows of the pool. */
const VARIANCE_SAMPLE_SIZE = 1000;

export function takeVarianceSample(points: Points): Points {
  return gatherPoints(points, getEvenlySpacedRows(points, VARIANCE_SAMPLE_SIZE));
}

export function computePoolMoments(space: Space): Promise<ReturnType<typeof computeColumnMoments>> {
  return space.getOrCompute('column moments', () => computeColumnMoments(takeVarianceSample(space.points)));
}
