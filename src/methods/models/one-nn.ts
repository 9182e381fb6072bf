import type { Schema } from '../../common/method.ts';
import type { Progress } from '../../common/parallel.ts';
import { findIndices } from '../../numerics/arrays.ts';
import { estimateSearchSeconds } from '../../numerics/cost/cost.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import { gatherPoints, type Points } from '../../numerics/points.ts';
import type { Model, RowPredictions, TrainingInput } from './model.ts';

const CACHED_NEIGHBOR_COUNT = 24;

/** Reference rows for 1NN, with their classes and the labeled row (`basis`) that each class came from. */
export interface Examples {
  readonly rows: Int32Array;
  readonly classes: Int32Array;
  readonly basis: Int32Array;
}

export function createExamples({ labeled, classOf }: TrainingInput): Examples {
  return { rows: labeled, classes: labeled.map((row) => classOf[row]), basis: labeled };
}

export function reindexExamples({ rows, classes, basis }: Examples, getNewIndex: (row: number) => number): Examples {
  return { rows: rows.map(getNewIndex), classes, basis: basis.map(getNewIndex) };
}

/** 0.5 if equidistant from two classes, and 1 at distance 0 from an example. 0.5 if there is no second class. */
export function computeDistanceConfidence(nearestSquared: number, runnerUpSquared: number): number {
  if (runnerUpSquared === Infinity || runnerUpSquared === nearestSquared) return 0.5;
  const runnerUpDistance = Math.sqrt(runnerUpSquared);
  return runnerUpDistance / (Math.sqrt(nearestSquared) + runnerUpDistance);
}

export async function classifyByNearestExample(
  examples: Examples,
  space: Space,
  queries: Points,
  progress: Progress,
): Promise<RowPredictions> {
  const { columns, squared } = await space.runWithPoints(gatherPoints(space.points, examples.rows), (exampleSpace) =>
    exampleSpace.findNearest({ queries, references: exampleSpace.allRows, k: 2, groups: examples.classes }, progress),
  );
  const nearest = new Int32Array(queries.count).map((_, query) => columns[2 * query]);
  return {
    classOf: nearest.map((example) => examples.classes[example]),
    confidence: new Float64Array(queries.count).map((_, query) =>
      computeDistanceConfidence(squared[2 * query], squared[2 * query + 1]),
    ),
    basis: nearest.map((example) => examples.basis[example]),
  };
}

/** Caches each series' nearest pool rows across fits, as they usually include an example. The rest are searched. */
export async function classifyByNearestExampleCached(
  examples: Examples,
  space: Space,
  unseen: Points,
): Promise<Int32Array> {
  const searchPool = () => space.findNearest({ queries: unseen, references: space.allRows, k: CACHED_NEIGHBOR_COUNT });
  const { columns } = await space.getOrCompute('nearest in the pool', searchPool, unseen);
  const classByRow = new Int32Array(space.size).fill(-1);
  for (let i = 0; i < examples.rows.length; i++) classByRow[examples.rows[i]] = examples.classes[i];
  const classOf = new Int32Array(unseen.count).map((_, query) => {
    for (let index = query * CACHED_NEIGHBOR_COUNT; index < (query + 1) * CACHED_NEIGHBOR_COUNT; index++)
      if (classByRow[columns[index]] >= 0) return classByRow[columns[index]];
    return -1;
  });
  const unresolvedQueries = findIndices(unseen.count, (query) => classOf[query] < 0);
  const nearestExamples = await space.findNearest({
    queries: gatherPoints(unseen, unresolvedQueries),
    references: examples.rows,
    k: 1,
  });
  for (let i = 0; i < unresolvedQueries.length; i++)
    classOf[unresolvedQueries[i]] = examples.classes[nearestExamples.columns[i]];
  return classOf;
}

export const oneNn: Model<Schema, Examples> = {
  id: '1nn',
  name: 'Nearest neighbour (1NN)',
  about: 'Gives each series the class of the most alike labeled one. Simple, and hard to beat.',
  cites: ['nearest'],
  settings: {},
  searchesSubsetOnly: true,
  cost: (workload) => ({
    seconds: estimateSearchSeconds(workload, workload.unseen || workload.count, workload.labels, 2),
  }),
  fit: async (training) => createExamples(training),
  labelPool: (examples, space, progress) => classifyByNearestExample(examples, space, space.points, progress),
  classify: classifyByNearestExample,
  classifyCached: classifyByNearestExampleCached,
  narrowed: reindexExamples,
};
