import type { Matrix } from '../../numerics/linear/matrix.ts';
import { getPointRow } from '../../numerics/points.ts';

/** The prior on the softmax's inverse temperature: its mode (`sharpness`) and its strength (`priorStrength`). */
const SHARPNESS_PRIOR = { sharpness: 7, priorStrength: 2 };
const SHARPNESS_CANDIDATES = Array.from({ length: 40 }, (_, i) => 0.5 * 60 ** (i / 39));

/** The softmax of the scores, for one class. */
export function computeSoftmaxProbability(scores: Float64Array, classIndex: number, sharpness: number): number {
  let total = 0;
  for (let other = 0; other < scores.length; other++)
    total += Math.exp(sharpness * (scores[other] - scores[classIndex]));
  return 1 / total;
}

/** The maximum a posteriori sharpness (inverse temperature), given the labels' leave-one-out `scores`. */
export function fitSharpness(scores: Matrix, rows: Int32Array, classOf: Int32Array): number {
  if (rows.length === 0) return SHARPNESS_PRIOR.sharpness;
  const logPosteriors = SHARPNESS_CANDIDATES.map(
    (sharpness) =>
      [...rows].reduce(
        (total, row) => total + Math.log(computeSoftmaxProbability(getPointRow(scores, row), classOf[row], sharpness)),
        0,
      ) -
      SHARPNESS_PRIOR.priorStrength * Math.log(sharpness / SHARPNESS_PRIOR.sharpness) ** 2,
  );
  return SHARPNESS_CANDIDATES[logPosteriors.indexOf(Math.max(...logPosteriors))];
}
