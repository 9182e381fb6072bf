import { currentThreadExecutor, type Executor, ignoreProgress, type Session, type Task } from '../common/parallel.ts';
import { conformChannels } from '../data/series/channels.ts';
import { countValues, type Dataset } from '../data/series/series-set.ts';
import { materializeSeries } from '../data/series/series-views.ts';
import { type Labeling, resolveLabels } from '../engine/labeling.ts';
import { createPickContext, fitModel, getModelKey } from '../engine/training.ts';
import { ViewCache } from '../engine/views.ts';
import { predictClassesCached } from '../methods/models/model-fallbacks.ts';
import { type ResolvedPipeline, resolvePipeline } from '../methods/pipeline/pipeline.ts';
import { pickBatch } from '../methods/selectors/batch.ts';
import { resolveBudget } from '../methods/selectors/budget.ts';
import { computeSum, groupIndices } from '../numerics/arrays.ts';
import { Random } from '../numerics/random.ts';
import { getLabelCount } from './analysis.ts';
import { type LabData, type LabeledSeries, splitLabData } from './data.ts';
import { getTrial, type Rounds, type Setup } from './setup.ts';

/** The rows that were labeled in each round. */
export type Batches = readonly Int32Array[];

/** Simulates labeling on one split of one data set. Its trials share views, trees, graphs and rankings. */
export class SimulatedAnnotator {
  private readonly split: { pool: LabeledSeries; test: LabeledSeries };
  private readonly views: ViewCache;
  private readonly itemById: Map<string, number>;
  /** A deterministic selector picks the same items for every seed, so their accuracy is cached. */
  private readonly accuracyCache = new Map<string, number>();

  constructor(split: { pool: LabeledSeries; test: LabeledSeries }, executor = currentThreadExecutor) {
    this.split = split;
    this.views = new ViewCache(split.pool.series, executor);
    this.itemById = new Map(split.pool.series.ids.map((id, item) => [id, item]));
  }

  async selectFirstBatch(pipeline: ResolvedPipeline, budget: number, largestBudget = budget): Promise<Int32Array> {
    const { selector, settings, seed } = pipeline;
    const { space } = await this.views.getView(pipeline);
    if (budget === space.size) return space.allRows;
    if (!selector.nested) return this.selectNextBatch(pipeline, budget, []);
    const key = JSON.stringify(['picks', selector.id, settings, seed, largestBudget]);
    return (await space.getOrCompute(key, () => this.selectNextBatch(pipeline, largestBudget, []))).subarray(0, budget);
  }

  /** Labels in rounds, and yields the batches so far on reaching each count. The first count is the first batch. */
  async *labelInRounds(
    pipeline: ResolvedPipeline,
    counts: readonly number[],
    { size, start }: Rounds,
  ): AsyncGenerator<Batches> {
    const poolSize = this.itemById.size;
    const batches = [
      start === 'selector'
        ? await this.selectFirstBatch(pipeline, counts[0])
        : this.drawRandomBatch(pipeline.seed, counts[0], start === 'balanced'),
    ];
    let labeledCount = counts[0];
    for (const count of counts) {
      while (labeledCount < count) {
        const budget = Math.min(resolveBudget(size, poolSize, Infinity), count - labeledCount);
        batches.push(await this.selectNextBatch(pipeline, budget, batches));
        labeledCount += budget;
      }
      yield batches;
    }
  }

  /** The accuracy on the test split, or on the whole pool with its labeled rows. */
  async score(pipeline: ResolvedPipeline, batches: Batches, splitName: 'test' | 'pool' = 'test'): Promise<number> {
    const key = JSON.stringify([splitName, getModelKey(pipeline), batches.map((batch) => batch.toSorted().join())]);
    const cachedAccuracy = this.accuracyCache.get(key);
    if (cachedAccuracy !== undefined) return cachedAccuracy;

    const { state, space, points, labeling } = await this.train(pipeline, batches, splitName);
    const predicted = await predictClassesCached(pipeline.model, state, space, points);
    const accuracy =
      this.split[splitName].classes.filter((truth, item) => truth === labeling.classes[predicted[item]]).length /
      points.count;
    this.accuracyCache.set(key, accuracy);
    return accuracy;
  }

  /** Returns each test series' predicted class and confidence. */
  async predictTestClasses(
    pipeline: ResolvedPipeline,
    batches: Batches,
  ): Promise<{ names: string[]; confidence: Float64Array }> {
    const { state, space, points, labeling } = await this.train(pipeline, batches, 'test');
    const { classOf, confidence } = await pipeline.model.classify(state, space, points, ignoreProgress);
    return { names: Array.from(classOf, (classIndex) => labeling.classes[classIndex]), confidence };
  }

  /** Frees the other threads' copies of the pool. */
  close(): void {
    this.views.close();
  }

  private async train(pipeline: ResolvedPipeline, batches: Batches, splitName: 'test' | 'pool') {
    const { space, represent } = await this.views.getView(pipeline);
    const labeling = this.createLabeling(batches);
    const points =
      splitName === 'pool'
        ? space.points
        : await space.getOrCompute('test split', () =>
            represent(conformChannels(this.split.pool.series, this.split.test.series)),
          );
    return { state: await fitModel(pipeline, space, labeling, ignoreProgress), space, points, labeling };
  }

  private createLabeling(batches: Batches): Labeling {
    const { series, classes } = this.split.pool;
    return resolveLabels(
      { series, itemById: this.itemById },
      batches.flatMap((batch, round) =>
        Array.from(batch, (item) => ({ id: series.ids[item], label: classes[item], round })),
      ),
    );
  }

  private async selectNextBatch(pipeline: ResolvedPipeline, budget: number, earlier: Batches): Promise<Int32Array> {
    const { space } = await this.views.getView(pipeline);
    const request = {
      ...createPickContext(pipeline, space, this.createLabeling(earlier)),
      budget,
      random: new Random(pipeline.seed),
      progress: ignoreProgress,
    };
    return pickBatch(pipeline.selector, pipeline.settings, request);
  }

  /** Draws the same random batch for every pipeline. `balanced` uses the ground truth to take classes round-robin. */
  private drawRandomBatch(seed: number, count: number, balanced: boolean): Int32Array {
    const { classes } = this.split.pool;
    const shuffled = new Random(seed).drawPermutation(classes.length);
    if (!balanced) return shuffled.subarray(0, count);
    const names = [...new Set(classes)];
    const rankedItems = groupIndices(shuffled.map((item) => names.indexOf(classes[item]))).flatMap((shuffledIndices) =>
      shuffledIndices.map((place, turn) => ({ place, turn })),
    );
    return Int32Array.from(
      rankedItems.sort((a, b) => a.turn - b.turn || a.place - b.place).slice(0, count),
      ({ place }) => shuffled[place],
    );
  }
}

interface TrialInput {
  readonly data: readonly LabData[];
  readonly setup: Setup;
}

/** The trial indices of each of a few learning curves. */
type Curves = readonly (readonly number[])[];

/** `runCurves` gives the trials' accuracies, in order. `executor` runs the work within each trial. */
function createTrialRunner({ data, setup }: TrialInput, executor = currentThreadExecutor) {
  let latest: { key: string; annotator: SimulatedAnnotator } | undefined;
  async function runCurve(trialIndices: readonly number[]): Promise<number[]> {
    const trials = trialIndices.map((trialIndex) => getTrial(setup, trialIndex));
    const { dataset } = trials[0];
    const seed = setup.seeds[trials[0].seed];
    const pipeline = resolvePipeline({ ...setup.pipelines[trials[0].pipeline], seed });
    const key = data[dataset].test || setup.split ? `${dataset}` : `${dataset} ${seed}`;
    if (latest?.key !== key) {
      latest?.annotator.close();
      const split = splitLabData(data[dataset], setup.holdOut, seed, setup.split);
      latest = { key, annotator: new SimulatedAnnotator(split, executor) };
    }
    const { annotator } = latest;
    const counts = setup.budgets.map((_, budget) => getLabelCount(setup, dataset, budget));
    const accuracies: number[] = [];
    if (setup.rounds && trials[0].budget < counts.length) {
      let budget = 0;
      for await (const batches of annotator.labelInRounds(pipeline, counts, setup.rounds)) {
        if (trials[accuracies.length]?.budget === budget++) accuracies.push(await annotator.score(pipeline, batches));
      }
    }
    for (const { budget } of trials.slice(accuracies.length)) {
      accuracies.push(
        await annotator.score(pipeline, [
          await annotator.selectFirstBatch(pipeline, getLabelCount(setup, dataset, budget), counts.at(-1)),
        ]),
      );
    }
    return accuracies;
  }
  async function runCurves(curves: Curves): Promise<number[]> {
    const accuracies: number[] = [];
    for (const trialIndices of curves) accuracies.push(...(await runCurve(trialIndices)));
    return accuracies;
  }
  return { runCurves, close: () => latest?.annotator.close() };
}

export const trialTask: Task<TrialInput, Curves, number[]> = {
  id: 'trial',
  slowParts: true,
  start: (input) => createTrialRunner(input).runCurves,
};

/** Views of at most this many values in all are read into memory, so that each thread can have a copy. */
const MAX_COPIED_VIEW_VALUE_COUNT = 2 ** 24;

/** Runs trials side by side where the data can be copied to other threads. Else it runs one at a time, on all threads. */
export function openTrialSession({ data, setup }: TrialInput, executor: Executor): Session<Curves, number[]> {
  const sets = data.flatMap(({ train, test }) => (test ? [train.series, test.series] : [train.series]));
  if (computeSum(sets.filter(({ views }) => views).map(countValues)) > MAX_COPIED_VIEW_VALUE_COUNT) {
    const { runCurves, close } = createTrialRunner({ data, setup }, executor);
    return { ...currentThreadExecutor.open(trialTask, { data, setup }, { inputBytes: 0, local: runCurves }), close };
  }
  // `recordings` are left out, as no trial reads them and their files cannot be posted.
  const load = ({ series, classes }: Dataset) => ({ series: materializeSeries(series), classes });
  const loaded = data.map(({ name, train, test }) => ({ name, train: load(train), test: test && load(test) }));
  return executor.open(trialTask, { data: loaded, setup }, { inputBytes: 8 * computeSum(sets.map(countValues)) });
}
