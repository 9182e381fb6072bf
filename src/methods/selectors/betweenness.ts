import type { Schema } from '../../common/method.ts';
import { scaleProgress } from '../../common/parallel.ts';
import { sumCosts } from '../../numerics/cost/cost.ts';
import { computeBetweenness } from '../../numerics/graphs/betweenness.ts';
import {
  buildGraph,
  createGraphSettings,
  estimateEdgeCount,
  estimateGraphCost,
  getGraphCacheKey,
  graphSettings,
} from '../../numerics/graphs/graph.ts';
import { rankByDescendingScore } from './ranking.ts';
import type { Selector } from './selector.ts';

const settings = {
  ...createGraphSettings(25),
  weighted: {
    ...graphSettings.weighted,
    about: 'Whether a path is as long as its distances, or its number of links.',
    default: 'no',
  },
} as const satisfies Schema;

export const betweenness: Selector<typeof settings> = {
  id: 'betweenness',
  name: 'Betweenness',
  about: 'The series that lie on most paths between others. Finds the bridges between kinds.',
  cites: ['selection'],
  settings,
  nested: true,
  cost(workload, resolvedSettings) {
    const { count } = workload;
    const secondsPerSource =
      1.5e-9 * estimateEdgeCount(workload, resolvedSettings) +
      count * (resolvedSettings.weighted === 'yes' ? 1e-7 : 1.5e-8);
    return sumCosts(estimateGraphCost(workload, resolvedSettings), { seconds: count * secondsPerSource });
  },
  async pick({ space, random, progress }, resolvedSettings) {
    const scores = await space.getOrCompute(`betweenness ${getGraphCacheKey(resolvedSettings)}`, async () => {
      const graph = await buildGraph(space, resolvedSettings, scaleProgress(progress, 0, 0.2));
      return computeBetweenness(
        graph,
        resolvedSettings.weighted === 'yes',
        space.executor,
        scaleProgress(progress, 0.2, 1),
      );
    });
    return rankByDescendingScore(scores, random);
  },
};
