// Runs the SVM paper's 24 tasks with its settings and with ours, and writes docs/svm-paper.md.
import { curveOf, type Pipeline, planExperiment, simulate, threads } from 'exemplar';
import { createSeedRange } from '../src/lab/setup.ts';
import { computeMean } from '../src/numerics/arrays.ts';
import { TASKS, type Task } from './published/svm.ts';
import { createProcessPool } from './support/processes.ts';
import { formatMarkdownTable, printMachine, publishResults } from './support/report.ts';
import { FIRST_BATCH_SIZE, loadTask, runTask, type SvmTaskRun } from './support/svm-tasks.ts';

const DOCS_PAGE = 'svm-paper';
const SEEDS = createSeedRange(0, 20);
const METHODS = ['Active', 'Active with P', 'Passive', 'Active after PCA'];
const PROPOSED_METHOD_INDEX = 1;

const runTasks = await createProcessPool(runTask);
const formatError = (error: number) => error.toFixed(error < 0.01 ? 4 : 3);

/** The mean errors of each task's runs. */
async function measureErrors(configureRun: (task: Task) => Omit<SvmTaskRun, 'task' | 'seed'>) {
  const results = await runTasks(TASKS.flatMap((task) => SEEDS.map((seed) => ({ ...configureRun(task), task, seed }))));
  return TASKS.map((_, taskIndex) => {
    const taskResults = results.slice(taskIndex * SEEDS.length, (taskIndex + 1) * SEEDS.length);
    return {
      test: computeMean(taskResults.map(({ test }) => test)),
      pool: computeMean(taskResults.map(({ pool }) => pool)),
    };
  });
}

function buildPaperPipelines([, , , c, gamma]: Task): Pipeline[] {
  const active = { selector: 'margin', model: 'svm', representation: 'raw', settings: { c, gamma } };
  return [
    active,
    { ...active, model: 'svm-lrt' },
    { ...active, selector: 'random' },
    { ...active, representation: 'pca', settings: { c, gamma, columns: 'raw' } },
  ];
}

async function benchmarkPaperSettings(): Promise<void> {
  const errors: Awaited<ReturnType<typeof measureErrors>>[] = [];
  for (const method of METHODS.keys()) {
    errors.push(
      await measureErrors((task) => ({
        pipeline: buildPaperPipelines(task)[method],
        start: task[0].startsWith('DNA') ? 'random' : 'balanced',
      })),
    );
  }
  const formatCell = (test: number, pool: number, published: number) =>
    `${formatError(test)} / ${formatError(pool)} (${formatError(published)})`;
  const rows = TASKS.map((task, taskIndex) => [
    task[0],
    ...errors.map((methodErrors, method) =>
      formatCell(methodErrors[taskIndex].test, methodErrors[taskIndex].pool, task[7][method]),
    ),
  ]);
  const means = errors.map((methodErrors, method) =>
    formatCell(
      computeMean(methodErrors.map(({ test }) => test)),
      computeMean(methodErrors.map(({ pool }) => pool)),
      computeMean(TASKS.map((task) => task[7][method])),
    ),
  );
  const countBestTasks = (getError: (task: number, method: number) => number, method: number) =>
    TASKS.filter((_, task) => METHODS.every((_, other) => getError(task, method) <= getError(task, other))).length;
  const bestCounts = METHODS.map(
    (_, method) =>
      `${countBestTasks((task, methodIndex) => errors[methodIndex][task].test, method)} / ${countBestTasks((task, methodIndex) => errors[methodIndex][task].pool, method)} (${countBestTasks((task, methodIndex) => TASKS[task][7][methodIndex], method)})`,
  );
  publishResults(
    DOCS_PAGE,
    'methods',
    formatMarkdownTable(
      ['Held out / pool (paper)', ...METHODS],
      [...rows, ['**Mean**', ...means], ['**Tasks where it is best**', ...bestCounts]],
    ),
  );
}

async function benchmarkDefaults(): Promise<void> {
  const errors = await measureErrors(() => ({ pipeline: {}, start: 'selector' }));
  const rows = TASKS.map((task, taskIndex) => [
    task[0],
    formatError(errors[taskIndex].test),
    formatError(task[7][PROPOSED_METHOD_INDEX]),
    errors[taskIndex].test <= task[7][PROPOSED_METHOD_INDEX] ? 'yes' : 'no',
  ]);
  const means = [
    computeMean(errors.map(({ test }) => test)),
    computeMean(TASKS.map((task) => task[7][PROPOSED_METHOD_INDEX])),
  ].map((error) => error.toFixed(4));
  const summaryRow = ['**Mean**', ...means, `${rows.filter((row) => row[3] === 'yes').length} of ${rows.length}`];
  publishResults(
    DOCS_PAGE,
    'default',
    formatMarkdownTable(
      ['Task', 'Our default, held out', 'The paper’s method', 'At or under it'],
      [...rows, summaryRow],
    ),
  );
}

async function benchmarkDna(): Promise<void> {
  const data = [{ name: 'DNA 1', train: await loadTask('dna', ['1']), test: await loadTask('dna.t', ['1']) }];
  const variants: Record<string, Pipeline> = {
    '`svm`': { model: 'svm' },
    '`svm-lrt`': { model: 'svm-lrt' },
    '`svm-lrt`, `passes=3`': { model: 'svm-lrt', settings: { passes: 3 } },
    '`svm-lrt`, `steps=50`': { model: 'svm-lrt', settings: { steps: 50 } },
    '`svm-lrt`, `space=kernel`': { model: 'svm-lrt', settings: { space: 'kernel' } },
  };
  const pipelines = Object.values(variants).map((pipeline) => ({
    ...pipeline,
    selector: 'margin',
  }));
  const setup = planExperiment(data, {
    pipelines,
    budgets: [`${FIRST_BATCH_SIZE}`, `${FIRST_BATCH_SIZE + 250}`],
    seeds: SEEDS,
    rounds: { size: '25', start: 'random' },
  });
  // Mark the fully labeled trials as complete in `resume`, so that they are skipped.
  const resume = new Float64Array(pipelines.length * SEEDS.length * 3).map((_, trial) =>
    trial % 3 === 2 ? 0 : Number.NaN,
  );
  const results = await simulate(data, setup, { executor: threads(), resume });
  const rows = Object.keys(variants).map((name, pipelineIndex) => {
    const {
      mean: accuracy,
      deviation,
      least: minAccuracy,
      most: maxAccuracy,
    } = curveOf(results, 0, pipelineIndex).points[1];
    return [name, ...[1 - accuracy, deviation, 1 - minAccuracy, 1 - maxAccuracy].map((value) => value.toFixed(3))];
  });
  publishResults(
    DOCS_PAGE,
    'dna',
    formatMarkdownTable(['Model', 'Mean error', 'Standard deviation', 'Maximum', 'Minimum'], rows),
  );
}

printMachine();
const requestedParts = process.argv.slice(2);
for (const [name, runPart] of Object.entries({
  paper: benchmarkPaperSettings,
  ours: benchmarkDefaults,
  dna: benchmarkDna,
}))
  if (!requestedParts.length || requestedParts.includes(name)) await runPart();
