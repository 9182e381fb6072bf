import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../numerics/random.ts';
import { computeAuditResult, replayAudits } from '../labels/audit-log.ts';
import { computePredictionFingerprint, drawChecks, tallyClasses } from './draw.ts';
import { formatInterval, formatProportion } from './estimate-format.ts';
import { computeAuditFindings } from './findings.ts';
import { computeRequiredCheckCount, estimateProportion } from './intervals.ts';

// From SciPy's binomtest(hits, drawn).proportion_ci(method='wilson').
test.each([
  [75, 91, 0.733316102, 0.888774708],
  [10, 30, 0.192304981, 0.512199484],
  [96, 100, 0.901629286, 0.984336696],
  [500, 1000, 0.4690696, 0.5309304],
])('%i of %i gives Wilson’s interval in an infinite population', (hits, drawn, low, high) => {
  const actual = estimateProportion({ hits, drawn, population: 1e13 });
  expect(actual.low).toBeCloseTo(low, 7);
  expect(actual.high).toBeCloseTo(high, 7);
});

const computeLogBinomial = (n, k) =>
  k < 0 || k > n
    ? -Infinity
    : Array.from({ length: k }, (_, i) => Math.log((n - i) / (i + 1))).reduce((a, b) => a + b, 0);

test.each([
  [5000, 100],
  [300, 100],
  [100_000, 30],
])('of %i with %i drawn, exact coverage is near 95%% at every accuracy', (population, drawn) => {
  const intervals = Array.from({ length: drawn + 1 }, (_, hits) => estimateProportion({ hits, drawn, population }));
  const computeLogCombinations = (correctCount, hits) =>
    computeLogBinomial(correctCount, hits) + computeLogBinomial(population - correctCount, drawn - hits);
  const coverages = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.994, 0.998].map((fraction) => {
    const correctCount = Math.round(fraction * population);
    const containsTrueAccuracy = ({ low, high }) =>
      low - 1e-12 <= correctCount / population && correctCount / population <= high + 1e-12;
    return intervals.reduce(
      (total, interval, hits) =>
        total +
        (containsTrueAccuracy(interval)
          ? Math.exp(computeLogCombinations(correctCount, hits) - computeLogBinomial(population, drawn))
          : 0),
      0,
    );
  });
  expect(Math.min(...coverages)).toBeGreaterThan(0.92);
  expect(coverages.reduce((a, b) => a + b) / coverages.length).toBeGreaterThan(0.945);
});

test('the planned number of checks is the minimum that gives the width', () => {
  const computeWidth = (drawn) => {
    const { low, high } = estimateProportion({ hits: drawn / 2, drawn, population: 1e6 });
    return high - low;
  };
  const requiredCount = computeRequiredCheckCount(0.05, 0.5, 1e6);
  expect(requiredCount).toBe(381);
  expect([computeWidth(requiredCount) <= 0.1, computeWidth(requiredCount - 1) <= 0.1]).toEqual([true, false]);
  expect(computeRequiredCheckCount(0.01, 0.5, 40)).toBe(40);
});

/** Class 2 is rare. Every tenth series has a manual label, and every seventh a group label. */
function createPrediction(count, seed) {
  const random = new Random(seed);
  const classOf = new Int32Array(count).map(() => (random.drawUniform() < 0.01 ? 2 : random.drawInteger(2)));
  return {
    classes: ['a', 'b', 'c'],
    classOf,
    source: new Uint8Array(count).map((_, i) => (i % 10 ? 2 * (i % 7 === 0) : 1)),
  };
}

test('checks are distinct unchecked series, and a longer audit starts with the shorter one', async () => {
  await fc.assert(
    fc.property(
      fc.integer({ min: 2, max: 900 }),
      fc.nat(),
      fc.integer({ min: 1, max: 120 }),
      (count, seed, requestedCount) => {
        const prediction = createPrediction(count, seed);
        const [shortChecks, longChecks] = [requestedCount, 2 * requestedCount].map((checkCount) =>
          drawChecks(prediction, checkCount),
        );
        const items = longChecks.map(({ item }) => item);
        expect(new Set(items).size).toBe(items.length);
        expect(items.every((item) => item % 10)).toBe(true);
        expect(items.slice(0, shortChecks.length)).toEqual(shortChecks.map(({ item }) => item));
        expect(shortChecks.filter(({ randomFrom }) => randomFrom)).toHaveLength(
          Math.min(requestedCount, count - Math.ceil(count / 10)),
        );
        expect(shortChecks.length).toBeLessThanOrEqual(requestedCount + Math.ceil(requestedCount / 7));
      },
    ),
  );
});

test('the same predictions draw the same checks, regardless of class names', () => {
  const prediction = createPrediction(500, 1);
  expect(drawChecks({ ...prediction, classes: ['x', 'y', 'z'] }, 30)).toEqual(drawChecks(prediction, 30));
});

test('a rare class gets extra checks, which are excluded from the accuracy', () => {
  const prediction = createPrediction(20_000, 1);
  const checks = drawChecks(prediction, 100).map((check) => ({ ...check, answer: check.randomFrom ? check.guess : 0 }));
  const { accuracy, classes } = computeAuditFindings(checks, tallyClasses(prediction));
  expect(classes[2].checked).toBeGreaterThanOrEqual(10);
  expect(accuracy.value).toBe(1);
  expect(classes[2].precision.value).toBeLessThan(0.5);
});

test('a long audit that is stopped early has the estimates of a short one', () => {
  const prediction = createPrediction(1000, 5);
  const answerChecks = (checks) => checks.map((check) => ({ ...check, answer: check.guess === 2 ? 0 : check.guess }));
  const short = drawChecks(prediction, 60);
  const stopped = drawChecks(prediction, 850).slice(0, short.length);
  const [expected, actual] = [short, stopped].map((checks) =>
    computeAuditFindings(answerChecks(checks), tallyClasses(prediction)),
  );
  expect(actual).toEqual(expected);
});

test('checking every series gives the true values exactly', () => {
  const prediction = createPrediction(400, 2);
  const groundTruth = prediction.classOf.map((classIndex, item) =>
    item % 10 === 3 ? (classIndex + 1) % 3 : classIndex,
  );
  const checks = drawChecks(prediction, 400).map((check) => ({ ...check, answer: groundTruth[check.item] }));
  const { accuracy, classes } = computeAuditFindings(checks, tallyClasses(prediction));
  for (const bound of Object.values(accuracy)) expect(bound).toBeCloseTo(320 / 360, 12);
  classes.forEach(({ count }, classIndex) => {
    const exact = groundTruth.filter((trueClass) => trueClass === classIndex).length;
    expect(count).toEqual({ value: exact, low: exact, high: exact });
  });
});

test('an “unsure” answer never raises the estimate or its lower limit, and never lowers the upper one', async () => {
  const prediction = createPrediction(3000, 3);
  const drawn = drawChecks(prediction, 40);
  await fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = new Random(seed);
      const sure = drawn.map((check) => ({
        ...check,
        answer: random.drawUniform() < 0.85 ? check.guess : random.drawInteger(3),
      }));
      const unsure = sure.map((check) => (random.drawUniform() < 0.2 ? { ...check, answer: undefined } : check));
      const [before, after] = [sure, unsure].map(
        (checks) => computeAuditFindings(checks, tallyClasses(prediction)).accuracy,
      );
      expect([after.value <= before.value, after.low <= before.low, after.high >= before.high]).toEqual([
        true,
        true,
        true,
      ]);
    }),
  );
});

function replayAuditEvents(...events) {
  const prediction = createPrediction(500, 4);
  const classes = tallyClasses(prediction).map((size, slot) => ({
    id: prediction.classes[slot],
    name: '',
    color: '',
    slot,
    ...size,
  }));
  const checks = drawChecks(prediction, 30);
  const start = { type: 'start', frozen: { fingerprint: computePredictionFingerprint(prediction), classes, checks } };
  const createCorrectAnswer = (checkIndex) => ({
    type: 'answer',
    classId: prediction.classes[checks[checkIndex].guess],
  });
  const createEvent = (step) =>
    typeof step === 'number'
      ? createCorrectAnswer(step)
      : step === 'start'
        ? start
        : step === 'stop'
          ? { type: 'end', excludesUnanswered: true }
          : { type: step };
  return replayAudits(['start', ...events].map((step) => ({ kind: 'audit', event: createEvent(step), at: 1 })));
}

test('stopping early widens the interval and changes no estimate, also after an answer was retracted', () => {
  const answers = [...Array(20).keys()];
  const [stopped, retracted] = [[], [20, 'back']].map((extraSteps) =>
    computeAuditResult(replayAuditEvents(...answers, ...extraSteps, 'stop')[0], []),
  );
  for (const { checked, random, accuracy } of [stopped, retracted])
    expect([checked, random.hits, random.unsure, accuracy.value]).toEqual([20, random.drawn, 0, 1]);
  expect([stopped.unansweredCount, retracted.unansweredCount]).toEqual([1, 2]);
  expect(retracted.accuracy.low).toBeLessThan(stopped.accuracy.low);
});

test('an audit that was stored with its unanswered checks as unsure keeps its estimates', () => {
  const [audit] = replayAuditEvents(0, 1, 2, 'end');
  expect(computeAuditResult(audit, []).checked).toBe(4);
  expect(computeAuditResult(replayAuditEvents(0, 1, 2, 'back', 'back', 'end')[0], []).checked).toBe(4);
  expect(computeAuditResult(audit, []).accuracy.value).toBeLessThan(1);
});

test('answers are fixed once the estimates were shown, and a second audit resumes from them', () => {
  expect(replayAuditEvents(0, 1, 'back')[0].answers).toHaveLength(1);
  expect(replayAuditEvents(0, 1, 'end', 'back', 2)[0].answers).toHaveLength(2);
  expect(replayAuditEvents(0, 1, 'end', 'start', 'back', 2, 'end')).toMatchObject([
    { answers: { length: 3 }, looks: [2, 3] },
  ]);
  expect(replayAuditEvents('end')).toEqual([]);
  expect(replayAuditEvents(0, 1, 'end', 'start', 'end')).toEqual(replayAuditEvents(0, 1, 'end'));
});

test('percentages are rounded to the nearest, and a fraction below 1 is never shown as 100%', () => {
  expect([2 / 3, 0.9996, 1, 0.1405].map(formatProportion)).toEqual(['66.7%', '>99.9%', '100.0%', '14.1%']);
  expect(formatInterval({ low: 0.7349, high: 0.8881 })).toBe('73.5% to 88.8%');
});
