import { buildGraph, computeDegrees, createGraphSettings, estimateGraphCost } from '../../numerics/graphs/graph.ts';
import { rankByDescendingScore } from './ranking.ts';
import type { Selector } from './selector.ts';

const settings = createGraphSettings(5);

export const degree: Selector<typeof settings> = {
  id: 'degree',
  name: 'Degree',
  about: 'The series with the most close neighbours. They tend to be alike, so it seldom beats random.',
  cites: ['selection'],
  settings,
  nested: true,
  cost: estimateGraphCost,
  pick: async ({ space, random, progress }, resolvedSettings) =>
    rankByDescendingScore(computeDegrees(await buildGraph(space, resolvedSettings, progress)), random),
};
