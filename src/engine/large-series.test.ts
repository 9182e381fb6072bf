import { describe, expect, test } from 'vitest';
import { computeNoise, createSyntheticWindows } from '../../test/support/synthetic-views.ts';
import { getChannel, subsetSeries } from '../data/series/series-set.ts';
import { materializeSeries } from '../data/series/series-views.ts';
import { computeMean, createIndexRange, findIndices } from '../numerics/arrays.ts';
import { Classifier } from './classifier.ts';
import { Engine } from './engine.ts';
import { findDefaultJobsRefusal } from './forecast.ts';
import { readModel, writeModel } from './inference/model-file.ts';
import { fitTextureModel, isTextureOutlier } from './inference/texture.ts';

/** Noise, with a tone in the first `activeCount` channels whose frequency depends on `item % 2`. */
const createTones = (count, channels, length, activeCount) =>
  createSyntheticWindows({
    count,
    channels,
    length,
    computeSample: (position, item) =>
      computeNoise(position) +
      (position % channels < activeCount
        ? 2000 * Math.sin((item % 2 ? 0.3 : 0.9) * Math.floor(position / channels))
        : 0),
  });

const labelItems = (items) => items.map((item) => ({ id: `${item}`, label: `${item % 2}` }));
const measureAccuracy = ({ classes, classOf }) =>
  computeMean(Array.from(classOf, (classIndex, item) => Number(classes[classIndex] === `${item % 2}`)));

test.each([
  ['64 channels, with the class in 4', 60, 64, 128, 4, 8],
  ['512 channels, with the class in 32', 30, 512, 48, 32, 6],
  ['over a million samples', 6, 1, 1_100_000, 1, 2],
])(
  'Auto learns from series of %s, and so does its saved model',
  { timeout: 120_000 },
  async (_, count, channels, length, activeCount, budget) => {
    const { series } = createTones(count + 2, channels, length, activeCount);
    const engine = new Engine(subsetSeries(series, createIndexRange(count)));
    const labels = labelItems((await engine.select({ budget })).items);
    expect(measureAccuracy(await engine.predict({ labels }))).toBeGreaterThan(0.9);
    const classifier = new Classifier(await readModel(await writeModel(await engine.train({ labels }))));
    expect(measureAccuracy(await classifier.answer(subsetSeries(series, Int32Array.of(count, count + 1))))).toBe(1);
  },
);

test('among 512 channels, new series are rarely texture outliers by chance, and one with a flat channel is', () => {
  const series = materializeSeries(createSyntheticWindows({ count: 71, channels: 512, length: 32 }).series);
  getChannel(series, 70, 300).fill(0);
  const texture = fitTextureModel(subsetSeries(series, createIndexRange(50)));
  const outliers = findIndices(71, (item) => isTextureOutlier(texture, series, item));
  expect(outliers).toContain(70);
  expect(outliers.length).toBeLessThan(4);
});

test('views and dense series give the same batch, profiles and model', async () => {
  const { series } = createTones(20, 3, 50, 1);
  const [fromViews, fromDense] = await Promise.all(
    [series, materializeSeries(series)].map(async (pool) => {
      const engine = new Engine(pool);
      const batch = await engine.select({ budget: 4 });
      const labels = labelItems(batch.items);
      return [batch, engine.profiles(await engine.predict({ labels })), await engine.train({ labels })];
    }),
  );
  expect(fromViews).toEqual(fromDense);
});

test('profiles read a sample of each class', () => {
  const count = 2000;
  const { series, reads } = createSyntheticWindows({ count, length: 1_000_000, computeSample: (_, item) => item % 2 });
  const classOf = new Int32Array(count).map((_, item) => item % 2);
  const profiles = new Engine(series).profiles({ classOf, basis: classOf });
  expect(profiles.map(({ channels: [{ low, high }] }) => [Math.min(...low), Math.max(...high)])).toEqual([
    [0, 0],
    [1, 1],
  ]);
  expect(reads.byteCount).toBeLessThan(0.05 * 2e6 * count);
});

test.each([1, 3])('picking all of %i long series reads no sample, and is forecast to be immediate', async (count) => {
  const { series, reads } = createSyntheticWindows({ count, channels: 20, length: 50_000_000 });
  const engine = new Engine(series);
  expect(engine.forecast({ budget: '100%' }).select).toBe(0);
  expect(await engine.select({ budget: '100%' })).toEqual({
    items: [...createIndexRange(count)],
    standsFor: Array(count).fill(1),
  });
  expect(reads.byteCount).toBe(0);
});

describe('from the shape alone', () => {
  const TARGETS = [
    { count: 3600, length: 144_000, kind: 'sound' },
    { count: 960, channels: 20, length: 7680 },
    { count: 302_400, channels: 3, length: 100 },
  ];

  test.each(TARGETS)('the defaults are accepted for %o', (shape) => {
    const { series, reads } = createSyntheticWindows(shape);
    expect(findDefaultJobsRefusal(series)).toBeUndefined();
    expect(new Engine(series).forecast({ budget: 30 }).select).toBeLessThan(300);
    expect(reads.byteCount).toBe(0);
  });

  test.each(['raw', 'shape', 'pca'])(
    '%s is refused where it would load the pool, and Auto is suggested',
    async (representation) => {
      const { series, reads } = createSyntheticWindows(TARGETS[0]);
      const engine = new Engine(series);
      const refusal = /need about [\d.]+ GB of memory.* auto with the auto representation would take/;
      await expect(engine.select({ representation, budget: 30 })).rejects.toThrow(refusal);
      await expect(engine.predict({ representation, labels: labelItems([0, 1]) })).rejects.toThrow(refusal);
      await expect(engine.prepare({ representation })).rejects.toThrow(refusal);
      expect(reads.byteCount).toBe(0);
    },
  );

  test('raw is refused where its rows fit but their search does not, and runs on fewer channels', () => {
    const engine = new Engine(createSyntheticWindows(TARGETS[1]).series);
    expect(() => engine.forecast({ representation: 'raw', budget: 30 })).toThrow(/GB of memory/);
    expect(engine.forecast({ representation: 'raw', budget: 30, modelChannels: ['1', '2'] }).select).toBeGreaterThan(0);
  });

  test('a pool that is too large for the defaults is refused with a count that is accepted', () => {
    const createPool = (count) => createSyntheticWindows({ count, channels: 512, length: 64 }).series;
    const findRefusal = (count) => findDefaultJobsRefusal(createPool(count));
    const [, countText] = /Import at most ([\d,]+) of them, or keep fewer channels/.exec(findRefusal(200_000));
    const maxCount = Number(countText.replaceAll(',', ''));
    expect([findRefusal(maxCount), findRefusal(maxCount + 1)]).toEqual([
      undefined,
      expect.stringContaining('GB of memory'),
    ]);
    expect(new Engine(createPool(maxCount)).forecast({ budget: 30 }).select).toBeGreaterThan(0);
  });
});
