import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import * as fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import {
  ADVERSARIAL_NAMES,
  createAdversarialSeries,
  createTestPrediction,
  writeExport,
} from '../../../test/support/exports.ts';
import { createTextFile, readPlain } from '../../../test/support/reading.ts';
import { InputError } from '../../common/errors.ts';
import { seriesFromRows } from '../../data/series/from-rows.ts';
import { channelsOf } from '../../data/series/series-set.ts';
import { readSeries } from '../import/read.ts';
import { readPredictionRows } from '../label-files/labels.ts';
import { readAnnotations } from '../readers/recordings/wfdb-annotations.ts';
import { exportOf } from './export.ts';
import { exportFormats } from './index.ts';
import { sanitizeFileName, sanitizePath } from './names.ts';

const repeatPerSeries = (value) => ADVERSARIAL_NAMES.map(() => value);
const plain = createAdversarialSeries();
const features = { ...plain, features: { names: ['=x', 'age', 'a,b', 'time', 'μ', '7'], sparse: false } };
const sound = { ...plain, kind: 'sound', facts: { rate: repeatPerSeries(8000) } };
const bounds = {
  start: ADVERSARIAL_NAMES.map((_, item) => 700 * item - 2),
  end: ADVERSARIAL_NAMES.map((_, item) => 700 * item + 4),
};
const beats = {
  ...plain,
  kind: 'beats',
  facts: {
    ...bounds,
    rate: repeatPerSeries(360),
    recording: repeatPerSeries('100.hea'),
    anchor: ADVERSARIAL_NAMES.map((_, item) => 700 * item),
  },
};
const SETS = {
  plain,
  ragged: createAdversarialSeries({ ragged: true }),
  channels: createAdversarialSeries({ channels: 3, ragged: true }),
  features,
  sound,
  beats,
};
const prediction = createTestPrediction(plain, ADVERSARIAL_NAMES);

const getValues = (series) =>
  series.ids.map((_, item) =>
    channelsOf(series, item).map((values) => Array.from(values, (value) => (Number.isNaN(value) ? null : value))),
  );
const parseRows = (text, delimiter = ',') => Papa.parse(text.replace(/\n$/, ''), { delimiter, newline: '\n' }).data;

describe.each(exportFormats)('$id', ({ id: format, obstacle }) => {
  const supportedSets = Object.values(SETS).filter((series) => !obstacle?.(series));

  test('writes files that stay in their directory and hold no formula, and reports progress to its end', async () => {
    expect(supportedSets.length).toBeGreaterThan(0);
    for (const series of supportedSets) {
      let lastFraction = 0;
      const exported = await writeExport(
        { series },
        prediction,
        { format, name: '../=a\n' },
        (fraction) => (lastFraction = fraction),
      );
      expect(lastFraction).toBeCloseTo(1);
      expect(exported.files.size).toBe(exported.paths.length);
      for (const path of [exported.fileName, ...exported.files.keys()]) {
        expect(posix.join('/out', path)).toBe(`/out/${path}`);
        expect(path).not.toMatch(/[\\:\n\t"<]/);
      }
      const sheets = Object.entries(exported.texts).filter(([path]) => /\.(csv|tsv|txt|ts)$/.test(path));
      const cells = sheets.flatMap(([path, text]) => parseRows(text, path.endsWith('.csv') ? ',' : '\t').flat());
      const formulas = cells.filter((cell) => /^(=|[+-](?![\d.]))|^@sum/.test(cell));
      expect(formulas).toEqual([]);
    }
  });

  test('has nothing of the labels that are left out', async () => {
    const [series] = supportedSets;
    const named = createTestPrediction(series, ['byhand', 'bygroup', 'sure', 'shaky']);
    const listExportedClasses = async (limit) => {
      const { texts } = await writeExport({ series }, named, { format, ...limit });
      const text = Object.values(texts)
        .join('')
        .replaceAll('\0', '')
        .replace(/^\w+,0,0,0$/gm, '');
      return named.classes.filter((name) => text.includes(name));
    };
    expect(await listExportedClasses({})).toEqual(named.classes);
    expect(await listExportedClasses({ minConfidence: 0.95 })).toEqual(['byhand', 'bygroup', 'sure']);
    expect(await listExportedClasses({ include: 'labels' })).toEqual(['byhand', 'bygroup']);
    expect(await listExportedClasses({ include: 'person' })).toEqual(['byhand']);
  });

  test('refuses data that it does not apply to, and a choice that leaves nothing', () => {
    for (const series of Object.values(SETS).filter((candidate) => !supportedSets.includes(candidate)))
      expect(() => exportOf({ series }, prediction, { format })).toThrow(obstacle(series));
    const predictionsOnly = { ...prediction, source: new Uint8Array(ADVERSARIAL_NAMES.length) };
    expect(() => exportOf({ series: supportedSets[0] }, predictionsOnly, { format, include: 'labels' })).toThrow(
      InputError,
    );
  });

  test('stops when its progress throws', async () => {
    const cancel = () => {
      throw new Error('cancelled');
    };
    await expect(writeExport({ series: supportedSets[0] }, prediction, { format }, cancel)).rejects.toThrow(
      'cancelled',
    );
  });
});

describe.each(exportFormats.filter(({ id }) => ['table', 'ucr', 'ts', 'npz'].includes(id)))(
  '$id imports again unchanged',
  ({ id: format, obstacle }) => {
    async function expectRoundTrip(series, expected) {
      const { file } = await writeExport({ series }, expected, { format });
      const reimported = await readPlain([file], series.features && format === 'table' ? { layout: 'features' } : {});
      expect(reimported.skipped).toEqual([]);
      expect(reimported.ids).toEqual(series.ids);
      expect(reimported.channels).toEqual(getValues(series));
      expect(reimported.classes).toEqual(Array.from(expected.classOf, (classIndex) => expected.classes[classIndex]));
      expect(reimported.features).toEqual(series.features);
    }

    test.each(Object.entries(SETS).filter(([, series]) => !obstacle?.(series)))('%s', (_, series) =>
      expectRoundTrip(series, prediction),
    );

    test('and says which classes are predictions', async () => {
      const { file } = await writeExport({ series: plain }, prediction, { format });
      expect((await readPlain([file])).notes).toContain('6 classes are a model’s guesses');
      const personLabeled = await readPlain([file], { where: { source: 'person' } });
      expect(personLabeled.ids).toEqual(ADVERSARIAL_NAMES.filter((_, item) => item % 4 === 0));
    });

    test('any names, shapes and values', async () => {
      const fragment = fc.oneof(
        fc.constantFrom(...ADVERSARIAL_NAMES, ...`'"=-1;|# \t\r\n,:?`, '1.0', 'id'),
        fc.string({ minLength: 1 }),
      );
      const name = fc.array(fragment, { minLength: 1, maxLength: 4 }).map((fragments) => fragments.join(''));
      const names = fc.uniqueArray(name, { minLength: 1, maxLength: 5 });
      const value = fc.oneof(
        fc.integer({ min: -3, max: 3 }),
        fc.double({ min: -1e99, max: 1e99, noNaN: true }).map((number) => number + 0),
      );
      const samples = fc
        .tuple(value, fc.array(fc.option(value), { maxLength: 9 }))
        .map(([first, rest]) => [first, ...rest]);
      const rows = fc.array(samples, { minLength: 5, maxLength: 5 });
      const channels = fc.integer({ min: 1, max: format === 'ucr' ? 1 : 3 });
      const checkRoundTrip = (ids, classes, rows, count) => {
        const items = ids.map((_, item) =>
          Array.from({ length: count }, (_, index) => (index % 2 ? rows[item].toReversed() : rows[item])),
        );
        const series = seriesFromRows(items, ids);
        return expectRoundTrip(series, createTestPrediction(series, classes));
      };
      await fc.assert(fc.property(names, names, rows, channels, checkRoundTrip), { numRuns: 100, seed: 1 });
    });
  },
);

test('the CSV reads back with its predictions', async () => {
  const { file } = await writeExport({ series: plain }, prediction, {});
  expect(readPredictionRows(file).slice(1, 3)).toEqual([
    { id: ADVERSARIAL_NAMES[1], label: ADVERSARIAL_NAMES[1], source: 'group' },
    { id: ADVERSARIAL_NAMES[2], label: ADVERSARIAL_NAMES[2], source: 'model', confidence: 0.95 },
  ]);
  expect(() => readPredictionRows(createTextFile('id,label,source,confidence\na,b,model,95%\n'))).toThrow('line 2');
});

describe('the joined table', () => {
  const exportTable = async (text, options, classes) => {
    const dataset = await readSeries([createTextFile(text)], options);
    return writeExport(dataset, createTestPrediction(dataset.series, classes), { format: 'table' });
  };

  test('keeps the columns beside a series a row', async () => {
    const { text } = await exportTable(
      'id,class,site,unusual,t0,t1,t2\n007,x,north,no,1.5,,3\n8,y,south,yes,4,5\n',
      {},
      ['p'],
    );
    expect(text).toBe(
      'id,site,unusual_2,original_label,label,source,confidence,t0,t1,t2\n007,north,no,x,p,person,1,1.5,,3\n8,south,yes,y,p,group,1,4,5,\n',
    );
  });

  test('keeps a long table’s channels, units and dates', async () => {
    const lines = [
      'a,2024-02-13 21:05:00.0005,1,2',
      'a,2024-02-13 21:05:00.001,3,',
      'b,2024-02-14 00:00:00,5,6',
      'b,2024-02-14 00:00:01,7,8',
    ];
    const { text, file } = await exportTable(`id,time,x (mV),y\n${lines.join('\n')}\n`, {}, ['p', 'q']);
    expect(text.split('\n').slice(0, 3)).toEqual([
      'id,label,source,confidence,time,x (mV),y',
      'a,p,person,1,2024-02-13T21:05:00.000500,1,2',
      'a,p,person,1,2024-02-13T21:05:00.001000,3,',
    ]);
    expect(await readPlain([file])).toMatchObject({
      named: [{ name: 'x', unit: 'mV' }, { name: 'y' }],
      classes: ['p', 'q'],
    });
  });

  test('writes whole seconds without a fraction', async () => {
    const { text } = await exportTable('time,v\n2024-02-13T21:00Z,1\n2024-02-13T22:00Z,2\n', {}, ['p']);
    expect(parseRows(text).map((row) => row[4])).toEqual(['time', '2024-02-13T21:00:00Z', '2024-02-13T22:00:00Z']);
  });

  test('gives a cut recording back whole, each sample with its nearest window’s class', async () => {
    const lines = Array.from({ length: 9 }, (_, index) => `${index / 2},${index * index}\n`);
    const { text } = await exportTable(`time,v\n${lines.join('')}`, { window: '4', step: '2' }, ['p', 'q', 'r']);
    const rows = parseRows(text).slice(1);
    expect(rows.map((row) => row[1])).toEqual([...'pppqqrrr', '']);
    expect(rows.map((row) => `${row.slice(4)}\n`)).toEqual(lines);
  });
});

test('counts add up in each recording', async () => {
  const series = {
    ...beats,
    facts: { ...beats.facts, recording: ADVERSARIAL_NAMES.map((_, item) => (item < 4 ? 'a' : 'b')) },
  };
  const { text } = await writeExport({ series }, createTestPrediction(series, ['N', 'V']), {
    format: 'counts',
    minConfidence: 0.5,
  });
  expect(text).toBe(
    'file,label,count,labeled,guessed\na,N,2,1,1\na,V,1,1,0\na,,1,0,0\nb,N,5,3,2\nb,V,3,3,0\nb,,2,0,0\n',
  );
});

test('UCR keeps classes that are numbers, and a key that no longer fits is refused', async () => {
  const series = seriesFromRows([[1.5, 2], [3]], ['a', 'b']);
  const { texts } = await writeExport({ series }, createTestPrediction(series, ['-1', '1']), {
    format: 'ucr',
    name: 'My set',
  });
  expect(texts['My_set_TRAIN.tsv']).toBe('-1\t1.5\t2\n1\t3\tNaN\n');
  const key = createTextFile(texts['My_set_TRAIN.tsv.key.csv'], 'My_set_TRAIN.tsv.key.csv');
  const readWithKey = (text) => readPlain([key, createTextFile(text, 'My_set_TRAIN.tsv')]);
  expect(await readWithKey(texts['My_set_TRAIN.tsv'])).toMatchObject({ ids: ['a', 'b'], skipped: [] });
  await expect(readWithKey('1\t3\tNaN\n-1\t1.5\t2\n')).rejects.toThrow('not those of its key');
  await expect(readWithKey('-1\t1.5\t2\n1\t3\n1\t4\n')).rejects.toThrow('not those of its key');
});

test('.ts keeps classes apart in lower case, and refuses comments that no longer fit', async () => {
  const series = seriesFromRows([[1], [2], [3], [4], [5]]);
  const { text, notes } = await writeExport(
    { series },
    createTestPrediction(series, ['A', 'a', 'x y', 'x_y', 'malignant']),
    {
      format: 'ts',
    },
  );
  expect(text).toContain('@classLabel true A a_2 maligna_nt x_y_2 x_y\n');
  expect(notes[0]).toContain('"a" as "a_2"');
  await expect(readPlain([createTextFile(text.replace('\n1:A', ''), 'a.ts')])).rejects.toThrow('no longer');
});

describe('sound', () => {
  const facts = {
    rate: [8000, 8000, 100],
    recording: ['d/a.wav', 'd/a.wav', 'd/A.WAV'],
    start: [12_000, -5, 1],
    end: [16_000, 2000, 2],
  };
  const events = { ...seriesFromRows([[1], [2], [3]]), kind: 'sound', facts };
  const named = createTestPrediction(events, ['Ae. aegypti', '=x\ty', 'z']);

  test('Raven has a table for each file, in time order', async () => {
    const { texts } = await writeExport({ series: events }, named, { format: 'raven' });
    expect(Object.keys(texts)).toEqual(['d/a.exemplar.selections.txt', 'd/A_2.exemplar.selections.txt']);
    expect(texts['d/a.exemplar.selections.txt'].split('\n').slice(1)).toEqual([
      "1\tSpectrogram 1\t1\t0.000000000\t0.250000000\t0\t4000\t'=x y\tgroup\t1",
      '2\tSpectrogram 1\t1\t1.500000000\t2.000000000\t0\t4000\tAe. aegypti\tperson\t1',
      '',
    ]);
  });

  test('Audacity spans a whole clip, and one file is not zipped', async () => {
    const clip = { ...seriesFromRows([[1, 2, 3, 4]], ['trap/1.wav']), kind: 'sound', facts: { rate: [8] } };
    expect(
      await writeExport({ series: clip }, createTestPrediction(clip, ['蚊']), { format: 'audacity' }),
    ).toMatchObject({
      fileName: '1.exemplar.labels.txt',
      text: '0.000000000\t0.500000000\t蚊\n',
    });
  });

  test('Label Studio has a task for each file', async () => {
    const { texts } = await writeExport({ series: events }, named, { format: 'label-studio' });
    const [first, second] = JSON.parse(texts['tasks.json']);
    expect(first.data.audio).toBe('/data/local-files/?d=d/a.wav');
    expect(first.annotations[0].result[1].value).toEqual({ start: 1.5, end: 2, labels: ['Ae. aegypti'] });
    expect(second).toMatchObject({ annotations: [], predictions: [{ score: 0.95 }] });
  });
});

test('Label Studio refuses a class that it would take for a variable', () => {
  expect(() => exportOf({ series: plain }, createTestPrediction(plain, ['$id']), { format: 'label-studio' })).toThrow(
    'Rename',
  );
});

describe('WFDB', () => {
  test('annotations lie at their samples, also far apart, with standard symbols', async () => {
    const anchor = [0, 1023, 2047, 31_000_000, 5];
    const facts = { anchor, rate: anchor.map(() => 360), recording: anchor.map(() => '100.hea') };
    const series = { ...seriesFromRows(anchor.map(() => [1])), kind: 'beats', facts };
    const { file, text } = await writeExport(
      { series },
      createTestPrediction(series, ['N', 'PVC', 'odd one', '/', 'a']),
      {
        format: 'wfdb',
      },
    );
    expect(file.name).toBe('100.exm');
    expect(text).toContain('odd one');
    expect(readAnnotations(file.bytes, (rate) => 360 / rate).map(({ start, text }) => `${start} ${text}`)).toEqual([
      '0 N',
      '5 a',
      '1023 V',
      '2047 Q',
      '31000000 /',
    ]);
  });

  test('a record is read with its exported annotations', async () => {
    const record = ['r212.hea', 'r212.dat'].map((name) => ({ name, bytes: readFileSync(`test/fixtures/${name}`) }));
    const { rate } = await readPlain(record);
    const facts = { anchor: [2, 9], rate: [rate[0], rate[0]], recording: ['r212.hea', 'r212.hea'] };
    const series = { ...seriesFromRows([[1], [2]]), kind: 'beats', facts };
    const { file } = await writeExport({ series }, createTestPrediction(series, ['N', '=蚊 <b>']), { format: 'wfdb' });
    expect((await readPlain([...record, file])).marks[0]).toMatchObject([
      { start: 2, text: 'N' },
      { start: 9, text: 'Q', className: '=蚊 <b>' },
    ]);
  });

  test('a name that no note can hold is refused', () => {
    expect(() =>
      exportOf({ series: beats }, createTestPrediction(beats, ['蚊'.repeat(90)]), { format: 'wfdb' }),
    ).toThrow('255');
  });
});

test('names are valid on any file system', () => {
  expect(['..', '', 'CON.csv', 'a/b: c?.csv', '.hidden', 'Ærø 蚊.csv'].map(sanitizeFileName)).toEqual([
    '__',
    '_',
    'CON_.csv',
    'a_b_ c_.csv',
    '_hidden',
    'Ærø 蚊.csv',
  ]);
  expect(sanitizeFileName(`${'🦟'.repeat(300)} labels.csv`)).toMatch(/^🦟{24}…🦟{13} labels\.csv$/u);
  expect(['/etc/x', 'C:\\a\\..\\b'].map(sanitizePath)).toEqual(['etc/x', 'C_/a/__/b']);
});
