import { ignoreProgress, type Progress, type Session, scaleProgress } from '../../common/parallel.ts';
import { findIndices } from '../arrays.ts';
import type { Neighbors } from '../neighbors/search.ts';
import { searchInParts } from '../neighbors/search-in-parts.ts';
import type { Space } from '../neighbors/space.ts';
import { findFirstDuplicateRows, type Points } from '../points.ts';
import { type CentroidSearch, Centroids, centroidTask } from './centroids.ts';
import { type Tree, TreeBuilder } from './tree.ts';

const CANDIDATE_COUNT = 12;

/** A neighbouring cluster and the cost of merging with it. `cost` is valid while the cluster's size is `size`. */
interface Candidate {
  cluster: number;
  size: number;
  cost: number;
}

/**
 * Ward's clustering with no distance matrix. Reciprocal nearest neighbours can merge immediately, in any order,
 * because a merge never lowers a third cluster's minimum merge cost. So each cluster keeps a short candidate list and
 * a lower bound on the cost of all unlisted clusters, and searches again only when its list is empty.
 */
class Agglomeration {
  readonly tree: TreeBuilder;
  active: Int32Array;

  readonly centroids: Centroids;

  private readonly parent: Int32Array;
  private readonly sizes: Float64Array;
  private readonly candidateLists: Candidate[][];
  private readonly costLowerBounds: Float64Array;
  private readonly lastVisitIds: Int32Array;
  private visitId = 0;

  constructor(points: Points) {
    const { count } = points;
    this.centroids = new Centroids(points);
    this.tree = new TreeBuilder(count);
    this.parent = findFirstDuplicateRows(points);
    this.sizes = this.centroids.sizes;
    this.candidateLists = Array.from({ length: count }, () => []);
    this.costLowerBounds = new Float64Array(count);
    this.lastVisitIds = new Int32Array(count);
    // Duplicate rows would fill each other's candidate lists, so they are merged first.
    this.parent.forEach((first, row) => {
      if (first !== row) this.mergeClusters(first, row, 0);
    });
    this.active = findIndices(count, (row) => this.parent[row] === row);
  }

  /** Searches for new candidates for every cluster whose list is empty. */
  async refillCandidateLists(session: Session<CentroidSearch, Neighbors>, progress: Progress): Promise<void> {
    const { active, centroids, sizes } = this;
    const queries = active.filter((cluster) => !this.findCheapestMerge(cluster));
    const request = {
      queries,
      references: active,
      k: CANDIDATE_COUNT,
      skip: 'self' as const,
      merges: centroids.getMerges(),
    };
    const { columns, squared } = await searchInParts(session, request, centroids.metric, progress);
    queries.forEach((query, position) => {
      const list: Candidate[] = [];
      for (
        let index = position * CANDIDATE_COUNT;
        index < (position + 1) * CANDIDATE_COUNT && columns[index] >= 0;
        index++
      ) {
        const cluster = active[columns[index]];
        list.push({ cluster, size: sizes[cluster], cost: squared[index] });
      }
      this.candidateLists[query] = list;
      this.costLowerBounds[query] = squared[(position + 1) * CANDIDATE_COUNT - 1];
    });
  }

  /** Merges every pair that the candidate lists prove to be reciprocal nearest neighbours. */
  mergeAll(): void {
    for (let previousCount = Infinity; this.active.length < previousCount; ) {
      previousCount = this.active.length;
      for (const cluster of this.active) {
        const best = this.parent[cluster] === cluster && this.findCheapestMerge(cluster);
        if (!best) continue;
        const otherBest = this.findCheapestMerge(best.cluster)?.cost ?? this.costLowerBounds[best.cluster];
        if (otherBest >= best.cost)
          this.mergeClusters(Math.min(cluster, best.cluster), Math.max(cluster, best.cluster), best.cost);
      }
      this.active = this.active.filter((cluster) => this.parent[cluster] === cluster);
    }
  }

  private isCurrent({ cluster, size }: Candidate): boolean {
    return this.parent[cluster] === cluster && this.sizes[cluster] === size;
  }

  /** The cluster's minimum-cost candidate. Undefined if its list is empty. */
  private findCheapestMerge(cluster: number): Candidate | undefined {
    const list = this.candidateLists[cluster];
    if (list.length && !this.isCurrent(list[0])) this.rebuildCandidateList(cluster, list);
    return this.candidateLists[cluster][0];
  }

  /** Rebuilds the cluster's list from `candidates`, resolving each to the cluster that now contains it. */
  private rebuildCandidateList(cluster: number, candidates: Candidate[]): void {
    const { parent, sizes, lastVisitIds } = this;
    const list: Candidate[] = [];
    lastVisitIds[cluster] = ++this.visitId;
    for (const candidate of candidates) {
      let other = candidate.cluster;
      while (parent[other] !== other) other = parent[other] = parent[parent[other]];
      if (lastVisitIds[other] === this.visitId) continue;
      lastVisitIds[other] = this.visitId;
      if (!this.isCurrent(candidate)) {
        candidate.cluster = other;
        candidate.size = sizes[other];
        candidate.cost = this.centroids.computeMergeCost(cluster, other);
      }
      if (candidate.cost > this.costLowerBounds[cluster]) continue;
      let insertIndex = list.length;
      for (; insertIndex > 0 && list[insertIndex - 1].cost > candidate.cost; insertIndex--)
        list[insertIndex] = list[insertIndex - 1];
      list[insertIndex] = candidate;
    }
    if (list.length > 2 * CANDIDATE_COUNT) this.costLowerBounds[cluster] = list.splice(2 * CANDIDATE_COUNT)[0].cost;
    this.candidateLists[cluster] = list;
  }

  private mergeClusters(first: number, second: number, cost: number): void {
    const { sizes, costLowerBounds, candidateLists } = this;
    const mergedSize = sizes[first] + sizes[second];
    // The Lance-Williams update of the two lower bounds, for a singleton: larger clusters have higher costs.
    costLowerBounds[first] =
      ((sizes[first] + 1) * costLowerBounds[first] + (sizes[second] + 1) * costLowerBounds[second] - cost) /
      (mergedSize + 1);
    this.centroids.mergeClusters(first, second);
    this.parent[second] = first;
    // Heights are on the scale of distances, as SciPy reports them.
    this.tree.addMerge(first, second, Math.sqrt(2 * cost));
    const candidates = [...candidateLists[first], ...candidateLists[second]];
    for (const candidate of candidates) candidate.size = 0;
    candidateLists[second] = [];
    this.rebuildCandidateList(first, candidates);
  }
}

/** Ward's tree over the space's points, always under the Euclidean distance. */
export function buildWardTree(space: Space, progress: Progress): Promise<Tree> {
  return space.getOrCompute('ward', async () => {
    const { points, executor } = space;
    const clusters = new Agglomeration(points);
    const initialCount = clusters.active.length;
    const session = executor.open(centroidTask, points, {
      inputBytes: points.values.byteLength,
      local: (part) => clusters.centroids.searchNearest(part),
    });
    try {
      while (clusters.active.length > 1) {
        // The first search is about half of the work. The remainder is quadratic in the number of active clusters.
        await clusters.refillCandidateLists(
          session,
          clusters.active.length === initialCount ? scaleProgress(progress, 0, 0.5) : ignoreProgress,
        );
        clusters.mergeAll();
        progress(1 - (clusters.active.length / initialCount) ** 2 / 2);
      }
    } finally {
      session.close();
    }
    return clusters.tree.buildTree(0);
  });
}
