import { describe, expect, test } from 'vitest';
import { createTextFile } from '../../../test/support/reading.ts';
import { encodeWav } from '../../../test/support/signals.ts';
import { channelsOf } from '../../data/series/series-set.ts';
import { getValues } from '../../data/series/series-views.ts';
import { getConversionFactor } from '../../data/series/units.ts';
import { Engine } from '../../engine/engine.ts';
import { chooseSpectralAnalysis } from '../../methods/features/spectra.ts';
import { Random } from '../../numerics/random.ts';
import { planAddition } from '../../project/addition.ts';
import { readSeries, readUncut } from './read.ts';

/** A recording whose channels, keyed by their column headers, are constant. */
function createRecording(name, valuesByHeader) {
  const rows = Array.from({ length: 20 }, (_, index) => [index / 10, ...Object.values(valuesByHeader)]);
  return createTextFile([['time', ...Object.keys(valuesByHeader)], ...rows].join('\n'), name);
}

const getFirstSamples = ({ series }) => series.ids.map((_, item) => channelsOf(series, item).map(([first]) => first));

describe('units', () => {
  test.each([
    ['uV', 'mV', 1e-3],
    ['µV', 'μV', 1],
    ['MV', 'UV', 1e3],
    ['microvolts', 'V', 1e-6],
    ['g', 'm/s²', 9.80665],
    ['mm', 'cm', 0.1],
    ['degC', '°C', 1],
    ['', 'mV', 1],
    ['mV', 'mmHg', undefined],
    ['°F', '°C', undefined],
  ])('the factor from "%s" to "%s" is %s', (source, target, expected) => {
    expect(getConversionFactor(source, target)).toBe(expected);
  });

  test('a pool has the first known unit of each channel', async () => {
    const result = await readSeries([
      createRecording('a.csv', { x: 1, 'y (V)': 2 }),
      createRecording('b.csv', { 'y (mV)': 4000, 'x (uV)': 3 }),
      createRecording('c.csv', { 'x (mV)': 5, 'y (V)': 6 }),
    ]);
    expect(getFirstSamples(result)).toEqual([
      [1, 2],
      [3, 4],
      [5000, 6],
    ]);
    expect(result.series.named.map(({ unit }) => unit)).toEqual(['uV', 'V']);
    expect(result.notes.join()).toContain('b.csv, c.csv were converted');
  });

  test('added files and their recordings take the unit of the project', async () => {
    const project = await readSeries([createRecording('a.csv', { 'x (uV)': 1 })], { window: 20 });
    const added = planAddition(
      project.series,
      await readSeries([createRecording('b.csv', { 'x (mV)': 2 })], { window: 20 }),
    );
    expect([getValues(added.series)[0], getValues(added.recordings)[0]]).toEqual([2000, 2000]);
  });

  test('incompatible units are refused', async () => {
    const files = [createRecording('a.csv', { 'x (mV)': 1 }), createRecording('b.csv', { 'x (mmHg)': 2 })];
    await expect(readSeries(files)).rejects.toThrow(/a.csv and b.csv.*mV and in mmHg/);
    const [project, added] = await Promise.all(files.map((file) => readSeries([file])));
    expect(() => planAddition(project.series, added)).toThrow('mV and in mmHg');
  });
});

describe('channel names', () => {
  const files = [
    createRecording('a.csv', { MLII: 1, V1: 2 }),
    createRecording('b.csv', { V5: 3, V2: 4 }),
    createRecording('c.csv', { V5: 5, MLII: 6 }),
  ];

  async function getAnswers(inputs, options = {}) {
    const answers = [];
    const reading = readUncut(
      inputs,
      options,
      () => {},
      (_file, _preview, problem) => {
        answers.push(...(problem?.answers ?? []));
      },
    );
    await expect(reading).rejects.toThrow('different channels');
    return answers.map((answer) => ({ ...options, ...answer.options }));
  }

  test('different names are ambiguous, and both offered choices work', async () => {
    const [byName, byPosition] = await getAnswers(files);
    const named = await readSeries(files, byName);
    expect([getFirstSamples(named), named.skipped.map(({ file }) => file)]).toEqual([[[1], [6]], ['b.csv']]);
    const positional = await readSeries(files, byPosition);
    expect(getFirstSamples(positional)).toEqual([
      [1, 2],
      [3, 4],
      [5, 6],
    ]);
    expect(positional.series.named.map(({ name }) => name)).toEqual(['', '']);
  });

  test('alternatives select the first name that a file has', async () => {
    expect(getFirstSamples(await readSeries(files, { channels: ['MLII|V5'] }))).toEqual([[1], [3], [6]]);
  });

  test('the positional answer keeps the ECG leads wherever they are', async () => {
    const records = [createRecording('a.csv', { resp: 1, ECG: 2 }), createRecording('b.csv', { EKG: 3, resp: 4 })];
    const [, byPosition] = await getAnswers(records, { cut: 'beats' });
    expect(getFirstSamples(await readUncut(records, byPosition, () => {}))).toEqual([[2], [3]]);
  });

  test.each([undefined, ['1', '2']])('added files need the choice in the message (channels: %s)', async (channels) => {
    const project = await readSeries([files[0]], { channels });
    const addFile = async (options) => planAddition(project.series, await readSeries([files[2]], options));
    await expect(addFile({ channels })).rejects.toThrow('"MLII,V1|V5"');
    expect(getFirstSamples(await addFile({ channels: ['MLII', 'V1|V5'] }))).toEqual([[6, 5]]);
  });
});

describe('mixed sample rates', () => {
  /** Noisy clips of `[frequencyHz, amplitude]` tones. */
  function createClips(count, rate, getTones) {
    const random = new Random(rate);
    return Array.from({ length: count }, (_, index) => {
      const gain = random.drawUniform(0.5, 1);
      const values = new Float64Array(rate / 10).map(
        (_, sample) =>
          gain *
          getTones(index).reduce(
            (total, [frequencyHz, amplitude]) =>
              total + amplitude * Math.sin((2 * Math.PI * frequencyHz * sample) / rate),
            random.drawNormal(0, 0.003),
          ),
      );
      return { name: `${rate}-${index}.wav`, bytes: encodeWav([values], rate) };
    });
  }

  test.each([
    ['a few slow clips', 3, (index) => [[index % 2 ? 18_000 : 12_000, 0.5]]],
    ['a majority of slow clips', 30, (index) => [[index % 2 ? 18_000 : 12_000, 0.5]]],
    [
      'faint calls over a hum',
      3,
      (index) => [
        [200, 0.5],
        [index % 2 ? 18_000 : 12_000, 0.03],
      ],
    ],
  ])(
    'classes above the lowest Nyquist frequency are learned with %s',
    async (_name, slowCount, getTones) => {
      const { series } = await readSeries([
        ...createClips(16, 44_100, getTones),
        ...createClips(slowCount, 8000, () => []),
      ]);
      const expected = Array.from({ length: 16 }, (_, index) => (index % 2 ? 'high' : 'low'));
      const labels = expected.slice(0, 6).map((label, item) => ({ id: series.ids[item], label }));
      const { classes, classOf } = await new Engine(series).predict({ labels });
      expect(expected.map((_, item) => classes[classOf[item]])).toEqual(expected);
    },
    60_000,
  );

  test('the bands do not extend over mere noise, which would reveal the rate', async () => {
    const getTones = (index) => [[index % 2 ? 500 : 900, 0.02]];
    const { series } = await readSeries([...createClips(16, 44_100, getTones), ...createClips(4, 8000, getTones)]);
    expect(chooseSpectralAnalysis(series, 128).edges.at(-1)).toBeCloseTo(4000);
  });
});
