import type { Schema } from '../../common/method.ts';
import { sumCosts } from '../../numerics/cost/cost.ts';
import { buildGraph, createGraphSettings, estimateEdgeCount, estimateGraphCost } from '../../numerics/graphs/graph.ts';
import { computePageRanks } from '../../numerics/graphs/pagerank.ts';
import { rankByDescendingScore } from './ranking.ts';
import type { Selector } from './selector.ts';

const settings = {
  ...createGraphSettings(5),
  damping: {
    kind: 'number',
    name: 'Damping',
    about: 'How much of a series’ rank comes from its neighbours.',
    default: 0.85,
    min: 0,
    max: 0.99,
  },
} as const satisfies Schema;

export const pagerank: Selector<typeof settings> = {
  id: 'pagerank',
  name: 'PageRank',
  about: 'The series that a walk from neighbour to neighbour visits most. The best of the graph selectors.',
  cites: ['selection'],
  settings,
  nested: true,
  cost: (workload, resolvedSettings) =>
    sumCosts(estimateGraphCost(workload, resolvedSettings), {
      seconds: (2e-8 * estimateEdgeCount(workload, resolvedSettings)) / (1 - resolvedSettings.damping),
    }),
  pick: async ({ space, random, progress }, resolvedSettings) =>
    rankByDescendingScore(
      computePageRanks(await buildGraph(space, resolvedSettings, progress), resolvedSettings.damping),
      random,
    ),
};
