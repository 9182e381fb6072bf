import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { formatCsvRows } from '../../test/support/files.ts';
import { generateRandomWalks } from '../../test/support/pools.ts';
import { createTextFile } from '../../test/support/reading.ts';
import { createWfdbFiles, encodeWav, generateClips, generateEcg } from '../../test/support/signals.ts';
import { toFeatureTable } from '../data/series/features.ts';
import { seriesFromRows } from '../data/series/from-rows.ts';
import { subsetSeries } from '../data/series/series-set.ts';
import { readSeries } from '../io/import/read.ts';
import { models } from '../methods/models/index.ts';
import { findPipelineConflict } from '../methods/pipeline/pipeline.ts';
import { representations } from '../methods/representations/index.ts';
import { Random } from '../numerics/random.ts';
import { answerRows, Classifier } from './classifier.ts';
import { Engine } from './engine.ts';
import { readModel, writeModel } from './inference/model-file.ts';

const blobToFile = async (blob) => ({ name: 'm', bytes: new Uint8Array(await (await blob).arrayBuffer()) });
const roundTripModel = async (model) => readModel(await blobToFile(writeModel(model)));
const generateClassRows = (count, seed) =>
  generateRandomWalks(count, 24, seed).map((noise, i) =>
    noise.map((value, index) => value + 5 * Math.sin((index * ((i % 3) + 1)) / 4)),
  );

const PIPELINES = [
  ...models.flatMap(({ id }) => [{ model: id }, { model: id, distance: 'dtw' }, { model: id, table: true }]),
  ...representations.slice(1).flatMap(({ id }) => [{ representation: id }, { representation: id, table: true }]),
  { model: 'svm-lrt', settings: { space: 'kernel' } },
].filter((pipeline) => !findPipelineConflict(pipeline, pipeline));

test.each(PIPELINES)(
  'a saved model predicts as the trained one, independently of the other inputs: %o',
  async ({ table, ...pipeline }) => {
    const [pool, unseen] = [generateClassRows(60, 1), generateClassRows(23, 2)].map((rows) => {
      const series = seriesFromRows(rows);
      return table ? toFeatureTable(series, { names: rows[0].map((_, index) => `f${index}`), sparse: false }) : series;
    });
    const options = {
      ...pipeline,
      seed: 3,
      labels: [7, 11, 18, 30, 41, 52].map((item) => ({ id: `${item + 1}`, label: `${item % 3}` })),
    };
    const { classes, classOf, confidence } = await new Engine(pool).predict({ ...options, apply: unseen });
    const classifier = new Classifier(await roundTripModel(await new Engine(pool).train(options)));
    const batchPrediction = await classifier.answer(unseen);
    expect(batchPrediction).toMatchObject({ classes, classOf, confidence });
    for (const item of [0, 9, 22]) {
      const singlePrediction = await classifier.answer(subsetSeries(unseen, Int32Array.of(item)));
      for (const key of ['classOf', 'confidence', 'unusual'])
        expect(singlePrediction[key][0]).toBe(batchPrediction[key][item]);
    }
  },
);

async function trainClassifier(files, options, getTrueClass, budget = 16) {
  const { series, files: read } = await readSeries(files, options);
  const engine = new Engine(series);
  const labels = (await engine.select({ budget })).items.map((item) => ({
    id: series.ids[item],
    label: getTrueClass(series, item),
  }));
  return new Classifier(
    await roundTripModel(await engine.train({ labels, reading: { options, several: read.length > 1 } })),
  );
}

async function applyClassifier(classifier, files, options?) {
  const output = { rows: [], notes: '', reasons: '' };
  for await (const part of classifier.apply(files, options)) {
    if (part.answers) output.rows.push(...answerRows(part.series, part.answers));
    output.notes += part.note ?? '';
    output.reasons += part.reason ?? '';
  }
  return { ...output, labels: output.rows.map(({ label }) => label) };
}

describe('a model of windows', async () => {
  /** Two seconds of each of three tones in turn, on `x`. `y` is a slow wave. */
  function createRecording({ rate = 50, header = 'time,x,y', cells = (x, y) => [x, y], seed = 2 } = {}) {
    const random = new Random(seed);
    const rows = Array.from({ length: 120 * rate }, (_, index) => {
      const time = index / rate;
      const x = Math.sin(2 * Math.PI * [1, 2.5, 6][Math.floor(time / 2) % 3] * time) + random.drawNormal(0, 0.1);
      return [...(header.startsWith('time') ? [time] : []), ...cells(x, Math.sin(time) + random.drawNormal(0, 0.1))];
    });
    return [createTextFile(`${header}\n${formatCsvRows(rows)}`)];
  }
  const truth = Array.from({ length: 60 }, (_, index) => `${index % 3}`);
  const classifier = await trainClassifier(createRecording({ seed: 1 }), { window: '100' }, (_, item) => truth[item]);
  const clean = await applyClassifier(classifier, createRecording());

  test('segments a new recording like the training recording', () => {
    expect(clean.labels).toEqual(truth);
    expect(clean.rows[1]).toMatchObject({ id: 'data.csv:100-200', source: 'model', start: 100, end: 200, time: 2 });
  });

  test.each([25, 125, 400])('converts %i Hz, and keeps the recording’s own sample numbers', async (rate) => {
    const { labels, rows, notes } = await applyClassifier(classifier, createRecording({ rate }));
    expect(labels).toEqual(truth);
    expect(rows[1]).toMatchObject({ start: 2 * rate, end: 4 * rate });
    expect(notes).toContain(`Converted from ${rate} Hz to the model's 50 Hz.`);
  });

  test('finds its channels by name, in any order or case, and among other channels', async () => {
    const mixed = createRecording({ header: 'time,Y,other,X', cells: (x, y) => [y, x * y, x] });
    expect((await applyClassifier(classifier, mixed)).rows).toEqual(clean.rows);
  });

  test.each([
    ['other channels', { header: 'time,u,v' }, /trained on x, y, and this has u, v/, { channels: ['u', 'v'] }],
    ['no rate', { header: 'x,y' }, /does not give its sampling rate/, { rate: 50 }],
    ['a missing channel', { header: 'time,x', cells: (x) => [x] }, /trained on x, y/],
    ['a far lower rate', { rate: 10 }, /sampled at 10 Hz/],
  ])('refuses %s', async (_, change, reason, overrides) => {
    expect(await applyClassifier(classifier, createRecording(change))).toMatchObject({
      rows: [],
      reasons: expect.stringMatching(reason),
    });
    if (overrides)
      expect((await applyClassifier(classifier, createRecording(change), overrides)).labels).toEqual(truth);
  });

  test('flags inputs that differ from the training data', async () => {
    const countFlagged = ({ rows }) => rows.filter(({ unusual }) => unusual === 'yes').length;
    expect(countFlagged(clean)).toBeLessThanOrEqual(3);
    for (const cells of [() => [0, 0], (x, y) => [x * 100, y], (x, y) => [y, x]])
      expect(countFlagged(await applyClassifier(classifier, createRecording({ cells })))).toBeGreaterThan(54);
  });
});

test('a model of beats finds them at another rate and in other units', async () => {
  const ecg = generateEcg({ count: 500 });
  const classifier = await trainClassifier(
    createWfdbFiles('a', ecg),
    { cut: 'beats' },
    (_, item) => ecg.beats[item].kind,
  );
  const later = generateEcg({ count: 200, rate: 500, seed: 2 });
  const [header, samples] = createWfdbFiles('b', later);
  const createFilesWithGain = (gain) => [
    createTextFile(String(header.bytes).replace('200/mV', gain), 'b.hea'),
    samples,
  ];
  const { labels, rows } = await applyClassifier(classifier, createFilesWithGain('0.2/uV'));
  expect(labels).toEqual(later.beats.map(({ kind }) => kind));
  expect(Math.abs(rows[150].sample - later.beats[150].sample)).toBeLessThan(5);
  expect(rows).toEqual((await applyClassifier(classifier, [header, samples])).rows);
  expect((await applyClassifier(classifier, createFilesWithGain('200/mmHg'))).reasons).toContain('is in mmHg');
});

test('a model of clips takes the columns of their list, and reports what it cannot use', async () => {
  const [clips, later] = [generateClips(80), generateClips(20, 2)];
  const classifier = await trainClassifier(clips, {}, (_, item) => clips[item].kind);
  const list = createTextFile(
    formatCsvRows([['file', 'site'], ...later.map(({ name }) => [name, 'pond'])]),
    'list.csv',
  );
  const slow = { name: 'slow.wav', bytes: encodeWav([new Float64Array(900)], 2000) };
  const { rows, reasons } = await applyClassifier(classifier, [list, ...later, slow]);
  expect(rows.map(({ id, label }) => [id, label])).toEqual(later.map(({ name, kind }) => [name, kind]));
  expect(rows.every(({ site }) => site === 'pond')).toBe(true);
  expect(reasons).toMatch(/^It is sampled at 2000 Hz[^\n]+\(--rate\)\.$/);
});

test('new rows may lack the class column, and are refused if they are far longer', async () => {
  const formatWithClassColumn = (rows) => formatCsvRows(rows.map((row, item) => [item % 3, ...row]));
  const classifier = await trainClassifier(
    [createTextFile(formatWithClassColumn(generateClassRows(60, 1)))],
    { labelColumn: '1' },
    (_, item) => `${item % 3}`,
  );
  const rows = generateClassRows(9, 2);
  const expected = (await applyClassifier(classifier, [createTextFile(formatWithClassColumn(rows))])).rows;
  expect(expected).toHaveLength(9);
  expect((await applyClassifier(classifier, [createTextFile(formatCsvRows(rows))])).rows).toEqual(expected);
  expect(
    (await applyClassifier(classifier, [createTextFile(formatCsvRows(generateRandomWalks(5, 500)))])).reasons,
  ).toMatch(/Cut them to that length/);
});

test('an undeclared class column is not read as a sample', async () => {
  const classifier = await trainClassifier(
    [createTextFile(formatCsvRows(generateClassRows(60, 1)))],
    {},
    (_, item) => `${item % 3}`,
  );
  const files = [createTextFile(formatCsvRows(generateClassRows(9, 2).map((row, item) => [item % 3, ...row])))];
  expect((await applyClassifier(classifier, files)).reasons).toMatch(/1 value more/);
  expect((await applyClassifier(classifier, files, { labelColumn: '1' })).rows).toHaveLength(9);
});

describe('the choices that the training files were read with', () => {
  const [pool, unseen] = [generateClassRows(60, 1), generateClassRows(9, 2)];
  const names = pool[0].map((_, index) => `t${index}`);
  const formatWithHeader = (rows) =>
    formatCsvRows([['id', ...names], ...rows.map((row, item) => [`n${item}`, ...row])]);
  const formatWithFirstColumn = (rows, getCell) => formatCsvRows(rows.map((row, item) => [getCell(item), ...row]));
  const trainOnText = (text, options) =>
    trainClassifier([createTextFile(text)], options, (_, item) => `${item % 3}`, 6);

  test.each([
    [{ labelColumn: '1' }, (rows) => formatWithFirstColumn(rows, (item) => item % 3)],
    [{ idColumn: '1' }, (rows) => formatWithFirstColumn(rows, (item) => 500 + item)],
    [{ ignoreColumns: ['1'] }, (rows) => formatWithFirstColumn(rows, () => 7)],
    [{ idColumn: 'id' }, formatWithHeader],
    [
      { separator: 'semicolon', decimal: 'comma' },
      (rows) => formatCsvRows(rows).replaceAll(',', ';').replaceAll('.', ','),
    ],
  ])('%o are ignored where a new file does not need them', async (options, write) => {
    const classifier = await trainOnText(write(pool), options);
    const classifyText = async (text) =>
      (await applyClassifier(classifier, [createTextFile(text)])).rows.map(({ id, confidence }) => [id, confidence]);
    const expected = await classifyText(write(unseen));
    expect(await classifyText(formatCsvRows(unseen))).toEqual(
      expected.map(([, confidence], item) => [`${item + 1}`, confidence]),
    );
    if (options.labelColumn)
      expect(await classifyText(formatWithHeader(unseen))).toEqual(
        expected.map(([, confidence], item) => [`n${item}`, confidence]),
      );
  });

  test('never skip lines that look like data', async () => {
    const formatWithTitle = (rows) => `Pump 4\nsecond week\n${formatCsvRows(rows)}`;
    const classifier = await trainOnText(formatWithTitle(pool), { skipLines: 2 });
    expect((await applyClassifier(classifier, [createTextFile(formatWithTitle(unseen))])).rows).toHaveLength(9);
    expect((await applyClassifier(classifier, [createTextFile(formatCsvRows(unseen))])).reasons).toMatch(
      /2 or 0 \(--skip-lines\)/,
    );
    expect(
      (await applyClassifier(classifier, [createTextFile(formatCsvRows(unseen))], { skipLines: 0 })).rows,
    ).toHaveLength(9);
  });

  test('find a table’s features by name', async () => {
    const classifier = await trainOnText(formatCsvRows([names, ...pool]), { layout: 'features' });
    const [original, reversed] = [[names, ...unseen], [names, ...unseen].map((row) => row.toReversed())];
    expect((await applyClassifier(classifier, [createTextFile(formatCsvRows(reversed))])).rows).toEqual(
      (await applyClassifier(classifier, [createTextFile(formatCsvRows(original))])).rows,
    );
  });

  test('leave ids as a pool of the same files has them', async () => {
    const classifier = await trainOnText(formatCsvRows(pool), {});
    const [a, b, nonDataFile] = [
      createTextFile(formatWithHeader(unseen), 'a.csv'),
      createTextFile(formatWithHeader(pool), 'b.csv'),
      createTextFile('Read me', 'README'),
    ];
    for (const files of [
      [a, nonDataFile],
      [a, b],
      [a, createTextFile(formatCsvRows(pool), 'c.csv')],
    ])
      expect((await applyClassifier(classifier, files)).rows.map(({ id }) => id)).toEqual(
        (await readSeries(files)).series.ids,
      );
  });
});

describe('the model file', () => {
  const released = { name: 'm', bytes: readFileSync('test/fixtures/model-1.exemplar-model') };

  test('of version 1 opens, and predicts as it did when it was written', async () => {
    const { classes, classOf, confidence, unusual } = await new Classifier(await readModel(released)).answer(
      seriesFromRows([...generateRandomWalks(5, 9, 2), [0, 90, 0, 90, 0, 90, 0, 90, 0]]),
    );
    expect({
      classes,
      classOf: [...classOf],
      confidence: Array.from(confidence, (value) => value.toFixed(6)),
      unusual: [...unusual],
    }).toMatchInlineSnapshot(`
      {
        "classOf": [
          1,
          1,
          0,
          0,
          1,
          1,
        ],
        "classes": [
          "a",
          "b",
        ],
        "confidence": [
          "0.608757",
          "0.681283",
          "0.798060",
          "0.574920",
          "0.667189",
          "0.522707",
        ],
        "unusual": [
          0,
          0,
          0,
          1,
          0,
          1,
        ],
      }
    `);
  });

  test('is refused with the cause if it is damaged or something else', async () => {
    const { bytes } = released;
    const flipped = bytes.map((byte, index) => (index === bytes.length >> 1 ? byte ^ 1 : byte));
    await expect(readModel({ name: 'm', bytes: flipped })).rejects.toThrow(/damaged/);
    await expect(readModel({ name: 'm', bytes: bytes.subarray(0, 5000) })).rejects.toThrow(/cut short/);
    await expect(readModel(createTextFile('1,2,3'))).rejects.toThrow('not an Exemplar model file');
    const model = await readModel(released);
    await expect(readModel(await blobToFile(writeModel({ ...model, classes: [] })))).rejects.toThrow(/"classes"/);
    await expect(readModel(await blobToFile(writeModel({ ...model, pipeline: { model: 'x' } })))).rejects.toThrow(
      /no model "x"/,
    );
  });
});
