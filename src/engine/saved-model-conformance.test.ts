import { describe, expect, test } from 'vitest';
import { formatCsvRows } from '../../test/support/files.ts';
import { generateRandomWalks } from '../../test/support/pools.ts';
import { createTextFile } from '../../test/support/reading.ts';
import { createWfdbFiles, encodeWav, generateClips, generateEcg } from '../../test/support/signals.ts';
import { seriesFromRows } from '../data/series/from-rows.ts';
import { readSeries } from '../io/import/read.ts';
import { recordReadOptions } from '../io/stored-options/schema.ts';
import { models } from '../methods/models/index.ts';
import { findPipelineConflict } from '../methods/pipeline/pipeline.ts';
import { representations } from '../methods/representations/index.ts';
import { distances } from '../numerics/distances/index.ts';
import { Random } from '../numerics/random.ts';
import { answerRows, Classifier } from './classifier.ts';
import { Engine } from './engine.ts';
import { readModel, writeModel } from './inference/model-file.ts';
import { computeProbeHash, computeSeriesHash } from './inference/series-hash.ts';
import { resultRows } from './results.ts';

const SOURCES = ['person', 'imported', 'group'];
const LENGTH = 16;

const createTable = (rows, name = 'data.csv') => createTextFile(formatCsvRows(rows), name);
const selectOutcome = ({ id, label, source, confidence }) => ({ id, label, source, confidence });

/** Labels every fourth series, with classes that are unrelated to the values, so that models disagree with them. */
async function trainModel(files, readOptions, pipeline) {
  const { series, files: fileNames } = await readSeries(files, readOptions);
  const labels = series.ids
    .filter((_, index) => index % 4 === 1)
    .slice(0, 24)
    .map((id, index) => ({ id, label: 'abc'[index % 3], source: SOURCES[(index >> 1) % 3] }));
  const options = { ...pipeline, labels, reading: { options: readOptions, several: fileNames.length > 1 } };
  const engine = new Engine(series);
  const expectedRows = resultRows(series, await engine.predict(options)).map(selectOutcome);
  const blob = await writeModel(await engine.train(options));
  return { series, engine, options, expectedRows, blob, model: await readModel(blob) };
}

async function applyModel(model, files) {
  const rows = [];
  for await (const result of new Classifier(model).apply(files)) {
    expect(result.reason).toBeUndefined();
    if (result.answers) rows.push(...answerRows(result.series, result.answers).map(selectOutcome));
  }
  return rows;
}

const PIPELINES = models
  .flatMap((model) =>
    representations.flatMap((representation) =>
      distances.flatMap((distance) =>
        [false, true].map((table) => ({
          model: model.id,
          representation: representation.id,
          distance: distance.id,
          table,
        })),
      ),
    ),
  )
  .filter((pipeline) => !findPipelineConflict(pipeline, pipeline));

describe.each(PIPELINES)('$model, $representation, $distance, table: $table', ({ table, ...pipeline }) => {
  // Rows from index 35 repeat earlier ones: some with another label, some with none.
  const rows = generateRandomWalks(48, LENGTH).map(
    (_, index, allRows) => allRows[index < 35 ? index : (2 * index + (index % 3)) % 14],
  );
  const files = [createTable(table ? [rows[0].map((_, index) => `f${index}`), ...rows] : rows)];

  test('gives the training series the predictions of the project, with duplicates and a sampled pool', async () => {
    const trained = await trainModel(files, table ? { layout: 'features' } : {}, { ...pipeline, sampleSize: 30 });
    const { series, engine, options, expectedRows, model } = trained;
    expect(await applyModel(model, files)).toEqual(expectedRows);
    const prediction = await engine.predict({ ...options, apply: series });
    expect(resultRows(series, prediction).map(selectOutcome)).toEqual(expectedRows);
  });
});

function createRecording(name, seed, rate = 20, header = 'time,x,y', sampleCount = 400) {
  const [x, y] = generateRandomWalks(2, sampleCount, seed);
  return createTable([[header], ...x.map((value, index) => [index / rate, value, y[index]])], name);
}

const createClip = (name, rate, seed) => ({
  name,
  bytes: encodeWav([generateRandomWalks(1, rate / 4, seed)[0].map((value) => Math.sin(value) / 2)], rate),
});

function createEcgInUnit(name, gainAndUnit) {
  const [header, samples] = createWfdbFiles(name, generateEcg({ count: 20, seed: name.charCodeAt(0) }));
  return [createTextFile(String(header.bytes).replace('200/mV', gainAndUnit), header.name), samples];
}

const DATASETS = {
  'more series than Auto learns its features from': [[createTable(generateRandomWalks(1100, 8))], { layout: 'rows' }],
  'gaps, negative zeros and unequal lengths': [
    [
      createTable(
        generateRandomWalks(30, LENGTH).map((row, index) => row.slice(index % 5).with(2, ['NaN', '-0'][index % 2])),
      ),
    ],
    {},
  ],
  'identical tables': [['a.csv', 'b.csv'].map((name) => createTable(generateRandomWalks(15, LENGTH), name)), {}],
  'sparse tables of different widths': [
    [4, 6].map((width) => {
      const lines = generateRandomWalks(15, width, width).map(
        (row) => `1 ${row.map((value, i) => `${i + 1}:${value}`).join(' ')}`,
      );
      return createTextFile(lines.join('\n'), `${width}.svm`);
    }),
    {},
  ],
  'overlapping windows': [[createRecording('a.csv', 1), createRecording('b.csv', 2)], { window: '20', step: '50%' }],
  'channels in different orders': [
    [createRecording('a.csv', 1), createRecording('b.csv', 2, 20, 'time,y,x')],
    { window: '1s' },
  ],
  'one much slower recording': [
    [4, 20, 20, 20].map((rate, seed) => createRecording(`${seed}.csv`, seed, rate, 'time,x,y', rate * (seed ? 20 : 3))),
    { window: '1s' },
  ],
  beats: [createWfdbFiles('a', generateEcg({ count: 40 })), { cut: 'beats' }],
  'beats in different units': [
    [createEcgInUnit('a', '200/mV'), createEcgInUnit('b', '0.2/uV'), createEcgInUnit('c', '200000/Volts')].flat(),
    { cut: 'beats' },
  ],
  'channels matched by position': [
    [createRecording('a.csv', 1), createRecording('b.csv', 2, 20, 'time,u,v')],
    { window: '1s', channels: ['1', '2'] },
  ],
  'windows in samples at similar rates': [
    [createRecording('a.csv', 1, 100), createRecording('b.csv', 2, 105)],
    { window: '40' },
  ],
  'a rate that overrules the time column': [[createRecording('a.csv', 1)], { window: '1s', rate: 40 }],
  'a recording shorter than a window': [
    [createRecording('a.csv', 1), createRecording('b.csv', 2, 20, 'time,x,y', 12)],
    { window: '1s' },
  ],
  'mono and stereo clips': [generateClips(12), {}],
  'one much slower clip': [
    Array.from({ length: 14 }, (_, index) => createClip(`${index}.wav`, index === 5 ? 4000 : 16_000, index)),
    {},
  ],
};

describe.each(['auto', 'llgc'])('a saved %s model', (modelId) => {
  test.each(Object.entries(DATASETS))('accepts and reproduces its training files: %s', async (_, [files, options]) => {
    const { expectedRows, model } = await trainModel(files, options, { model: modelId });
    expect(await applyModel(model, files)).toEqual(expectedRows);
  });

  test('tells identical files apart when each is applied alone', async () => {
    const [files] = DATASETS['identical tables'];
    const { expectedRows, model } = await trainModel(files, {}, { model: modelId });
    for (const file of files) {
      const rows = (await applyModel(model, [file])).map((row) => ({ ...row, id: `${file.name}:${row.id}` }));
      expect(rows).toEqual(expectedRows.filter(({ id }) => id.startsWith(file.name)));
    }
  });

  test('recognizes a training file in another directory', async () => {
    const { expectedRows, model } = await trainModel(
      [createRecording('a.csv', 1)],
      { window: '20' },
      { model: modelId },
    );
    const rows = await applyModel(model, [createRecording('archive/a.csv', 1)]);
    expect(rows).toEqual(expectedRows.map((row) => ({ ...row, id: `archive/${row.id}` })));
  });

  test('recognizes training series that have other ids', async () => {
    const rows = generateRandomWalks(30, LENGTH);
    const { expectedRows, model } = await trainModel([createTable(rows)], {}, { model: modelId });
    const reversedRows = (await applyModel(model, [createTable(rows.toReversed())])).toReversed();
    expect(reversedRows).toEqual(expectedRows.map((row, index) => ({ ...row, id: `${30 - index}` })));
  });

  test('does not report a label for a new series that equals a labeled one by coincidence', async () => {
    const flatRow = Array(LENGTH).fill(0);
    const { model } = await trainModel(
      [createTable(generateRandomWalks(30, LENGTH).with(1, flatRow))],
      {},
      { model: modelId },
    );
    const rows = await applyModel(model, [createTable(generateRandomWalks(30, LENGTH, 2).with(7, flatRow))]);
    expect(rows[7]).toMatchObject({ label: 'a', source: 'model' });
  });
});

test('the series hashes that model files store do not change', () => {
  const series = seriesFromRows([[1.5, null, -0, 4]]);
  expect([
    computeProbeHash(series, 0),
    computeSeriesHash(series, 0),
    computeSeriesHash(series, 0, 'a'),
  ]).toMatchInlineSnapshot(`
    [
      -2050298525,
      4681484515109576,
      8966985697523965,
    ]
  `);
});

describe('the contents of a model file', () => {
  const containsValue = (bytes, value) => bytes.includes(Buffer.from(Float64Array.of(value).buffer));
  const rows = generateRandomWalks(40, LENGTH);

  test.each([
    [{ model: '1nn' }, false],
    [{ model: 'svm' }, false],
    [{ model: 'svm-lrt' }, false],
    [{ model: 'svm-lrt', settings: { space: 'kernel' } }, false],
    [{ model: 'auto', distance: 'dtw' }, false],
    [{ model: 'auto' }, true],
    [{ model: 'llgc' }, true],
  ])('%o stores unlabeled series: %s', async (pipeline, storesUnlabeled) => {
    const { blob, expectedRows } = await trainModel([createTable(rows)], {}, { ...pipeline, representation: 'raw' });
    const bytes = Buffer.from(await blob.arrayBuffer());
    expect(rows.map((row) => row.some((value) => containsValue(bytes, value)))).toEqual(
      expectedRows.map(({ source }) => storesUnlabeled || source !== 'model'),
    );
  });

  test.each(PIPELINES.filter(({ model, table }) => /^(1nn|svm)/.test(model) || (model === 'auto' && table)))(
    'has rows for the 10 labeled series, and 3 means of the other 30: %o',
    async ({ table, ...pipeline }) => {
      const header = table ? [rows[0].map((_, index) => `f${index}`)] : [];
      const files = [createTable([...header, ...rows])];
      const { model } = await trainModel(files, table ? { layout: 'features' } : {}, pipeline);
      expect([model.points.count, model.novelty.seen.count, model.trainingPredictions.classOf.length]).toEqual([
        10, 13, 10,
      ]);
    },
  );

  test('has no id, path or filter value', async () => {
    const header = ['id', 'ward', ...rows[0].map((_, index) => `t${index}`)];
    const file = createTable([header, ...rows.map((row, i) => [`patient-${i}`, 'oncology', ...row])], 'clinic/a.csv');
    const { blob } = await trainModel([file], { where: { ward: 'oncology' } }, { model: 'llgc' });
    expect(await blob.text()).not.toMatch(/patient|oncology|clinic/);
  });

  test('has no id that is a column name', async () => {
    const files = [
      createTable([rows.map((_, i) => `patient-${i}`), ...rows[0].map((_, i) => rows.map((row) => row[i]))]),
    ];
    const options = await recordReadOptions(files, { layout: 'columns' }, ['data.csv']);
    const { blob, model, expectedRows } = await trainModel(files, options, {});
    expect(await blob.text()).not.toContain('patient');
    expect(await applyModel(model, files)).toEqual(expectedRows);
  });

  test('of 1nn flags a new cluster, and none of the unlabeled clusters of long noisy series', async () => {
    const random = new Random(1);
    const createRows = (count, getLevel) =>
      Array.from({ length: count }, (_, index) =>
        Array.from({ length: 1000 }, () => random.drawNormal(getLevel(index), 1)),
      );
    const getClusterLevel = (index) => 10 * (index % 4);
    const labels = [{ id: '1', label: 'a' }];
    const engine = new Engine(seriesFromRows(createRows(160, getClusterLevel)));
    const classifier = new Classifier(await engine.train({ labels, model: '1nn', representation: 'raw' }));
    const countUnusual = async (getLevel) =>
      (await classifier.answer(seriesFromRows(createRows(40, getLevel)))).unusual.filter(Boolean).length;
    expect([await countUnusual(getClusterLevel), await countUnusual(() => -10)]).toEqual([0, 40]);
  });

  test.each(['1nn', 'auto'])('of %s suffices to flag unusual series', async (modelId) => {
    const { model } = await trainModel(
      [createTable(generateRandomWalks(700, LENGTH))],
      {},
      { model: modelId, representation: 'raw' },
    );
    const countUnusual = async (unseenRows) =>
      (await new Classifier(model).answer(seriesFromRows(unseenRows))).unusual.filter(Boolean).length;
    const unseenRows = generateRandomWalks(100, LENGTH, 2);
    expect(await countUnusual(unseenRows)).toBeLessThanOrEqual(4);
    expect(await countUnusual(unseenRows.map((row) => row.map((value) => value + 30)))).toBe(100);
  });
});
