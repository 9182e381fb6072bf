// Reproduces the selection paper's Tables 4 and 5 and its further questions, and writes docs/selection-paper.md.
import { writeFileSync } from 'node:fs';
import {
  compare,
  Engine,
  type LabData,
  type Pipeline,
  planExperiment,
  type Results,
  simulate,
  threads,
} from 'exemplar';
import { renderSvg } from '../src/app/charts/echarts.ts';
import { buildCriticalDifferenceFigure, getCriticalDifferenceHeight } from '../src/app/charts/figures/lab-figures.ts';
import { PRINT_PALETTE } from '../src/app/charts/options.ts';
import { currentThreadExecutor, ignoreProgress } from '../src/common/parallel.ts';
import { alignSeries, getCommonLength } from '../src/data/series/align.ts';
import { createSeedRange, DEFAULT_DESIGN } from '../src/lab/setup.ts';
import { rankMethods } from '../src/methods/evaluation/friedman.ts';
import { resolveBudget } from '../src/methods/selectors/budget.ts';
import { argsortAscending, computeMean } from '../src/numerics/arrays.ts';
import { computeDensityPeaks } from '../src/numerics/clustering/density.ts';
import { EUCLIDEAN } from '../src/numerics/distances/index.ts';
import { Space } from '../src/numerics/neighbors/space.ts';
import { PAPER_SETS, TABLE_4, TABLE_5 } from './published/selection.ts';
import { loadUcrLabData } from './support/inputs.ts';
import { formatMarkdownTable, printMachine, publishResults } from './support/report.ts';

const DOCS_PAGE = 'selection-paper';
const NEIGHBOR_COUNTS = [5, 15, 25];
const ALPHAS = [0.1, 0.3, 0.5, 0.7, 0.9];
const BORDER_COUNTS = [3, 5, 7, 9, 11];

const data = await Promise.all(PAPER_SETS.map(loadUcrLabData));
/** Excludes the Cricket sets: even fully labeled, our copies score differently from the paper's. */
const comparableSets = PAPER_SETS.filter((name) => !name.startsWith('Cricket'));

/** A column of accuracies by data set. */
type Column = Record<string, number>;

function runExperiment(pipelines: Pipeline[], seedCount: number): Promise<Results> {
  const design = {
    pipelines: pipelines.map((pipeline) => ({ model: '1nn', representation: 'raw', ...pipeline })),
    seeds: createSeedRange(0, seedCount),
  };
  return simulate(data, planExperiment(data, design), { executor: threads() });
}

function getAccuracyColumns(results: Results): Column[] {
  const { rows } = compare(results);
  return results.setup.pipelines.map((_, pipelineIndex) =>
    Object.fromEntries(rows.map(({ name, scores }) => [name, scores[pipelineIndex]])),
  );
}

const getPublishedColumn = (table: Record<string, number[]>, columnIndex: number): Column =>
  Object.fromEntries(PAPER_SETS.map((name) => [name, table[name][columnIndex]]));
const computeMeanAccuracy = (sets: string[], column: Column) => computeMean(sets.map((name) => column[name]));
const formatSigned = (gap: number) => `${gap < 0 ? '−' : '+'}${Math.abs(gap).toFixed(3)}`;
const countWins = (column: Column, other: Column) => PAPER_SETS.filter((name) => column[name] > other[name]).length;

function formatComparisonTable(
  names: string[],
  measuredColumns: Column[],
  table: Record<string, number[]>,
  extra: string[][] = [],
): string {
  const publishedColumns = measuredColumns.map((_, columnIndex) => getPublishedColumn(table, columnIndex));
  const formatCells = (getValue: (column: Column) => number) =>
    measuredColumns.map(
      (column, columnIndex) => `${getValue(column).toFixed(3)} (${getValue(publishedColumns[columnIndex]).toFixed(3)})`,
    );
  const gaps = measuredColumns.map((column, columnIndex) =>
    comparableSets.map((name) => column[name] - publishedColumns[columnIndex][name]),
  );
  const buildRow = (name: string) => [name, ...formatCells((column) => column[name])];
  return formatMarkdownTable(
    ['Ours (paper)', ...names],
    [
      ...comparableSets.map(buildRow),
      ['**Mean of these 14**', ...formatCells((column) => computeMeanAccuracy(comparableSets, column))],
      ['**Mean gap**', ...gaps.map((columnGaps) => formatSigned(computeMean(columnGaps)))],
      [
        '**Gaps on a set**',
        ...gaps.map(
          (columnGaps) => `${formatSigned(Math.min(...columnGaps))} to ${formatSigned(Math.max(...columnGaps))}`,
        ),
      ],
      ...PAPER_SETS.filter((name) => !comparableSets.includes(name)).map(buildRow),
      ...extra,
    ],
  );
}

async function reproduceTable5(): Promise<void> {
  const columns: [string, Pipeline][] = [
    ['Random', { selector: 'random' }],
    ['k-means, be = 3', { selector: 'kmeans', settings: { be: 3 } }],
    ['k-medoids', { selector: 'kmedoids' }],
    ['Ward', { selector: 'ward' }],
    ['k-means', { selector: 'kmeans' }],
    ['Density peaks', { selector: 'density-peaks' }],
    ['GMM', { selector: 'gmm' }],
    ['Farthest first', { selector: 'farthest-first' }],
    ['Betweenness', { selector: 'betweenness' }],
    ['Degree', { selector: 'degree' }],
    ['PageRank', { selector: 'pagerank' }],
  ];
  const names = columns.map(([name]) => name);
  const results = await runExperiment(
    columns.map(([, pipeline]) => pipeline),
    5,
  );
  const measuredColumns = getAccuracyColumns(results);
  const wins = measuredColumns.map((column, columnIndex) =>
    columnIndex
      ? `${countWins(column, measuredColumns[0])} (${countWins(getPublishedColumn(TABLE_5, columnIndex), getPublishedColumn(TABLE_5, 0))})`
      : '',
  );
  publishResults(
    DOCS_PAGE,
    'table 5',
    formatComparisonTable(names, measuredColumns, TABLE_5, [['**Wins against random, of 17**', ...wins]]),
  );

  // As in the paper, the ranking leaves out the column with borders.
  const omitBorderColumn = <Cell>(cells: Cell[]) => cells.toSpliced(1, 1);
  const tests = ['all', '20%', '50%'].map((budget) => {
    const { rows } = compare(results, budget === 'all' ? undefined : results.setup.budgets.indexOf(budget));
    const ranking = rankMethods(rows.map(({ scores }) => omitBorderColumn(scores)));
    const figure = buildCriticalDifferenceFigure(PRINT_PALETTE, omitBorderColumn(names), ranking);
    writeFileSync(
      `docs/figures/ranks-${budget.replace('%', '')}.svg`,
      renderSvg(figure, 800, getCriticalDifferenceHeight(ranking)),
    );
    const significantlyBetter = omitBorderColumn(names).filter(
      (_, pipelineIndex) => ranking.meanRanks[0] - ranking.meanRanks[pipelineIndex] >= ranking.criticalDifference,
    );
    return [
      budget,
      ranking.statistic.toFixed(1),
      ranking.p < 0.001 ? '< 0.001' : ranking.p.toFixed(3),
      significantlyBetter.join(', ') || 'none',
    ];
  });
  publishResults(
    DOCS_PAGE,
    'friedman',
    formatMarkdownTable(['Budgets', 'Friedman χ²', 'p', 'Better than random by the critical difference'], tests),
  );
}

async function reproduceTable4(): Promise<void> {
  const names = ['k-means', 'k-medoids', 'Ward', 'GMM'];
  const sweep: Column[][] = [];
  for (const be of BORDER_COUNTS)
    sweep.push(
      getAccuracyColumns(
        await runExperiment(
          ['kmeans', 'kmedoids', 'ward', 'gmm'].map((selector) => ({ selector, settings: { be } })),
          3,
        ),
      ),
    );
  publishResults(DOCS_PAGE, 'table 4', formatComparisonTable(names, sweep[0], TABLE_4));
  const rows = sweep.map((columns, borderIndex) => [
    `${BORDER_COUNTS[borderIndex]}`,
    ...columns.map((column) => computeMeanAccuracy(PAPER_SETS, column).toFixed(3)),
  ]);
  publishResults(DOCS_PAGE, 'borders', formatMarkdownTable(['be', ...names], rows));
}

/** Breaks ties by file order, to explain the paper's column. It is not a setting, because it is never better. */
async function scoreDensityPeaksInFileOrder({ train, test = train }: LabData): Promise<number> {
  const { series, classes = [] } = train;
  const space = new Space(alignSeries(series, getCommonLength(series)), EUCLIDEAN, currentThreadExecutor);
  const { density, separation } = await computeDensityPeaks(space, 0.5, ignoreProgress);
  const rankedRows = argsortAscending(density.map((rowDensity, row) => -rowDensity * separation[row]));
  const accuracies = DEFAULT_DESIGN.budgets.map(async (budget) => {
    const picks = rankedRows.subarray(0, resolveBudget(budget, space.size, space.size));
    const labels = Array.from(picks, (item) => ({ id: series.ids[item], label: `${classes[item]}` }));
    const prediction = await new Engine(series).predict({
      model: '1nn',
      representation: 'raw',
      labels,
      apply: test.series,
    });
    return computeMean(
      Array.from(prediction.classOf, (classIndex, item) =>
        Number(prediction.classes[classIndex] === test.classes?.[item]),
      ),
    );
  });
  return computeMean(await Promise.all(accuracies));
}

/** Compares each setting that the paper leaves unspecified with its column of Table 5. */
async function benchmarkUnspecifiedSettings(): Promise<void> {
  const centralities = Object.entries({ betweenness: 8, degree: 9, pagerank: 10 }).flatMap(([selector, columnIndex]) =>
    ['yes', 'no'].flatMap((weighted) =>
      NEIGHBOR_COUNTS.map((k) => ({ selector, at: columnIndex, settings: { weighted, k } })),
    ),
  );
  const variants = [
    { selector: 'kmedoids', at: 2, settings: { search: 'alternate' } },
    { selector: 'density-peaks', at: 5, settings: { cutoff: 0.5 } },
    { selector: 'farthest-first', at: 7, settings: { start: 'central' } },
    { selector: 'farthest-first', at: 7, settings: { from: 'all' } },
    ...centralities,
  ];
  const measuredColumns = getAccuracyColumns(
    await runExperiment(
      variants.map(({ selector, settings }) => ({ selector, settings })),
      3,
    ),
  );
  const rows = variants.map(({ selector, at: columnIndex, settings }, variantIndex) => {
    const accuracy = computeMeanAccuracy(comparableSets, measuredColumns[variantIndex]);
    const settingTexts = Object.entries(settings).map((pair) => pair.join('='));
    return [
      selector,
      settingTexts.join(', '),
      accuracy.toFixed(3),
      formatSigned(accuracy - computeMeanAccuracy(comparableSets, getPublishedColumn(TABLE_5, columnIndex))),
    ];
  });
  const fileOrderAccuracy = computeMean(
    await Promise.all(data.filter(({ name }) => comparableSets.includes(name)).map(scoreDensityPeaksInFileOrder)),
  );
  rows.splice(2, 0, [
    'density-peaks',
    'cutoff=0.5, and ties left in file order',
    fileOrderAccuracy.toFixed(3),
    formatSigned(fileOrderAccuracy - computeMeanAccuracy(comparableSets, getPublishedColumn(TABLE_5, 5))),
  ]);
  publishResults(
    DOCS_PAGE,
    'choices',
    formatMarkdownTable(['Selector', 'Settings', 'Mean of the 14', 'Gap to Table 5'], rows),
  );
}

async function benchmarkSemiSupervised(): Promise<void> {
  const grids: Record<string, Pipeline[]> = {
    'Self-training': [{ model: 'self-training' }],
    GFHF: NEIGHBOR_COUNTS.map((k) => ({ model: 'gfhf', settings: { k } })),
    LLGC: NEIGHBOR_COUNTS.flatMap((k) => ALPHAS.map((alpha) => ({ model: 'llgc', settings: { k, alpha } }))),
  };
  const pipelines = [{}, ...Object.values(grids).flat()];
  const [baseline, ...gridColumns] = getAccuracyColumns(
    await runExperiment(
      pipelines.map((pipeline) => ({ selector: 'ward', ...pipeline })),
      1,
    ),
  );
  const rows = Object.entries(grids).map(([name, grid]) => {
    const columns = gridColumns.splice(0, grid.length);
    const aggregateGrid = (combine: (scores: number[]) => number): Column =>
      Object.fromEntries(PAPER_SETS.map((set) => [set, combine(columns.map((column) => column[set]))]));
    const [average, best] = [aggregateGrid(computeMean), aggregateGrid((scores) => Math.max(...scores))];
    const wins = columns.map((column) => countWins(column, baseline));
    const improvedSets = PAPER_SETS.filter((set) => average[set] > baseline[set]);
    const gap = computeMeanAccuracy(PAPER_SETS, average) - computeMeanAccuracy(PAPER_SETS, baseline);
    return [
      name,
      `${improvedSets.length}`,
      [...new Set([Math.min(...wins), Math.max(...wins)])].join(' to '),
      `${countWins(best, baseline)}`,
      formatSigned(gap),
      improvedSets.join(', '),
    ];
  });
  const header = [
    'Model',
    'Sets won, mean of the grid',
    'By one setting',
    'By the best setting for each set',
    'Mean gain over 1NN',
    'Where the mean wins',
  ];
  publishResults(DOCS_PAGE, 'semi-supervised', formatMarkdownTable(header, rows));
}

printMachine();
const requestedParts = process.argv.slice(2);
for (const [name, runPart] of Object.entries({
  table5: reproduceTable5,
  table4: reproduceTable4,
  choices: benchmarkUnspecifiedSettings,
  semiSupervised: benchmarkSemiSupervised,
}))
  if (!requestedParts.length || requestedParts.includes(name)) await runPart();
