import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/support/close.ts';
import { createPoints, generateRandomWalks } from '../../../test/support/pools.ts';
import { createSyntheticWindows } from '../../../test/support/synthetic-views.ts';
import { currentThreadExecutor, ignoreProgress } from '../../common/parallel.ts';
import { seriesFromRows } from '../../data/series/from-rows.ts';
import { subsetSeries } from '../../data/series/series-set.ts';
import { computeMean, computeSum, selectByRank } from '../../numerics/arrays.ts';
import { getPointRow } from '../../numerics/points.ts';
import { Random } from '../../numerics/random.ts';
import { resampleInto } from '../../numerics/signal/resampling.ts';
import { createMelEdges, Spectrograph } from '../../numerics/signal/spectrogram.ts';
import { createBandPowerExtractor } from './band-powers.ts';
import { condenseSeries } from './condensation.ts';
import { FeatureExtractor, planChannels } from './extractor.ts';
import { countChannelFeatures, getExtractedShape, planFeatureLayout } from './feature-budget.ts';
import { embedSound, fitSoundEmbedding } from './sound.ts';

test('any shape has either every feature, or a budget in which each channel has some of each view', async () => {
  const lengths = fc.double({ min: 0, max: 31, noNaN: true }).map((exponent) => Math.ceil(2 ** exponent));
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 512 }), lengths, (channels, length) => {
      const layout = planFeatureLayout(channels, length);
      const fullCount = channels * computeSum(countChannelFeatures(layout.length));
      expect(layout.budget === undefined).toBe(fullCount <= 150_000 && length <= 2 ** 20);
      if (!layout.budget) return;
      const shape = getExtractedShape(layout, channels);
      expect(shape.channelCount * computeSum(layout.budget)).toBeLessThanOrEqual(2 ** 14);
      expect(shape.channelCount * shape.length).toBeLessThanOrEqual(2 ** 22);
      expect(Math.min(...layout.budget)).toBeGreaterThan(0);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('selecting by rank equals sorting, also with ties and after an earlier selection', async () => {
  const arrays = fc.array(fc.integer({ min: -20, max: 20 }), { minLength: 1, maxLength: 200, size: 'max' });
  await fc.assert(
    fc.property(arrays, fc.tuple(fc.nat(), fc.nat()), (numbers, draws) => {
      const values = Float64Array.from(numbers);
      const [sorted, ranks] = [values.toSorted(), draws.map((draw) => draw % values.length)];
      expect(ranks.map((rank) => selectByRank(values, rank))).toEqual(ranks.map((rank) => sorted[rank]));
    }),
    { seed: 1 },
  );
});

test('a budget keeps one feature from each stratum of each channel’s full features', () => {
  const [channels, length] = [3, 40];
  const points = { ...createPoints(generateRandomWalks(4, channels * length)), channels };
  const plans = planChannels(points, { length }, new Random(1));
  const extractViews = (layout) => {
    const extractor = new FeatureExtractor(plans, layout);
    const row = new Float64Array(computeSum(extractor.views));
    extractor.writeFeatures(points, 2, row, new Float64Array(2 * channels));
    return extractor.views.map((count, view) => [
      ...row.subarray(computeSum(extractor.views.slice(0, view))).subarray(0, count),
    ]);
  };
  const counts = countChannelFeatures(length);
  const budget = [counts[0] / 96, counts[1] / 84, counts[2], 2];
  const [fullViews, keptViews] = [extractViews({ length }), extractViews({ length, budget })];
  for (const [view, features] of fullViews.entries()) {
    const stratumSize = counts[view] / budget[view];
    for (const [index, value] of keptViews[view].entries())
      expect(features.slice(index * stratumSize, (index + 1) * stratumSize)).toContain(value);
  }
});

test('the strongest band rises with a tone’s frequency, and has four times the power at twice the amplitude', () => {
  const computeBandPowers = createBandPowerExtractor(2000, 16);
  const analyseTone = (frequency, amplitude = 1) =>
    computeBandPowers(new Float64Array(2000).map((_, index) => amplitude * Math.sin(frequency * index)));
  const peaks = [0.02, 0.1, 0.5, 2]
    .map((frequency) => analyseTone(frequency))
    .map((powers) => powers.indexOf(Math.max(...powers)));
  expect(peaks.slice(1).every((peak, index) => peak > peaks[index])).toBe(true);
  expect(analyseTone(0.5, 2)[peaks[2]] - analyseTone(0.5)[peaks[2]]).toBeCloseTo(Math.log(4), 6);
});

test('condensation gives block means, block deviations and centred excerpts, and skips gaps', () => {
  const channels = generateRandomWalks(2, 1600).map((walk) => walk.map((value) => 1e6 + value));
  channels[1][5] = Number.NaN;
  const { values } = condenseSeries(seriesFromRows([channels]), 1600, 32);
  const expected = channels.flatMap((samples) => {
    const blocks = Array.from({ length: 32 }, (_, block) =>
      samples.slice(50 * block, 50 * block + 50).filter(Number.isFinite),
    );
    const centre = (block) => block.map((value) => value - computeMean(block));
    const excerptStarts = Array.from({ length: 8 }, (_, index) => Math.floor(((index + 0.5) * 1596) / 8));
    return [
      ...blocks.map(computeMean),
      ...blocks.map((block) => Math.hypot(...centre(block)) / Math.sqrt(block.length)),
      ...excerptStarts.flatMap((start) => centre(samples.slice(start, start + 4))),
    ];
  });
  expectClose(values, expected, 1e-8, 1);
});

test('a signal that is read by range gives the same spectrogram and resampling as one in memory', () => {
  const values = Float64Array.from(generateRandomWalks(1, 999)[0]);
  const [inMemory, byRange] = [values, { length: 999, readRange: (start, end) => values.slice(start, end) }].map(
    (signal) => {
      const resampled = new Float64Array(37);
      resampleInto(resampled, signal);
      return [
        resampled,
        new Spectrograph({ seconds: 0.01, edges: createMelEdges(8, 4000) }, 8000).computeSpectrogram(signal, 9),
      ];
    },
  );
  expect(byRange).toEqual(inMemory);
});

test('clips get the same vectors in any block of a large pool as alone', { timeout: 120_000 }, async () => {
  const count = 8200;
  const { series } = createSyntheticWindows({
    count,
    length: 32,
    kind: 'sound',
    facts: { rate: Array(count).fill(500) },
  });
  const context = [currentThreadExecutor, ignoreProgress];
  const { state } = await fitSoundEmbedding(series, new Random(0), ...context);
  const items = Int32Array.of(0, 8191, 8192, 8199);
  const [whole, subset] = [
    await embedSound(series, state, ...context),
    await embedSound(subsetSeries(series, items), state, ...context),
  ];
  expect([...items].flatMap((item) => [...getPointRow(whole, item)])).toEqual([...subset.values]);
  expect(new Set(subset.values).size).toBeGreaterThan(200);
});
