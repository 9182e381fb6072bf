import { InputError } from '../../common/errors.ts';
import type { ResolvedSettings, Schema } from '../../common/method.ts';
import { type Progress, scaleProgress } from '../../common/parallel.ts';
import { computeMean, computeQuantile } from '../arrays.ts';
import { type Cost, estimateSearchSeconds, MAX_JOB_BYTES, type Workload } from '../cost/cost.ts';
import { joinLists, type NeighborLists } from '../neighbors/range-search.ts';
import type { Neighbors } from '../neighbors/search.ts';
import type { Space } from '../neighbors/space.ts';

/** Includes the copies made while building and solving. */
const BYTES_PER_EDGE = 50;
/** Keeps products of weights inside float64's range. */
const MIN_EXPONENT = -300;

export const graphSettings = {
  graph: {
    kind: 'choice',
    name: 'Graph',
    about: 'Links series that are among each other’s k nearest, among either’s, within epsilon, or all.',
    default: 'mutual',
    options: ['mutual', 'knn', 'epsilon', 'full'],
  },
  k: {
    kind: 'integer',
    name: 'Neighbours k',
    about: 'How many neighbours a series may link to.',
    default: 15,
    min: 1,
    max: 500,
  },
  weighted: {
    kind: 'choice',
    name: 'Weighted',
    about: 'Whether a link counts for more when it is short.',
    default: 'yes',
    options: ['yes', 'no'],
  },
  epsilon: {
    kind: 'number',
    name: 'Epsilon',
    about: 'The longest link of the epsilon graph. By default, the median distance to the k-th neighbour.',
    default: undefined,
    min: 0,
    max: Infinity,
  },
  sigma: {
    kind: 'number',
    name: 'Sigma',
    about: 'The width of the Gaussian weights. By default, a third of the mean distance to the k-th neighbour.',
    default: undefined,
    min: 1e-100,
    max: Infinity,
  },
} as const satisfies Schema;

export type GraphSettings = ResolvedSettings<typeof graphSettings>;

/** `graphSettings` with another default `k`. docs/selection-paper.md has the comparison. */
export function createGraphSettings(k: number) {
  return { ...graphSettings, k: { ...graphSettings.k, default: k } };
}

/** Adjacency lists. Every edge is listed from both ends, and there are no self-loops. */
export interface Graph extends NeighborLists {
  readonly weights: Float64Array;
  readonly sigma: number;
}

export function getGraphCacheKey({ graph, k, weighted, epsilon, sigma }: GraphSettings): string {
  return JSON.stringify([graph, k, weighted, epsilon, sigma]);
}

export function estimateEdgeCount({ count }: Workload, { graph, k }: GraphSettings): number {
  return count * Math.min(count, { mutual: k, knn: 1.6 * k, epsilon: 4 * k, full: count }[graph]);
}

export function estimateGraphCost(workload: Workload, settings: GraphSettings): Cost {
  const { count, exact } = workload;
  const totalEdgeCount = estimateEdgeCount(workload, settings);
  const searchCount = settings.graph === 'epsilon' ? 2 : 1;
  return {
    seconds:
      searchCount * estimateSearchSeconds(workload, count, count, settings.k) + (totalEdgeCount * (exact + 5e-8)) / 2,
    bytes: totalEdgeCount * BYTES_PER_EDGE,
  };
}

function linkNeighbors({ k, columns, squared }: Neighbors, size: number, mutual: boolean): NeighborLists {
  const isReciprocal = new Uint8Array(columns.length);
  for (let index = 0; index < columns.length; index++) {
    const row = Math.floor(index / k);
    for (let reverseIndex = columns[index] * k, end = reverseIndex + k; reverseIndex < end; reverseIndex++)
      if (columns[reverseIndex] === row) isReciprocal[index] = 1;
  }
  const forEachEdge = (visitEdge: (from: number, to: number, index: number) => void) => {
    for (let index = 0; index < columns.length; index++) {
      if (isReciprocal[index] || !mutual) visitEdge(Math.floor(index / k), columns[index], index);
      if (!isReciprocal[index] && !mutual) visitEdge(columns[index], Math.floor(index / k), index);
    }
  };
  const starts = new Int32Array(size + 1);
  forEachEdge((from) => starts[from + 1]++);
  for (let row = 0; row < size; row++) starts[row + 1] += starts[row];
  const links = { starts, rows: new Int32Array(starts[size]), squared: new Float64Array(starts[size]) };
  const writeIndices = starts.slice();
  forEachEdge((from, to, index) => {
    links.rows[writeIndices[from]] = to;
    links.squared[writeIndices[from]++] = squared[index];
  });
  return links;
}

function removeSelfLoops({ starts, rows, squared }: NeighborLists, first: number): NeighborLists {
  let writeIndex = 0;
  for (let query = 0, index = 0; query < starts.length - 1; query++) {
    for (; index < starts[query + 1]; index++) {
      if (rows[index] === first + query) continue;
      rows[writeIndex] = rows[index];
      squared[writeIndex++] = squared[index];
    }
    starts[query + 1] = writeIndex;
  }
  return { starts, rows: rows.subarray(0, writeIndex), squared: squared.subarray(0, writeIndex) };
}

async function linkWithinRadius(space: Space, limit: number, progress: Progress): Promise<NeighborLists> {
  const parts: NeighborLists[] = [];
  let totalEdgeCount = 0;
  const collectEdges = (lists: NeighborLists, first: number) => {
    totalEdgeCount += lists.rows.length;
    if (totalEdgeCount * BYTES_PER_EDGE > MAX_JOB_BYTES)
      throw new InputError('This epsilon links too many series to fit in memory. Lower it, or use the mutual graph.');
    parts[first] = removeSelfLoops(lists, first);
  };
  await space.findWithinLimits(
    { queries: space.allRows, limits: new Float64Array(space.size).fill(limit) },
    collectEdges,
    progress,
  );
  return joinLists(parts.filter(Boolean));
}

export function buildGraph(space: Space, settings: GraphSettings, progress: Progress): Promise<Graph> {
  return space.getOrCompute(`graph ${getGraphCacheKey(settings)}`, async () => {
    if (space.size === 1) return { ...joinLists([]), starts: new Int32Array(2), weights: new Float64Array(), sigma: 1 };
    const k = Math.min(settings.k, space.size - 1);
    const byNeighbors = settings.graph === 'mutual' || settings.graph === 'knn';
    const neighbors = await space.findNeighbors(k, scaleProgress(progress, 0, byNeighbors ? 1 : 0.5));
    const kthSquaredDistances = neighbors.squared.filter((_, index) => index % k === k - 1);
    const epsilonSquared =
      settings.epsilon === undefined ? computeQuantile(kthSquaredDistances, 0.5) : settings.epsilon ** 2;
    const links = byNeighbors
      ? linkNeighbors(neighbors, space.size, settings.graph === 'mutual')
      : await linkWithinRadius(
          space,
          settings.graph === 'full' ? Infinity : epsilonSquared,
          scaleProgress(progress, 0.5, 1),
        );
    const sigma = settings.sigma ?? (computeMean(kthSquaredDistances.map(Math.sqrt)) / 3 || 1e-100);
    const weights = links.squared.map((squared) =>
      settings.weighted === 'yes' ? Math.exp(Math.max(MIN_EXPONENT, -squared / (2 * sigma * sigma))) : 1,
    );
    return { ...links, weights, sigma };
  });
}

/** The sum of each row's weights. */
export function computeDegrees({ starts, weights }: Pick<Graph, 'starts' | 'weights'>): Float64Array {
  return new Float64Array(starts.length - 1).map((_, row) => {
    let total = 0;
    for (let index = starts[row]; index < starts[row + 1]; index++) total += weights[index];
    return total;
  });
}
