import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { generateEcg } from '../../../test/support/signals.ts';
import { seriesFromRows } from '../../data/series/from-rows.ts';
import { createMetadataColumns } from '../../data/series/metadata.ts';
import { getChannel } from '../../data/series/series-set.ts';
import { getValues } from '../../data/series/series-views.ts';
import { splitLabData } from '../../lab/data.ts';
import { Random } from '../../numerics/random.ts';
import { scoreAgainstGroundTruth } from '../evaluation/ground-truth.ts';
import { createOverlapPredicate } from './overlap.ts';
import { segmentRecordings } from './segment-recordings.ts';

const segmentValues = (values, options, metadata = {}, kind?) =>
  segmentRecordings(
    { series: { ...seriesFromRows([values], ['r']), kind, facts: createMetadataColumns([metadata]) } },
    options,
  );
const createRamp = (length) => Array.from({ length }, (_, index) => index);
const createNoise = (length, random = new Random(1)) => Array.from({ length }, () => random.drawNormal());

describe('windows', () => {
  it('contain exactly the samples that their ids name', async () => {
    const size = fc.integer({ min: 1, max: 30 });
    await fc.assert(
      fc.property(fc.integer({ min: 30, max: 99 }), size, size, (length, window, step) => {
        const { series } = segmentValues(createRamp(length), { window, step });
        expect(series.ids).toHaveLength(Math.floor((length - window) / step) + 1);
        series.ids.forEach((id, item) => {
          expect(id).toBe(`r:${item * step}-${item * step + window}`);
          expect([...getChannel(series, item, 0)]).toEqual(createRamp(window).map((index) => index + item * step));
        });
      }),
    );
  });

  it('accept durations, keep timestamps, and report omitted samples', () => {
    const values = createRamp(45).fill(Number.NaN, 10, 20);
    const { series, notes } = segmentValues(values, { window: '2.5s', step: '100%' }, { rate: 4, time: 100 });
    expect(series.facts.time).toEqual([100, 105, 107.5]);
    expect(notes.join()).toMatch(/1 piece with only gaps.*5 samples after/);
  });

  it('are limited by their count, and not by their total length', () => {
    const { series } = segmentValues(createRamp(150_000), { window: 100_000, step: 1 });
    expect([series.ids.length, getChannel(series, 50_000, 0).at(-1)]).toEqual([50_001, 149_999]);
    expect(() => segmentValues(new Float64Array(2_000_002), { window: 2, step: 1 })).toThrow('2,000,001 series');
  });

  it.each([
    [{ window: '2s' }, /--rate/],
    [{ window: 'wide' }, /not a length/],
    [{ window: 0 }, /shorter than one sample/],
    [{ window: 99_999 }, /shorter than one window/],
    [{ cut: 'beats' }, /--rate/],
    [{ cut: 'annotations' }, /without annotations/],
  ])('rejects %j', (options, message) => {
    expect(() => segmentValues(createRamp(50_000), options)).toThrow(message);
  });
});

it('segments by annotations, as whole spans or as windows', () => {
  const marks = [
    { start: 0, length: 25, text: 'wake' },
    { start: 25, length: 15, text: 'sleep' },
    { start: 98, length: 0, text: 'bell' },
  ];
  const unwindowed = segmentValues(createRamp(100), { cut: 'annotations' }, { marks });
  expect([unwindowed.series.ids, unwindowed.classes]).toEqual([
    ['r:0-25', 'r:25-40', 'r:82-100'],
    ['wake', 'sleep', 'bell'],
  ]);
  expect(segmentValues(createRamp(100), { cut: 'annotations', window: 10 }, { marks }).classes).toEqual([
    'wake',
    'wake',
    'sleep',
    'bell',
  ]);
  expect(segmentValues(createRamp(50), { window: 12 }, { marks }).classes).toEqual(['wake', 'wake', 'sleep', null]);
});

describe('events', () => {
  it.each([undefined, 'sound'])('finds each burst on a drifting baseline, and none in noise (%s)', (kind) => {
    const starts = [3000, 9000, 9900, 31_000];
    const background = createNoise(40_000).map((value, index) => value + 500 + index / 4000);
    const values = background.map(
      (value, index) =>
        value + (starts.some((start) => index >= start && index < start + 300) ? 12 * Math.sin(index) : 0),
    );
    const { series } = segmentValues(values, { cut: 'events', threshold: kind ? 2.5 : 4 }, { rate: 4000 }, kind);
    expect(series.facts.anchor.map((anchor) => starts.findLast((start) => start <= anchor))).toEqual(starts);
    for (const [i, start] of starts.entries())
      expect(series.facts.start[i] <= start && series.facts.end[i] >= start + 300).toBe(true);
    expect(() => segmentValues(background, { cut: 'events' }, { rate: 4000 }, kind)).toThrow('--threshold');
  });
});

it('finds flat pulses of any length, and not the background between them', () => {
  for (const width of [30, 400, 2500]) {
    const values = createNoise(20_000).map(
      (value, index) => value + 50 + (index % 7000 >= 1000 && index % 7000 < 1000 + width ? 700 : 0),
    );
    const { start, end } = segmentValues(values, { cut: 'events' }).series.facts;
    const boundErrors = [1000, 8000, 15_000].flatMap((first, pulse) => [
      start[pulse] - first,
      end[pulse] - first - width,
    ]);
    expect([start.length, Math.max(...boundErrors.map(Math.abs)) < 30]).toEqual([3, true]);
  }
});

describe('beats', () => {
  it('are distinguished from T waves that are taller', () => {
    const { values, beats, rate } = generateEcg({ count: 90 });
    for (const { sample } of beats)
      for (let index = -30; index < 30; index++)
        values[sample + 62 + index] += 0.95 * Math.exp(-0.5 * (index / 7) ** 2);
    expect(segmentValues(values, { cut: 'beats' }, { rate }).series.ids).toHaveLength(90);
  });

  it.each([100, 128, 250, 1000])(
    'are found at %i Hz, inverted, with baseline wander, mains hum and a dropout',
    (rate) => {
      const { values, beats } = generateEcg({ rate });
      const [from, to] = [beats[200].sample + Math.round(0.45 * rate), beats[210].sample + Math.round(0.45 * rate)];
      const distorted = values
        .map(
          (value, index) =>
            -900 * (value + Math.sin((2 * index) / rate) + 0.3 * Math.sin((100 * Math.PI * index) / rate)),
        )
        .fill(Number.NaN, from, to);
      const { anchor } = segmentValues(distorted, { cut: 'beats' }, { rate }).series.facts;
      const expected = beats.filter(({ sample }) => sample < from || sample > to);
      expect(anchor).toHaveLength(expected.length);
      expect(Math.max(...anchor.map((sample, i) => Math.abs(sample - expected[i].sample))) / rate).toBeLessThan(0.025);
    },
  );

  it('are not found in noise or silence', () => {
    for (const values of [createNoise(20_000), Array(20_000).fill(3)])
      expect(() => segmentValues(values, { cut: 'beats' }, { rate: 250 })).toThrow('without a heartbeat');
  });
});

describe('overlapping windows', () => {
  const createWindowDataset = (step) => {
    const { series } = segmentValues(createRamp(3000), { window: 20, step });
    return { series, classes: series.ids.map((_, item) => `${item % 2}`) };
  };

  it('never share a sample between the Lab’s pool and its test split', async () => {
    await fc.assert(
      fc.property(
        fc.integer({ min: 2, max: 25 }),
        fc.nat(),
        fc.constantFrom('random', 'later'),
        (step, seed, split) => {
          const { pool, test } = splitLabData({ name: 'r', train: createWindowDataset(step) }, 30, seed, split);
          const poolValues = new Set(getValues(pool.series));
          expect(getValues(test.series).some((value) => poolValues.has(value))).toBe(false);
          expect(test.classes.length).toBeGreaterThan(0.35 * pool.classes.length);
          if (split === 'later') expect(getValues(test.series)[0]).toBeGreaterThan(getValues(pool.series).at(-1));
        },
      ),
      { numRuns: 30 },
    );
  });

  it('are not scored where they overlap a label', () => {
    const { series, classes } = createWindowDataset(5);
    const overlaps = createOverlapPredicate(series, [10]);
    const predictedClasses = Int32Array.from(classes, Number);
    expect(
      scoreAgainstGroundTruth(
        classes,
        ['0', '1'],
        predictedClasses,
        (item) => item === 10,
        (item) => overlaps(series, item),
      ).scored,
    ).toBe(classes.length - 7);
  });
});
