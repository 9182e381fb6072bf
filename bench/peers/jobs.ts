// Exemplar's implementation of each benchmark job. It runs unchanged in Node and in a Web Worker.

import { type Executor, ignoreProgress } from '../../src/common/parallel.ts';
import type { SeriesSet } from '../../src/data/series/series-set.ts';
import { Engine } from '../../src/engine/engine.ts';
import { type Embedding, embedSeries, fitEmbedding } from '../../src/methods/features/embedding.ts';
import type { Pipeline } from '../../src/methods/pipeline/pipeline.ts';
import { createIndexRange, groupIndices } from '../../src/numerics/arrays.ts';
import { runLloyd } from '../../src/numerics/clustering/kmeans.ts';
import { fitMixture } from '../../src/numerics/clustering/mixture.ts';
import { chooseInitialCentres } from '../../src/numerics/clustering/seeding.ts';
import { EUCLIDEAN } from '../../src/numerics/distances/index.ts';
import { Space } from '../../src/numerics/neighbors/space.ts';
import type { Points } from '../../src/numerics/points.ts';
import { Random } from '../../src/numerics/random.ts';

export interface PeerJobRequest {
  readonly job: keyof typeof JOBS;
  readonly count: number;
  /** The number of picks or clusters. */
  readonly budget: number;
  readonly labeled: readonly number[];
  /** The class of each row in `labeled`. */
  readonly classes: readonly string[];
  readonly runs: number;
}

interface Input extends PeerJobRequest {
  readonly points: Points;
  readonly executor: Executor;
}

let cachedEmbedding: Embedding | undefined;

function convertToSeries({ count, width, values }: Points): SeriesSet {
  return {
    ids: Array.from(createIndexRange(count), String),
    channels: 1,
    offsets: new Uint32Array(count + 1).map((_, row) => row * width),
    values,
  };
}

function runWithEngine<Result>(
  { points, executor }: Input,
  callback: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  const engine = new Engine(convertToSeries(points), executor);
  return callback(engine).finally(() => engine.close());
}

function runWithSpace<Result>(
  { points, executor }: Input,
  callback: (space: Space) => Promise<Result>,
): Promise<Result> {
  const space = new Space(points, EUCLIDEAN, executor);
  return callback(space).finally(() => space.close());
}

const createSelectionJob = (selector: string) => async (input: Input) =>
  (
    await runWithEngine(input, (engine) =>
      engine.select({
        selector,
        representation: 'raw',
        budget: input.budget,
        settings: selector === 'betweenness' ? { k: 15, graph: 'knn' } : {},
      }),
    )
  ).items;

const createPredictionJob = (pipeline: Pipeline) => async (input: Input) => {
  const labels = input.labeled.map((row, i) => ({ id: `${row}`, label: input.classes[i] }));
  const { classes, classOf } = await runWithEngine(input, (engine) =>
    engine.predict({ ...pipeline, representation: 'raw', labels }),
  );
  return Array.from(classOf, (classIndex) => classes[classIndex]);
};

async function runKmeans(space: Space, clusterCount: number): Promise<Int32Array> {
  const noFixedRows = new Int32Array();
  return (
    await runLloyd(
      space,
      await chooseInitialCentres(space, noFixedRows, clusterCount, new Random(0), ignoreProgress),
      noFixedRows,
      ignoreProgress,
    )
  ).clusterOf;
}

export const JOBS = {
  ward: createSelectionJob('ward'),
  betweenness: createSelectionJob('betweenness'),
  kmeans: (input: Input) => runWithSpace(input, (space) => runKmeans(space, input.budget)),
  mixture: (input: Input) =>
    runWithSpace(input, async (space) => [
      fitMixture(space, groupIndices(await runKmeans(space, input.budget)), 0.01, ignoreProgress).logLikelihood,
    ]),
  graph: (input: Input) => runWithSpace(input, async (space) => (await space.findNeighbors(15)).columns),
  spreading: createPredictionJob({ model: 'llgc', settings: { k: 15, graph: 'knn', weighted: 'no' } }),
  svm: createPredictionJob({ model: 'svm' }),
  nearest: createPredictionJob({ model: '1nn' }),
  warping: createPredictionJob({ model: '1nn', distance: 'dtw' }),
  /** Computes all of Auto's features and reduces them to 64 dimensions. Returns the feature count. */
  async convolution({ points, executor }: Input) {
    const series = convertToSeries(points);
    // As with the peer's fit step, the embedding is learned once, so the fastest run excludes it.
    cachedEmbedding ??= (await fitEmbedding(series, new Random(0), executor, ignoreProgress)).state;
    await embedSeries(series, cachedEmbedding, executor, ignoreProgress);
    return [cachedEmbedding.map.width];
  },
} satisfies Record<string, (input: Input) => Promise<ArrayLike<number | string>>>;

export interface PeerJobResult {
  readonly seconds: number;
  readonly answer: (number | string)[];
  readonly bytes?: number;
}

/** Returns the fastest run's time, each run using a new engine. Stops repeating if that time is 10 s or more. */
export async function runJob(
  request: PeerJobRequest,
  values: Float64Array,
  executor: Executor,
): Promise<PeerJobResult> {
  const points = { count: request.count, width: values.length / request.count, channels: 1, values };
  let [seconds, answer]: [number, ArrayLike<number | string>] = [Infinity, []];
  cachedEmbedding = undefined;
  for (let runIndex = 0; runIndex < request.runs && (runIndex === 0 || seconds < 10); runIndex++) {
    const start = performance.now();
    answer = await JOBS[request.job]({ ...request, points: { ...points }, executor });
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
  }
  return { seconds, answer: Array.from(answer) };
}
