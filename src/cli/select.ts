import type { Command } from 'commander';
import { InputError } from '../common/errors.ts';
import type { Progress } from '../common/parallel.ts';
import { formatDuration } from '../common/text-format.ts';
import type { Label } from '../data/label.ts';
import { Engine } from '../engine/engine.ts';
import { getExportItemColumns } from '../io/exports/columns.ts';
import { CONVERGENCE_TEXT, describeRound, hasConverged } from '../methods/evaluation/rounds.ts';
import { resolvePipeline } from '../methods/pipeline/pipeline.ts';
import { NOTICE_THRESHOLD_SECONDS } from '../numerics/cost/cost.ts';
import { threads } from '../platform/node/threads.ts';
import { getSelectOptions } from '../project/batches.ts';
import type { ProjectSession } from '../project/session/project-session.ts';
import {
  addLabelOptions,
  assignTrainingLabels,
  type LabeledFiles,
  loadLabeledInput,
  reportSkippedPredictions,
} from './label-input.ts';
import { addMethodOptions, createFileCommand, getPipelineFromFlags, type MethodFlags } from './options.ts';
import { FILE_ARGUMENT_HELP, TRACK_OPTION } from './project-input.ts';
import { printDiagnostic, printTable, withProgress } from './terminal.ts';

interface Flags extends MethodFlags {
  budget?: string;
}

const getLatestRound = (labels: readonly Label[]) => labels.reduce((max, { round = 0 }) => Math.max(max, round), 0);

function prepareProject(session: ProjectSession) {
  const options = getSelectOptions(session.project.state);
  return { engine: session.engine, options, selectBatch: (progress: Progress) => session.selectBatch(progress) };
}

async function prepareFiles({ dataset, rows }: LabeledFiles, flags: Flags) {
  const { labels, unsure: skip, predictions } = assignTrainingLabels(dataset, rows);
  const options = { ...getPipelineFromFlags(flags), budget: flags.budget as string, seed: flags.seed, labels, skip };
  const engine = new Engine(dataset.series, threads());
  if (predictions.length > 0) {
    const prediction =
      labels.length > 0 ? await withProgress('Training', (progress) => engine.predict(options, progress)) : undefined;
    reportSkippedPredictions(predictions, dataset.series, prediction);
  }
  const round = getLatestRound(labels) + 1;
  return {
    engine,
    options,
    selectBatch: async (progress: Progress) => ({ ...(await engine.select(options, progress)), round }),
  };
}

async function runSelect(paths: string[], flags: Flags, command: Command): Promise<void> {
  function checkFlags(): void {
    if (flags.budget === undefined)
      throw new InputError('Say how many series to pick with --budget, such as 40 or 10%.');
    resolvePipeline(getPipelineFromFlags(flags));
  }
  const input = await loadLabeledInput(paths, command, { checkFlags });
  const { engine, options, selectBatch } =
    'session' in input ? prepareProject(input.session) : await prepareFiles(input, flags);
  const seconds = engine.forecast(options).select;
  if (seconds > NOTICE_THRESHOLD_SECONDS) printDiagnostic(`note: This will take about ${formatDuration(seconds)}.`);
  const { items, standsFor, round, note: fallback } = await withProgress('Selecting', selectBatch);
  if (fallback) printDiagnostic(`note: ${fallback}`);
  if (new Set(options.labels.map((label) => label.round ?? 0)).size > 1) {
    const rounds = await withProgress('Reviewing the rounds', (progress) =>
      engine.review({ ...options, last: 4 }, progress),
    );
    printDiagnostic(`note: ${describeRound(rounds)}${hasConverged(rounds) ? ` ${CONVERGENCE_TEXT}` : ''}`);
  }
  const extraColumns = getExportItemColumns(engine.series);
  const rows = items.map((item, index) => ({
    id: engine.series.ids[item],
    stands_for: standsFor[index],
    round,
    ...Object.fromEntries(extraColumns.map(({ name, cellOf }) => [name, cellOf(item)])),
  }));
  printTable<string>(['id', 'stands_for', 'round', ...extraColumns.map(({ name }) => name)], rows, flags.json);
}

export const selectCommand = addMethodOptions(
  addLabelOptions(createFileCommand('select'), 'id,label so far: the batch covers what they do not')
    .description('pick the series that are most worth labeling')
    .argument('<file...>', FILE_ARGUMENT_HELP)
    .option(...TRACK_OPTION)
    .option('--budget <budget>', 'a count such as 40, or a share such as 10%. A project file has its own'),
  ['selector', 'representation', 'distance', 'model'],
).action(runSelect);
