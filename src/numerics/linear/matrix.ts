import { createKernels, type Kernels, reserveMemory, roundUp } from '../kernels/kernels.ts';
import { allocatePoints, getPointRow, type Points } from '../points.ts';

/** Row-major: `count` rows of `width` values. */
export type Matrix = Points;

/** A larger job gets a temporary instance that can be freed, as a WebAssembly memory never shrinks. */
const MAX_SHARED_BYTES = 2 ** 27;
let sharedKernels: Kernels | undefined;

/** Scratch memory for one synchronous operation. It is not cleared between uses. */
export function reserveWorkspace(valueCount: number): { kernels: Kernels; memory: Float64Array } {
  sharedKernels ??= createKernels();
  const kernels = 8 * valueCount > MAX_SHARED_BYTES ? createKernels() : sharedKernels;
  return { kernels, memory: new Float64Array(reserveMemory(kernels, 8 * valueCount)) };
}

export function createZeroMatrix(rows: number, columns: number): Matrix {
  return allocatePoints(rows, { width: columns, channels: 1 });
}

export function createIdentityMatrix(size: number): Matrix {
  const matrix = createZeroMatrix(size, size);
  for (let i = 0; i < size; i++) matrix.values[i * (size + 1)] = 1;
  return matrix;
}

/** A view of some rows, not a copy. */
export function getRowRange(matrix: Matrix, from: number, to: number): Matrix {
  const values = matrix.values.subarray(from * matrix.width, to * matrix.width);
  return { ...matrix, count: Math.min(to, matrix.count) - from, values };
}

/** A product is computed in tiles whose operands have about this many values, to bound the workspace. */
const TILE_LIMITS = { values: 2 ** 21, minVectors: 32 };

/** The dot products of the rows or the columns of `a` with those of `b`. With `gamma`, their rows' Gaussian kernel. */
function computeProduct(a: Matrix, byRowsOfA: boolean, b: Matrix, byRowsOfB: boolean, gamma?: number): Matrix {
  const [rows, depth] = byRowsOfA ? [a.count, a.width] : [a.width, a.count];
  const columns = byRowsOfB ? b.count : b.width;
  const tileSize = Math.max(TILE_LIMITS.minVectors, roundUp(TILE_LIMITS.values / depth, 4));
  if (Math.max(rows, columns) <= tileSize) return computeTile(a, byRowsOfA, b, byRowsOfB, gamma);
  const sliceVectors = (matrix: Matrix, byRows: boolean, first: number) =>
    byRows
      ? getRowRange(matrix, first, first + tileSize)
      : sliceColumns(matrix, first, Math.min(matrix.width, first + tileSize));
  const result = createZeroMatrix(rows, columns);
  for (let firstRow = 0; firstRow < rows; firstRow += tileSize) {
    const left = sliceVectors(a, byRowsOfA, firstRow);
    for (let firstColumn = 0; firstColumn < columns; firstColumn += tileSize) {
      const tile = computeTile(left, byRowsOfA, sliceVectors(b, byRowsOfB, firstColumn), byRowsOfB, gamma);
      for (let row = 0; row < tile.count; row++)
        result.values.set(getPointRow(tile, row), (firstRow + row) * columns + firstColumn);
    }
  }
  return result;
}

function computeTile(a: Matrix, byRowsOfA: boolean, b: Matrix, byRowsOfB: boolean, gamma?: number): Matrix {
  const [rows, depth] = byRowsOfA ? [a.count, a.width] : [a.width, a.count];
  const columns = byRowsOfB ? b.count : b.width;
  const [paddedRows, paddedColumns] = [roundUp(rows, 4), roundUp(columns, 4)];
  const [left, right, out] = [0, paddedRows * depth, (paddedRows + paddedColumns) * depth];
  const norms = out + Math.max(paddedRows * paddedColumns, a.values.length, b.values.length);
  const { kernels, memory } = reserveWorkspace(norms + paddedRows + paddedColumns);
  for (const [matrix, byRows, count, panels] of [
    [a, byRowsOfA, rows, left],
    [b, byRowsOfB, columns, right],
  ] as const) {
    memory.set(matrix.values, out);
    kernels.packColumns(8 * out, depth, count, byRows ? 1 : count, byRows ? depth : 1, 8 * panels);
  }
  kernels.multiplyPanels(8 * left, paddedRows, 8 * right, paddedColumns, depth, 8 * out);
  if (gamma !== undefined) {
    memory.set(computeSquaredNorms(a), norms);
    memory.set(computeSquaredNorms(b), norms + paddedRows);
    kernels.gaussianExponents(8 * out, rows, paddedColumns, 8 * norms, 8 * (norms + paddedRows), gamma);
    kernels.exponentiate(8 * out, rows * paddedColumns);
  }
  const result = createZeroMatrix(rows, columns);
  for (let row = 0, start = out; row < rows; row++, start += paddedColumns)
    result.values.set(memory.subarray(start, start + columns), row * columns);
  return result;
}

/** `a b`. */
export const multiplyMatrices = (a: Matrix, b: Matrix) => computeProduct(a, true, b, false);
/** `a bᵀ`: every row of `a` against every row of `b`. */
export const computeRowDots = (a: Matrix, b: Matrix) => computeProduct(a, true, b, true);
/** `aᵀ b`. */
export const computeColumnDots = (a: Matrix, b: Matrix) => computeProduct(a, false, b, false);

/** `exp(-gamma d²)` between every row of `a` and every row of `b`. */
export const computeGaussianKernel = (a: Matrix, b: Matrix, gamma: number) => computeProduct(a, true, b, true, gamma);

export function computeSquaredNorms({ count, width, values }: Matrix): Float64Array {
  const norms = new Float64Array(count);
  for (let row = 0, index = 0; row < count; row++) {
    let total = 0;
    for (const end = index + width; index < end; index++) total += values[index] * values[index];
    norms[row] = total;
  }
  return norms;
}

export function computeDotProduct(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index] * b[index];
  return total;
}

/** `target += factor * other`. */
export function addScaled(target: Float64Array, factor: number, other: Float64Array): void {
  for (let index = 0; index < target.length; index++) target[index] += factor * other[index];
}

export function scaleInPlace(values: Float64Array, factor: number): void {
  for (let index = 0; index < values.length; index++) values[index] *= factor;
}

/** A copy of `matrix` with `centre` subtracted from each row. */
export function subtractFromRows(matrix: Matrix, centre: Float64Array): Matrix {
  const values = new Float64Array(matrix.values.length);
  for (let start = 0; start < values.length; start += matrix.width) {
    for (let index = 0; index < matrix.width; index++)
      values[start + index] = matrix.values[start + index] - centre[index];
  }
  return { ...matrix, values };
}

/** Replaces each value, at most 0, by its exponential. */
export function exponentiateInPlace(values: Float64Array): void {
  const { kernels, memory } = reserveWorkspace(values.length + 4);
  memory.set(values);
  kernels.exponentiate(0, roundUp(values.length, 4));
  values.set(memory.subarray(0, values.length));
}

export function computeColumnMoments({ values, width, count }: Matrix): {
  means: Float64Array;
  variances: Float64Array;
} {
  const [means, variances] = [new Float64Array(width), new Float64Array(width)];
  for (let start = 0; start < values.length; start += width)
    for (let index = 0; index < width; index++) means[index] += values[start + index];
  scaleInPlace(means, 1 / count);
  for (let start = 0; start < values.length; start += width) {
    for (let index = 0; index < width; index++)
      variances[index] += (values[start + index] - means[index]) * (values[start + index] - means[index]);
  }
  scaleInPlace(variances, 1 / count);
  return { means, variances };
}

export function sliceColumns(matrix: Matrix, from: number, to: number): Matrix {
  const result = createZeroMatrix(matrix.count, to - from);
  for (let row = 0; row < matrix.count; row++)
    result.values.set(getPointRow(matrix, row).subarray(from, to), row * result.width);
  return result;
}

/** Adds to the diagonal, in place. */
export function addToDiagonal(square: Matrix, ridge: number): Matrix {
  for (let row = 0; row < square.count; row++) square.values[row * (square.width + 1)] += ridge;
  return square;
}
