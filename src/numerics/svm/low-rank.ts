import { computeSum } from '../arrays.ts';
import {
  addScaled,
  computeColumnDots,
  computeDotProduct,
  computeRowDots,
  createIdentityMatrix,
  type Matrix,
  scaleInPlace,
} from '../linear/matrix.ts';
import { computeNuclearNorm, computeSingularValues } from '../linear/singular.ts';
import { gatherPoints } from '../points.ts';

export interface LowRankSettings {
  readonly delta: number;
  readonly eta: number;
  readonly epsilon: number;
  /** Algorithm 4's `a`. */
  readonly passes: number;
  /** The maximum step count of Algorithm 3. */
  readonly steps: number;
}

/** Equation 17, for items as rows: the classes' nuclear norms minus that of all items. 0 for orthogonal classes. */
export function computeLowRankObjective(items: Matrix, classes: readonly number[][]): number {
  return (
    computeSum(classes.map((members) => computeSum(computeSingularValues(gatherPoints(items, members))))) -
    computeSum(computeSingularValues(items))
  );
}

/** `‖P X‖*` and its subgradient with respect to P (Algorithm 2, with B = 0). */
function computeTransformedNorm(transform: Matrix, items: Matrix, delta: number): { norm: number; gradient: Matrix } {
  const { norm, subgradient } = computeNuclearNorm(computeRowDots(items, transform), delta);
  return { norm, gradient: computeColumnDots(subgradient, items) };
}

/** Algorithm 3: subgradient steps on the objective, with its concave part replaced by the tangent at `start`. */
function runSubgradientDescent(
  start: Matrix,
  items: Matrix,
  byClass: readonly Matrix[],
  { delta, eta, epsilon, steps }: LowRankSettings,
): Matrix {
  const tangent = computeTransformedNorm(start, items, delta).gradient.values;
  const transform = { ...start, values: start.values.slice() };
  for (let step = 0, previousObjective = Infinity; step < steps; step++) {
    const parts = byClass.map((classItems) => computeTransformedNorm(transform, classItems, delta));
    const objective = computeSum(parts.map(({ norm }) => norm)) - computeDotProduct(tangent, transform.values);
    if (Math.abs(objective - previousObjective) <= epsilon) break;
    previousObjective = objective;
    addScaled(transform.values, eta, tangent);
    for (const { gradient } of parts) addScaled(transform.values, -eta, gradient.values);
  }
  const [spectralNorm] = computeSingularValues(transform);
  // Inputs whose scale is far too large for `eta` can overflow.
  if (!(spectralNorm > 0 && spectralNorm < Infinity)) return start;
  scaleInPlace(transform.values, 1 / spectralNorm);
  return transform;
}

/** Algorithm 4: the matrix P, of spectral norm 1, under which each class is of low rank and all together of high rank. */
export function learnTransform(items: Matrix, classes: readonly number[][], settings: LowRankSettings): Matrix {
  const byClass = classes.map((members) => gatherPoints(items, members));
  let transform = createIdentityMatrix(items.width);
  for (let pass = 0; pass < settings.passes && classes.length > 1; pass++)
    transform = runSubgradientDescent(transform, items, byClass, settings);
  return transform;
}
