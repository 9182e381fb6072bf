import { computeSum } from '../../numerics/arrays.ts';
import { invertCholeskyFactor } from '../../numerics/linear/cholesky.ts';
import {
  addScaled,
  computeColumnMoments,
  computeDotProduct,
  createZeroMatrix,
  type Matrix,
  multiplyMatrices,
  sliceColumns,
} from '../../numerics/linear/matrix.ts';
import { gatherPoints, getEvenlySpacedRows, type Points } from '../../numerics/points.ts';
import { computeKernelMatrix } from '../../numerics/svm/kernel.ts';
import { LEVEL_WEIGHT } from '../features/embedding.ts';

const STRENGTHS = [0.1, 1, 10];
/** The minimum gain in log-likelihood for each added term. */
const TERM_PENALTY = 2;
const MAX_LABEL_COUNT = 200;

/** A separate kernel on the columns `from` to `to`, such as the series' levels. */
export interface LevelTerm {
  readonly from: number;
  readonly to: number;
  readonly strength: number;
}

export function addLevelTerms(matrix: Matrix, terms: readonly LevelTerm[], a: Points, b: Points): Matrix {
  for (const { from, to, strength } of terms) {
    const kernel = { centre: new Float64Array(to - from), gamma: 0.5 / LEVEL_WEIGHT };
    addScaled(
      matrix.values,
      strength,
      computeKernelMatrix(kernel, sliceColumns(a, from, to), sliceColumns(b, from, to)).values,
    );
  }
  return matrix;
}

/** Selects the level, amplitude and duration terms that increase the marginal likelihood of the labels. */
export function chooseLevelTerms(labeled: Points, gram: Matrix, targets: Matrix): LevelTerm[] {
  const { levels = [], width } = labeled;
  const rows = getEvenlySpacedRows(labeled, MAX_LABEL_COUNT);
  const [items, sampledTargets] = [gatherPoints(labeled, rows), gatherPoints(targets, rows)];
  const { variances } = computeColumnMoments(items);
  const blocks = levels
    .map((_, block) => ({
      from: width - computeSum(levels.slice(block)),
      to: width - computeSum(levels.slice(block + 1)),
    }))
    .filter(({ from, to }) => computeSum(variances.subarray(from, to)) > LEVEL_WEIGHT / 100);
  if (blocks.length === 0 || targets.width < 2) return [];

  const sampledGram = createZeroMatrix(rows.length, rows.length);
  rows.forEach((row, i) => {
    for (let j = 0; j < rows.length; j++)
      sampledGram.values[i * rows.length + j] = gram.values[row * gram.width + rows[j]];
  });

  function computeCost(terms: LevelTerm[]): number {
    const base = { ...sampledGram, values: sampledGram.values.slice() };
    const factor = invertCholeskyFactor(addLevelTerms(base, terms, items, items));
    const { values: whitenedTargets } = multiplyMatrices(factor, sampledTargets);
    const logDeterminant = -computeSum(rows.map((_, i) => Math.log(factor.values[i * (rows.length + 1)])));
    return (
      (targets.width - 1) *
        ((rows.length / 2) * Math.log(computeDotProduct(whitenedTargets, whitenedTargets)) + logDeterminant) +
      TERM_PENALTY * terms.length
    );
  }

  let best = { terms: [] as LevelTerm[], cost: computeCost([]) };
  for (const block of blocks) {
    const acceptedTerms = best.terms;
    for (const strength of STRENGTHS) {
      const terms = [...acceptedTerms, { ...block, strength }];
      const cost = computeCost(terms);
      if (cost < best.cost) best = { terms, cost };
    }
  }
  return best.terms;
}
