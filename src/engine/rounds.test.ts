import { describe, expect, test } from 'vitest';
import { generateRandomWalks, sortNumbers } from '../../test/support/pools.ts';
import { toFeatureTable } from '../data/series/features.ts';
import { seriesFromRows } from '../data/series/from-rows.ts';
import { planExperiment, simulate } from '../lab/lab.ts';
import { hasConverged } from '../methods/evaluation/rounds.ts';
import { Random } from '../numerics/random.ts';
import { Engine } from './engine.ts';

const RAW = { representation: 'raw' };
const rows = generateRandomWalks(120, 10);
const series = seriesFromRows(rows);
const truth = rows.map((row) => (row[9] > 1.5 ? 'up' : row[4] > 0 ? 'level' : 'down'));
const createLabels = (items, round) => items.map((item) => ({ id: series.ids[item], label: truth[item], round }));

async function labelInRounds(engine, pipeline, sizes, seed = 0) {
  const labels = [];
  for (const [round, budget] of sizes.entries())
    labels.push(...createLabels((await engine.select({ ...pipeline, budget, labels, seed })).items, round));
  return labels;
}

test('margin picks the series with the smallest decision values', async () => {
  const line = seriesFromRows(Array.from({ length: 101 }, (_, index) => [index]));
  const labels = [
    { id: '11', label: 'low' },
    { id: '71', label: 'high' },
  ];
  const { items, note } = await new Engine(line).select({
    ...RAW,
    selector: 'margin',
    model: 'svm',
    budget: 3,
    labels,
  });
  expect([sortNumbers(items), note]).toEqual([[39, 40, 41], undefined]);
});

test('with one class, margin covers the data and says so', async () => {
  const engine = new Engine(series);
  const options = { ...RAW, model: 'svm', budget: 5, labels: [{ id: '1', label: 'only' }] };
  const { note, ...batch } = await engine.select({ ...options, selector: 'margin' });
  expect(note).toContain('Only one class');
  expect(await engine.select({ ...options, selector: 'auto' })).toEqual({ ...batch, note });
});

describe.each([{ model: 'svm' }, { model: 'svm-lrt' }, { model: 'svm-lrt', settings: { space: 'kernel' } }])(
  '%o',
  (model) => {
    const pipeline = { ...RAW, ...model, selector: 'margin' };

    test('follows from the labels and their rounds alone: after undoing, and on a new engine', async () => {
      const reusedEngine = new Engine(series);
      const labels = await labelInRounds(reusedEngine, pipeline, [9, 5, 5, 5]);
      for (const kept of [labels, labels.slice(0, -7), labels.toSpliced(2, 1), labels]) {
        expect(await reusedEngine.predict({ ...pipeline, labels: kept })).toEqual(
          await new Engine(series).predict({ ...pipeline, labels: kept }),
        );
      }
    });

    test('is run by the Lab as by hand', async () => {
      const data = [{ name: 'walks', train: { series, classes: truth }, test: { series, classes: truth } }];
      const setup = planExperiment(data, {
        pipelines: [pipeline],
        budgets: ['9', '17'],
        seeds: [0],
        rounds: { size: '5', start: 'selector' },
      });
      const engine = new Engine(series);
      const { classes, classOf } = await engine.predict({
        ...pipeline,
        labels: await labelInRounds(engine, pipeline, [9, 5, 3]),
        apply: series,
      });
      expect((await simulate(data, setup)).accuracies[1]).toBe(
        truth.filter((className, item) => className === classes[classOf[item]]).length / truth.length,
      );
    });
  },
);

test('a review counts changed predictions and new classes, reuses valid summaries, and detects convergence', async () => {
  const engine = new Engine(seriesFromRows(Array.from({ length: 101 }, (_, index) => [index])));
  const labeledItems = [
    [0, 'low'],
    [99, 'high'],
    [5, 'low'],
    [96, 'high'],
    [1, 'low'],
    [2, 'low'],
    [3, 'low'],
  ];
  const options = {
    ...RAW,
    model: '1nn',
    labels: labeledItems.map(([item, label], round) => ({ id: String(item + 1), label, round })),
  };
  const rounds = await engine.review(options);
  expect(rounds.map(({ flipped }) => flipped)).toEqual([0, 50, 3, 2, 0, 0, 0]);
  expect(rounds.map(({ newClasses }) => newClasses.join())).toEqual(['low', 'high', '', '', '', '', '']);
  expect([hasConverged(rounds.slice(0, -1)), hasConverged(rounds)]).toEqual([false, true]);

  const marked = rounds.map((round) => ({ ...round, flipped: -1 }));
  const changed = await engine.review({
    ...options,
    labels: options.labels.with(5, { ...options.labels[5], label: 'high' }),
    known: marked,
  });
  expect(changed.map(({ flipped }) => flipped < 0)).toEqual([true, true, true, true, true, false, false]);
});

describe('a feature table', () => {
  const random = new Random(3);
  // Only the first of twenty features matters, and it has the smallest unit.
  const values = Array.from({ length: 400 }, () =>
    Array.from({ length: 20 }, (_, index) => random.drawUniform(-1, 1) * (index ? 1000 : 0.001)),
  );
  const table = toFeatureTable(seriesFromRows(values), {
    names: values[0].map((_, index) => `f${index}`),
    sparse: false,
  });
  const labels = values.slice(0, 60).map((row, item) => ({ id: table.ids[item], label: String(row[0] > 0) }));

  test('is scaled by column, and the default finds the features that matter', async () => {
    const countErrors = async (pipeline) => {
      const { classes, classOf } = await new Engine(table).predict({ ...pipeline, labels });
      return values.filter((row, item) => String(row[0] > 0) !== classes[classOf[item]]).length;
    };
    const [auto, scaled, raw] = [
      await countErrors({}),
      await countErrors({ model: 'svm', representation: 'scaled' }),
      await countErrors({ ...RAW, model: 'svm' }),
    ];
    expect(auto).toBeLessThan(scaled / 1.5);
    expect(scaled).toBeLessThan(raw / 2);
  });

  test('takes no method that assumes time, and no series as new items', async () => {
    const engine = new Engine(table);
    for (const pipeline of [{ representation: 'shape' }, { distance: 'dtw' }])
      await expect(engine.predict({ ...pipeline, labels })).rejects.toThrow('only for series');
    await expect(engine.predict({ labels, apply: seriesFromRows(values) })).rejects.toThrow('cannot go together');
  });
});
