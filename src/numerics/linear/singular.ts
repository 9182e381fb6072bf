import { computeSum } from '../arrays.ts';
import { getPointRow, type Points } from '../points.ts';
import { computeEigendecomposition, computeEigenvalues } from './eigen.ts';
import {
  computeColumnDots,
  computeRowDots,
  getRowRange,
  type Matrix,
  multiplyMatrices,
  scaleInPlace,
  subtractFromRows,
} from './matrix.ts';
import { computeCentroid } from './means.ts';

/** When computed from a Gram matrix, singular values below this fraction of the maximum are rounding noise. */
const MIN_RELATIVE_SINGULAR_VALUE = 1e-7;

const isWide = (matrix: Matrix) => matrix.count < matrix.width;
const computeSmallerGram = (matrix: Matrix) =>
  isWide(matrix) ? computeRowDots(matrix, matrix) : computeColumnDots(matrix, matrix);
const computeThresholdedRoots = (squares: Float64Array) =>
  squares.map((square) =>
    square > MIN_RELATIVE_SINGULAR_VALUE * MIN_RELATIVE_SINGULAR_VALUE * squares[0] ? Math.sqrt(square) : 0,
  );

/** In descending order. */
export function computeSingularValues(matrix: Matrix): Float64Array {
  return computeThresholdedRoots(computeEigenvalues(computeSmallerGram(matrix)));
}

/** The singular values above `threshold`, in descending order, with their right singular vectors as rows. */
export function computeRightSingularVectors(
  matrix: Matrix,
  threshold = 0,
): { values: Float64Array; all: Float64Array; vectors: Matrix } {
  const decomposition = computeEigendecomposition(computeSmallerGram(matrix));
  const allValues = computeThresholdedRoots(decomposition.values);
  const values = allValues.filter((value) => value > threshold);
  const leadingVectors = getRowRange(decomposition.vectors, 0, values.length);
  if (!isWide(matrix)) return { values, all: allValues, vectors: leadingVectors };
  const vectors = multiplyMatrices(leadingVectors, matrix);
  for (let row = 0; row < values.length; row++) scaleInPlace(getPointRow(vectors, row), 1 / values[row]);
  return { values, all: allValues, vectors };
}

/** The sum of the singular values, and its subgradient `U₁ V₁ᵀ` over those above `threshold`. */
export function computeNuclearNorm(matrix: Matrix, threshold: number): { norm: number; subgradient: Matrix } {
  const { values, all: allValues, vectors } = computeRightSingularVectors(matrix, threshold);
  for (let row = 0; row < values.length; row++) scaleInPlace(getPointRow(vectors, row), 1 / Math.sqrt(values[row]));
  return { norm: computeSum(allValues), subgradient: multiplyMatrices(computeRowDots(matrix, vectors), vectors) };
}

export interface Projection {
  readonly centre: Float64Array;
  /** One unit vector per row. */
  readonly axes: Matrix;
}

/** The principal axes, each with its fraction of the total variance. */
export function computePrincipalAxes(points: Points): Projection & { shares: Float64Array } {
  const centre = computeCentroid(points, [...Array(points.count).keys()]);
  const { values, vectors } = computeRightSingularVectors(subtractFromRows(points, centre));
  const total = computeSum(values.map((value) => value * value));
  return { centre, axes: vectors, shares: values.map((value) => (value * value) / total) };
}

const BLOCK_ROWS = 1024;

/** Maps rows one block at a time, so that intermediate results are never in memory for all rows. */
export function mapBlocks(points: Points, width: number, map: (block: Points, first: number) => Matrix): Points {
  const values = new Float64Array(points.count * width);
  for (let first = 0; first < points.count; first += BLOCK_ROWS)
    values.set(map(getRowRange(points, first, first + BLOCK_ROWS), first).values, first * width);
  return { count: points.count, width, channels: 1, values };
}

/** With no axis at all, every point is at 0. */
export function projectPoints(points: Points, { centre, axes }: Projection): Points {
  return mapBlocks(points, Math.max(1, axes.count), (block) => computeRowDots(subtractFromRows(block, centre), axes));
}
