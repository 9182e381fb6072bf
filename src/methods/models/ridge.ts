import { invertCholeskyFactor } from '../../numerics/linear/cholesky.ts';
import {
  addScaled,
  computeColumnDots,
  computeColumnMoments,
  createZeroMatrix,
  type Matrix,
  multiplyMatrices,
} from '../../numerics/linear/matrix.ts';
import { getPointRow } from '../../numerics/points.ts';

/** A row for each label, with 1 in its class's column. */
export function encodeOneHot(classOf: Int32Array, classes: number): Matrix {
  const encoded = createZeroMatrix(classOf.length, classes);
  for (const [row, classIndex] of classOf.entries()) encoded.values[row * classes + classIndex] = 1;
  return encoded;
}

/**
 * Kernel ridge regression. `gram` must already include the ridge. `leftOut` holds each row's leave-one-out scores,
 * where a perfect fit would give `idealScores`.
 */
export function solveRidge(gram: Matrix, targets: Matrix, idealScores: Matrix): { weights: Matrix; leftOut: Matrix } {
  const factor = invertCholeskyFactor(gram);
  const weights = computeColumnDots(factor, multiplyMatrices(factor, targets));
  // Leaving a label out changes its scores by its weights over the inverse's diagonal, so no refit is needed.
  const { means, variances } = computeColumnMoments(factor);
  const leaveOneOutScores = { ...idealScores, values: idealScores.values.slice() };
  for (let row = 0; row < gram.count; row++)
    addScaled(
      getPointRow(leaveOneOutScores, row),
      -1 / (gram.count * (variances[row] + means[row] ** 2)),
      getPointRow(weights, row),
    );
  return { weights, leftOut: leaveOneOutScores };
}
