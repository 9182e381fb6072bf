import type { ResolvedSettings, Schema } from '../../common/method.ts';
import { concatIndices } from '../../numerics/arrays.ts';
import { assignToMedoids, runAlternatingMedoids, runFasterPam } from '../../numerics/clustering/medoids.ts';
import { createWorkload, estimateSearchSeconds, type Workload } from '../../numerics/cost/cost.ts';
import { borderSettings, computeClusterCount, pickFromClusters } from './cluster-picks.ts';
import type { Selector } from './selector.ts';

/** Swapping finds better medoids, but visits every pair on each pass. It is the default up to this estimated time. */
const MAX_AUTO_SWAP_SECONDS = 1;

const settings = {
  ...borderSettings,
  search: {
    kind: 'choice',
    name: 'Search',
    about: 'Swapping (PAM) finds better medoids, and alternating is quicker. Auto swaps on small sets.',
    default: 'auto',
    options: ['auto', 'swap', 'alternate'],
  },
} as const satisfies Schema;

function estimateSwapSeconds({ count, labels, searched, exact }: Workload): number {
  return 4 * count * count * (searched + 2e-9 + exact * Math.min(1, 3 / labels)) + 4 * count * labels * exact;
}

function shouldUseSwap(workload: Workload, { search }: ResolvedSettings<typeof settings>): boolean {
  return search === 'auto' ? estimateSwapSeconds(workload) <= MAX_AUTO_SWAP_SECONDS : search === 'swap';
}

export const kmedoids: Selector<typeof settings> = {
  id: 'kmedoids',
  name: 'k-medoids',
  about: 'Picks the series that are, together, nearest to all the others. Outliers sway it less than k-means.',
  cites: ['selection'],
  settings,
  cost(workload, resolvedSettings) {
    const { count, labels, exact } = workload;
    const alternatingSeconds =
      6 * estimateSearchSeconds(workload, count, labels) + (3 * exact * count * count) / labels;
    return { seconds: shouldUseSwap(workload, resolvedSettings) ? estimateSwapSeconds(workload) : alternatingSeconds };
  },
  async pick(request, resolvedSettings) {
    const { space, labeled, open, random, progress } = request;
    const freeCount = computeClusterCount(request.budget, resolvedSettings.be);
    const medoids = concatIndices(
      random
        .drawPermutation(space.size)
        .filter((row) => open[row])
        .subarray(0, freeCount),
      labeled,
    );
    const optimizeMedoids = shouldUseSwap(
      createWorkload(space.points, space.distance, { labels: labeled.length + request.budget }),
      resolvedSettings,
    )
      ? runFasterPam
      : runAlternatingMedoids;
    await optimizeMedoids({ space, medoids, free: freeCount, open, progress });
    const clusterOf = await assignToMedoids(space, medoids);
    return pickFromClusters(clusterOf, request, resolvedSettings.be, (members) =>
      members.map((row) => space.metric.computeSquaredDistance(row, medoids[clusterOf[row]])),
    );
  },
};
