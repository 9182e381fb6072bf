import { resolveSettings } from '../../common/method.ts';
import { type Progress, scaleProgress } from '../../common/parallel.ts';
import { computeSum } from '../../numerics/arrays.ts';
import type { Tree } from '../../numerics/clustering/tree.ts';
import { buildWardTree } from '../../numerics/clustering/ward.ts';
import { estimateSearchSeconds, sumCosts, type Workload } from '../../numerics/cost/cost.ts';
import { getDistance } from '../../numerics/distances/index.ts';
import { computeDegrees } from '../../numerics/graphs/graph.ts';
import { buildRankedGraph, mixNeighbors } from '../../numerics/graphs/ranked-graph.ts';
import { DEFAULT_POOL_SAMPLE_SIZE, type Space } from '../../numerics/neighbors/space.ts';
import { computePoolMoments } from '../../numerics/svm/pool-moments.ts';
import { kmedoids } from './kmedoids.ts';
import { computeSampleSize, getRequestSample, mapRequestToSample, pickThroughSample } from './large-pool.ts';
import { rankByAscendingMargin } from './ranking.ts';
import type { PickRequest, Selector } from './selector.ts';
import { MAX_VARIANCE_LABEL_COUNT, MAX_VARIANCE_PICK_COUNT, reduceVariance } from './variance-reduction.ts';
import { explainTree, pickFromTree, ward } from './ward.ts';

/** Two steps of a lazy random walk on the graph contract each class, so Ward's clusters match the classes better. */
function buildSmoothedTree(space: Space, progress: Progress): Promise<Tree> {
  if (space.points.table || space.size === 1) return buildWardTree(space, progress);
  return space.getOrCompute('smoothed tree', async () => {
    const graph = await buildRankedGraph(space, scaleProgress(progress, 0, 0.35));
    const degree = computeDegrees(graph);
    const applyWalkStep = (points = space.points) => mixNeighbors(graph, points, 0.5, (row) => 0.5 / degree[row]);
    return space.runWithPoints(applyWalkStep(applyWalkStep()), (smoothedSpace) =>
      buildWardTree(smoothedSpace, scaleProgress(progress, 0.35, 1)),
    );
  });
}

const hasMeans = ({ space }: PickRequest) => getDistance(space.distance).hasMeans;

/** The selection strategy for when there is no model. */
export const coverageStrategy = {
  cost(workload: Workload) {
    if (!getDistance(workload.distance).hasMeans) return kmedoids.cost(workload, resolveSettings(kmedoids, {}));
    const count = Math.min(workload.count, computeSampleSize(DEFAULT_POOL_SAMPLE_SIZE, workload.labels));
    return sumCosts(ward.cost({ ...workload, count }, { be: 0 }), {
      seconds: estimateSearchSeconds(workload, count, count, 10),
    });
  },
  async pick(request: PickRequest) {
    if (!hasMeans(request)) return kmedoids.pick(request, resolveSettings(kmedoids, {}));
    const sample = getRequestSample(request);
    const tree = await buildSmoothedTree(sample, request.progress);
    return sample === request.space
      ? pickFromTree(tree, request, 0)
      : pickThroughSample(tree, await mapRequestToSample(sample, request), request);
  },
};

/** Table rows whose squared distance is within this fraction of the pool's variance are near-duplicates. */
const NEAR_DUPLICATE_FRACTION = 1e-4;

/** Picks by smallest margin and skips near-duplicates, which have equal margins and would fill a round. */
async function pickDistinctByMargin(request: PickRequest): Promise<number[]> {
  const { space, labeled, open, budget } = request;
  const { variances } = await computePoolMoments(space);
  const limit = NEAR_DUPLICATE_FRACTION * computeSum(variances);
  const selectedRows = [...labeled];
  for (const row of await rankByAscendingMargin(request)) {
    if (open[row] && selectedRows.every((other) => space.metric.computeSquaredDistance(row, other) > limit))
      selectedRows.push(row);
    if (selectedRows.length === labeled.length + budget) break;
  }
  return selectedRows.slice(labeled.length);
}

function chooseStrategy(request: PickRequest): 'coverage' | 'margin' | 'variance' {
  const { space, margins, labeled, budget } = request;
  if (!margins || !hasMeans(request)) return 'coverage';
  if (space.points.table) return 'margin';
  return budget > MAX_VARIANCE_PICK_COUNT || labeled.length > MAX_VARIANCE_LABEL_COUNT ? 'coverage' : 'variance';
}

/** The fraction of a batch reserved for the series farthest from every pick, where rare classes are expected. */
const OUTLIER_BUDGET_FRACTION = 0.2;

/** Reduces `budget` on imbalanced data. `pickBatch` fills the remainder by farthest-first traversal. */
function reserveOutlierBudget(request: PickRequest): PickRequest {
  return request.space.points.lopsided
    ? { ...request, budget: Math.ceil((1 - OUTLIER_BUDGET_FRACTION) * request.budget) }
    : request;
}

export const auto: Selector = {
  id: 'auto',
  name: 'Auto',
  about: 'The recommended choice: one from each group at first, and then where the model is least sure.',
  cites: ['ward', 'selection'],
  settings: {},
  consultsModel: true,
  searchesSubsetOnly: true,
  cost: (workload) => sumCosts(coverageStrategy.cost(workload), { seconds: workload.classes > 1 ? 1 : 0 }),
  pick: (request) =>
    ({ coverage: coverageStrategy.pick, margin: pickDistinctByMargin, variance: reduceVariance })[
      chooseStrategy(request)
    ](reserveOutlierBudget(request)),
  async explain(request) {
    if (!hasMeans(request) || chooseStrategy(request) !== 'coverage') return undefined;
    const sample = getRequestSample(request);
    const reducedRequest = reserveOutlierBudget(request);
    return explainTree(
      await buildSmoothedTree(sample, request.progress),
      sample === request.space ? reducedRequest : await mapRequestToSample(sample, reducedRequest),
      0,
    );
  },
};
