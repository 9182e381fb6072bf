import { roundUp } from '../kernels/kernels.ts';
import { createZeroMatrix, type Matrix, reserveWorkspace } from './matrix.ts';

/** For a positive definite `a`, the lower triangular `w` with `wᵀ w = a⁻¹`: the inverse of its Cholesky factor. */
export function invertCholeskyFactor({ count: size, values }: Matrix): Matrix {
  const stride = roundUp(size, 4);
  const { kernels, memory } = reserveWorkspace(2 * size * stride);
  memory.fill(0, 0, 2 * size * stride);
  const inverse = createZeroMatrix(size, size);
  for (let row = 0; row < size; row++) {
    const [rowOffset, inverseRowOffset] = [row * stride, (size + row) * stride];
    for (let column = 0; column < row; column++) {
      const entry =
        (values[row * size + column] - kernels.dot(8 * rowOffset, 8 * column * stride, roundUp(column, 4))) /
        memory[column * stride + column];
      memory[rowOffset + column] = entry;
      kernels.mix(8 * inverseRowOffset, 1, 8 * (size + column) * stride, -entry, roundUp(column + 1, 4));
    }
    const diagonal = values[row * size + row];
    // Clamped, because rounding error can make the radicand negative.
    memory[rowOffset + row] = Math.sqrt(
      Math.max(diagonal - kernels.dot(8 * rowOffset, 8 * rowOffset, roundUp(row, 4)), 1e-14 * diagonal),
    );
    memory[inverseRowOffset + row] = 1;
    kernels.mix(8 * inverseRowOffset, 1 / memory[rowOffset + row], 8 * inverseRowOffset, 0, roundUp(row + 1, 4));
    inverse.values.set(memory.subarray(inverseRowOffset, inverseRowOffset + row + 1), row * size);
  }
  return inverse;
}
