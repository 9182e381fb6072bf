import { formatCount, formatCountWithNoun } from '../common/text-format.ts';
import { type Ranking, rankMethods, SCORE_TIE_TOLERANCE } from '../methods/evaluation/friedman.ts';
import { getPipelineMethod } from '../methods/pipeline/pipeline.ts';
import { resolveBudget } from '../methods/selectors/budget.ts';
import { computeMean, computeSum } from '../numerics/arrays.ts';
import { formatPipelineName, getTrialIndex, type Setup } from './setup.ts';

export interface Results {
  readonly setup: Setup;
  /** By trial number. NaN until the trial has run. */
  readonly accuracies: Float64Array;
}

/** Accuracy at one budget, over the seeds that have run. NaN if none has. */
export interface CurvePoint {
  readonly count: number;
  /** The number of seeds whose trial has run. */
  readonly seedCount: number;
  readonly mean: number;
  readonly deviation: number;
  readonly least: number;
  readonly most: number;
}

export interface Curve {
  readonly points: CurvePoint[];
  readonly allLabels: number;
}

export function getLabelCount({ datasets, budgets }: Setup, dataset: number, budget: number): number {
  const { poolSize } = datasets[dataset];
  return resolveBudget(budgets[budget] ?? poolSize, poolSize, poolSize);
}

/** How many rounds follow the first batch to reach each budget. */
export function countRoundsPerBudget(setup: Setup, dataset: number): number[] | undefined {
  const size = setup.rounds && resolveBudget(setup.rounds.size, setup.datasets[dataset].poolSize, Infinity);
  const counts = setup.budgets.map((_, budget) => getLabelCount(setup, dataset, budget));
  const steps = counts.map((count, index) => Math.ceil((count - (counts[index - 1] ?? count)) / (size ?? 1)));
  return size ? steps.map((_, index) => computeSum(steps.slice(0, index + 1))) : undefined;
}

export function curveOf({ setup, accuracies }: Results, dataset: number, pipeline: number): Curve {
  const computePoint = (budget: number): CurvePoint => {
    const runs = setup.seeds
      .map((_, seed) => accuracies[getTrialIndex(setup, { dataset, seed, pipeline, budget })])
      .filter((run) => !Number.isNaN(run));
    const meanAccuracy = computeMean(runs);
    const deviation = Math.sqrt(
      computeSum(runs.map((run) => (run - meanAccuracy) ** 2)) / Math.max(1, runs.length - 1),
    );
    return {
      count: getLabelCount(setup, dataset, budget),
      seedCount: runs.length,
      mean: meanAccuracy,
      deviation,
      least: Math.min(...runs),
      most: Math.max(...runs),
    };
  };
  return {
    points: setup.budgets.map((_, budget) => computePoint(budget)),
    allLabels: computePoint(setup.budgets.length).mean,
  };
}

/** The sample size of the means in `points`: `5 seeds`, or for a partial run `2 to 3 of 5 seeds`. */
export function describeSeedCount({ seeds }: Setup, points: readonly CurvePoint[], noun = 'seed'): string {
  const counts = [...new Set(points.map(({ seedCount }) => seedCount))].filter(Boolean);
  const max = Math.max(0, ...counts);
  const min = Math.min(max, ...counts);
  const total = formatCountWithNoun(seeds.length, noun);
  if (min === seeds.length) return total;
  return `${min < max ? `${formatCount(min)} to ` : ''}${formatCount(max)} of ${total}`;
}

/** The label count at which the curve first reaches `accuracy`, interpolated linearly between budgets. */
export function labelsNeeded({ points }: Curve, accuracy: number): number | undefined {
  const index = points.findIndex((point) => point.mean >= accuracy - SCORE_TIE_TOLERANCE);
  const [before, after] = [points[index - 1], points[index]];
  if (!before || Number.isNaN(before.mean)) return after?.count;
  return Math.ceil(
    before.count + ((after.count - before.count) * (accuracy - before.mean)) / (after.mean - before.mean) - 1e-6,
  );
}

/** The index of the pipeline that differs from `pipelineIndex` only in using the random selector. */
export function findRandomCounterpart({ pipelines }: Setup, pipelineIndex: number): number | undefined {
  const counterpartName = formatPipelineName({ ...pipelines[pipelineIndex], selector: 'random' });
  const counterpartIndex = pipelines.findIndex((other) => formatPipelineName(other) === counterpartName);
  return counterpartIndex < 0 ? undefined : counterpartIndex;
}

/** The pipeline's random counterpart, or else the first pipeline with the random selector. */
export function findBaselinePipeline(setup: Setup, pipelineIndex: number): number | undefined {
  const baseline =
    findRandomCounterpart(setup, pipelineIndex) ??
    setup.pipelines.findIndex((other) => getPipelineMethod('selector', other).id === 'random');
  return baseline === pipelineIndex || baseline < 0 ? undefined : baseline;
}

export interface Comparison {
  /** What the rows are: data sets, or budgets where there is one data set. */
  readonly over: 'data sets' | 'budgets';
  readonly rows: { name: string; scores: number[] }[];
  /** The number of rows with a score for every pipeline. `means`, `wins` and `ranking` use only those. */
  readonly scoredRowCount: number;
  /** The sample size of the scores, as `describeSeedCount` gives it. */
  readonly seedDescription: string;
  readonly means: number[];
  /** The number of rows in which each pipeline beats its random baseline. Undefined if it has none. */
  readonly wins: (number | undefined)[];
  /** Present if there are at least two finished rows and two pipelines. */
  readonly ranking?: Ranking;
}

/** Data sets are scored by their mean over all budgets, or at the one given. Only finished rows are compared. */
export function compare(results: Results, budget?: number): Comparison {
  const { setup } = results;
  const { datasets, pipelines, budgets } = setup;
  const points = datasets.map((_, dataset) =>
    pipelines.map((_, pipeline) => curveOf(results, dataset, pipeline).points),
  );
  const curves = points.map((datasetCurves) => datasetCurves.map((curve) => curve.map((point) => point.mean)));
  const rows =
    datasets.length === 1
      ? budgets.map((name, index) => ({ name, scores: curves[0].map((curve) => curve[index]) }))
      : datasets.map(({ name }, dataset) => ({
          name,
          scores: curves[dataset].map((curve) => (budget === undefined ? computeMean(curve) : curve[budget])),
        }));
  const finished = rows.map(({ scores }) => scores).filter((scores) => !scores.some(Number.isNaN));
  return {
    over: datasets.length === 1 ? 'budgets' : 'data sets',
    rows,
    scoredRowCount: finished.length,
    seedDescription: describeSeedCount(setup, points.flat(2)),
    means: pipelines.map((_, pipeline) => computeMean(finished.map((scores) => scores[pipeline]))),
    wins: pipelines.map((_, pipelineIndex) => {
      const baseline = findBaselinePipeline(setup, pipelineIndex);
      return baseline === undefined
        ? undefined
        : finished.filter((scores) => scores[pipelineIndex] > scores[baseline] + SCORE_TIE_TOLERANCE).length;
    }),
    ranking: finished.length > 1 && pipelines.length > 1 ? rankMethods(finished) : undefined,
  };
}
