import { scaleProgress } from '../../common/parallel.ts';
import { runLloyd } from '../../numerics/clustering/kmeans.ts';
import { chooseInitialCentres } from '../../numerics/clustering/seeding.ts';
import { type Cost, estimateSearchSeconds, type Workload } from '../../numerics/cost/cost.ts';
import { borderSettings, computeClusterCount, pickFromClusters } from './cluster-picks.ts';
import type { PickRequest, Selector } from './selector.ts';

export function estimateKmeansCost(workload: Workload): Cost {
  return { seconds: 35 * estimateSearchSeconds(workload, workload.count, workload.labels, 2) };
}

/** Labeled rows are fixed centres, so the new centres converge elsewhere. */
export async function computeKmeansClusters(request: PickRequest, borderCount: number): Promise<Int32Array> {
  const { space, labeled, budget, random, progress } = request;
  const initialRows = await chooseInitialCentres(
    space,
    labeled,
    computeClusterCount(budget, borderCount),
    random,
    scaleProgress(progress, 0, 0.5),
  );
  return (await runLloyd(space, initialRows, labeled, scaleProgress(progress, 0.5, 1))).clusterOf;
}

export const kmeans: Selector<typeof borderSettings> = {
  id: 'kmeans',
  name: 'k-means',
  about: 'Splits the series into compact groups, and picks the middle one of each. Quick on large sets.',
  cites: ['selection'],
  settings: borderSettings,
  needsMeans: true,
  cost: estimateKmeansCost,
  pick: async (request, { be }) => pickFromClusters(await computeKmeansClusters(request, be), request, be),
};
