import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/support/close.ts';
import { createPoints, generateRandomWalks } from '../../../test/support/pools.ts';
import { computeEigendecomposition } from './eigen.ts';
import {
  computeColumnDots,
  computeDotProduct,
  computeRowDots,
  createIdentityMatrix,
  exponentiateInPlace,
  multiplyMatrices,
} from './matrix.ts';
import { computeNuclearNorm } from './singular.ts';

const size = fc.integer({ min: 1, max: 23 });
const transposeRows = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));

test('the three products equal naive sums', async () => {
  await fc.assert(
    fc.property(size, size, size, fc.nat(), (rows, depth, columns, seed) => {
      const [a, b] = [generateRandomWalks(rows, depth, seed), generateRandomWalks(columns, depth, seed + 1)];
      const expected = a.flatMap((left) => b.map((right) => computeDotProduct(left, right)));
      expect([...computeRowDots(createPoints(a), createPoints(b)).values]).toEqual(expected);
      expect([...multiplyMatrices(createPoints(a), createPoints(transposeRows(b))).values]).toEqual(expected);
      expect([...computeColumnDots(createPoints(transposeRows(a)), createPoints(transposeRows(b))).values]).toEqual(
        expected,
      );
    }),
  );
});

test('products that are computed in tiles equal naive sums', () => {
  const [a, b] = [generateRandomWalks(35, 66_000, 1), generateRandomWalks(33, 66_000, 2)];
  const expected = a.flatMap((left) => b.map((right) => computeDotProduct(left, right)));
  expect([...multiplyMatrices(createPoints(a), createPoints(transposeRows(b))).values]).toEqual(expected);
});

test('eigenvectors are orthonormal and reconstruct the matrix, at any rank and scale', async () => {
  await fc.assert(
    fc.property(size, size, fc.nat(), fc.constantFrom(1, 1e-80, 1e80, 0), (count, rank, seed, unit) => {
      const factor = createPoints(
        generateRandomWalks(count, rank, seed).map((row) => row.map((value) => unit * value)),
      );
      const symmetric = computeRowDots(factor, factor);
      const { values, vectors } = computeEigendecomposition(symmetric);
      expectClose(computeRowDots(vectors, vectors).values, [...createIdentityMatrix(count).values], 1e-12, 1);
      const scaledVectors = {
        ...vectors,
        values: vectors.values.map((value, index) => value * values[Math.floor(index / count)]),
      };
      expectClose(computeColumnDots(scaledVectors, vectors).values, [...symmetric.values], 1e-12, values[0]);
    }),
  );
});

test('the exponential is accurate to 14 digits', () => {
  const values = Float64Array.from({ length: 999 }, (_, i) => -((i / 38) ** 2));
  const expected = [...values].map(Math.exp);
  exponentiateInPlace(values);
  expectClose(values, expected, 1e-14);
});

test('the nuclear norm’s subgradient is its gradient at full rank, and satisfies the subgradient inequality at any rank', async () => {
  await fc.assert(
    fc.property(size, size, size, fc.nat(), (rows, columns, rank, seed) => {
      const matrix = multiplyMatrices(
        createPoints(generateRandomWalks(rows, rank, seed)),
        createPoints(generateRandomWalks(rank, columns, seed + 1)),
      );
      const direction = Float64Array.from(generateRandomWalks(rows, columns, seed + 2).flat());
      const { norm, subgradient } = computeNuclearNorm(matrix, 0);
      const computeNormAlongDirection = (step) =>
        computeNuclearNorm(
          { ...matrix, values: matrix.values.map((value, index) => value + step * direction[index]) },
          0,
        ).norm;
      const slope = computeDotProduct(subgradient.values, direction);
      for (const step of [-1, 0.05, 3])
        expect(computeNormAlongDirection(step)).toBeGreaterThanOrEqual(norm + step * slope - 1e-5 * norm);
      if (rank >= Math.min(rows, columns) + 2)
        expectClose([(computeNormAlongDirection(1e-5) - computeNormAlongDirection(-1e-5)) / 2e-5], [slope], 1e-3, 1);
    }),
  );
});
