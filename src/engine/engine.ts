import { InputError } from '../common/errors.ts';
import { resolveSettings } from '../common/method.ts';
import {
  currentThreadExecutor,
  type Executor,
  ignoreProgress,
  type Progress,
  scaleProgress,
} from '../common/parallel.ts';
import { formatCount } from '../common/text-format.ts';
import { conformToModelInput, createModelInputSpec } from '../data/conformance/input-spec.ts';
import type { Label, Prediction } from '../data/label.ts';
import { selectChannels } from '../data/series/channels.ts';
import type { SeriesSet } from '../data/series/series-set.ts';
import { type ClassProfile, profileClasses } from '../methods/evaluation/class-profile.ts';
import type { RoundSummary } from '../methods/evaluation/rounds.ts';
import { findModelChannels } from '../methods/pipeline/model-channels.ts';
import {
  type Pipeline,
  type ResolvedPipeline,
  replacePipelineMethod,
  resolvePipeline,
} from '../methods/pipeline/pipeline.ts';
import { arrangeBatch, type Batch, pickBatch } from '../methods/selectors/batch.ts';
import { type Budget, resolveBudget } from '../methods/selectors/budget.ts';
import { type CoveragePoints, computeCoverageCurve, listCoverageBudgets } from '../methods/selectors/coverage.ts';
import { computeSampleSize } from '../methods/selectors/large-pool.ts';
import { random as randomSelector } from '../methods/selectors/random.ts';
import type { Selector, SelectorExplanation } from '../methods/selectors/selector.ts';
import { computeSum, findIndices } from '../numerics/arrays.ts';
import { computeChecksum } from '../numerics/checksum.ts';
import { NOTICE_THRESHOLD_SECONDS } from '../numerics/cost/cost.ts';
import { getDistance } from '../numerics/distances/index.ts';
import type { Space } from '../numerics/neighbors/space.ts';
import { gatherPoints, type Points } from '../numerics/points.ts';
import { Random } from '../numerics/random.ts';
import { describeStage } from '../numerics/svm/transform-stage.ts';
import {
  checkFeasible,
  checkRepresentationFeasible,
  estimateRepresentationSeconds,
  estimateStepCost,
  getPoolShape,
  type Job,
} from './forecast.ts';
import { fitNoveltyModel } from './inference/novelty.ts';
import { fitTextureModel } from './inference/texture.ts';
import type { TrainedModel } from './inference/trained-model.ts';
import { TrainingLookup } from './inference/training-predictions.ts';
import { findItems, getLabelingSizes, resolveLabels } from './labeling.ts';
import { removeIdentifiers } from './model-reading.ts';
import { collectTrainingPredictions, overlayLabels } from './pool-predictions.ts';
import { reviewRounds } from './review.ts';
import { createPickContext, fitModel, getModelKey } from './training.ts';
import { ViewCache, type ViewStore } from './views.ts';

export interface Options extends Pipeline {
  readonly seed?: number;
  /** In a larger pool than this (20,000), Auto's groups and graph come from a sample of this size. */
  readonly sampleSize?: number;
}

export interface SelectOptions extends Options {
  readonly budget: Budget;
  /** The existing labels. The batch is selected where they are least informative. */
  readonly labels?: readonly Label[];
  /** Ids that must not be picked, such as those that the expert was unsure of. */
  readonly skip?: readonly string[];
}

export interface PredictOptions extends Options {
  readonly labels: readonly Label[];
  /** Series from outside the pool, to be classified instead of it. */
  readonly apply?: SeriesSet;
  /** Whether to describe the labeled series before and after the model's transformation. */
  readonly stages?: boolean;
}

export interface ReviewOptions extends Options {
  readonly labels: readonly Label[];
  /** How many of the latest rounds to summarise. Each costs a training. */
  readonly last?: number;
  /** Summaries from an earlier review, which are reused where they still hold. */
  readonly known?: readonly RoundSummary[];
}

export interface Explanation {
  readonly reason?: SelectorExplanation;
  readonly coverage: CoveragePoints;
  readonly randomCoverage: CoveragePoints;
}

function describeSampling({ size }: Space, sampleSize: number): string | undefined {
  if (size <= sampleSize) return undefined;
  return `This pool is large, so Auto worked out how the series lie from a sample of ${formatCount(sampleSize)}, and then looked at all ${formatCount(size)}.`;
}

/** The operations on one pool of series, shared by the workbench, the command line and the library. */
export class Engine {
  readonly series: SeriesSet;
  readonly itemById = new Map<string, number>();
  private readonly pool: Job['pool'];
  private readonly views: ViewCache;

  constructor(series: SeriesSet, executor: Executor = currentThreadExecutor, store?: ViewStore) {
    this.series = series;
    this.pool = getPoolShape(series);
    this.views = new ViewCache(series, executor, store);
    for (let item = 0; item < series.ids.length; item++) this.itemById.set(series.ids[item], item);
    const index = series.ids.findIndex((id, item) => this.itemById.get(id) !== item);
    if (index >= 0)
      throw new InputError(
        `series.ids must be unique; ${JSON.stringify(series.ids[index])} occurs at indices ${index} and ${this.itemById.get(series.ids[index])}.`,
      );
  }

  /** The series that are most worth labeling next. */
  async select(options: SelectOptions, progress: Progress = ignoreProgress): Promise<Batch> {
    const plan = this.planBatch(options);
    if (plan.skipsFeatures) return { items: [...plan.openItems], standsFor: Array(plan.budget).fill(1) };
    const { pipeline, request, note } = await this.startBatch(plan, progress);
    const picks = await pickBatch(pipeline.selector, pipeline.settings, {
      ...request,
      progress: scaleProgress(request.progress, 0, 0.9),
    });
    const batch = await arrangeBatch(picks, { ...request, progress: scaleProgress(request.progress, 0.9, 1) });
    return note ? { ...batch, note } : batch;
  }

  /** The picks of `select`, in the selector's own order. */
  async rank(options: SelectOptions, progress: Progress = ignoreProgress): Promise<Int32Array> {
    const { pipeline, request } = await this.startBatch(this.planBatch(options), progress);
    return pickBatch(pipeline.selector, pipeline.settings, request);
  }

  /** Roughly how many seconds `select` and `explain` would take. Throws what `select` would, and starts nothing. */
  forecast(options: SelectOptions): { select: number; explain: number } {
    const { pipeline, job, openItems, seconds, usesModel, skipsFeatures } = this.planBatch(options);
    const { nested, explain } = pipeline.selector;
    const secondsPerBudget = listCoverageBudgets(openItems.length).map(
      (budget) => estimateStepCost('selector', options, { ...job, labels: job.labels + budget }).seconds,
    );
    const representationSeconds = this.estimateViewSeconds(pipeline);
    return {
      select: skipsFeatures ? 0 : representationSeconds + seconds,
      explain:
        representationSeconds +
        ((nested || explain) && !usesModel ? 1.5 * Math.max(...secondsPerBudget) : computeSum(secondsPerBudget)),
    };
  }

  /** Represents the pool ahead of the first job that needs it. */
  async prepare(options: Options): Promise<void> {
    await this.getSpace(options, 0, ignoreProgress);
  }

  /** Returns the pool's space for `options`, and the progress range left for a job of `seconds`. */
  async getSpace(
    options: Options,
    seconds: number,
    totalProgress: Progress,
  ): Promise<{ space: Space; progress: Progress }> {
    checkRepresentationFeasible('selector', options, { pool: this.pool, labels: 1 });
    return this.getView(resolvePipeline(options, this.pool), seconds, totalProgress);
  }

  /** Why `select` would pick what it does, and how well other budgets would cover the pool. */
  async explain(options: SelectOptions, progress: Progress = ignoreProgress): Promise<Explanation> {
    const { pipeline, request } = await this.startBatch(this.planBatch(options), progress);
    const { selector, settings, seed } = pipeline;
    const createSubrequest = (from: number, to: number) => ({
      ...request,
      progress: scaleProgress(request.progress, from, to),
    });
    // The curves do not depend on the budget, so trying another one costs nothing.
    const getCoverageCurve = (method: Selector, from: number, to: number) => {
      const key = computeChecksum(JSON.stringify({ ...options, selector: method.id, budget: undefined }));
      return request.space.getOrCompute(`coverage ${key}`, () =>
        computeCoverageCurve(method, settings, createSubrequest(from, to), seed),
      );
    };
    return {
      reason: await selector.explain?.(createSubrequest(0, 0.4), resolveSettings(selector, settings)),
      coverage: await getCoverageCurve(selector, selector.explain ? 0.4 : 0, 0.9),
      randomCoverage: await getCoverageCurve(randomSelector, 0.9, 1),
    };
  }

  /** A class for every series of the pool, or of `apply`. */
  async predict(options: PredictOptions, totalProgress: Progress = ignoreProgress): Promise<Prediction> {
    const apply = options.apply && conformToModelInput(createModelInputSpec(this.series), options.apply);
    const fitted = await this.fit(options, apply?.ids.length ?? 0, totalProgress);
    const { model, labeling, space, represent, state, progress } = fitted;
    const { classes, labeled, classOf } = labeling;
    const samplingNote = model.usesSample?.(state) && describeSampling(space, space.sampleSize);
    const note = [labeling.note, samplingNote].filter(Boolean).join(' ');
    if (apply) {
      const modelOutput = await model.classify(
        state,
        space,
        await represent(apply, scaleProgress(progress, 0.6, 0.8)),
        scaleProgress(progress, 0.8, 0.95),
      );
      const prediction = { ...modelOutput, classes, source: new Uint8Array(apply.ids.length), ...(note && { note }) };
      const { trainingPredictions, basis } = await collectTrainingPredictions(
        this.series,
        fitted,
        scaleProgress(progress, 0.95, 1),
      );
      const entries = new TrainingLookup(trainingPredictions).restorePredictions(apply, prediction);
      return { ...prediction, basis: entries.map((entry, index) => basis[entry] ?? modelOutput.basis[index]) };
    }
    const modelOutput = await model.labelPool(state, space, scaleProgress(progress, 0.6, 1));
    const prediction = { ...overlayLabels(modelOutput, labeling), ...(note && { note }) };
    const transformed = options.stages && model.transformed?.(state, space);
    if (!transformed) return prediction;
    const labeledClasses = labeled.map((item) => classOf[item]);
    const summarizeStage = (points: Points) => describeStage(points, labeledClasses);
    return { ...prediction, stages: [summarizeStage(transformed.before), summarizeStage(transformed.after)] };
  }

  /** The model as plain data, for a `Classifier` or a model file. `reading` is how the pool's files were read and cut. */
  async train(
    options: Options & { labels: readonly Label[]; reading?: TrainedModel['reading'] },
    totalProgress: Progress = ignoreProgress,
  ): Promise<TrainedModel> {
    const fitted = await this.fit(options, 0, totalProgress);
    const { model, labeling, space, learned, state, progress } = fitted;
    const { representation, distance, settings, seed = 0, reading = { options: {}, several: false } } = options;
    const { labeled, classes } = labeling;
    const labeledIndexByRow = new Map(Array.from(labeled, (row, index) => [row, index]));
    const { modelChannels } = resolvePipeline(options);
    const channelIndices = findModelChannels(this.series, modelChannels);
    const storedPipeline = replacePipelineMethod(
      { representation, distance, settings, ...(modelChannels && { modelChannels }) },
      'model',
      model.id,
    );
    const points = model.narrowed ? gatherPoints(space.points, labeled) : space.points;
    const storedUnlabeled = model.narrowed ? model.getLandmarks?.(state) : 'all';
    const { trainingPredictions } = await collectTrainingPredictions(
      this.series,
      fitted,
      scaleProgress(progress, 0.6, 0.8),
    );
    return {
      pipeline: storedPipeline,
      seed,
      classes,
      labels: options.labels.length,
      series: space.size,
      expects: createModelInputSpec(this.series),
      reading: { ...reading, options: removeIdentifiers(reading.options, this.series.ids) },
      representationState: learned,
      modelState: model.narrowed?.(state, (row) => labeledIndexByRow.get(row) as number) ?? state,
      points,
      texture: {
        ...fitTextureModel(selectChannels(this.series, channelIndices)),
        ...(modelChannels && { channelIndices }),
      },
      novelty: await fitNoveltyModel(space, labeled, storedUnlabeled, scaleProgress(progress, 0.8, 1)),
      trainingPredictions,
    };
  }

  /** What each round of the labels changed. */
  review(
    { labels, last = 30, known = [], ...options }: ReviewOptions,
    progress: Progress = ignoreProgress,
  ): Promise<RoundSummary[]> {
    const predict = (roundLabels: Label[], roundProgress: Progress) =>
      this.predict({ ...options, labels: roundLabels }, roundProgress);
    return reviewRounds(labels, last, getModelKey(resolvePipeline(options, this.pool)), predict, known, progress);
  }

  /** What each class of a prediction for the pool looks like. */
  profiles(prediction: Prediction, pipeline: Pipeline = {}): ClassProfile[] {
    const { ignoresLevel } = resolvePipeline(pipeline, this.pool).representation;
    return profileClasses(this.series, prediction, ignoresLevel);
  }

  /** Frees the caches and the other threads' copies. The engine can still be used afterwards. */
  close(): void {
    this.views.close();
  }

  /** Fits the model, using the first 60% of the progress range left after feature extraction. */
  private async fit(options: Options & { labels: readonly Label[] }, unseenCount: number, totalProgress: Progress) {
    const pipeline = resolvePipeline(options, this.pool);
    const labeling = resolveLabels(this, options.labels);
    if (labeling.labeled.length === 0)
      throw new InputError('There are no labels to learn from. Label at least one series.');
    const { seconds } = checkFeasible('model', options, {
      pool: this.pool,
      ...getLabelingSizes(labeling),
      unseen: unseenCount,
    });
    const view = await this.getView(pipeline, seconds, totalProgress);
    const state = await fitModel(pipeline, view.space, labeling, scaleProgress(view.progress, 0, 0.6));
    return { ...view, model: pipeline.model, labeling, state };
  }

  private estimateViewSeconds(pipeline: ResolvedPipeline): number {
    return this.views.has(pipeline) ? 0 : estimateRepresentationSeconds(pipeline, this.pool);
  }

  /** Returns the view, and the progress range left for a job of `seconds`. */
  private async getView(pipeline: ResolvedPipeline, seconds: number, progress: Progress) {
    const representationSeconds = this.estimateViewSeconds(pipeline);
    const fraction = representationSeconds / (representationSeconds + seconds) || 0;
    return {
      ...(await this.views.getView(pipeline, scaleProgress(progress, 0, fraction))),
      progress: scaleProgress(progress, fraction, 1),
    };
  }

  private planBatch(options: SelectOptions) {
    const pipeline = resolvePipeline(options, this.pool);
    const labeling = resolveLabels(this, options.labels ?? []);
    const skipped = findItems(this, options.skip ?? []);
    const skippedSet = new Set(skipped);
    const openItems = findIndices(this.pool.count, (item) => !labeling.source[item] && !skippedSet.has(item));
    const budget = resolveBudget(options.budget, this.pool.count, openItems.length);
    const job = { pool: this.pool, ...getLabelingSizes(labeling) };
    const usesModel = Boolean(pipeline.selector.consultsModel) && job.classes > 1;
    const trainingSeconds = usesModel ? checkFeasible('model', options, job).seconds : 0;
    const seconds =
      trainingSeconds + checkFeasible('selector', options, { ...job, labels: job.labels + budget }).seconds;
    // In a batch of every open series, features only give the order. The cache is ignored, so that the order is stable.
    const skipsFeatures =
      budget === openItems.length &&
      (this.pool.count === 1 || estimateRepresentationSeconds(pipeline, this.pool) > NOTICE_THRESHOLD_SECONDS);
    return { pipeline, labeling, skipped, openItems, budget, job, usesModel, seconds, skipsFeatures };
  }

  private async startBatch(plan: ReturnType<Engine['planBatch']>, totalProgress: Progress) {
    const { pipeline, labeling, skipped, budget, job, usesModel, seconds } = plan;
    const { space, progress } = await this.getView(pipeline, seconds, totalProgress);
    const request = {
      ...createPickContext(pipeline, space, labeling),
      budget,
      random: new Random(pipeline.seed),
      progress,
    };
    for (const item of skipped) request.open[item] = 0;
    const { consultsModel, id } = pipeline.selector;
    // Auto's first batch uses no model by design, so it needs no note.
    const lacksModel = consultsModel && !usesModel && (job.labels > 0 || id !== 'auto');
    const reason = `${job.labels ? 'Only one class is' : 'Nothing is'} labeled so far, so there is no boundary to be unsure of.`;
    const isSampled = id === 'auto' && getDistance(space.distance).hasMeans && !(usesModel && space.points.table);
    const notes = [
      labeling.note,
      lacksModel && `${reason} These were picked to cover the data.`,
      isSampled && describeSampling(space, computeSampleSize(space.sampleSize, budget + job.labels)),
    ];
    return { pipeline, request, note: notes.filter(Boolean).join(' ') || undefined };
  }
}
