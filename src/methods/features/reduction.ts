import { currentThreadExecutor, type Progress } from '../../common/parallel.ts';
import { computeSum } from '../../numerics/arrays.ts';
import { EUCLIDEAN } from '../../numerics/distances/index.ts';
import { invertCholeskyFactor } from '../../numerics/linear/cholesky.ts';
import {
  addScaled,
  computeColumnDots,
  computeColumnMoments,
  computeDotProduct,
  computeRowDots,
  createIdentityMatrix,
  getRowRange,
  type Matrix,
  multiplyMatrices,
  scaleInPlace,
} from '../../numerics/linear/matrix.ts';
import { computeRightSingularVectors } from '../../numerics/linear/singular.ts';
import { Space } from '../../numerics/neighbors/space.ts';
import { gatherPoints, getPointRow } from '../../numerics/points.ts';

export const DIMENSION_COUNT = 64;
export const MAX_STANDARD_SCORE = 5;
const NEIGHBOR_COUNT = 3;
/** A larger value shrinks the directions in which neighbours differ less. */
const NOISE_REGULARIZATION = 6;

/** Each value becomes `(value - centre) * gain`, clipped, times its weight. */
export interface Scaling {
  readonly centres: Float64Array;
  readonly gains: Float64Array;
  readonly weights: Float64Array;
}

export function applyScaling({ values, width }: Matrix, { centres, gains, weights }: Scaling): void {
  for (let start = 0; start < values.length; start += width) {
    for (let index = 0; index < width; index++) {
      const score = (values[start + index] - centres[index]) * gains[index];
      values[start + index] =
        (Math.abs(score) > MAX_STANDARD_SCORE ? Math.sign(score) * MAX_STANDARD_SCORE : score) * weights[index];
    }
  }
}

/** Scales each row's norm to its square root, so that outliers are not far from every other row. */
export function compressRowNorms(rows: Matrix): Matrix {
  for (let row = 0; row < rows.count; row++) {
    const values = getPointRow(rows, row);
    scaleInPlace(values, 1 / Math.sqrt(Math.sqrt(computeDotProduct(values, values) + 1e-12)));
  }
  return rows;
}

/** Orthonormal rows that span about the leading principal axes, by subspace iteration from the first series. */
function computeLeadingAxes(features: Matrix, progress: Progress): Matrix {
  if (features.count <= DIMENSION_COUNT) return computeRightSingularVectors(features).vectors;
  let axes = getRowRange(features, 0, DIMENSION_COUNT);
  for (const fraction of [0.4, 0.8]) {
    axes = multiplyMatrices(computeRightSingularVectors(computeRowDots(axes, features)).vectors, features);
    progress(fraction);
  }
  return computeRightSingularVectors(axes).vectors;
}

/** Near neighbours are mostly of one class, so the directions in which they differ are mostly noise. */
async function computeNoiseFilter(reduced: Matrix): Promise<Matrix> {
  const k = Math.min(NEIGHBOR_COUNT, reduced.count - 1);
  const { columns } = await new Space(reduced, EUCLIDEAN, currentThreadExecutor).findNeighbors(k);
  const neighborDifferences = gatherPoints(reduced, columns);
  addScaled(
    neighborDifferences.values,
    -1,
    gatherPoints(
      reduced,
      columns.map((_, index) => index / k),
    ).values,
  );
  const damping = createIdentityMatrix(reduced.width);
  addScaled(
    damping.values,
    reduced.width /
      (NOISE_REGULARIZATION * computeDotProduct(neighborDifferences.values, neighborDifferences.values) + 1e-12),
    computeColumnDots(neighborDifferences, neighborDifferences).values,
  );
  const factor = invertCholeskyFactor(damping);
  const inverse = computeColumnDots(factor, factor);
  return multiplyMatrices(inverse, inverse);
}

/**
 * The projection from rescaled features to a short vector, scaled to a mean squared distance of 1 after
 * `compressRowNorms`. It has no rows if all series are identical.
 */
export async function fitProjection(features: Matrix, progress: Progress): Promise<Matrix> {
  const axes = computeLeadingAxes(features, progress);
  if (axes.count === 0) return axes;
  const reduced = computeRowDots(features, axes);
  const filter = await computeNoiseFilter(reduced);
  const map = multiplyMatrices(filter, axes);
  // `compressRowNorms` takes the square root of each norm, so the map is scaled by the square.
  scaleInPlace(
    map.values,
    1 / (2 * computeSum(computeColumnMoments(compressRowNorms(computeRowDots(reduced, filter))).variances) || 1),
  );
  return map;
}
