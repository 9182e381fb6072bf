import { argsortAscending } from '../../numerics/arrays.ts';
import type { Random } from '../../numerics/random.ts';
import type { PickRequest } from './selector.ts';

/** Rows in descending order of score. Ties are broken at random, since files are often sorted by class. */
export function rankByDescendingScore(scores: Float64Array, random: Random): Int32Array {
  const shuffled = random.drawPermutation(scores.length);
  return argsortAscending(Float64Array.from(shuffled, (row) => -scores[row])).map((index) => shuffled[index]);
}

export async function rankByAscendingMargin({ margins, space, random, progress }: PickRequest): Promise<Int32Array> {
  const rowMargins = (await margins?.(progress)) ?? new Float64Array(space.size);
  return rankByDescendingScore(
    rowMargins.map((margin) => -margin),
    random,
  );
}
