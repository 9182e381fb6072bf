import { createIndexRange } from '../arrays.ts';
import { type Kernels, roundUp } from '../kernels/kernels.ts';
import { createZeroMatrix, type Matrix, reserveWorkspace } from './matrix.ts';

const MAX_SWEEP_COUNT = 60;

/** A symmetric matrix in WebAssembly memory, with space for its eigenvectors. Rows are padded with zeros. */
class EigenSolver {
  readonly diagonal: Float64Array;
  private readonly offDiagonal: Float64Array;
  private readonly size: number;
  private readonly stride: number;
  private readonly kernels: Kernels;
  private readonly memory: Float64Array;

  constructor({ count: size, values }: Matrix) {
    this.size = size;
    this.stride = roundUp(size, 4);
    ({ kernels: this.kernels, memory: this.memory } = reserveWorkspace((2 * size + 1) * this.stride));
    this.memory.fill(0, 0, (2 * size + 1) * this.stride);
    for (let row = 0; row < size; row++)
      this.memory.set(values.subarray(row * size, (row + 1) * size), row * this.stride);
    this.diagonal = new Float64Array(size);
    this.offDiagonal = new Float64Array(size);
  }

  getVector(index: number): Float64Array {
    const start = (this.size + index) * this.stride;
    return this.memory.subarray(start, start + this.size);
  }

  /** Householder's reduction. Row k is left holding its reflection, as a vector of length √2. */
  tridiagonalise(): void {
    const { size, stride, kernels, memory } = this;
    const scratchOffset = 2 * size * stride;
    for (let k = 0; k < size; k++) {
      const start = k * stride;
      this.diagonal[k] = memory[start + k];
      memory.fill(0, start, start + k + 1);
      const from = (k + 1) & ~3;
      const [v, w, count] = [8 * (start + from), 8 * (scratchOffset + from), stride - from];
      const norm = Math.sqrt(kernels.dot(v, v, count));
      if (norm < 1e-150) {
        memory.fill(0, start, start + size);
        continue;
      }
      this.offDiagonal[k] = memory[start + k + 1] > 0 ? -norm : norm;
      memory[start + k + 1] -= this.offDiagonal[k];
      kernels.mix(v, Math.sqrt(2 / kernels.dot(v, v, count)), v, 0, count);
      memory.fill(0, scratchOffset, scratchOffset + stride);
      for (let row = k + 1; row < size; row++)
        memory[scratchOffset + row] = kernels.dot(8 * (row * stride + from), v, count);
      kernels.mix(w, 1, v, -kernels.dot(w, v, count) / 2, count);
      for (let row = k + 1; row < size; row++) {
        kernels.mix(8 * (row * stride + from), 1, w, -memory[start + row], count);
        kernels.mix(8 * (row * stride + from), 1, v, -memory[scratchOffset + row], count);
      }
    }
  }

  /** Multiplies the reflections out, into the rows that will become the eigenvectors. */
  initializeVectors(): void {
    const { size, stride, kernels } = this;
    for (let row = 0; row < size; row++) {
      this.getVector(row)[row] = 1;
      for (let k = row - 1; k >= 0; k--) {
        const from = (k + 1) & ~3;
        const [vectorAddress, v] = [8 * ((size + row) * stride + from), 8 * (k * stride + from)];
        kernels.mix(vectorAddress, 1, v, -kernels.dot(vectorAddress, v, stride - from), stride - from);
      }
    }
  }

  /** Implicit QR steps with Wilkinson's shift (Golub and Van Loan, section 8.3). */
  diagonalise(withVectors: boolean): void {
    const { size, stride, kernels, diagonal: d, offDiagonal: e } = this;
    const tolerance = Number.EPSILON * d.reduce((max, value, i) => Math.max(max, Math.abs(value) + Math.abs(e[i])), 0);
    for (let last = size - 1, sweeps = 0; last > 0; ) {
      if (Math.abs(e[last - 1]) <= tolerance || sweeps++ > MAX_SWEEP_COUNT) {
        last--;
        sweeps = 0;
        continue;
      }
      let first = last - 1;
      while (first > 0 && Math.abs(e[first - 1]) > tolerance) first--;
      const half = (d[last - 1] - d[last]) / 2;
      const shift =
        d[last] -
        (e[last - 1] * e[last - 1]) / (half + (half < 0 ? -1 : 1) * Math.sqrt(half * half + e[last - 1] * e[last - 1]));
      for (let k = first, x = d[first] - shift, z = e[first]; k < last; k++) {
        const length = Math.sqrt(x * x + z * z);
        const cos = length ? x / length : 1;
        const sin = length ? -z / length : 0;
        if (k > first) e[k - 1] = length;
        const change = sin * (sin * (d[k + 1] - d[k]) - 2 * cos * e[k]);
        e[k] = cos * sin * (d[k] - d[k + 1]) + (cos * cos - sin * sin) * e[k];
        d[k] += change;
        d[k + 1] -= change;
        x = e[k];
        z = -sin * e[k + 1];
        e[k + 1] *= cos;
        if (withVectors) kernels.rotate(8 * (size + k) * stride, 8 * (size + k + 1) * stride, cos, sin, stride);
      }
    }
  }
}

function runEigenSolver(symmetric: Matrix, withVectors: boolean) {
  // Scaled to about 1, so that no square overflows or underflows.
  const maxMagnitude = symmetric.values.reduce((max, value) => Math.max(max, Math.abs(value)), 0) || 1;
  const solver = new EigenSolver({ ...symmetric, values: symmetric.values.map((value) => value / maxMagnitude) });
  solver.tridiagonalise();
  if (withVectors) solver.initializeVectors();
  solver.diagonalise(withVectors);
  const order = createIndexRange(symmetric.count).sort((a, b) => solver.diagonal[b] - solver.diagonal[a] || a - b);
  return { solver, order, values: Float64Array.from(order, (i) => maxMagnitude * solver.diagonal[i]) };
}

/** In descending order. */
export function computeEigenvalues(symmetric: Matrix): Float64Array {
  return runEigenSolver(symmetric, false).values;
}

/** Eigenvalues in descending order, and a row of `vectors` for each. */
export function computeEigendecomposition(symmetric: Matrix): { values: Float64Array; vectors: Matrix } {
  const { solver, order, values } = runEigenSolver(symmetric, true);
  const vectors = createZeroMatrix(order.length, order.length);
  for (let row = 0; row < order.length; row++) vectors.values.set(solver.getVector(order[row]), row * order.length);
  return { values, vectors };
}
