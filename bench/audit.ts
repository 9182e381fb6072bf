// Measures how often the audit's intervals cover the true values, with the ground truth simulating the annotator.
import { Engine } from 'exemplar';
import { formatPercent } from '../src/common/text-format.ts';
import { computeMean, computeSum, findIndices } from '../src/numerics/arrays.ts';
import { Random } from '../src/numerics/random.ts';
import { type AuditCheck, drawChecks, isUnchecked, tallyClasses } from '../src/project/audit/draw.ts';
import {
  type AnsweredCheck,
  type AuditFindings,
  computeAuditFindings,
  estimateAfterStop,
} from '../src/project/audit/findings.ts';
import type { Estimate } from '../src/project/audit/intervals.ts';
import { PAPER_SETS } from './published/selection.ts';
import { loadUcrSet } from './support/inputs.ts';
import { createProcessPool } from './support/processes.ts';
import { formatMarkdownTable, publishResults } from './support/report.ts';

const SETS = [...PAPER_SETS, 'ECG5000', 'InsectWingbeatSound', 'Strawberry'];
const AUDIT_COUNT = 1000;

interface AuditContext {
  /** Returns the checks of an audit with `randomCheckCount` random checks, answered from the ground truth. */
  checks(randomCheckCount: number): AnsweredCheck[];
  findings(checks: AnsweredCheck[], look?: number): AuditFindings;
  readonly random: Random;
  readonly accuracy: number;
}

const isWrong = ({ guess, answer }: AnsweredCheck) => guess !== answer;
const markUnsure = (check: AuditCheck): AnsweredCheck => ({ ...check, answer: undefined });

/** Annotator behaviours. Each returns the checks shown, the number of looks at the results, and the answered count. */
const ANNOTATOR_STRATEGIES: Record<
  string,
  (context: AuditContext) => [checks: AnsweredCheck[], looks?: number, answeredCount?: number]
> = {
  '30 checks': ({ checks }) => [checks(30)],
  '100 checks': ({ checks }) => [checks(100)],
  '300 checks': ({ checks }) => [checks(300)],
  'Plans 1,000, and stops after 100': ({ checks }) => {
    const plannedChecks = checks(1000);
    return [[...plannedChecks.slice(0, 100), markUnsure(plannedChecks[100])], 1, 100];
  },
  '100, unsure of a third of the wrong guesses': ({ checks, random }) => [
    checks(100).map((check) => (isWrong(check) && random.drawUniform() < 1 / 3 ? markUnsure(check) : check)),
  ],
  '100, but stops at the first wrong guess after 30': ({ checks }) => {
    const plannedChecks = checks(100);
    const firstErrorIndex = plannedChecks.findIndex((check, index) => index >= 30 && isWrong(check));
    return firstErrorIndex < 0
      ? [plannedChecks]
      : [[...plannedChecks.slice(0, firstErrorIndex), markUnsure(plannedChecks[firstErrorIndex])], 1, firstErrorIndex];
  },
  '50, and 50 more while the figure disappoints, up to 200': ({ checks, findings, accuracy }) => {
    let lookCount = 1;
    while (lookCount < 4 && findings(checks(50 * lookCount), lookCount).accuracy.value <= accuracy) lookCount++;
    return [checks(50 * lookCount), lookCount];
  },
};

function computeWilsonWidth(proportion: number, count: number, z = 1.959964): number {
  return (2 * z * Math.sqrt((proportion * (1 - proportion)) / count + (z / (2 * count)) ** 2)) / (1 + (z * z) / count);
}

const scoreCoverage = ({ low, high }: Estimate, trueValue: number) =>
  Number(low - 1e-9 <= trueValue && trueValue <= high + 1e-9);

async function simulateAudits(name: string) {
  const { series, classes: groundTruth } = await loadUcrSet(name, 'TRAIN', 'TEST');
  const engine = new Engine(series);
  const { items } = await engine.select({ budget: '5%' });
  const rawPrediction = await engine.predict({
    labels: items.map((item) => ({ id: series.ids[item], label: groundTruth[item] })),
  });
  const prediction = { ...rawPrediction, classes: [...new Set([...rawPrediction.classes, ...groundTruth])] };
  const trueClassIndices = groundTruth.map((className) => prediction.classes.indexOf(className));
  const sizes = tallyClasses(prediction);
  const unchecked = [...findIndices(groundTruth.length, (item) => isUnchecked(prediction, item))];
  const computeAccuracy = (itemSubset: number[]) =>
    computeMean(itemSubset.map((item) => Number(prediction.classOf[item] === trueClassIndices[item])));
  const accuracy = computeAccuracy(unchecked);
  const precisions = sizes.map((_, classIndex) =>
    computeAccuracy(unchecked.filter((item) => prediction.classOf[item] === classIndex)),
  );
  const counts = sizes.map((_, classIndex) => trueClassIndices.filter((other) => other === classIndex).length);

  return Object.values(ANNOTATOR_STRATEGIES).map((runStrategy) => {
    const audits = Array.from({ length: AUDIT_COUNT }, (_, seed) => {
      const computeFindings = (checks: AnsweredCheck[], look?: number) => computeAuditFindings(checks, sizes, look);
      const drawAnsweredChecks = (randomCheckCount: number) =>
        drawChecks(prediction, randomCheckCount, seed).map((check) => ({
          ...check,
          answer: trueClassIndices[check.item],
        }));
      const [completedChecks, looks, answeredCount = completedChecks.length] = runStrategy({
        checks: drawAnsweredChecks,
        findings: computeFindings,
        accuracy,
        random: new Random(seed),
      });
      const estimates = estimateAfterStop(completedChecks, answeredCount, sizes, looks);
      return {
        covered: scoreCoverage(estimates.accuracy, accuracy),
        bias: estimates.accuracy.value - accuracy,
        width: estimates.accuracy.high - estimates.accuracy.low,
        wilson: computeWilsonWidth(estimates.accuracy.value, completedChecks.length),
        precision: computeMean(
          estimates.classes.flatMap((classResult, index) =>
            classResult.checked ? scoreCoverage(classResult.precision, precisions[index]) : [],
          ),
        ),
        count: computeMean(
          estimates.classes.map((classResult, index) => scoreCoverage(classResult.count, counts[index])),
        ),
      };
    });
    const getMean = (metric: keyof (typeof audits)[number]) => computeMean(audits.map((audit) => audit[metric]));
    return {
      covered: getMean('covered'),
      bias: getMean('bias'),
      width: getMean('width') / getMean('wilson'),
      precision: getMean('precision'),
      count: getMean('count'),
    };
  });
}

const results = await (await createProcessPool(simulateAudits))(SETS);
const rows = Object.keys(ANNOTATOR_STRATEGIES).map((title, strategyIndex) => {
  const getValues = (metric: keyof (typeof results)[number][number]) =>
    results.map((set) => set[strategyIndex][metric]);
  const formatCoverage = (metric: 'covered' | 'precision' | 'count') =>
    `${formatPercent(computeMean(getValues(metric)), 1)} (${formatPercent(Math.min(...getValues(metric)), 1)})`;
  return [
    title,
    formatCoverage('covered'),
    `${computeMean(getValues('width')).toFixed(2)} (${Math.max(...getValues('width')).toFixed(2)})`,
    ((100 * computeSum(getValues('bias'))) / SETS.length).toFixed(1),
    formatCoverage('precision'),
    formatCoverage('count'),
  ];
});
const header = [
  'The expert',
  'Accuracy covered',
  'Width over Wilson’s',
  'Bias, in points',
  'Precisions covered',
  'Counts covered',
];
publishResults('audit', 'coverage', formatMarkdownTable(header, rows));
