import { computeDegrees, type Graph } from './graph.ts';

const TOLERANCE = 1e-12;

/** Equation 6 of the selection paper, iterated to convergence. A row with no edges has rank `1 - damping`. */
export function computePageRanks(graph: Graph, damping: number): Float64Array {
  const { starts, rows, weights } = graph;
  const degree = computeDegrees(graph);
  const transitionWeights = weights.map((weight, edgeIndex) => (damping * weight) / degree[rows[edgeIndex]]);
  const ranks = new Float64Array(degree.length).fill(1);
  for (let change = Infinity; change > TOLERANCE; ) {
    change = 0;
    for (let row = 0; row < ranks.length; row++) {
      let rank = 1 - damping;
      for (let edgeIndex = starts[row]; edgeIndex < starts[row + 1]; edgeIndex++)
        rank += transitionWeights[edgeIndex] * ranks[rows[edgeIndex]];
      change = Math.max(change, Math.abs(rank - ranks[row]) / rank);
      ranks[row] = rank;
    }
  }
  return ranks;
}
