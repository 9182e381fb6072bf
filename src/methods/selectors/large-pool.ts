import { cutTree, type Tree } from '../../numerics/clustering/tree.ts';
import { computeCentroid } from '../../numerics/linear/means.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import { allocatePoints, gatherPoints } from '../../numerics/points.ts';
import { findUncoveredClusters } from './cluster-picks.ts';
import type { PickRequest } from './selector.ts';
import { findRequiredClusterCount } from './ward.ts';

/** The minimum sample rows per label, so that clusters are not sampling noise. */
const MIN_ROWS_PER_LABEL = 4;

/** Doubles `baseSize` as needed, so that similar budgets share one cached tree. */
export function computeSampleSize(baseSize: number, labelCount: number): number {
  return baseSize * 2 ** Math.max(0, Math.ceil(Math.log2((MIN_ROWS_PER_LABEL * labelCount) / baseSize)));
}

export function getRequestSample({ space, budget, labeled }: PickRequest): Space {
  return space.getSample(computeSampleSize(space.sampleSize, budget + labeled.length));
}

/** The same request on `sample`, with each label mapped to its nearest sampled row. */
export async function mapRequestToSample(sample: Space, request: PickRequest): Promise<PickRequest> {
  const queries = gatherPoints(request.space.points, request.labeled);
  const { columns: labeled } = await sample.findNearest({ queries, references: sample.allRows, k: 1 });
  const open = new Uint8Array(sample.size).fill(1);
  for (const row of labeled) open[row] = 0;
  return { ...request, space: sample, labeled, open };
}

/** Groups the sample, and picks for each group the open row of the whole pool that is nearest its mean. */
export async function pickThroughSample(
  tree: Tree,
  sampleRequest: PickRequest,
  { space, open }: PickRequest,
): Promise<number[]> {
  const groups = findUncoveredClusters(cutTree(tree, findRequiredClusterCount(tree, sampleRequest, 0)), sampleRequest);
  const means = allocatePoints(groups.length, space.points);
  for (const [group, members] of groups.entries())
    means.values.set(computeCentroid(sampleRequest.space.points, members), group * means.width);
  const { columns, squared } = await space.findNearest({ queries: space.allRows, references: means, k: 1 });
  const picks = new Int32Array(groups.length).fill(-1);
  columns.forEach((group, row) => {
    if (open[row] && !(squared[picks[group]] <= squared[row])) picks[group] = row;
  });
  return [...picks].filter((row) => row >= 0);
}
