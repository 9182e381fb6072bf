import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { generateRandomWalks } from '../../test/support/pools.ts';
import { seriesFromRows } from '../data/series/from-rows.ts';
import { Engine } from '../engine/engine.ts';
import { selectors } from '../methods/selectors/index.ts';
import { compare, curveOf, labelsNeeded } from './analysis.ts';
import { computeLabDataChecksum, splitLabData } from './data.ts';
import { planExperiment, simulate } from './lab.ts';
import { readSetup, writeSetup } from './lab-setup.ts';
import { getTrial, parseBudgets } from './setup.ts';

function createLabeledDataset(count, seed) {
  const rows = generateRandomWalks(count, 12, seed);
  return {
    series: seriesFromRows(rows),
    classes: rows.map((row) => (row[11] > 2 ? 'up' : row[5] > 0 ? 'level' : 'down')),
  };
}

const data = [
  { name: 'split', train: createLabeledDataset(50, 1), test: createLabeledDataset(40, 2) },
  { name: 'whole', train: createLabeledDataset(60, 3) },
];

test('every trial equals selecting and predicting on a new engine, though trials share their work', async () => {
  const pipelines = [
    ...selectors.map(({ id }) => ({ selector: id })),
    { selector: 'ward', model: 'llgc' },
    { selector: 'ward', model: 'gfhf' },
    { selector: 'random', representation: 'shape', distance: 'dtw' },
  ];
  const setup = planExperiment(data, { pipelines, budgets: ['10%', '45%'], seeds: [3, 8] });
  const { accuracies } = await simulate(data, setup);
  for (const [trialIndex, accuracy] of accuracies.entries()) {
    const trial = getTrial(setup, trialIndex);
    const [pipeline, seed] = [pipelines[trial.pipeline], setup.seeds[trial.seed]];
    const { pool, test: unseen } = splitLabData(data[trial.dataset], setup.holdOut, seed);
    const engine = new Engine(pool.series);
    const { items } = await engine.select({ ...pipeline, seed, budget: setup.budgets[trial.budget] ?? '100%' });
    const labels = items.map((item) => ({ id: pool.series.ids[item], label: pool.classes[item] }));
    const { classes, classOf } = await engine.predict({ ...pipeline, seed, labels, apply: unseen.series });
    expect(accuracy).toBe(
      unseen.classes.filter((truth, item) => truth === classes[classOf[item]]).length / unseen.classes.length,
    );
  }
});

test('a resumed run does only what is missing, and ends the same', async () => {
  const setup = planExperiment(data, { budgets: ['5', '10'] });
  const { accuracies } = await simulate(data, setup);
  let completedCount = 0;
  const resumed = await simulate(data, setup, {
    resume: accuracies.map((accuracy, trial) => (trial % 3 ? accuracy : Number.NaN)),
    onTrial: () => completedCount++,
  });
  expect(resumed.accuracies).toEqual(accuracies);
  expect(completedCount).toBe(accuracies.length / 3);
});

test('the held-out set is disjoint from the pool, stratified, and has no missing class', async () => {
  await fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 10, max: 90 }), (seed, holdOut) => {
      const { series, classes } = createLabeledDataset(60, 3);
      const { pool, test: heldOut } = splitLabData(
        { name: '', train: { series, classes: classes.with(0, null) } },
        holdOut,
        seed,
      );
      expect([...pool.series.ids, ...heldOut.series.ids].sort()).toEqual(series.ids.slice(1).sort());
      for (const className of new Set(classes)) {
        const countClass = (classNames) => classNames.filter((other) => other === className).length;
        expect(Math.abs(countClass(heldOut.classes) - (countClass(classes.slice(1)) * holdOut) / 100)).toBeLessThan(
          1.5,
        );
      }
    }),
  );
});

test('a checksum changes with a value, a class or the split', () => {
  const { train, test: other } = data[0];
  const modified = { ...train, series: { ...train.series, values: train.series.values.with(7, 0) } };
  const variants = [
    { train },
    { train, test: other },
    { train: modified },
    { train: { ...train, classes: train.classes.with(0, 'odd') } },
  ];
  expect(new Set(variants.map(computeLabDataChecksum)).size).toBe(variants.length);
});

test('budgets expand an ellipsis, and do not mix counts with percentages', () => {
  expect(parseBudgets('0.1%, 0.2%, ..., 0.5% 2 %')).toEqual(['0.1%', '0.2%', '0.3%', '0.4%', '0.5%', '2%']);
  expect(() => parseBudgets('10, 20%')).toThrow('"10" does not fit');
  expect(() => parseBudgets('1, 2, ..., 99999999')).toThrow('from 1 to 500');
});

test('an experiment that cannot finish is refused before it starts', () => {
  expect(() => planExperiment(data, { budgets: ['45'] })).toThrow(/whole: .*only 42/);
  expect(() =>
    planExperiment(data, { pipelines: [{ selector: 'ward' }, { selector: 'ward', settings: { be: '0' } }] }),
  ).toThrow('listed twice');
});

test('a set-up file reads back, and a damaged or newer one is refused', () => {
  const setup = planExperiment(data);
  const parseSetupText = (text) => readSetup({ name: 'setup.json', bytes: new TextEncoder().encode(text) });
  expect(parseSetupText(writeSetup(setup))).toEqual(setup);
  expect(() => parseSetupText(writeSetup(setup).slice(0, 90))).toThrow('damaged');
  expect(() => parseSetupText(writeSetup({ ...setup, seeds: 'many' }))).toThrow('seeds');
  expect(() => parseSetupText(writeSetup({ ...setup, version: 2 }))).toThrow('newer version');
});

describe('the analysis', () => {
  const setup = {
    datasets: [{ name: 'only', poolSize: 100 }],
    pipelines: [{ selector: 'ward' }, { selector: 'random' }],
    budgets: ['10%', '20%'],
    seeds: [0, 1],
  };
  // For each seed: Ward at two budgets and with all labels, then random.
  const results = { setup, accuracies: Float64Array.of(0.6, 0.8, 0.9, 0.4, 0.9, 0.9, 0.6, 0.8, 0.9, 0.6, 0.7, 0.9) };

  test('gives means, bands and the labels needed', () => {
    const curve = curveOf(results, 0, 1);
    expect(curve.points[0]).toMatchObject({
      count: 10,
      mean: 0.5,
      least: 0.4,
      most: 0.6,
      deviation: expect.closeTo(Math.SQRT2 / 10),
    });
    expect([0.4, 0.65, 0.8, 0.85].map((accuracy) => labelsNeeded(curve, accuracy))).toEqual([10, 15, 20, undefined]);
  });

  test('counts a tie as no win', () => {
    expect(compare(results)).toMatchObject({
      over: 'budgets',
      wins: [1, undefined],
      ranking: { meanRanks: [1.25, 1.75], groups: [[0, 1]] },
    });
  });
});
