import { getErrorMessage, InputError } from '../common/errors.ts';
import { currentThreadExecutor, type Executor } from '../common/parallel.ts';
import { checkFeasible, getPoolShape } from '../engine/forecast.ts';
import { getRowsKey } from '../engine/views.ts';
import { checkSeed, getPipelineMethod, resolvePipeline } from '../methods/pipeline/pipeline.ts';
import { resolveBudget } from '../methods/selectors/budget.ts';
import { findIndices } from '../numerics/arrays.ts';
import { getLabelCount, type Results } from './analysis.ts';
import { computeLabDataChecksum, computePoolSize, type LabData } from './data.ts';
import {
  countTrials,
  DEFAULT_DESIGN,
  type Design,
  formatPipelineName,
  getTrial,
  parseBudgets,
  type Setup,
} from './setup.ts';
import { openTrialSession } from './trials.ts';

/** Every pipeline gets this many seeds before any gets more, so that all curves fill in together. */
const SEEDS_PER_PASS = 8;

function assertNonEmptyAndUnique(noun: string, names: readonly (string | number)[]): void {
  if (names.length === 0) throw new InputError(`The Lab needs at least one ${noun}.`);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined) throw new InputError(`The ${noun} ${repeated} is listed twice.`);
}

/** Checks an experiment from end to end, so that it cannot fail after an hour on its last data set. */
export function planExperiment(data: readonly LabData[], design: Partial<Design> = {}): Setup {
  const {
    pipelines = DEFAULT_DESIGN.pipelines,
    seeds = DEFAULT_DESIGN.seeds,
    holdOut = DEFAULT_DESIGN.holdOut,
  } = design;
  const budgets = parseBudgets((design.budgets ?? DEFAULT_DESIGN.budgets).join());
  for (const pipeline of pipelines) resolvePipeline(pipeline);
  const { rounds, split } = design;
  if (rounds) resolveBudget(rounds.size, 1, Infinity);
  assertNonEmptyAndUnique(
    'data set',
    data.map(({ name }) => name),
  );
  assertNonEmptyAndUnique('pipeline', pipelines.map(formatPipelineName));
  assertNonEmptyAndUnique('seed', seeds.map(checkSeed));
  const datasets = data.map((labData) => ({
    name: labData.name,
    checksum: '',
    poolSize: computePoolSize(labData, holdOut),
  }));
  const setup: Setup = {
    datasets,
    pipelines,
    budgets,
    seeds,
    holdOut,
    ...(rounds && { rounds }),
    ...(split && split !== 'random' && { split }),
  };
  countTrials(setup);

  data.forEach(({ name, train, test }, dataset) => {
    const count = datasets[dataset].poolSize;
    const pool = { ...getPoolShape(train.series), count };
    const sizes = {
      pool,
      classes: new Set(train.classes).size,
      unseen: test?.series.ids.length ?? train.series.ids.length - count,
    };
    try {
      for (const pipeline of pipelines) {
        for (const budget of [0, budgets.length - 1])
          checkFeasible('selector', pipeline, { ...sizes, labels: getLabelCount(setup, dataset, budget) });
        checkFeasible('model', pipeline, { ...sizes, labels: count });
      }
    } catch (error) {
      throw new InputError(`${name}: ${getErrorMessage(error)}`);
    }
  });
  // A checksum reads every sample, so it comes after the checks.
  const addChecksum = (entry: Setup['datasets'][number], index: number) => ({
    ...entry,
    checksum: computeLabDataChecksum(data[index]),
  });
  return { ...setup, datasets: datasets.map(addChecksum) };
}

export interface RunOptions {
  readonly executor?: Executor;
  /** The results of an earlier run of the same set-up. Only the missing ones are run. */
  readonly resume?: Float64Array;
  /** Called after each trial, with the results so far and the completed fraction. */
  onTrial?(accuracies: Float64Array, fraction: number): void;
}

/** Pairs curves that use the same learned features, which halves the fitting and still leaves work for every core. */
function pairRuns(runs: readonly number[][], setup: Setup): number[][][] {
  const parts: number[][][] = [];
  const unpairedByKey = new Map<string, number[][]>();
  for (const run of runs) {
    const { dataset, seed, pipeline } = getTrial(setup, run[0]);
    const resolved = resolvePipeline({ ...setup.pipelines[pipeline], seed: setup.seeds[seed] });
    const key = `${dataset} ${getRowsKey(resolved)}`;
    const partner = unpairedByKey.get(key);
    const part = partner ?? [];
    part.push(run);
    if (partner) unpairedByKey.delete(key);
    else parts.push(part);
    if (!partner && resolved.representation.learned) unpairedByKey.set(key, part);
  }
  return parts;
}

/** Simulates labeling from the ground truth. The results do not depend on the thread count or on pauses. */
export async function simulate(
  data: readonly LabData[],
  setup: Setup,
  { executor = currentThreadExecutor, resume, onTrial }: RunOptions = {},
): Promise<Results> {
  const differing = setup.datasets.find(
    ({ checksum }, dataset) => !data[dataset] || computeLabDataChecksum(data[dataset]) !== checksum,
  );
  if (differing) throw new InputError(`The data of ${differing.name} are not those that the set-up was made with.`);
  const accuracies = resume?.slice() ?? new Float64Array(countTrials(setup)).fill(Number.NaN);
  const missing = findIndices(accuracies.length, (trial) => Number.isNaN(accuracies[trial]));
  const session = openTrialSession({ data, setup }, executor);
  let remainingCount = missing.length;
  // Rounds build on one another, and a learned representation serves a whole curve, so such a curve is one part.
  const runs: number[][] = [];
  for (const [index, trial] of missing.entries()) {
    const { pipeline, budget } = getTrial(setup, trial);
    const isSequential = setup.rounds || getPipelineMethod('representation', setup.pipelines[pipeline]).learned;
    if (isSequential && missing[index - 1] >= trial - budget) runs[runs.length - 1].push(trial);
    else runs.push([trial]);
  }
  // Long parts go first, or the workers would be idle while this thread finishes one.
  const getPassOrder = ([trial]: number[]) => {
    const { dataset, seed } = getTrial(setup, trial);
    return dataset * setup.seeds.length + seed - (seed % SEEDS_PER_PASS);
  };
  runs.sort((a, b) => getPassOrder(a) - getPassOrder(b) || Number(b.length > 1) - Number(a.length > 1));
  const parts = pairRuns(runs, setup);
  const recordScores = (scores: number[], part: number) => {
    for (const [i, trial] of parts[part].flat().entries()) accuracies[trial] = scores[i];
    remainingCount -= scores.length;
    onTrial?.(accuracies, 1 - remainingCount / accuracies.length);
  };
  await session.run(parts.length, (part) => parts[part], recordScores).finally(() => session.close());
  return { setup, accuracies };
}

/** For each data set of a set-up, the first candidate with the same contents. Candidates are loaded only as needed. */
export async function findSetupDatasets<Candidate>(
  setup: Setup,
  candidates: readonly Candidate[],
  getChecksum: (candidate: Candidate) => string | Promise<string>,
): Promise<Candidate[]> {
  const found = new Map<string, Candidate>();
  const listMissing = () => setup.datasets.filter(({ checksum }) => !found.has(checksum));
  for (const candidate of candidates) if (listMissing().length) found.set(await getChecksum(candidate), candidate);
  if (listMissing().length)
    throw new InputError(
      `The set-up needs the data of ${listMissing()
        .map(({ name }) => name)
        .join(', ')}, exactly as it was and with any test split. Add the files first.`,
    );
  return setup.datasets.map(({ checksum }) => found.get(checksum) as Candidate);
}
