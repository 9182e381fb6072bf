// Measures Auto against the selection paper's advice and an outside baseline, and writes docs/auto.md.
import { writeFileSync } from 'node:fs';
import type { Pipeline } from 'exemplar';
import { renderSvg } from '../src/app/charts/echarts.ts';
import { splitLabData } from '../src/lab/data.ts';
import { SimulatedAnnotator } from '../src/lab/trials.ts';
import { PAPER_PIPELINE, resolvePipeline } from '../src/methods/pipeline/pipeline.ts';
import { convertPercentToCount } from '../src/methods/selectors/budget.ts';
import { computeMean, computeSum, groupIndices } from '../src/numerics/arrays.ts';
import { PAPER_SETS } from './published/selection.ts';
import { buildAccuracyFigure, buildReliabilityFigure } from './support/auto-figures.ts';
import { loadSet, SPECIAL_SETS, UNTUNED_SETS } from './support/auto-sets.ts';
import { getUcrPath } from './support/inputs.ts';
import { createProcessPool } from './support/processes.ts';
import { runPython } from './support/python.ts';
import { formatMarkdownTable, printMachine, publishResults } from './support/report.ts';

const DOCS_PAGE = 'auto';
const SEEDS = [0, 1, 2];
const PERCENTS = [5, 10, 20, 50, 100];
const SMALL_PERCENTS = PERCENTS.slice(0, 3);
const [AUTO, PAPER, ROUNDS] = ['Auto', 'The paper’s advice: `ward`, `1nn`, `raw`', 'Auto, in five rounds'];
const BIN_COUNT = 10;

/** Pipelines that use Auto's features come first, so that they reuse the cached features. */
const ABLATION: Record<string, Pipeline> = {
  'Auto with `random` picks': { selector: 'random' },
  'Auto with plain `ward` picks': { selector: 'ward' },
  'Auto with the `1nn` model': { model: '1nn' },
  'Auto with the `svm` model': { model: 'svm' },
  'Auto on `raw` values': { representation: 'raw' },
};

interface TrialResult {
  /** By pipeline, then by budget. */
  readonly accuracy: Record<string, number[]>;
  /** Auto's predictions at 10%, in ten confidence bins: count, summed confidence and hits, each over the item count. */
  readonly bins: { share: number; confidence: number; hits: number }[];
  /** Balanced accuracy (the mean per-class recall) at 10%. */
  readonly balanced: Record<string, number>;
}

async function runTrial({ name, seed }: { name: string; seed: number }): Promise<TrialResult> {
  const split = splitLabData(await loadSet(name), 0, seed);
  const expert = new SimulatedAnnotator(split);
  const getLabelCount = (percent: number) => convertPercentToCount(percent, split.pool.classes.length);
  const trialResult = {
    accuracy: {} as TrialResult['accuracy'],
    bins: [] as TrialResult['bins'],
    balanced: {} as TrialResult['balanced'],
  };
  const isTuningSet = PAPER_SETS.includes(name);

  for (const [title, overrides] of Object.entries({
    [AUTO]: {},
    [ROUNDS]: {},
    ...(isTuningSet && ABLATION),
    [PAPER]: PAPER_PIPELINE,
  })) {
    const pipeline = resolvePipeline({ ...overrides, seed });
    trialResult.accuracy[title] = [];
    for (const percent of isTuningSet && [AUTO, PAPER].includes(title) ? PERCENTS : SMALL_PERCENTS) {
      const labelCount = getLabelCount(percent);
      const counts =
        title === ROUNDS
          ? [1, 2, 3, 4, 5].map((round) => Math.max(1, Math.round((labelCount * round) / 5)))
          : [labelCount];
      let batches: Int32Array[] = [];
      for await (const batchesSoFar of expert.labelInRounds(pipeline, counts, { size: '100%', start: 'selector' }))
        batches = [...batchesSoFar];
      trialResult.accuracy[title].push(await expert.score(pipeline, batches));
      if (percent !== 10 || ![AUTO, PAPER].includes(title)) continue;

      const { names, confidence } = await expert.predictTestClasses(pipeline, batches);
      const hits = split.test.classes.map((trueClass, item) => Number(trueClass === names[item]));
      const classes = [...new Set(split.test.classes)];
      trialResult.balanced[title] = computeMean(
        groupIndices(split.test.classes.map((className) => classes.indexOf(className))).map((members) =>
          computeMean(members.map((item) => hits[item])),
        ),
      );
      if (title !== AUTO) continue;
      trialResult.bins = groupIndices(
        Array.from(confidence, (value) => Math.min(BIN_COUNT - 1, Math.floor(value * BIN_COUNT))),
        BIN_COUNT,
      ).map((members) => ({
        share: members.length / hits.length,
        confidence: computeSum(members.map((item) => confidence[item])) / hits.length,
        hits: computeSum(members.map((item) => hits[item])) / hits.length,
      }));
    }
  }
  return trialResult;
}

const runTrials = await createProcessPool(runTrial);

async function runTrialsOnSets(sets: string[]): Promise<TrialResult[][]> {
  const trialResults = await runTrials(sets.flatMap((name) => SEEDS.map((seed) => ({ name, seed }))));
  return sets.map((_, index) => trialResults.slice(index * SEEDS.length, (index + 1) * SEEDS.length));
}

const formatScore = (value: number) => value.toFixed(3);
const getMeanAccuracies = (trialResults: TrialResult[], title: string) =>
  trialResults[0].accuracy[title].map((_, index) =>
    computeMean(trialResults.map(({ accuracy }) => accuracy[title][index])),
  );
const computeCalibrationError = (trialResults: TrialResult[]) =>
  computeMean(
    trialResults.map(({ bins }) => computeSum(bins.map(({ confidence, hits }) => Math.abs(confidence - hits)))),
  );

function formatTableBySet(sets: string[], trialResults: TrialResult[][]): string {
  const buildRow = (name: string, setResults: TrialResult[]) => {
    const [auto, paper, rounds] = [AUTO, PAPER, ROUNDS].map((title) => getMeanAccuracies(setResults, title));
    return [
      name,
      ...SMALL_PERCENTS.map((_, index) => `${formatScore(auto[index])} (${formatScore(paper[index])})`),
      rounds.map(formatScore).join(', '),
      formatScore(computeCalibrationError(setResults)),
    ];
  };
  const header = [
    'Auto (the paper’s advice)',
    ...SMALL_PERCENTS.map((percent) => `${percent}%`),
    'In five rounds',
    'Calibration error at 10%',
  ];
  return formatMarkdownTable(header, [
    ...sets.map((name, index) => buildRow(name, trialResults[index])),
    buildRow('**Mean**', trialResults.flat()),
  ]);
}

async function benchmarkPaperSets(): Promise<void> {
  const trialResults = await runTrialsOnSets(PAPER_SETS);
  const allResults = trialResults.flat();
  publishResults(DOCS_PAGE, 'by set', formatTableBySet(PAPER_SETS, trialResults));
  publishResults(
    DOCS_PAGE,
    'ablation',
    formatMarkdownTable(
      ['', ...SMALL_PERCENTS.map((percent) => `${percent}%`)],
      [AUTO, ...Object.keys(ABLATION)].map((title) => [
        title,
        ...getMeanAccuracies(allResults, title).slice(0, SMALL_PERCENTS.length).map(formatScore),
      ]),
    ),
  );
  const [auto, paper] = [AUTO, PAPER].map((title) =>
    formatScore(computeMean(allResults.map(({ balanced }) => balanced[title]))),
  );
  publishResults(
    DOCS_PAGE,
    'balanced',
    `With every class counting the same, accuracy at 10% is ${auto}, against ${paper} for the paper’s advice.`,
  );
  const bins = allResults[0].bins.map((_, index) =>
    (['share', 'confidence', 'hits'] as const).map((field) =>
      computeMean(allResults.map((trialResult) => trialResult.bins[index][field])),
    ),
  );
  writeFileSync(
    'docs/figures/reliability.svg',
    renderSvg(
      buildReliabilityFigure(
        bins
          .filter(([fraction]) => fraction > 0.002)
          .map(([fraction, confidence, hits]) => [confidence / fraction, hits / fraction, fraction]),
      ),
      460,
      400,
    ),
  );

  const files = PAPER_SETS.map((name) => [getUcrPath(name, 'TRAIN'), getUcrPath(name, 'TEST')]);
  const baseline = runPython<number[][][]>(
    'minirocket.py',
    { files, percents: PERCENTS, seeds: SEEDS },
    '-formats',
  ).flat();
  const curves = {
    [AUTO]: getMeanAccuracies(allResults, AUTO),
    'Random picks, MiniRocket and ridge': PERCENTS.map((_, index) => computeMean(baseline.map((run) => run[index]))),
    [PAPER]: getMeanAccuracies(allResults, PAPER),
  };
  publishResults(
    DOCS_PAGE,
    'headline',
    formatMarkdownTable(
      ['Labeled', ...PERCENTS.map((percent) => `${percent}%`)],
      Object.entries(curves).map(([title, curve]) => [title, ...curve.map(formatScore)]),
    ),
  );
  writeFileSync('docs/figures/auto-curves.svg', renderSvg(buildAccuracyFigure(PERCENTS, curves), 800, 380));
}

printMachine();
const parts = {
  paper: benchmarkPaperSets,
  untuned: async () =>
    publishResults(DOCS_PAGE, 'untuned', formatTableBySet(UNTUNED_SETS, await runTrialsOnSets(UNTUNED_SETS))),
  special: async () =>
    publishResults(DOCS_PAGE, 'special', formatTableBySet(SPECIAL_SETS, await runTrialsOnSets(SPECIAL_SETS))),
};
const requestedParts = process.argv.slice(2);
for (const [name, runPart] of Object.entries(parts))
  if (!requestedParts.length || requestedParts.includes(name)) await runPart();
