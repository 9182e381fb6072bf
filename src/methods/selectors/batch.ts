import { type RawSettings, resolveSettings } from '../../common/method.ts';
import { ignoreProgress, type Progress, scaleProgress } from '../../common/parallel.ts';
import { concatIndices } from '../../numerics/arrays.ts';
import { assignToMedoids } from '../../numerics/clustering/medoids.ts';
import { buildWardTree } from '../../numerics/clustering/ward.ts';
import { gatherPoints } from '../../numerics/points.ts';
import { Random } from '../../numerics/random.ts';
import type { PickRequest, Selector } from './selector.ts';
import { extendFarthestFirst } from './traversal.ts';

/** Exactly `request.budget` distinct open rows, however many rows `selector` returns. */
export async function pickBatch(selector: Selector, settings: RawSettings, request: PickRequest): Promise<Int32Array> {
  const picks = new Set<number>();
  for (const row of await selector.pick(request, resolveSettings(selector, settings))) {
    if (picks.size === request.budget) break;
    if (request.open[row]) picks.add(row);
  }
  await extendFarthestFirst(picks, { ...request, progress: ignoreProgress });
  return Int32Array.from(picks);
}

/** Yields the batch that each of `budgets` (in ascending order) would give with `seed`. */
export async function* pickBatches(
  selector: Selector,
  settings: RawSettings,
  request: Omit<PickRequest, 'budget' | 'random'>,
  budgets: readonly number[],
  seed: number,
): AsyncGenerator<Int32Array> {
  const pickForBudget = (budget: number, progress: Progress) =>
    pickBatch(selector, settings, { ...request, budget, random: new Random(seed), progress });
  const largestBatch = selector.nested && (await pickForBudget(Math.max(...budgets), request.progress));
  for (const [i, budget] of budgets.entries()) {
    yield largestBatch
      ? largestBatch.subarray(0, budget)
      : await pickForBudget(budget, scaleProgress(request.progress, i / budgets.length, (i + 1) / budgets.length));
  }
}

export interface Batch {
  /** The picks, with similar ones next to each other. */
  readonly items: number[];
  /** For each pick, how many series are nearer to it than to any other pick or label, itself included. */
  readonly standsFor: number[];
  /** Why it was not picked as asked, or what was approximated. */
  readonly note?: string;
}

export async function arrangeBatch(picks: Int32Array, { space, labeled, progress }: PickRequest): Promise<Batch> {
  const sorted = picks.toSorted();
  const references = concatIndices(labeled, sorted);
  const columns = await assignToMedoids(space, references, scaleProgress(progress, 0, 0.7));
  const counts = new Int32Array(references.length);
  for (const column of columns) counts[column]++;

  const { order } = await space.runWithPoints(gatherPoints(space.points, sorted), (pickSpace) =>
    buildWardTree(pickSpace, scaleProgress(progress, 0.7, 1)),
  );
  return {
    items: Array.from(order, (i) => sorted[i]),
    standsFor: Array.from(order, (i) => counts[labeled.length + i]),
  };
}
