import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { deriveIdOrigins } from '../src/data/series/id-origins.ts';
import { joinSeries } from '../src/data/series/join.ts';
import { getValues } from '../src/data/series/series-views.ts';
import { Classifier } from '../src/engine/classifier.ts';
import { Engine } from '../src/engine/engine.ts';
import { readAddition, resolveAdditionCut } from '../src/engine/inference/fit-to-project.ts';
import { readModel, writeModel } from '../src/engine/inference/model-file.ts';
import { resultRows } from '../src/engine/results.ts';
import { cutPool, readSeries } from '../src/io/import/read.ts';
import { recordAddition } from '../src/io/read-options.ts';
import { toByteSource } from '../src/io/source.ts';
import { recordReadOptions } from '../src/io/stored-options/schema.ts';
import { planAddition } from '../src/project/addition.ts';
import { generateRandomWalks } from './support/pools.ts';
import { createTextFile } from './support/reading.ts';
import { encodeWav } from './support/signals.ts';

const SAMPLE_COUNT = 24;
const roundRows = (rows) => rows.map((row) => row.map((value) => Number(value.toFixed(4))));
const [earlierRows, newRows] = [
  roundRows(generateRandomWalks(12, SAMPLE_COUNT, 1)),
  roundRows(generateRandomWalks(8, SAMPLE_COUNT, 2)),
];
const sampleNames = earlierRows[0].map((_, index) => `t${index}`);
const CELLS = {
  Probe: (index) => `0${71 + index}`,
  Ort: (index) => ['Nord', 'Süd'][index % 2],
  Datum: (index) => `2026-04-${10 + index}`,
  code: (index) => index % 3,
  id: (index) => `n${index}`,
};
const probeIds = newRows.map((_, index) => CELLS.Probe(index));
const rowNumbers = newRows.map((_, index) => `${index + 1}`);

function writeTable(
  rows,
  { title = [], columns = [], header = true, separator = ',', decimal = '.', names = sampleNames },
) {
  const lines = rows.map((row, index) => [
    ...columns.map((name) => CELLS[name](index)),
    ...row.map((value) => String(value).replace('.', decimal)),
  ]);
  return [
    ...title,
    ...[...(header ? [[...columns, ...names]] : []), ...lines].map((line) => line.join(separator)),
  ].join('\n');
}

/** Two channels. `rate` adds a time column. */
function writeRecording(seed, { rate, header = ['x', 'y'], sampleCount = 600, formatTime = (time) => time } = {}) {
  const channels = roundRows(generateRandomWalks(3, sampleCount, seed));
  const getCells = (index) => header.map((name) => channels['xyz'.indexOf(name)][index]);
  const lines = channels[0].map((_, index) => [...(rate ? [formatTime(index / rate)] : []), ...getCells(index)]);
  return createTextFile([[...(rate ? ['time'] : []), ...header], ...lines].join('\n'), `${seed}.csv`);
}

async function importFiles(files, options, isReleased) {
  const read = await readSeries(files, options);
  return { ...read, stored: isReleased ? options : await recordReadOptions(files, options, read.files) };
}

async function addToProject({ series, stored, classes, files: names }, files, overrides = {}) {
  const project = { series, stored, isMultiFile: names.length > 1, hasClasses: Boolean(classes) };
  const options = { window: stored.window, ...overrides };
  const unsegmented = await readAddition(project, files.map(toByteSource), options, () => {});
  return {
    ...unsegmented,
    ...cutPool(unsegmented, resolveAdditionCut(project, unsegmented.series, options), () => {}),
  };
}

async function applyModel({ series, stored, files: names }, files, overrides = {}) {
  const labels = [0, 1].map((index) => ({ id: series.ids[index], label: `class ${index}` }));
  const reading = { options: stored, several: names.length > 1 };
  const trained = await new Engine(series).train({ model: '1nn', representation: 'raw', labels, reading });
  const parts = await Array.fromAsync(
    new Classifier(await readModel(await writeModel(trained))).apply(files, overrides),
  );
  const failure = parts.find(({ reason }) => reason);
  if (failure) throw new Error(failure.reason);
  return { series: joinSeries(parts.flatMap((part) => part.series ?? [])) };
}

const german = { title: ['Messungen;;'], columns: ['Probe', 'Ort'], separator: ';', decimal: ',' };
const germanOptions = { skipLines: 1, idColumn: '1', separator: 'semicolon', decimal: 'comma', header: true };
const wavelengths = sampleNames.map((_, index) => 400.5 + 2 * index);

describe.each([
  ['a project', addToProject, false],
  ['a released project', addToProject, true],
  ['a model', applyModel, false],
  ['a released model', applyModel, true],
])('the stored options of %s', (_, fitFiles, isReleased) => {
  const fitTo = async (earlierFile, options, file, overrides?) =>
    (await fitFiles(await importFiles([earlierFile], options, isReleased), [file], overrides)).series;

  test.each([
    ['the same form', german, germanOptions, german, probeIds],
    ['no title', german, germanOptions, { ...german, title: [] }, probeIds],
    ['a longer title', german, germanOptions, { ...german, title: ['April', 'Pump 4', 'Week 2'] }, probeIds],
    ['no header', german, germanOptions, { ...german, title: [], header: false }, probeIds],
    ['no header for a named id', german, { idColumn: 'Probe' }, { ...german, title: [], header: false }, probeIds],
    ['a date in front', german, germanOptions, { ...german, columns: ['Datum', 'Probe', 'Ort'] }, probeIds],
    ['swapped columns', german, germanOptions, { ...german, columns: ['Ort', 'Probe'] }, probeIds],
    ['another dialect', german, germanOptions, { columns: german.columns }, probeIds],
    ['semicolons', { columns: ['Probe'] }, { separator: 'comma', decimal: 'point', idColumn: '1' }, german, probeIds],
    ['only samples', german, germanOptions, {}, rowNumbers],
    [
      'no class column',
      { columns: ['code'], header: false },
      { labelColumn: '1', rate: 5 },
      { header: false },
      rowNumbers,
    ],
    ['no ignored column', { columns: ['code'] }, { ignoreColumns: ['1'] }, {}, rowNumbers],
    ['a header', { header: false }, { header: false }, {}, rowNumbers],
    ['a header of numbers', { names: wavelengths }, { header: true }, { names: wavelengths }, rowNumbers],
    ['no header of numbers', { names: wavelengths }, { header: true }, { header: false }, rowNumbers],
    ['ids of its own', {}, { idColumn: 'none' }, { columns: ['id'] }, newRows.map((_, index) => CELLS.id(index))],
  ])('read a table with %s', async (_, earlierForm, options, form, expectedIds) => {
    const series = await fitTo(
      createTextFile(writeTable(earlierRows, earlierForm)),
      options,
      createTextFile(writeTable(newRows, form)),
    );
    expect(series.ids).toEqual(expectedIds);
    expect([...series.values]).toEqual(newRows.flat());
  });

  test('keep a legacy encoding, except for UTF-8', async () => {
    const toLatin1 = (rows) => ({ name: 'a.csv', bytes: Buffer.from(writeTable(rows, german), 'latin1') });
    for (const file of [toLatin1(newRows), createTextFile(writeTable(newRows, german))]) {
      const { extras } = await fitTo(toLatin1(earlierRows), { encoding: 'windows-1252', idColumn: '1' }, file);
      expect(extras[0].cells[1]).toBe('Süd');
    }
  });

  test('are overridden by an explicit option', async () => {
    const [earlier, file] = [earlierRows, newRows].map((rows) =>
      createTextFile(writeTable(rows, { columns: ['Probe', 'id'] })),
    );
    const { ids } = await fitTo(earlier, { idColumn: '1' }, file, { idColumn: '2' });
    expect(ids[0]).toBe('n0');
  });

  describe('with a typed rate', () => {
    const options = { layout: 'recording', rate: 50, window: '100' };
    const getTiming = ({ facts }) => [Math.round(facts.rate[0]), facts.end[0]];

    test.each([
      ['fill in a missing rate', undefined, {}, [50, 100]],
      ['keep a file’s own rate, and the duration of a window', 100, {}, [100, 200]],
      ['yield to a rate that is given now', 100, { rate: 25 }, [25, 50]],
    ])('%s', async (_, rate, overrides, expected) => {
      expect(getTiming(await fitTo(writeRecording(1), options, writeRecording(2, { rate }), overrides))).toEqual(
        expected,
      );
    });

    test('use a time column that the earlier files lacked', async () => {
      const series = await fitTo(
        writeRecording(1),
        { ...options, timeColumn: 'none' },
        writeRecording(2, { rate: 100 }),
      );
      expect(getTiming(series)).toEqual([100, 200]);
    });

    test.skipIf(isReleased)('ask where a file states the rate that was corrected', async () => {
      const [earlier, file] = [1, 2].map((seed) => writeRecording(seed, { rate: 25 }));
      await expect(fitTo(earlier, options, file)).rejects.toThrow(/25 Hz.*corrected to 50 Hz.*--rate/);
    });
  });

  test('find channels by name, whatever their number was', async () => {
    const earlier = writeRecording(1, { rate: 50, header: ['x', 'y', 'z'] });
    const [same, moved] = await Promise.all(
      ['xyz', 'yzx'].map((order) =>
        fitTo(earlier, { channels: ['2'], window: '100' }, writeRecording(2, { rate: 50, header: [...order] })),
      ),
    );
    expect(moved.named[0].name).toBe('y');
    expect(getValues(moved)).toEqual(getValues(same));
  });

  test.each([
    ['ambiguous dates', (day) => `0${day}/02/2024`, Date.UTC(2024, 1, 1)],
    ['dates that put the month first', (day) => `02/${12 + day}/2024`, Date.UTC(2024, 1, 13)],
  ])('read %s', async (_, formatDay, expectedTime) => {
    const write = (seed, format) =>
      writeRecording(seed, { rate: 1, sampleCount: 9, formatTime: (day) => format(day + 1) });
    const earlier = write(1, (day) => `0${day}/01/2024`);
    const { facts } = await fitTo(earlier, { dateOrder: 'dmy', window: '3' }, write(2, formatDay));
    expect(facts.time[0]).toBe(expectedTime / 1000);
  });
});

test.each([false, true])(
  'a table without a header gets the project’s extra columns (released: %s)',
  async (isReleased) => {
    const project = await importFiles([createTextFile(writeTable(earlierRows, german))], { skipLines: 1 }, isReleased);
    const { series, classes } = await addToProject(project, [
      createTextFile(writeTable(newRows, { ...german, title: [], header: false })),
    ]);
    expect(series.extras.map(({ name, cells }) => [name, cells[0]])).toEqual([
      ['Probe', '071'],
      ['Ort', 'Nord'],
    ]);
    expect([classes, [...series.values]]).toEqual([undefined, newRows.flat()]);
  },
);

test('an added channel of another name is taken only when the user says so', async () => {
  const project = await importFiles([writeRecording(1, { rate: 50, header: ['x'] })], { window: '100' }, false);
  const files = [writeRecording(2, { rate: 50, header: ['y'] })];
  await expect(addToProject(project, files)).rejects.toThrow('"x|y"');
  expect((await addToProject(project, files, { channels: ['x|y'] })).series.ids).toHaveLength(6);
});

test('a sheet carries over by name, and is dropped for a file without it', async () => {
  const book = { name: 'book.xlsx', bytes: readFileSync('test/fixtures/book.xlsx') };
  const project = await importFiles([book], { part: '2' }, false);
  const reordered = { ...project, stored: { ...project.stored, part: '1' } };
  expect(getValues((await addToProject(reordered, [book])).series)).toEqual(getValues(project.series));
  const renamed = { ...project, stored: { part: 'March' } };
  expect(getValues((await addToProject(renamed, [book])).series)).toEqual(getValues((await readSeries([book])).series));
});

describe.each([false, true])('a model reads its training files as the training did (released: %s)', (isReleased) => {
  const createClip = (seed, rate) => ({
    name: `${seed}.wav`,
    bytes: encodeWav(
      generateRandomWalks(2, 800, seed).map((channel) => Float64Array.from(channel, (value) => value / 200)),
      rate,
    ),
  });
  const createTableFiles = (form) => [createTextFile(writeTable(earlierRows, form))];

  test.each([
    [{ rate: 50, window: '100' }, [writeRecording(1, { rate: 0.05 })]],
    [{ rate: 50, window: '2s' }, [writeRecording(1, { rate: 100 })]],
    [{ timeColumn: 'none', layout: 'recording', window: '100' }, [writeRecording(1, { rate: 100 })]],
    [{ skipLines: 2 }, createTableFiles({ header: false })],
    [{ skipLines: 3 }, createTableFiles({ columns: ['id'] })],
    [{ header: true }, createTableFiles({ header: false })],
    [{ ignoreColumns: ['1', '2'] }, createTableFiles({})],
    [{ idColumn: '1' }, createTableFiles({ columns: ['Datum'] })],
    [{ channels: ['2'], rate: 4000 }, [createClip(1, 8000), createClip(2, 8000)]],
  ])('%o', async (options, files) => {
    const project = await importFiles(files, options, isReleased);
    const { series } = await applyModel(project, files);
    expect([series.ids, getValues(series)]).toEqual([project.series.ids, getValues(project.series)]);
  });
});

test('a model reads an added file with the rate that was typed for it', async () => {
  const project = await importFiles([writeRecording(1)], { layout: 'recording', rate: 50, window: '2s' }, false);
  const overrides = { window: '2s', rate: 100 };
  const added = await addToProject(project, [writeRecording(2)], overrides);
  const extended = { ...project, stored: recordAddition(project.stored, overrides, added.fileHashes) };
  expect((await applyModel(extended, [writeRecording(2)])).series.ids).toEqual(added.series.ids);
  expect((await applyModel(extended, [writeRecording(1)])).series.ids).toEqual(project.series.ids);
  await expect(applyModel(extended, [writeRecording(3)])).rejects.toThrow('50 Hz and 100 Hz');
});

describe('ids that restart', () => {
  const createFile = (name, seed) =>
    createTextFile(writeTable(roundRows(generateRandomWalks(2, SAMPLE_COUNT, seed)), { columns: ['id'] }), name);
  const listOrigins = (series) =>
    resultRows(series, { classes: [], classOf: [], source: [], confidence: [] })
      .filter((_, index) => index % 2 === 0)
      .map(({ id, file, original_id }) => [id, file, original_id]);

  test('keep their file and their original form in a pool', async () => {
    const { series } = await readSeries([createFile('a.csv', 1), createFile('b.csv', 2)]);
    expect(listOrigins(series)).toEqual([
      ['a.csv:n0', 'a.csv', 'n0'],
      ['b.csv:n0', 'b.csv', 'n0'],
    ]);
  });

  test('keep them when several files are added at once', async () => {
    const project = await importFiles([createFile('a.csv', 1)], {}, false);
    const other = createTextFile(writeTable(newRows.slice(0, 2), { columns: ['Datum'] }), 'c.csv');
    const read = await addToProject(project, [createFile('b.csv', 2), other]);
    const { series } = planAddition(project.series, read, read.fileNames);
    expect(listOrigins(deriveIdOrigins(joinSeries([project.series, series]), ['a.csv', 'b.csv', 'c.csv']))).toEqual([
      ['n0', 'a.csv', 'n0'],
      ['b.csv:n0', 'b.csv', 'n0'],
      ['c.csv:1', 'c.csv', '1'],
    ]);
  });
});
