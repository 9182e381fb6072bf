import type { Executor, Progress, Task } from '../../common/parallel.ts';
import { computeMean } from '../arrays.ts';
import { Heap } from '../heap.ts';
import type { Graph } from './graph.ts';

const EDGE_VISITS_PER_PART = 4e6;
const MAX_PART_COUNT = 200;
/** Counts of shortest paths grow exponentially along a chain, so they are kept in units of this. */
const COUNT_UNIT = 1e150;

interface Network extends Pick<Graph, 'starts' | 'rows'> {
  /** Edge lengths. If undefined, a path's length is its edge count. */
  readonly lengths?: Float64Array;
}

/** Single-source shortest paths, and Brandes's (2001) backward accumulation along them. */
class ShortestPaths {
  private readonly network: Network;
  private readonly distance: Float64Array;
  private readonly count: Float64Array;
  private readonly units: Int32Array;
  private readonly dependency: Float64Array;
  /** The edges on shortest paths, in topological order. */
  private readonly from: Int32Array;
  private readonly to: Int32Array;
  private readonly queue: Int32Array;

  constructor(network: Network) {
    const size = network.starts.length - 1;
    this.network = network;
    [this.distance, this.count, this.dependency] = [0, 0, 0].map(() => new Float64Array(size));
    [this.units, this.queue] = [0, 0].map(() => new Int32Array(size));
    [this.from, this.to] = [0, 0].map(() => new Int32Array(network.rows.length));
  }

  accumulateScores(scores: Float64Array, source: number): void {
    const { from, to, count, units, dependency } = this;
    this.distance.fill(Infinity)[source] = 0;
    const edgeCount = this.network.lengths
      ? this.runDijkstra(source, this.network.lengths)
      : this.runBreadthFirstSearch(source);
    count.fill(0)[source] = 1;
    units.fill(0);
    for (let edge = 0; edge < edgeCount; edge++) {
      const [a, b] = [from[edge], to[edge]];
      if (units[a] > units[b]) {
        count[b] *= COUNT_UNIT ** (units[b] - units[a]);
        units[b] = units[a];
      }
      count[b] += units[a] === units[b] ? count[a] : count[a] * COUNT_UNIT ** (units[a] - units[b]);
      if (count[b] > COUNT_UNIT) {
        count[b] /= COUNT_UNIT;
        units[b]++;
      }
    }
    dependency.fill(0);
    for (let edge = edgeCount - 1; edge >= 0; edge--) {
      const [a, b] = [from[edge], to[edge]];
      const pathFraction =
        units[a] === units[b] ? count[a] / count[b] : (count[a] / count[b]) * COUNT_UNIT ** (units[a] - units[b]);
      dependency[a] += pathFraction * (1 + dependency[b]);
    }
    dependency[source] = 0;
    // Each path is found from both of its ends.
    for (let row = 0; row < scores.length; row++) scores[row] += dependency[row] / 2;
  }

  private runBreadthFirstSearch(source: number): number {
    const { distance, from, to, queue } = this;
    const { starts, rows } = this.network;
    let edgeCount = 0;
    queue[0] = source;
    for (let head = 0, tail = 1; head < tail; head++) {
      const row = queue[head];
      const nextDistance = distance[row] + 1;
      const firstEdge = edgeCount;
      for (let edgeIndex = starts[row], end = starts[row + 1]; edgeIndex < end; edgeIndex++) {
        // Written unconditionally: the condition is too unpredictable for a branch.
        to[edgeCount] = rows[edgeIndex];
        edgeCount += +(distance[rows[edgeIndex]] >= nextDistance);
      }
      for (let edge = firstEdge; edge < edgeCount; edge++) {
        from[edge] = row;
        queue[tail] = to[edge];
        tail += +(distance[to[edge]] > nextDistance);
        distance[to[edge]] = nextDistance;
      }
    }
    return edgeCount;
  }

  private runDijkstra(source: number, lengths: Float64Array): number {
    const { distance, from, to } = this;
    const { starts, rows } = this.network;
    const heap = new Heap();
    let edgeCount = 0;
    heap.push(source, 0);
    while (heap.size) {
      const rowDistance = heap.topKey;
      const row = heap.pop();
      if (rowDistance > distance[row]) continue;
      for (let edgeIndex = starts[row]; edgeIndex < starts[row + 1]; edgeIndex++) {
        const neighbor = rows[edgeIndex];
        if (distance[neighbor] < rowDistance && distance[neighbor] + lengths[edgeIndex] === rowDistance) {
          from[edgeCount] = neighbor;
          to[edgeCount++] = row;
        } else if (rowDistance + lengths[edgeIndex] < distance[neighbor]) {
          distance[neighbor] = rowDistance + lengths[edgeIndex];
          heap.push(neighbor, distance[neighbor]);
        }
      }
    }
    return edgeCount;
  }
}

export const betweennessTask: Task<Network, readonly [first: number, end: number], Float64Array> = {
  id: 'betweenness',
  start(network) {
    const paths = new ShortestPaths(network);
    return ([first, end]) => {
      const scores = new Float64Array(network.starts.length - 1);
      for (let source = first; source < end; source++) paths.accumulateScores(scores, source);
      return scores;
    };
  },
};

/** The number of shortest paths through each row. A pair with n shortest paths contributes 1/n for each. */
export async function computeBetweenness(
  { starts, rows, squared }: Graph,
  weighted: boolean,
  executor: Executor,
  progress: Progress,
): Promise<Float64Array> {
  const size = starts.length - 1;
  const lengths = weighted ? squared.map(Math.sqrt) : undefined;
  // Zero-length edges, between duplicate rows, would allow cycles in shortest paths.
  const minLength = lengths ? 1e-9 * (computeMean(lengths) || 1) : 0;
  const session = executor.open(
    betweennessTask,
    { starts, rows, lengths: lengths?.map((length) => length || minLength) },
    { inputBytes: 12 * rows.length },
  );
  const partSize = Math.ceil(Math.max(EDGE_VISITS_PER_PART / (rows.length + size), size / MAX_PART_COUNT));
  const partCount = Math.ceil(size / partSize);
  const partials: Float64Array[] = [];
  let completedCount = 0;
  await session
    .run(
      partCount,
      (part) => [part * partSize, Math.min(size, (part + 1) * partSize)],
      (scores, part) => {
        partials[part] = scores;
        progress(++completedCount / partCount);
      },
    )
    .finally(() => session.close());
  // Added in order, so that rounding does not depend on which thread was first.
  return partials.reduce((total, scores) => total.map((score, row) => score + scores[row]));
}
