import type { Progress } from '../../common/parallel.ts';
import { computeSum, createIndexRange } from '../arrays.ts';
import { roundUp } from '../kernels/kernels.ts';
import { computeSquaredDistancesToMean } from '../linear/means.ts';
import { LowerBoundFilter } from '../neighbors/lower-bound-filter.ts';
import type { Space } from '../neighbors/space.ts';
import { allocatePoints, getPointRow, type Points } from '../points.ts';

const MAX_ITERATION_COUNT = 100;
/** EM stops when the mean log-likelihood per row changes by less than this. */
const TOLERANCE = 1e-3;
/** A component whose log-likelihood for a row is this far below the best gets zero responsibility for it. */
const NEGLIGIBLE_LOG_RATIO = 25;

/** The rows for which a component has nonzero responsibility, and those responsibilities. */
interface ComponentMembers {
  readonly rows: number[];
  readonly shares: number[];
}

interface Mixture {
  /** Every component's mean, and then every component's inverse variances. */
  readonly parameters: Points;
  /** Minus twice the log-density at each mean, weight included. */
  readonly penalties: Float64Array;
  readonly minPrecisions: Float64Array;
}

function runMaximizationStep(
  { metric, points }: Space,
  components: readonly ComponentMembers[],
  varianceFloor: number,
): Mixture {
  const { width } = points;
  const [firstMomentAddress, secondMomentAddress] = Array.from(
    metric.loadTemporaryRows(allocatePoints(2, points)),
    (temporaryRow) => metric.getRowAddress(temporaryRow),
  );
  const moments = [firstMomentAddress, secondMomentAddress].map(
    (address) => new Float64Array(metric.kernels.memory.buffer, address, width),
  );
  const parameters = allocatePoints(2 * components.length, points);
  const minPrecisions = new Float64Array(components.length).fill(Infinity);
  const penalties = Float64Array.from(components, ({ rows, shares: responsibilities }, component) => {
    const [mean, precision] = [
      getPointRow(parameters, component),
      getPointRow(parameters, components.length + component),
    ];
    const origin = getPointRow(points, rows[0]);
    const weight = computeSum(responsibilities);
    // Moments are relative to the first member, so that a large offset loses no precision.
    for (const moment of moments) moment.fill(0);
    const [originAddress, paddedWidth] = [metric.getRowAddress(rows[0]), roundUp(width, 8)];
    for (let i = 0; i < rows.length; i++)
      metric.kernels.addMoments(
        metric.getRowAddress(rows[i]),
        originAddress,
        responsibilities[i] / weight,
        paddedWidth,
        firstMomentAddress,
        secondMomentAddress,
      );
    mean.set(moments[0]);
    precision.set(moments[1]);
    let penalty = -2 * Math.log(weight / points.count);
    for (let column = 0; column < width; column++) {
      const variance = Math.max(0, precision[column] - mean[column] * mean[column]) + varianceFloor;
      precision[column] = 1 / variance;
      mean[column] += origin[column];
      penalty += Math.log(2 * Math.PI * variance);
      minPrecisions[component] = Math.min(minPrecisions[component], precision[column]);
    }
    return penalty;
  });
  return { parameters, penalties, minPrecisions };
}

/** Computes each row's responsibilities. The Euclidean lower bound prunes most components before evaluation. */
function runExpectationStep(
  { metric, size, allRows, points }: Space,
  { parameters, penalties, minPrecisions }: Mixture,
) {
  const count = penalties.length;
  const parameterRows = metric.loadTemporaryRows(parameters);
  const boundFilter = new LowerBoundFilter(metric, parameterRows.subarray(0, count));
  const components = Array.from({ length: count }, (): ComponentMembers => ({ rows: [], shares: [] }));
  const clusterOf = new Int32Array(size);
  const costs = new Float64Array(count);
  const paddedWidth = roundUp(points.width, 8);
  const boundFactors = minPrecisions.map((precision) => precision / metric.boundScale);
  let logLikelihood = 0;
  boundFilter.forEachQuery(allRows, (row) => {
    const computeCost = (component: number, limit: number) =>
      penalties[component] +
      metric.kernels.weightedSquared(
        metric.getRowAddress(row),
        metric.getRowAddress(parameterRows[component]),
        metric.getRowAddress(parameterRows[count + component]),
        paddedWidth,
        limit - penalties[component],
      );
    boundFilter.findSmallestBounds(1);
    let minCost = computeCost(boundFilter.foundColumns[0], Infinity);
    const { bounds } = boundFilter;
    const candidateComponents: number[] = [];
    for (let component = 0; component < count; component++) {
      const limit = minCost + 2 * NEGLIGIBLE_LOG_RATIO;
      if (penalties[component] + bounds[component] * boundFactors[component] > limit) continue;
      costs[component] = computeCost(component, limit);
      if (costs[component] <= limit) candidateComponents.push(component);
      if (costs[component] <= minCost) [minCost, clusterOf[row]] = [costs[component], component];
    }
    const retainedComponents = candidateComponents.filter(
      (component) => costs[component] <= minCost + 2 * NEGLIGIBLE_LOG_RATIO,
    );
    const odds = retainedComponents.map((component) => Math.exp((minCost - costs[component]) / 2));
    const total = computeSum(odds);
    retainedComponents.forEach((component, i) => {
      components[component].rows.push(row);
      components[component].shares.push(odds[i] / total);
    });
    logLikelihood += (Math.log(total) - minCost / 2) / size;
  });
  return { components, clusterOf, logLikelihood };
}

/**
 * A mixture of Gaussians with diagonal covariances, fitted by EM from these clusters. Each variance is raised by
 * `regularisation` times the data's mean variance, since a cluster of one has none.
 */
export function fitMixture(
  space: Space,
  clusters: readonly number[][],
  regularisation: number,
  progress: Progress,
): { clusterOf: Int32Array; logLikelihood: number } {
  const { points } = space;
  const variance =
    computeSum(computeSquaredDistancesToMean(points, [...createIndexRange(points.count)])) / points.values.length;
  const varianceFloor = regularisation * (variance || 1);
  let components: ComponentMembers[] = clusters.map((rows) => ({ rows, shares: rows.map(() => 1) }));
  for (let step = 1, previousLogLikelihood = -Infinity; ; step++) {
    const fitted = runExpectationStep(
      space,
      runMaximizationStep(
        space,
        components.filter(({ rows }) => rows.length),
        varianceFloor,
      ),
    );
    if (step === MAX_ITERATION_COUNT || Math.abs(fitted.logLikelihood - previousLogLikelihood) < TOLERANCE)
      return fitted;
    ({ components, logLikelihood: previousLogLikelihood } = fitted);
    progress(1 - 0.8 ** step);
  }
}
