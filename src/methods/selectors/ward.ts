import { layOutDendrogram } from '../../numerics/clustering/dendrogram.ts';
import { cutTree, type Tree } from '../../numerics/clustering/tree.ts';
import { buildWardTree } from '../../numerics/clustering/ward.ts';
import { estimateSearchSeconds } from '../../numerics/cost/cost.ts';
import { borderSettings, computeClusterCount, findUncoveredClusters, pickFromClusters } from './cluster-picks.ts';
import type { PickRequest, Selector, SelectorExplanation } from './selector.ts';

/** The minimum cluster count that leaves enough clusters uncovered. Each further split uncovers at most one. */
export function findRequiredClusterCount(tree: Tree, request: PickRequest, borderCount: number): number {
  let low = computeClusterCount(request.budget, borderCount);
  let high = low + request.open.reduce((closedCount, open) => closedCount + 1 - open, 0);
  for (const requiredCount = low; low < high; ) {
    const middle = (low + high) >> 1;
    if (findUncoveredClusters(cutTree(tree, middle), request).length < requiredCount) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function pickFromTree(tree: Tree, request: PickRequest, borderCount: number): number[] {
  return pickFromClusters(cutTree(tree, findRequiredClusterCount(tree, request, borderCount)), request, borderCount);
}

export function explainTree(tree: Tree, request: PickRequest, borderCount: number): SelectorExplanation | undefined {
  if (!tree.heights[0]) return undefined;
  return { kind: 'dendrogram', ...layOutDendrogram(tree, findRequiredClusterCount(tree, request, borderCount)) };
}

export const ward: Selector<typeof borderSettings> = {
  id: 'ward',
  name: 'Ward',
  about: 'Joins the most alike series into groups, and picks the middle one of each. Needs no seed.',
  cites: ['ward', 'selection'],
  settings: borderSettings,
  needsMeans: true,
  cost: (workload) => ({
    seconds: 2.5 * estimateSearchSeconds(workload, workload.count, workload.count, 12),
    bytes: workload.count * (18 * workload.width + 1000),
  }),
  pick: async (request, { be }) => pickFromTree(await buildWardTree(request.space, request.progress), request, be),
  explain: async (request, { be }) => explainTree(await buildWardTree(request.space, request.progress), request, be),
};
