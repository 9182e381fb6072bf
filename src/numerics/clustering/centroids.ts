import type { Task } from '../../common/parallel.ts';
import { EUCLIDEAN } from '../distances/index.ts';
import { Metric } from '../neighbors/metric.ts';
import { type NeighborSearch, type Neighbors, searchNeighbors } from '../neighbors/search.ts';
import type { Points } from '../points.ts';

/** A search among clusters, with every merge so far as pairs of rows. */
export interface CentroidSearch extends Omit<NeighborSearch, 'sizes'> {
  readonly merges: Int32Array;
}

/** The means of clusters as they merge. Each thread keeps its own by replaying the merges, so means are never sent. */
export class Centroids {
  readonly metric: Metric;
  /** A cluster's mean and size are at its first row. */
  readonly sizes: Float64Array;
  private readonly mergeLog: Int32Array;
  private mergeLogLength = 0;
  private readonly movedRows = new Set<number>();

  constructor(points: Points) {
    this.metric = new Metric(points, EUCLIDEAN);
    this.metric.moveToOrigin();
    this.sizes = new Float64Array(points.count).fill(1);
    this.mergeLog = new Int32Array(2 * points.count);
  }

  getMerges(): Int32Array {
    return this.mergeLog.slice(0, this.mergeLogLength);
  }

  /** The increase in squared error from merging clusters `a` and `b`. */
  computeMergeCost(a: number, b: number): number {
    return this.metric.computeSquaredDistance(a, b) / (1 / this.sizes[a] + 1 / this.sizes[b]);
  }

  mergeClusters(first: number, second: number): void {
    this.sizes[first] += this.sizes[second];
    this.metric.interpolateRow(first, second, this.sizes[second] / this.sizes[first]);
    this.movedRows.add(first);
    this.mergeLog[this.mergeLogLength++] = first;
    this.mergeLog[this.mergeLogLength++] = second;
  }

  searchNearest({ merges, ...request }: CentroidSearch): Neighbors {
    while (this.mergeLogLength < merges.length)
      this.mergeClusters(merges[this.mergeLogLength], merges[this.mergeLogLength + 1]);
    for (const row of this.movedRows) this.metric.updateSketch(row);
    this.movedRows.clear();
    return searchNeighbors(this.metric, { ...request, sizes: this.sizes });
  }
}

export const centroidTask: Task<Points, CentroidSearch, Neighbors> = {
  id: 'centroids',
  start(points) {
    const centroids = new Centroids(points);
    return (request) => centroids.searchNearest(request);
  },
};
