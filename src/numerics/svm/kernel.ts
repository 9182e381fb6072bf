import { computeMean } from '../arrays.ts';
import {
  computeGaussianKernel,
  computeRowDots,
  computeSquaredNorms,
  createZeroMatrix,
  exponentiateInPlace,
  type Matrix,
  subtractFromRows,
} from '../linear/matrix.ts';
import { computeCentroid } from '../linear/means.ts';
import { gatherPoints, getPointRow, type Points } from '../points.ts';

/** Points are centred first, which changes no decision and preserves the precision of a small signal on an offset. */
export interface Kernel {
  readonly centre: Float64Array;
  /** Of the RBF kernel. The linear one has none. */
  readonly gamma?: number;
  /** Takes the root of RBF's exponent, which gives a sharper peak and a longer tail. */
  readonly laplacian?: boolean;
}

/** The points' mean, and their mean squared distance from it. */
export function computeMeanAndVariance(points: Points): { centre: Float64Array; variance: number } {
  const centre = computeCentroid(points, [...Array(points.count).keys()]);
  return { centre, variance: computeMean(computeSquaredNorms(subtractFromRows(points, centre))) || 1 };
}

/** Between every row of `a` and every row of `b`, by dot products: quick, and not exact for very near rows. */
export function computePairwiseSquaredDistances(a: Points, b: Points): Matrix {
  const matrix = computeRowDots(a, b);
  const { values } = matrix;
  const [left, right] = [computeSquaredNorms(a), computeSquaredNorms(b)];
  for (let i = 0, index = 0; i < a.count; i++) {
    for (let j = 0; j < b.count; j++, index++) values[index] = Math.max(0, left[i] + right[j] - 2 * values[index]);
  }
  return matrix;
}

/** The kernel between every row of `a` and every row of `b`. */
export function computeKernelMatrix({ centre, gamma, laplacian }: Kernel, a: Points, b: Points): Matrix {
  const [left, right] = [subtractFromRows(a, centre), subtractFromRows(b, centre)];
  if (gamma === undefined) return computeRowDots(left, right);
  if (!laplacian) return computeGaussianKernel(left, right, gamma);
  const matrix = computePairwiseSquaredDistances(left, right);
  const { values } = matrix;
  for (let index = 0; index < values.length; index++) values[index] = -Math.sqrt(gamma * values[index]);
  exponentiateInPlace(values);
  return matrix;
}

const CACHE_BYTES = 2 ** 28;

/** Kernel values from rows of the pool to a fixed set of points. A round adds a few rows, and needs the rest again. */
export class KernelCache {
  private readonly kernel: Kernel;
  private readonly pool: Points;
  private readonly blocks = new Map<number, Map<number, Float64Array>>();
  private bytes = 0;

  constructor(kernel: Kernel, pool: Points) {
    this.kernel = kernel;
    this.pool = pool;
  }

  /** For each pool row, its values against the block of points that starts at `first`. Once full, it adds no more. */
  getRows(getRows: Int32Array, block: Points, first: number): Float64Array[] {
    const cachedRows = this.blocks.get(first) ?? new Map<number, Float64Array>();
    this.blocks.set(first, cachedRows);
    const missing = getRows.filter((row) => !cachedRows.has(row));
    const computedMatrix = missing.length
      ? computeKernelMatrix(this.kernel, gatherPoints(this.pool, missing), block)
      : createZeroMatrix(0, 0);
    const computedRows = new Map(Array.from(missing, (row, i) => [row, getPointRow(computedMatrix, i)]));
    if (this.bytes + computedMatrix.values.byteLength <= CACHE_BYTES) {
      this.bytes += computedMatrix.values.byteLength;
      for (const [row, values] of computedRows) cachedRows.set(row, values);
    }
    return Array.from(getRows, (row) => (cachedRows.get(row) ?? computedRows.get(row)) as Float64Array);
  }
}
