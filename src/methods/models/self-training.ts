import type { Schema } from '../../common/method.ts';
import { scaleProgress } from '../../common/parallel.ts';
import { findIndices } from '../../numerics/arrays.ts';
import { estimateSearchSeconds } from '../../numerics/cost/cost.ts';
import { Heap } from '../../numerics/heap.ts';
import type { Model, TrainingInput } from './model.ts';
import {
  classifyByNearestExample,
  classifyByNearestExampleCached,
  computeDistanceConfidence,
  type Examples,
} from './one-nn.ts';

const NEIGHBOR_COUNT = 15;

const settings = {
  step: {
    kind: 'integer',
    name: 'Step size S',
    about: 'How many series take a label at each step. Larger steps make it more like 1NN.',
    default: 1,
    min: 1,
    max: Infinity,
  },
} as const satisfies Schema;

interface Forest extends Examples {
  /** For each row, the longest squared step on the chain from its label. */
  readonly longestStep: Float64Array;
}

/**
 * At each step, the unlabeled rows nearest to any labeled row take its class. An added row relaxes only the edges to
 * its listed neighbours. A full search runs once the next edge is longer than `unlistedLowerBound`.
 */
async function buildSpanningForest(
  { space, labeled, classOf, progress }: TrainingInput,
  step: number,
): Promise<Forest> {
  const neighbors = await space.findNeighbors(NEIGHBOR_COUNT, scaleProgress(progress, 0, 0.6));
  const basis = new Int32Array(space.size).fill(-1);
  const longestStep = new Float64Array(space.size);
  const bestSquaredDistances = new Float64Array(space.size).fill(Infinity);
  const parentRows = new Int32Array(space.size);
  const heap = new Heap();
  let unsearchedRows = [...labeled];
  /** A lower bound on the squared distance from any of `unsearchedRows` to a row outside its neighbour list. */
  let unlistedLowerBound = -1;

  function relaxEdge(from: number, row: number, squaredDistance: number): void {
    if (basis[row] >= 0 || squaredDistance >= bestSquaredDistances[row]) return;
    bestSquaredDistances[row] = squaredDistance;
    parentRows[row] = from;
    heap.push(row, squaredDistance);
  }

  async function runFullSearch(): Promise<void> {
    const queries = findIndices(space.size, (row) => basis[row] < 0);
    const references = Int32Array.from(unsearchedRows).sort();
    const { columns, squared } = await space.findNearest({ queries, references, k: 1 });
    for (let i = 0; i < queries.length; i++) relaxEdge(references[columns[i]], queries[i], squared[i]);
    unsearchedRows = [];
    unlistedLowerBound = Infinity;
    progress(1 - (0.4 * queries.length) / space.size);
  }

  for (const row of labeled) basis[row] = row;
  for (let remainingCount = space.size - labeled.length; remainingCount > 0; remainingCount -= step) {
    const addedRows: number[] = [];
    while (addedRows.length < Math.min(step, remainingCount)) {
      while (heap.size && basis[heap.topRow] >= 0) heap.pop();
      if (!heap.size || heap.topKey > unlistedLowerBound) await runFullSearch();
      const row = heap.pop();
      basis[row] = basis[parentRows[row]];
      longestStep[row] = Math.max(bestSquaredDistances[row], longestStep[parentRows[row]]);
      addedRows.push(row);
    }
    for (const row of addedRows) {
      for (
        let index = row * NEIGHBOR_COUNT;
        index < (row + 1) * NEIGHBOR_COUNT && neighbors.columns[index] >= 0;
        index++
      ) {
        relaxEdge(row, neighbors.columns[index], neighbors.squared[index]);
      }
      unsearchedRows.push(row);
      unlistedLowerBound = Math.min(unlistedLowerBound, neighbors.squared[(row + 1) * NEIGHBOR_COUNT - 1]);
    }
  }
  return { rows: space.allRows, classes: basis.map((row) => classOf[row]), basis, longestStep };
}

export const selfTraining: Model<typeof settings, Forest> = {
  id: 'self-training',
  name: 'Self-training',
  about: 'Passes labels from neighbour to neighbour. Helps when each class is one long, unbroken family of shapes.',
  cites: ['selection'],
  settings,
  cost: (workload) => ({
    seconds: estimateSearchSeconds(
      workload,
      1.5 * workload.count + (workload.unseen || workload.count),
      workload.count,
      NEIGHBOR_COUNT / 2,
    ),
  }),
  fit: (training, { step }) => buildSpanningForest(training, step),
  async labelPool({ classes, basis, longestStep }, space, progress) {
    const { squared } = await space.findNearest(
      { queries: space.allRows, references: space.allRows, k: 2, groups: classes },
      progress,
    );
    return {
      classOf: classes,
      basis,
      confidence: longestStep.map((stepSquared, row) => computeDistanceConfidence(stepSquared, squared[2 * row + 1])),
    };
  },
  classify: classifyByNearestExample,
  classifyCached: classifyByNearestExampleCached,
};
