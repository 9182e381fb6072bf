import type { Schema } from '../../common/method.ts';
import { argsortAscending, groupIndices } from '../../numerics/arrays.ts';
import { computeSquaredDistancesToMean } from '../../numerics/linear/means.ts';
import type { PickRequest } from './selector.ts';

export const borderSettings = {
  be: {
    kind: 'integer',
    name: 'Border examples',
    about: 'How many outlying members of each group to pick besides its middle one. There are then fewer groups.',
    default: 0,
    min: 0,
    max: 1000,
  },
} as const satisfies Schema;

export function computeClusterCount(budget: number, borderCount: number): number {
  return Math.max(1, Math.floor(budget / (borderCount + 1)));
}

/** The members of each cluster that holds an open row and no label. */
export function findUncoveredClusters(clusterOf: Int32Array, { labeled, open }: PickRequest): number[][] {
  const covered = new Set(labeled.map((row) => clusterOf[row]));
  return groupIndices(clusterOf).filter(
    (members, cluster) => !covered.has(cluster) && members.some((row) => open[row]),
  );
}

/**
 * From each uncovered cluster, the open member nearest its centre. If `borderCount` is above 0, the farthest members
 * follow in round-robin order, so that large clusters compensate for small ones.
 */
export function pickFromClusters(
  clusterOf: Int32Array,
  request: PickRequest,
  borderCount: number,
  computeSquaredToCentre = (members: number[]) => computeSquaredDistancesToMean(request.space.points, members),
): number[] {
  const clusters = findUncoveredClusters(clusterOf, request).map((members) => {
    const squaredDistances = computeSquaredToCentre(members);
    const sortOpenMembers = (scores: number[]) =>
      argsortAscending(scores)
        .map((i) => members[i])
        .filter((row) => request.open[row]);
    const [centre] = sortOpenMembers(squaredDistances);
    return {
      centre,
      outermostFirst: borderCount
        ? sortOpenMembers(squaredDistances.map((squaredDistance) => -squaredDistance)).filter((row) => row !== centre)
        : [],
    };
  });
  const picks = clusters.map(({ centre }) => centre);
  const queues = clusters.map(({ outermostFirst }) => outermostFirst).sort((a, b) => b.length - a.length);
  for (let rank = 0; rank < (queues[0]?.length ?? 0) && picks.length < request.budget; rank++) {
    for (const queue of queues) if (rank < queue.length) picks.push(queue[rank]);
  }
  return picks;
}
