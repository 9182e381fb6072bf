import type { Progress } from '../../common/parallel.ts';
import { groupIndices } from '../arrays.ts';
import { addScaled, createZeroMatrix, type Matrix } from '../linear/matrix.ts';
import type { Space } from '../neighbors/space.ts';
import { getPointRow } from '../points.ts';
import type { Graph } from './graph.ts';

const NEIGHBOR_COUNT = 10;
const MUTUAL_BONUS = 2;

export type RankedGraph = Pick<Graph, 'starts' | 'rows' | 'weights'>;

/** Auto's graph. An edge's weight is 1 / neighbour rank, plus a bonus if it is mutual, so it is scale-invariant. */
export function buildRankedGraph(space: Space, progress: Progress): Promise<RankedGraph> {
  return space.getOrCompute('ranked graph', async () => {
    const { columns } = await space.findNeighbors(NEIGHBOR_COUNT, progress);
    const computeEdgeWeight = (edgeIndex: number) => {
      const rank = (edgeIndex % NEIGHBOR_COUNT) + 1;
      const reverseRank =
        columns
          .subarray(columns[edgeIndex] * NEIGHBOR_COUNT, (columns[edgeIndex] + 1) * NEIGHBOR_COUNT)
          .indexOf(Math.floor(edgeIndex / NEIGHBOR_COUNT)) + 1;
      return 1 / rank + (reverseRank && MUTUAL_BONUS / Math.sqrt(rank * reverseRank));
    };
    const starts = new Int32Array(space.size + 1);
    const rows: number[] = [];
    const weights: number[] = [];
    groupIndices(columns, space.size).forEach((incoming, row) => {
      for (
        let edgeIndex = row * NEIGHBOR_COUNT;
        edgeIndex < (row + 1) * NEIGHBOR_COUNT && columns[edgeIndex] >= 0;
        edgeIndex++
      ) {
        rows.push(columns[edgeIndex]);
        weights.push(computeEdgeWeight(edgeIndex));
      }
      for (const edgeIndex of incoming) {
        rows.push(Math.floor(edgeIndex / NEIGHBOR_COUNT));
        weights.push(computeEdgeWeight(edgeIndex));
      }
      starts[row + 1] = rows.length;
    });
    return { starts, rows: Int32Array.from(rows), weights: Float64Array.from(weights) };
  });
}

/** For `count` rows from `first`: `selfWeight` times the row, plus each neighbour times its weight and edge factor. */
export function mixNeighbors(
  { starts, rows, weights }: RankedGraph,
  matrix: Matrix,
  selfWeight: number,
  getEdgeFactor: (row: number, neighbor: number) => number,
  [first, count] = [0, matrix.count],
): Matrix {
  const mixed = createZeroMatrix(count, matrix.width);
  for (let row = first; row < first + count; row++) {
    const mixedRow = getPointRow(mixed, row - first);
    addScaled(mixedRow, selfWeight, getPointRow(matrix, row));
    for (let edgeIndex = starts[row]; edgeIndex < starts[row + 1]; edgeIndex++)
      addScaled(
        mixedRow,
        weights[edgeIndex] * getEdgeFactor(row, rows[edgeIndex]),
        getPointRow(matrix, rows[edgeIndex]),
      );
  }
  return mixed;
}
