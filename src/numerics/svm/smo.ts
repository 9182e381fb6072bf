import type { Matrix } from '../linear/matrix.ts';

/** Ten times stricter than LIBSVM's default, so that the solution barely depends on the starting point. */
const TOLERANCE = 1e-4;
const MAX_ITERATION_COUNT = 1e6;
const MIN_CURVATURE = 1e-12;

/** Two classes, among items whose kernel values are known. */
export interface BinaryProblem {
  readonly gram: Matrix;
  /** Rows of `gram`. */
  readonly members: Int32Array;
  /** 1 or -1 for each member. */
  readonly signs: Int8Array;
  /** Each member's C. */
  readonly bounds: Float64Array;
}

/** The decision value of `x` is `bias` plus the sum of `weights[i] K(members[i], x)`. */
export interface BinarySolution {
  readonly weights: Float64Array;
  readonly bias: number;
  readonly steps: number;
}

/**
 * The soft-margin dual, by sequential minimal optimisation with second-order choice of pairs (Fan, Chen and Lin 2005).
 * `initialWeights` holds the weights of an earlier solution for the first members.
 */
export function solveBinary(
  { gram, members, signs, bounds }: BinaryProblem,
  initialWeights: Float64Array = new Float64Array(),
): BinarySolution {
  const { length } = members;
  const { values: kernel, width } = gram;
  const lowerBounds = bounds.map((bound, i) => Math.min(0, signs[i] * bound));
  const upperBounds = bounds.map((bound, i) => Math.max(0, signs[i] * bound));
  const diagonal = bounds.map((_, i) => kernel[members[i] * (width + 1)]);
  // If a bound has decreased, scaling all weights by one factor restores feasibility and keeps their sum at zero.
  const shrink = initialWeights.reduce((min, weight, i) => Math.min(min, bounds[i] / Math.abs(weight)), 1);
  const weights = bounds.map((_, i) =>
    Math.max(lowerBounds[i], Math.min(upperBounds[i], shrink * (initialWeights[i] ?? 0))),
  );
  /** Each member's sign, less its decision value without the bias. */
  const residuals = Float64Array.from(signs);
  weights.forEach((weight, i) => {
    if (weight)
      for (let t = 0, row = members[i] * width; t < length; t++) residuals[t] -= weight * kernel[row + members[t]];
  });

  for (let steps = 0; ; steps++) {
    let up = -1;
    let maxResidual = -Infinity;
    for (let t = 0; t < length; t++) {
      if (residuals[t] <= maxResidual || weights[t] >= upperBounds[t]) continue;
      maxResidual = residuals[t];
      up = t;
    }
    const upRow = members[up] * width;
    let down = -1;
    let minResidual = Infinity;
    let bestGain = 0;
    for (let t = 0; t < length; t++) {
      if (weights[t] <= lowerBounds[t]) continue;
      if (residuals[t] < minResidual) minResidual = residuals[t];
      const slope = maxResidual - residuals[t];
      if (slope <= 0) continue;
      const gain =
        (slope * slope) / Math.max(MIN_CURVATURE, diagonal[up] + diagonal[t] - 2 * kernel[upRow + members[t]]);
      if (gain <= bestGain) continue;
      bestGain = gain;
      down = t;
    }
    if (maxResidual - minResidual < TOLERANCE || down < 0 || steps === MAX_ITERATION_COUNT)
      return { weights, bias: (maxResidual + minResidual) / 2, steps };

    const downRow = members[down] * width;
    const [maxIncrease, maxDecrease] = [upperBounds[up] - weights[up], weights[down] - lowerBounds[down]];
    const stepSize = Math.min(maxIncrease, maxDecrease, bestGain / (maxResidual - residuals[down]));
    weights[up] = stepSize === maxIncrease ? upperBounds[up] : weights[up] + stepSize;
    weights[down] = stepSize === maxDecrease ? lowerBounds[down] : weights[down] - stepSize;
    for (let t = 0; t < length; t++)
      residuals[t] -= stepSize * (kernel[upRow + members[t]] - kernel[downRow + members[t]]);
  }
}
