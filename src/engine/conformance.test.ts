import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { edgeCasePools, generateRandomWalks, sortNumbers } from '../../test/support/pools.ts';
import { toFeatureTable } from '../data/series/features.ts';
import { seriesFromRows } from '../data/series/from-rows.ts';
import { summarize } from '../data/series/series-set.ts';
import { models } from '../methods/models/index.ts';
import { findPipelineConflict } from '../methods/pipeline/pipeline.ts';
import { representations } from '../methods/representations/index.ts';
import { selectors } from '../methods/selectors/index.ts';
import { computeSum } from '../numerics/arrays.ts';
import { distances } from '../numerics/distances/index.ts';
import { Engine } from './engine.ts';

const POOLS = {
  ordinary: generateRandomWalks(40, 20),
  duplicates: generateRandomWalks(40, 20).map((_, i, rows) => rows[i % 3]),
  'identical series': Array(12).fill(generateRandomWalks(1, 20)[0]),
  'flat series': generateRandomWalks(20, 20).map((row, i) => (i % 2 ? row : row.map(() => i % 3))),
  'one series': generateRandomWalks(1, 20),
  'one sample': generateRandomWalks(15, 1),
  'gaps and unequal lengths': generateRandomWalks(20, 20).map((row, i) =>
    row.slice(i % 7).map((value, index) => (index === i % 5 ? null : value)),
  ),
  'two channels': generateRandomWalks(20, 20).map((row) => [row.slice(0, 10), row.slice(10)]),
};

/** Three well-separated clusters of shapes: item `i` is in cluster `i % 3`. */
const CLUSTERED_ROWS = generateRandomWalks(90, 24, 5).map((noise, i) =>
  noise.map((value, index) => 0.05 * value + 5 * Math.sin((index * ((i % 3) + 1)) / 4)),
);

/** `toFeatureTable` marks the pipelines that are run on the same rows as a feature table. */
function createPool(rows, { asTable: isTable } = {}) {
  const series = seriesFromRows(isTable ? rows.map((row) => row.flat()) : rows);
  return isTable
    ? toFeatureTable(series, {
        names: Array.from({ length: summarize(series).length.max }, (_, index) => `f${index}`),
        sparse: false,
      })
    : series;
}

const createEngine = (rows, pipeline) => new Engine(createPool(rows, pipeline));
const createLabels = (items, getClass) =>
  items.map((item) => ({ id: String(item + 1), label: `class ${getClass(item)}` }));

/** A method with its defaults, with each option of each choice, and with border examples. */
function listVariants(family, method) {
  const choices = Object.entries(method.settings).flatMap(([key, setting]) =>
    (setting.options ?? []).filter((option) => option !== setting.default).map((option) => ({ [key]: option })),
  );
  const borders = 'be' in method.settings ? [{ be: 3 }] : [];
  return [{}, ...choices, ...borders].map((settings) => ({ [family]: method.id, settings }));
}

/** Every method of the family under every distance that it can use, and its default under every representation. */
function listPipelines(family, methods) {
  return [
    ...methods.flatMap((method) => listVariants(family, method)),
    ...methods.flatMap(({ id }) => distances.slice(1).map((distance) => ({ [family]: id, distance: distance.id }))),
    ...representations.slice(1).flatMap((method) => listVariants('representation', method)),
    ...representations.map(({ id }) => ({ representation: id, asTable: true })),
  ]
    .filter((pipeline) => !findPipelineConflict(pipeline, { table: pipeline.asTable }))
    .map((pipeline) => [JSON.stringify(pipeline), pipeline]);
}

test.each(Object.entries({ representations, distances, selectors, models }))(
  '%s are described and have distinct ids',
  (_, methods) => {
    expect(new Set(methods.map(({ id }) => id)).size).toBe(methods.length);
    for (const { about } of methods.flatMap((method) => [method, ...Object.values(method.settings)]))
      expect(about).toMatch(/^\S.+\.$/);
  },
);

describe.each(listPipelines('selector', selectors))('selecting with %s', (_, pipeline) => {
  test.each(Object.entries(POOLS))('fills budgets of one, a third and everything on %s', async (_, rows) => {
    const engine = createEngine(rows, pipeline);
    for (const budget of [1, Math.ceil(rows.length / 3), rows.length]) {
      const { items, standsFor } = await engine.select({ ...pipeline, budget });
      expect(items).toHaveLength(budget);
      expect(new Set(items.filter((item) => item in rows)).size).toBe(budget);
      expect(Math.min(...standsFor)).toBeGreaterThanOrEqual(1);
      expect(computeSum(standsFor)).toBe(rows.length);
    }
  });

  test('repeats from a seed, whatever the engine did before', async () => {
    const reusedEngine = createEngine(POOLS.ordinary, pipeline);
    await reusedEngine.select({ ...pipeline, budget: 17, seed: 9 });
    await reusedEngine.select({ ...pipeline, budget: 3, seed: 4 });
    const options = { ...pipeline, budget: 8, seed: 4 };
    expect(await reusedEngine.select(options)).toEqual(await createEngine(POOLS.ordinary, pipeline).select(options));
  });

  test('never offers a labeled or skipped series, down to the last one', async () => {
    await fc.assert(
      fc.property(edgeCasePools, fc.double({ min: 0, max: 1, noNaN: true }), async (rows, fraction) => {
        const items = [...rows.keys()];
        const labels = createLabels(
          items.filter((item) => item % 4 === 1),
          () => 0,
        );
        const skip = items.filter((item) => item % 8 === 2).map((item) => String(item + 1));
        const candidates = items.filter((item) => item % 4 !== 1 && item % 8 !== 2);
        const budget = Math.max(1, Math.round(fraction * candidates.length));
        const batch = await createEngine(rows, pipeline).select({ ...pipeline, budget, labels, skip });
        expect(sortNumbers(batch.items)).toEqual(candidates.filter((item) => batch.items.includes(item)));
        expect(batch.items).toHaveLength(budget);
      }),
      { numRuns: 20 },
    );
  });
});

test.each(['auto', 'ward', 'kmeans', 'kmedoids', 'gmm', 'farthest-first'])(
  'a later batch of %s goes to the family that has no label',
  async (selector) => {
    const labels = createLabels([0, 1], (item) => item);
    const { items, standsFor } = await createEngine(CLUSTERED_ROWS).select({ selector, budget: 1, labels });
    expect([items[0] % 3, standsFor[0]]).toEqual([2, 30]);
  },
);

test('a batch has similar series next to each other', async () => {
  const { items } = await createEngine(CLUSTERED_ROWS).select({ selector: 'random', budget: 30 });
  expect(items.filter((item, i) => i > 0 && item % 3 !== items[i - 1] % 3)).toHaveLength(2);
});

describe.each(listPipelines('model', models))('predicting with %s', (_, pipeline) => {
  test.each(Object.entries(POOLS))('keeps the labels and gives everything a class on %s', async (_, rows) => {
    const engine = createEngine(rows, pipeline);
    const items = [...rows.keys()];
    for (const [labeled, classCount] of [
      [[0], 1],
      [items.filter((item) => item % 4 === 0), 1],
      [items.filter((item) => item % 4 < 2), 2],
      [items, 3],
    ]) {
      const labels = createLabels(labeled, (item) => item % classCount);
      const poolPrediction = await engine.predict({ ...pipeline, labels });
      const unseen = await engine.predict({ ...pipeline, labels, apply: engine.series });
      expect(labeled.map((item) => poolPrediction.classes[poolPrediction.classOf[item]])).toEqual(
        labels.map(({ label }) => label),
      );
      expect(items.filter((item) => poolPrediction.source[item])).toEqual(labeled);
      for (const { classes, classOf, confidence, basis } of [poolPrediction, unseen]) {
        expect(classOf.filter((number) => number in classes)).toHaveLength(rows.length);
        expect(confidence.every((value) => value >= 0 && value <= 1)).toBe(true);
        expect(
          basis.every((item, index) => poolPrediction.source[item] && poolPrediction.classOf[item] === classOf[index]),
        ).toBe(true);
      }
    }
  });

  test('classifies well-separated clusters, in the pool and outside it', async () => {
    const engine = createEngine(CLUSTERED_ROWS.slice(0, 60), pipeline);
    const labels = createLabels([0, 1, 2], (item) => item);
    for (const apply of [undefined, createPool(CLUSTERED_ROWS.slice(60), pipeline)]) {
      const { classOf } = await engine.predict({ ...pipeline, labels, apply });
      expect(classOf).toEqual(classOf.map((_, item) => item % 3));
    }
  });

  test('does not depend on the order of the labels', async () => {
    const labels = createLabels([3, 7, 11, 19, 30], (item) => item % 3);
    const predict = (orderedLabels) =>
      createEngine(POOLS.ordinary, pipeline).predict({ ...pipeline, labels: orderedLabels });
    expect(await predict(labels.toReversed())).toEqual(await predict(labels));
  });
});
