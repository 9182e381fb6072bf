import type { RawSettings } from '../../common/method.ts';
import { ignoreProgress, scaleProgress } from '../../common/parallel.ts';
import { computeMean, computeSum, concatIndices } from '../../numerics/arrays.ts';
import { computeSquaredDistancesToNearest } from '../../numerics/clustering/seeding.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import { Random } from '../../numerics/random.ts';
import { pickBatches } from './batch.ts';
import type { PickRequest, Selector } from './selector.ts';

const SAMPLED_PAIR_COUNT = 2000;
const MAX_BUDGET = 500;
const BUDGET_FRACTIONS = [0.01, 0.02, 0.04, 0.07, 0.12, 0.2, 0.3, 0.45, 0.7, 1];

export type CoveragePoints = { budget: number; coverage: number }[];

/** Budgets up to a quarter of the pool, closer together where the curve bends. */
export function listCoverageBudgets(openCount: number): number[] {
  const maxBudget = Math.min(openCount, MAX_BUDGET, Math.max(40, openCount / 4));
  return [...new Set(BUDGET_FRACTIONS.map((fraction) => Math.max(1, Math.round(fraction * maxBudget))))];
}

function estimateMeanSquaredDistance({ metric, size }: Space): number {
  const random = new Random(0);
  return computeMean(
    new Float64Array(SAMPLED_PAIR_COUNT).map(() =>
      metric.computeSquaredDistance(random.drawInteger(size), random.drawInteger(size)),
    ),
  );
}

/**
 * For each budget, 1 minus the ratio of two mean squared distances: to the nearest pick or label, and between random
 * pairs. One random pick gives about 0, and picking every series gives 1.
 */
export async function computeCoverageCurve(
  selector: Selector,
  settings: RawSettings,
  request: Omit<PickRequest, 'budget' | 'random'>,
  seed: number,
): Promise<CoveragePoints> {
  const { space, labeled, open, progress } = request;
  const budgets = listCoverageBudgets(computeSum(open));
  const meanPairSquared = await space.getOrCompute('mean squared distance', () =>
    estimateMeanSquaredDistance(space.getSample()),
  );
  const curve = [];
  for await (const picks of pickBatches(
    selector,
    settings,
    { ...request, progress: scaleProgress(progress, 0, 0.9) },
    budgets,
    seed,
  )) {
    const meanNearestSquared = computeMean(
      await computeSquaredDistancesToNearest(space, concatIndices(labeled, picks), ignoreProgress),
    );
    curve.push({
      budget: picks.length,
      coverage: meanPairSquared ? Math.max(0, 1 - meanNearestSquared / meanPairSquared) : 1,
    });
  }
  return curve;
}
