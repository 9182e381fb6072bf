import type { Progress } from '../../../common/parallel.ts';
import { joinSeries } from '../../../data/series/join.ts';
import { type SeriesSet, subsetSeries } from '../../../data/series/series-set.ts';
import { answerColumns, answerRows, Classifier } from '../../../engine/classifier.ts';
import type { Engine } from '../../../engine/engine.ts';
import { readModel, writeModel } from '../../../engine/inference/model-file.ts';
import { describeStoredData, type StoredData } from '../../../engine/inference/stored-data.ts';
import type { TrainedModel } from '../../../engine/inference/trained-model.ts';
import { formatCsvChunk } from '../../../io/exports/csv-writer.ts';
import type { ReadOptions } from '../../../io/read-options.ts';
import { findIndices } from '../../../numerics/arrays.ts';
import { createJobProgress } from './job.ts';
import { getEngine } from './open-pool.ts';
import { type ChosenFile, createBlobSource } from './reading.ts';
import { workerPool } from './threads.ts';

const MAX_EXAMPLE_COUNT = 6;

export type ModelSummary = Pick<TrainedModel, 'pipeline' | 'classes' | 'labels' | 'series' | 'expects' | 'reading'> & {
  readonly storedData: StoredData;
};

/** How many series, and the first few. */
export interface SeriesTally {
  count: number;
  examples?: SeriesSet;
}

export interface InferenceResult {
  /** The predictions, as `exemplar apply` prints them. */
  readonly csv: Blob;
  readonly classes: readonly SeriesTally[];
  readonly unusual: SeriesTally;
  readonly notes: readonly string[];
  readonly leftOut: readonly string[];
}

function addToTally(tally: SeriesTally, series: SeriesSet, predicate: (item: number) => unknown): void {
  const items = findIndices(series.ids.length, predicate);
  const newExamples = items.subarray(0, Math.max(0, MAX_EXAMPLE_COUNT - tally.count));
  if (newExamples.length) tally.examples = joinSeries([tally.examples ?? [], subsetSeries(series, newExamples)].flat());
  tally.count += items.length;
}

export const modelApi = {
  modelFile: async (options: Parameters<Engine['train']>[0], progress: Progress) =>
    writeModel(await getEngine().train(options, createJobProgress(progress))),

  async describeModel(file: ChosenFile): Promise<ModelSummary> {
    const model = await readModel(createBlobSource(file));
    const { pipeline, classes, labels, series, expects, reading } = model;
    return { pipeline, classes, labels, series, expects, reading, storedData: describeStoredData(model) };
  },

  async applyModel(
    file: ChosenFile,
    files: readonly ChosenFile[],
    options: ReadOptions,
    report: Progress,
  ): Promise<InferenceResult> {
    const progress = createJobProgress(report);
    const model = await readModel(createBlobSource(file));
    const classifier = new Classifier(model, workerPool);
    const [classes, unusual] = [model.classes.map((): SeriesTally => ({ count: 0 })), { count: 0 }];
    const [parts, leftOut, notes] = [[] as Blob[], [] as string[], new Map<string, string>()];
    let columns: string[] | undefined;
    try {
      for await (const applied of classifier.apply(files.map(createBlobSource), options, progress)) {
        if ('reason' in applied) leftOut.push(`${applied.file}: ${applied.reason}`);
        else if ('note' in applied)
          notes.set(applied.note, notes.has(applied.note) ? `${applied.file} and others` : applied.file);
        else {
          const { series, answers } = applied;
          columns ??= answerColumns(series);
          parts.push(new Blob([formatCsvChunk(columns, answerRows(series, answers), parts.length === 0)]));
          for (const [classIndex, tally] of classes.entries())
            addToTally(tally, series, (item) => answers.classOf[item] === classIndex);
          addToTally(unusual, series, (item) => answers.unusual[item]);
        }
      }
    } finally {
      classifier.close();
    }
    const csv = new Blob(parts, { type: 'text/csv;charset=utf-8' });
    return { csv, classes, unusual, leftOut, notes: Array.from(notes, ([note, fileName]) => `${fileName}: ${note}`) };
  },
};
