import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { generateEcg } from '../../../test/support/signals.ts';
import { createFileRecording } from '../../../test/support/views.ts';
import { Random } from '../../numerics/random.ts';
import { interpolateGaps } from '../../numerics/signal/resampling.ts';
import { segmentByBeats } from './beats.ts';
import { createChannelReader, splitIntoBlocks } from './blocks.ts';
import { findEvents } from './events.ts';
import { segmentRecordings } from './segment-recordings.ts';

const createInput = (channels, fields) => ({
  length: channels[0].length,
  channelCount: channels.length,
  readRange: (channel, start, end) => channels[channel].subarray(start, end),
  progress() {},
  ...fields,
});
const fraction = fc.nat(1000).map((count) => count / 1000);
/** Gaps as a start and a length, in fractions of the recording. */
const gapList = fc.array(fc.tuple(fraction, fraction), { maxLength: 2 });

function insertGaps(values, gaps, maxFraction) {
  for (const [start, length] of gaps)
    values.fill(Number.NaN, start * values.length, (start + maxFraction * length) * values.length);
  return values;
}

test('a block has the gaps interpolated as in the whole channel', async () => {
  await fc.assert(
    fc.property(gapList, fc.integer({ min: 1, max: 40 }), fc.nat(3), (gaps, coreLength, margin) => {
      const values = insertGaps(
        new Float64Array(60).map((_, index) => Math.sin(index)),
        gaps,
        1,
      );
      const input = createInput([values], { coreLength });
      const readChannel = createChannelReader(input, 0);
      for (const block of splitIntoBlocks(input, margin))
        expect(readChannel(block).values).toEqual(interpolateGaps(values).subarray(block.start, block.end));
    }),
  );
});

test('block bounds neither lose, double nor move a beat', async () => {
  const scenario = fc.record({
    rate: fc.constantFrom(100, 250, 360, 1000),
    seed: fc.nat(),
    coreSeconds: fc.integer({ min: 2, max: 50 }),
    noise: fc.constantFrom(0, 0.05, 0.15),
    gaps: gapList,
  });
  await fc.assert(
    fc.property(scenario, ({ rate, seed, coreSeconds, noise, gaps }) => {
      const { values, beats } = generateEcg({ rate, seed, count: 110 });
      const random = new Random(seed);
      // The gain drifts, so statistics of single blocks would differ from the recording's.
      const first = values.map((value, index) => value * (1 + (3 * index) / values.length));
      const channels = [insertGaps(first, gaps, 0.4), values.map((value) => random.drawNormal(-value, noise))];
      const findAnchors = (coreLength?) =>
        segmentByBeats(createInput(channels, { rate, coreLength })).map(({ anchor }) => anchor);
      const [actual, expected] = [findAnchors(coreSeconds * rate), findAnchors()];
      expect(expected.length).toBeGreaterThan(beats.length / 2);
      expect(actual).toHaveLength(expected.length);
      // Beats are aligned by the first lead, so in its gaps their exact sample depends on rounding.
      for (const [index, anchor] of expected.entries())
        expect(Math.abs(actual[index] - anchor)).toBeLessThanOrEqual(Number.isNaN(first[anchor]) ? 0.17 * rate : 0);
    }),
    { numRuns: 12 },
  );
});

test('block bounds neither lose, double nor move an event', async () => {
  const scenario = fc.record({
    kind: fc.constantFrom(undefined, 'sound'),
    window: fc.constantFrom(undefined, 64),
    seed: fc.nat(),
    coreLength: fc.integer({ min: 50, max: 9000 }),
    gaps: gapList,
  });
  await fc.assert(
    fc.property(scenario, ({ seed, coreLength, gaps, ...fields }) => {
      const random = new Random(seed);
      const channels = [0, 1].map(() => {
        const values = new Float64Array(30_000).map((_, index) => random.drawNormal(index / 3000, 1));
        for (let start = random.drawInteger(900); start < values.length; start += 900 + random.drawInteger(2000)) {
          const [end, amplitude] = [start + 20 + random.drawInteger(400), random.drawUniform(3, 30)];
          for (let index = start; index < end; index++) values[index] += amplitude * Math.sin(index);
        }
        return values;
      });
      insertGaps(channels[0], gaps, 0.2);
      const expected = findEvents(createInput(channels, { ...fields, rate: 1000 }));
      expect(expected.length).toBeGreaterThan(2);
      expect(findEvents(createInput(channels, { ...fields, rate: 1000, coreLength }))).toEqual(expected);
    }),
    { numRuns: 12 },
  );
});

test('a long recording is read in short ranges, and gives each event once', () => {
  const random = new Random(1);
  const period = Int16Array.from({ length: 100_003 }, (_, index) =>
    random.drawNormal(index >= 5000 && index < 9000 ? 3000 * Math.sin(index) : 0, 30),
  );
  const { series, reads } = createFileRecording(period, 101, { kind: 'sound', facts: { rate: [48_000] } });
  const readBytesByReport = [];
  const onProgress = () => readBytesByReport.push(reads.byteCount);
  const { anchor } = segmentRecordings({ series }, { cut: 'events' }, onProgress).series.facts;
  expect(anchor.map((sample) => Math.floor(sample / period.length))).toEqual([...Array(101).keys()]);
  const blockSizes = readBytesByReport.map((byteCount, index) => byteCount - (readBytesByReport[index - 1] ?? 0));
  expect(Math.max(...blockSizes)).toBeLessThan(2e6);
});
