import type { Command } from 'commander';
import type { Progress } from '../common/parallel.ts';
import { formatCount, formatPercent } from '../common/text-format.ts';
import type { Label, Prediction } from '../data/label.ts';
import type { Dataset, SeriesSet } from '../data/series/series-set.ts';
import { answerColumns, answerRows, Classifier } from '../engine/classifier.ts';
import { Engine } from '../engine/engine.ts';
import type { TrainedModel } from '../engine/inference/trained-model.ts';
import { resultColumns, resultRows } from '../engine/results.ts';
import type { LabelSet } from '../io/label-files/labels.ts';
import { recordReadOptions } from '../io/stored-options/schema.ts';
import { scoreAgainstGroundTruth } from '../methods/evaluation/ground-truth.ts';
import { resolvePipeline } from '../methods/pipeline/pipeline.ts';
import { createOverlapPredicate } from '../methods/segmentation/overlap.ts';
import { findIndices } from '../numerics/arrays.ts';
import { threads } from '../platform/node/threads.ts';
import type { ProjectSession } from '../project/session/project-session.ts';
import {
  addLabelOptions,
  assignTrainingLabels,
  type LabeledFiles,
  loadLabeledInput,
  reportSkippedPredictions,
} from './label-input.ts';
import { loadUnseen } from './load-unseen.ts';
import {
  addMethodOptions,
  createFileCommand,
  getPipelineFromFlags,
  getReadOptionsFromFlags,
  type MethodFlags,
} from './options.ts';
import { FILE_ARGUMENT_HELP, TRACK_OPTION } from './project-input.ts';
import { checkReplaceable, saveModel } from './save-model.ts';
import { printDiagnostic, printTable, withProgress } from './terminal.ts';

interface Flags extends MethodFlags {
  apply?: string[];
  saveModel?: string;
}

function reportPrediction(
  { classes, classOf, source, note: approximation }: Omit<Prediction, 'basis'>,
  { series, classes: groundTruth }: Dataset,
  pool: SeriesSet,
  labels: readonly Label[],
): void {
  if (approximation) printDiagnostic(`note: ${approximation}`);
  if (classes.length === 1) printDiagnostic('note: Only one class is labeled, so every series gets it.');
  // The classes of new files cannot be matched through labeled series, only by name.
  if (!groundTruth || (series !== pool && !classes.every((name) => groundTruth.includes(name)))) return;
  const labeled = new Set(labels.map(({ id }) => id));
  const overlapsLabel = createOverlapPredicate(
    pool,
    findIndices(pool.ids.length, (item) => labeled.has(pool.ids[item])),
  );
  const isLabeled = (item: number) => source[item] > 0;
  const { scored, right } = scoreAgainstGroundTruth(groundTruth, classes, classOf, isLabeled, (item) =>
    overlapsLabel(series, item),
  );
  if (scored)
    printDiagnostic(
      `note: ${formatPercent(right / scored, 1)} of the ${formatCount(scored)} guesses${series.facts?.recording ? ' that overlap no label' : ''} agree with the data's own classes.`,
    );
}

interface Trainer {
  readonly pool: Dataset;
  readonly labels: readonly Label[];
  predictPool(progress: Progress): Promise<Omit<Prediction, 'basis'>>;
  trainModel(progress: Progress): Promise<TrainedModel>;
  /** The label files' rows whose source is `model`, if they are still to be reported. */
  readonly skippedRows: LabelSet['predictions'];
}

function createProjectTrainer(session: ProjectSession): Trainer {
  return {
    pool: session.data,
    labels: session.labels,
    skippedRows: [],
    predictPool: (progress) => session.predictClasses(progress),
    trainModel: (progress) => session.trainModel(progress),
  };
}

function createFileTrainer({ dataset: pool, files, rows }: LabeledFiles, flags: Flags): Trainer {
  const { labels, predictions } = assignTrainingLabels(pool, rows);
  const engine = new Engine(pool.series, threads());
  const options = { ...getPipelineFromFlags(flags), labels, seed: flags.seed };
  return {
    pool,
    labels,
    skippedRows: predictions,
    predictPool: (progress) => engine.predict(options, progress),
    async trainModel(progress) {
      const stored = await recordReadOptions(files, getReadOptionsFromFlags(flags), pool.files);
      return engine.train({ ...options, reading: { options: stored, several: pool.files.length > 1 } }, progress);
    },
  };
}

async function runPredict(paths: string[], flags: Flags, command: Command): Promise<void> {
  if (flags.saveModel) await checkReplaceable(flags.saveModel);
  const checkFlags = () => resolvePipeline(getPipelineFromFlags(flags));
  const input = await loadLabeledInput(paths, command, { needsLabels: true, checkFlags });
  const { pool, labels, skippedRows, predictPool, trainModel } =
    'session' in input ? createProjectTrainer(input.session) : createFileTrainer(input, flags);
  const model = (flags.saveModel ?? flags.apply) && (await withProgress('Training', trainModel));
  if (model && flags.saveModel) await saveModel(model, flags.saveModel);
  if (model && flags.apply) {
    if (skippedRows.length > 0)
      reportSkippedPredictions(skippedRows, pool.series, await withProgress('Training', predictPool));
    const unseen = await loadUnseen(flags.apply, model, flags, !('session' in input));
    const answers = await withProgress('Classifying', (progress) =>
      new Classifier(model, threads()).answer(unseen.series, progress),
    );
    reportPrediction(answers, unseen, pool.series, labels);
    return printTable(answerColumns(unseen.series), answerRows(unseen.series, answers), flags.json);
  }
  const prediction = await withProgress('Training', predictPool);
  reportSkippedPredictions(skippedRows, pool.series, prediction);
  reportPrediction(prediction, pool, pool.series, labels);
  printTable(resultColumns(pool.series), resultRows(pool.series, prediction), flags.json);
}

export const predictCommand = addMethodOptions(
  addLabelOptions(createFileCommand('predict'), 'a table with the columns id,label')
    .description('give every series a class, from the labels of a few')
    .argument('<file...>', FILE_ARGUMENT_HELP)
    .option(...TRACK_OPTION)
    .option('--apply <file...>', 'classify these files instead')
    .option('--save-model <file>', 'also save the model, for exemplar apply'),
  ['model', 'representation', 'distance'],
).action(runPredict);
