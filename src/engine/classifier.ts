import {
  currentThreadExecutor,
  type Executor,
  ignoreProgress,
  type Progress,
  scaleProgress,
} from '../common/parallel.ts';
import { flagLengthOutliers } from '../data/conformance/input-spec.ts';
import type { Prediction } from '../data/label.ts';
import { joinSeries } from '../data/series/join.ts';
import type { SeriesSet } from '../data/series/series-set.ts';
import { countValues } from '../data/series/series-set.ts';
import { checkPoolSize } from '../io/limits.ts';
import type { ReadOptions } from '../io/read-options.ts';
import { type SourceFile, toByteSource } from '../io/source.ts';
import { type ResolvedPipeline, resolvePipeline } from '../methods/pipeline/pipeline.ts';
import { NoSegmentsError } from '../methods/segmentation/segment-recordings.ts';
import { Space } from '../numerics/neighbors/space.ts';
import type { FittedFile, UnfitFile } from './inference/fit-file.ts';
import { iterateInputBatches } from './inference/input-batches.ts';
import { flagNovelRows } from './inference/novelty.ts';
import { readForModel } from './inference/read-for-model.ts';
import { isTextureOutlier } from './inference/texture.ts';
import type { TrainedModel } from './inference/trained-model.ts';
import { TrainingLookup } from './inference/training-predictions.ts';
import { type ResultRow, resultColumns, resultRows } from './results.ts';

/** Small files are classified together, until the group reaches either limit. */
const FILE_GROUP_LIMIT = { series: 4096, values: 2 ** 21 };

export interface Answers extends Omit<Prediction, 'basis'> {
  /** 1 for a series that is unlike anything that the model was trained on. */
  readonly unusual: Uint8Array;
}

/** A batch of series with their predictions, a note on a file, or the reason that a file was skipped. */
export type Applied =
  | { readonly series: SeriesSet; readonly answers: Answers }
  | { readonly file: string; readonly note: string }
  | Omit<UnfitFile, 'error' | 'preview'>;

/** A trained model, ready for new series. It needs nothing of the pool. */
export class Classifier {
  private readonly model: TrainedModel;
  private readonly pipeline: ResolvedPipeline;
  private readonly space: Space;
  private readonly noveltySpace: Space;
  private readonly trainingLookup: TrainingLookup | undefined;

  constructor(model: TrainedModel, executor: Executor = currentThreadExecutor) {
    this.model = model;
    this.pipeline = resolvePipeline({ ...model.pipeline, seed: model.seed });
    this.space = new Space(model.points, this.pipeline.distance, executor);
    this.noveltySpace = new Space(model.novelty.seen, this.pipeline.distance, executor);
    this.trainingLookup = model.trainingPredictions && new TrainingLookup(model.trainingPredictions);
  }

  /**
   * Classifies each of `series` independently, a batch at a time. They must have the model's channels and units.
   * `fileNames` has each one's file.
   */
  async answer(
    series: SeriesSet,
    progress: Progress = ignoreProgress,
    fileNames?: readonly string[],
  ): Promise<Answers> {
    const itemCount = series.ids.length;
    const columns = {
      classOf: new Int32Array(itemCount),
      confidence: new Float64Array(itemCount),
      source: new Uint8Array(itemCount),
      unusual: new Uint8Array(itemCount),
    };
    for await (const { start, answers } of this.classifyBatches(series, progress, fileNames))
      for (const key of Object.keys(columns) as (keyof typeof columns)[]) columns[key].set(answers[key], start);
    return { classes: [...this.model.classes], ...columns };
  }

  /** Reads, cuts and classifies the files as the training files were, a few at a time. `options` overrule those choices. */
  async *apply(
    files: readonly SourceFile[],
    options: ReadOptions = {},
    progress = ignoreProgress,
  ): AsyncGenerator<Applied> {
    let pendingFiles: FittedFile[] = [];
    let size = { series: 0, values: 0 };
    let [reportedFraction, readFraction] = [0, 0];
    const onReadProgress = (fraction: number) => {
      readFraction = fraction;
      progress(reportedFraction);
    };
    for await (const fitted of readForModel(this.model, files.map(toByteSource), options, onReadProgress)) {
      if ('reason' in fitted) {
        const { error, preview: _preview, ...unfit } = fitted;
        // As in a pool, a recording without an event or a whole window is no failure.
        yield error instanceof NoSegmentsError ? { file: unfit.file, note: unfit.reason } : unfit;
        continue;
      }
      for (const note of fitted.notes) yield { file: fitted.file, note };
      pendingFiles.push(fitted);
      // A long recording with few items still holds its temporary file until its group is done.
      const valueCount = Math.max(countValues(fitted.series), checkPoolSize([fitted.series]).sampleCount);
      size = { series: size.series + fitted.series.ids.length, values: size.values + valueCount };
      if (size.series < FILE_GROUP_LIMIT.series && size.values < FILE_GROUP_LIMIT.values) continue;
      yield* this.classifyFiles(pendingFiles, scaleProgress(progress, reportedFraction, readFraction));
      [pendingFiles, size, reportedFraction] = [[], { series: 0, values: 0 }, readFraction];
    }
    if (pendingFiles.length) yield* this.classifyFiles(pendingFiles, scaleProgress(progress, reportedFraction, 1));
  }

  close(): void {
    this.space.close();
    this.noveltySpace.close();
  }

  private async *classifyBatches(series: SeriesSet, progress: Progress, fileNames?: readonly string[]) {
    for (const { series: batch, start, end } of iterateInputBatches(this.model.expects, series)) {
      const batchProgress = scaleProgress(progress, start / series.ids.length, end / series.ids.length);
      const answers = await this.classifyBatch(batch, batchProgress, fileNames?.slice(start, end));
      yield { series: batch, start, answers };
    }
  }

  private async classifyBatch(series: SeriesSet, progress: Progress, fileNames?: readonly string[]): Promise<Answers> {
    const { classes, representationState, modelState, novelty, texture, expects, seed } = this.model;
    const { representation, model } = this.pipeline;
    const context = { seed, executor: this.space.executor, progress: scaleProgress(progress, 0, 0.7) };
    const points = await representation.transform(series, representationState, context);
    const { classOf, confidence } = await model.classify(
      modelState,
      this.space,
      points,
      scaleProgress(progress, 0.7, 0.9),
    );
    const novel = await flagNovelRows(novelty, this.noveltySpace, points, scaleProgress(progress, 0.9, 1));
    const unusual = flagLengthOutliers(expects, series).map(
      (hasUnusualLength, item) => hasUnusualLength || novel[item] || Number(isTextureOutlier(texture, series, item)),
    );
    const answers = { classes: [...classes], classOf, confidence, source: new Uint8Array(classOf.length), unusual };
    this.trainingLookup?.restorePredictions(series, answers, fileNames);
    return answers;
  }

  private async *classifyFiles(files: readonly FittedFile[], progress: Progress): AsyncGenerator<Applied> {
    const joined = joinSeries(files.map(({ series }) => series));
    const fileNames = files.flatMap(({ file, series }) => series.ids.map(() => file));
    for await (const { series, answers } of this.classifyBatches(joined, progress, fileNames))
      yield { series, answers };
  }
}

export const answerColumns = (series: SeriesSet) => [...resultColumns(series), 'unusual'];

export function answerRows(series: SeriesSet, answers: Answers): ResultRow[] {
  return resultRows(series, answers).map((row, item) => ({ ...row, unusual: answers.unusual[item] ? 'yes' : 'no' }));
}
