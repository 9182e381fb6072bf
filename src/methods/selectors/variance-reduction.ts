import { scaleProgress } from '../../common/parallel.ts';
import { computeMean, concatIndices, createIndexRange } from '../../numerics/arrays.ts';
import { buildGraphKernel, computeGramMatrix } from '../../numerics/graphs/graph-kernel.ts';
import { invertCholeskyFactor } from '../../numerics/linear/cholesky.ts';
import {
  addScaled,
  addToDiagonal,
  computeColumnDots,
  getRowRange,
  multiplyMatrices,
  sliceColumns,
} from '../../numerics/linear/matrix.ts';
import { Metric } from '../../numerics/neighbors/metric.ts';
import { gatherPoints, getPointRow } from '../../numerics/points.ts';
import type { PickRequest } from './selector.ts';

const CANDIDATE_COUNT = 1000;
/** Larger rounds use the coverage strategy, which is then nearly as accurate and much faster. */
export const MAX_VARIANCE_PICK_COUNT = CANDIDATE_COUNT / 2;
export const MAX_VARIANCE_LABEL_COUNT = 3000;
/** A label's noise variance, as a fraction of the kernel's variance. */
const LABEL_NOISE_FRACTION = 0.02;
/** The margin over which a series' weight falls by a factor of e. */
const UNCERTAINTY_MARGIN_SCALE = 0.5;
/** Series whose squared distance is below this fraction of the mean squared distance are near-duplicates. */
const NEAR_DUPLICATE_FRACTION = 0.01;

/**
 * Greedily picks the series whose label would most reduce the others' posterior variance, weighted by uncertainty.
 * Conditioning on a pick lowers the variance near it, so the next is elsewhere. Near-duplicates of a label or a pick
 * come last.
 */
export async function reduceVariance({
  space,
  labeled,
  open,
  budget,
  random,
  margins,
  progress,
}: PickRequest): Promise<number[]> {
  const kernel = await buildGraphKernel(space, scaleProgress(progress, 0, 0.5));
  const rowMargins = await margins?.(scaleProgress(progress, 0.5, 0.6));
  const candidates = random
    .drawPermutation(space.size)
    .filter((row) => open[row])
    .subarray(0, CANDIDATE_COUNT);
  const uncertainties = Float64Array.from(candidates, (row) =>
    Math.exp(-(rowMargins?.[row] ?? 0) / UNCERTAINTY_MARGIN_SCALE),
  );
  const [labelCount, size] = [labeled.length, candidates.length];

  const { gram } = computeGramMatrix(space, kernel, concatIndices(labeled, candidates));
  const covariance = sliceColumns(getRowRange(gram, labelCount, labelCount + size), labelCount, labelCount + size);
  const getVariance = (i: number) => covariance.values[i * (size + 1)];
  const noise = LABEL_NOISE_FRACTION * computeMean(uncertainties.map((_, i) => getVariance(i)));
  const labeledGramRows = getRowRange(gram, 0, labelCount);
  const explained = multiplyMatrices(
    invertCholeskyFactor(addToDiagonal(sliceColumns(labeledGramRows, 0, labelCount), noise)),
    sliceColumns(labeledGramRows, labelCount, labelCount + size),
  );
  addScaled(covariance.values, -1, computeColumnDots(explained, explained).values);

  const nearDuplicateSquared = NEAR_DUPLICATE_FRACTION / (kernel.gaussian.gamma ?? 1);
  const { squared: nearestSquared } = await space.findNearest({ queries: candidates, references: labeled, k: 1 });
  const candidateMetric = new Metric(gatherPoints(space.points, candidates), space.distance);
  const remaining = new Set(createIndexRange(size));
  const picks: number[] = [];
  while (picks.length < budget) {
    let best = { place: -1, gain: -1 };
    for (const index of remaining) {
      const row = getPointRow(covariance, index);
      let gain = 0;
      for (let other = 0; other < size; other++) gain += uncertainties[other] * row[other] * row[other];
      gain *= (nearestSquared[index] < nearDuplicateSquared ? 1e-6 : 1) / (getVariance(index) + noise);
      if (gain > best.gain) best = { place: index, gain };
    }
    remaining.delete(best.place);
    picks.push(candidates[best.place]);
    const pickedCovariances = getPointRow(covariance, best.place).slice();
    for (let index = 0; index < size; index++) {
      addScaled(
        getPointRow(covariance, index),
        -pickedCovariances[index] / (pickedCovariances[best.place] + noise),
        pickedCovariances,
      );
      nearestSquared[index] = Math.min(
        nearestSquared[index],
        candidateMetric.computeSquaredDistance(index, best.place),
      );
    }
    progress(0.6 + (0.4 * picks.length) / budget);
  }
  return picks;
}
