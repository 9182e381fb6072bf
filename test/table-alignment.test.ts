// Ids, classes, samples and times stay with their rows, in every format.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { formatSampleTime } from '../src/app/charts/time-labels.ts';
import { getSeriesMetadata } from '../src/data/series/metadata.ts';
import { readSeries } from '../src/io/import/read.ts';
import { createTestPrediction, writeExport } from './support/exports.ts';
import { formatCsvRows, parseCsvRows, runCli, writeTempFile } from './support/files.ts';
import { createTextFile, readPlain, readText } from './support/reading.ts';

const readFixture = (name, options?) =>
  readPlain([{ name, bytes: readFileSync(`test/fixtures/alignment/${name}`) }], options);
const createList = (length, getEntry) => Array.from({ length }, (_, index) => getEntry(index));
const createArff = (attributes, rows) =>
  `@relation r\n${attributes.map((name) => `@attribute ${name} numeric\n`).join('')}@data\n${formatCsvRows(rows)}`;

describe('a row without values', () => {
  const VALUES = [2, 4, 5].map((rowNumber) => [rowNumber + 0.5, rowNumber + 0.25, rowNumber + 0.75]);
  const EXPECTED = { ids: ['2', '4', '5'], values: VALUES, notes: expect.stringContaining('no value') };
  const createRows = (gap) => [[gap, gap, gap], VALUES[0], [gap, gap, gap], VALUES[1], VALUES[2], [gap, gap, gap]];

  it.each(['empty-rows.npy', 'empty-rows.parquet', 'empty-rows.xlsx', 'empty-lists.parquet'])(
    'keeps its number in %s',
    async (name) => expect(await readFixture(name)).toMatchObject(EXPECTED),
  );

  it.each([
    ['empty-rows.npz', {}],
    ['empty-rows.mat', {}],
    ['empty-rows-3d.npz', {}],
    ['empty-cells.mat', {}],
    ['empty-columns.npz', { layout: 'columns' }],
  ])('keeps its number and its class in %s', async (name, options) => {
    expect(await readFixture(name, options)).toMatchObject({ ...EXPECTED, classes: ['b', 'd', 'e'] });
  });

  it.each([
    ['header.csv', formatCsvRows([['t0', 't1', 't2'], ...createRows('')])],
    ['multiline-header.csv', formatCsvRows([['"t0\n(mV)"', '"t1\n(mV)"', '"t2\n(mV)"'], ...createRows('')])],
    ['headerless.csv', formatCsvRows(createRows(''))],
    ['flat.arff', createArff(['t0', 't1', 't2'], createRows('?'))],
    [
      'relational.arff',
      `@relation r\n@attribute s relational\n@end s\n@data\n${createRows('?')
        .map((row) => `'${row}'\n`)
        .join('')}`,
    ],
    ['series.ts', `@problemName p\n@data\n${formatCsvRows(createRows('?'))}`],
  ])('keeps its number in %s', async (name, text) => expect(await readText(text, {}, name)).toMatchObject(EXPECTED));

  it('is not a blank line, a spacer under a title, or the end of a sheet', async () => {
    expect(await readText('t0,t1\n1,2\n\n3,4\n')).toMatchObject({
      ids: ['1', '2'],
      notes: expect.stringContaining('Blank lines are not counted as rows: line 3'),
    });
    expect((await readText('Title,,\n,,\n1.5,2,3\n4,5,7\n')).ids).toEqual(['1', '2']);
    expect(await readText('t0,t1\n1,2\n3,4\n,\n\n')).toMatchObject({ ids: ['1', '2'], notes: '' });
  });
});

describe('a dropout in a recording without times', () => {
  const isMissing = (sample, channel) =>
    sample === 0 || sample === 239 || (sample >= 220 && sample < 225) || (channel === 1 && sample < 210);
  const CHANNELS = createList(2, (channel) =>
    createList(240, (sample) => (isMissing(sample, channel) ? null : (2 * sample + channel) % 7)),
  );
  const createRows = (gap) => createList(240, (sample) => CHANNELS.map((values) => values[sample] ?? gap));
  const OPTIONS = { layout: 'recording' };

  it.each(['dropout.mat', 'dropout.npy', 'dropout.parquet'])('is a gap in %s', async (name) => {
    expect((await readFixture(name, OPTIONS)).channels).toEqual([CHANNELS]);
  });

  it('is a gap in ARFF', async () => {
    expect((await readText(createArff(['a', 'b'], createRows('?')), OPTIONS, 'a.arff')).channels).toEqual([CHANNELS]);
  });

  it('is a gap in text and sheets, whose last empty rows are formatting', async () => {
    const expected = { channels: [CHANNELS.map((values) => values.slice(0, -1))] };
    expect(await readFixture('dropout.xlsx', OPTIONS)).toMatchObject(expected);
    expect(await readText(formatCsvRows([['a', 'b'], ...createRows('')]), OPTIONS)).toMatchObject(expected);
  });

  it('is a gap in a single column, unless the file is double-spaced', async () => {
    expect((await readText('x\n1.5\n2\n\n\n3\n')).values).toEqual([[1.5, 2, null, null, 3]]);
    expect((await readText('x\r\r\n1.5\r\r\n2\r\r\n3\r\r\n')).values).toEqual([[1.5, 2, 3]]);
  });

  it('leaves the class and the extra columns of the recording intact', async () => {
    expect(await readText('x,label,site\n,,\n1,a,north\n,,\n2,a,north\n', OPTIONS)).toMatchObject({
      values: [[null, 1, null, 2]],
      classes: ['a'],
      extras: { site: ['north'] },
    });
  });
});

describe('a column that is named as a time', () => {
  const SIGNAL = createList(120, (index) => Math.round(100 * Math.sin(index / 3)) + 0);
  const shuffle = (rows) => rows.map((_, index) => rows[(index * 37) % rows.length]);

  it.each(['signal-named-time.mat', 'signal-named-time.npz'])('is a channel of %s if not in order', async (name) => {
    expect(await readFixture(name)).toMatchObject({
      channels: [[SIGNAL, SIGNAL.map((value) => 0 - value)]],
      notes: expect.stringContaining('not in order'),
    });
  });

  it.each([
    ['noise', createList(300, (index) => Math.sin(index ** 2 + 1))],
    ['a quantized signal', createList(300, (index) => (index ** 2 % 101) % 12)],
    ['a signal that rises throughout the sampled rows', createList(3000, (index) => Math.sin(index / 200))],
    ['a signal with gaps', SIGNAL.map((value, index) => (index % 50 === 7 ? null : value))],
  ])('is a channel if it holds %s', async (_, signal) => {
    const rows = signal.map((value, index) => [value ?? 'NaN', index % 3]);
    const channels = [[signal, rows.map(([, value]) => value)]];
    expect((await readText(formatCsvRows([['DE_time', 'x'], ...rows]))).channels).toEqual(channels);
    const timedRows = rows.map((row, index) => [...row, index / 4]);
    expect(await readText(formatCsvRows([['DE_time', 'x', 'time'], ...timedRows]))).toMatchObject({
      channels,
      rate: [4],
    });
  });

  it('is a channel beside many others of its kind', async () => {
    const rows = SIGNAL.map((value) => createList(10, () => value));
    const { channels } = await readText(formatCsvRows([[...'abcdefghij'].map((letter) => `${letter}_time`), ...rows]));
    expect(channels).toEqual([createList(10, () => SIGNAL)]);
  });

  it('does not turn a table of items into a recording', async () => {
    const rows = SIGNAL.map((value, index) => [index + 500, value, 1.5, index % 4]);
    const { ids } = await readText(formatCsvRows([['id', 'reaction_time', 'a', 'b'], ...rows]));
    expect(ids).toEqual(rows.map(([id]) => String(id)));
  });

  it('is the time if it is chosen, reversed, or a shuffled clock', async () => {
    const rows = SIGNAL.map((value, index) => [index / 4, value]);
    for (const reordered of [rows.toReversed(), shuffle(rows)])
      expect(await readText(formatCsvRows([['log_time', 'x'], ...reordered]))).toMatchObject({
        values: [SIGNAL],
        rate: [4],
      });
    const unevenRows = shuffle(SIGNAL.map((value, index) => [index ** 3, value]));
    expect((await readText(formatCsvRows([['log_time', 'x'], ...unevenRows]), { timeColumn: '1' })).values).toEqual([
      SIGNAL,
    ]);
  });

  it('is the time of interleaved or shuffled series', async () => {
    const rows = SIGNAL.flatMap((value, index) => [
      ['a', index ** 2, value],
      ['b', 50_000 + index ** 2, value],
    ]);
    expect((await readText(formatCsvRows([['id', 'log_time', 'x'], ...rows]))).values).toEqual([SIGNAL, SIGNAL]);
    expect((await readText(formatCsvRows([['id', 'time', 'x'], ...shuffle(rows)]))).values).toEqual([SIGNAL, SIGNAL]);
  });
});

describe('integers above 2^53', () => {
  const DIGITS = ['4611686018427387905', '4611686018427387906', '-9007199254740993'];
  const rows = DIGITS.map((digits) => [digits, digits, 1.5, 2]);

  it.each([
    ['npz', {}],
    ['mat', {}],
    ['parquet', {}],
    ['xlsx', {}],
    ['npy', { idColumn: '1', labelColumn: '2' }],
  ])('keep every digit as ids and classes in %s', async (extension, options) => {
    expect(await readFixture(`large-integers.${extension}`, options)).toMatchObject({ ids: DIGITS, classes: DIGITS });
  });

  it.each([
    ['a.csv', formatCsvRows([['id', 'class', 't0', 't1'], ...rows])],
    ['a.arff', createArff(['id', 'class', 't0', 't1'], rows)],
  ])('keep every digit as ids and classes in %s', async (name, text) => {
    expect(await readText(text, {}, name)).toMatchObject({ ids: DIGITS, classes: DIGITS });
  });

  it('keep every digit as classes in LIBSVM', async () => {
    expect((await readText(DIGITS.map((digits) => `${digits} 1:2 3:4\n`).join(''), {}, 'a.svm')).classes).toEqual(
      DIGITS,
    );
  });
});

describe('sample times', () => {
  const formatDate = (year, month, day) => new Date(Date.UTC(year, month, day)).toISOString().slice(0, 19);
  const MONTHS = createList(36, (index) => formatDate(2021, index, 1));
  const createTable = (times, name = 'time') =>
    formatCsvRows([[name, 'x'], ...times.map((time, index) => [time, index % 5])]);

  async function exportTimes(text, name?) {
    const dataset = await readSeries([createTextFile(text, name)]);
    const exported = await writeExport(dataset, createTestPrediction(dataset.series, ['a']), {
      format: 'table',
      name: 'set',
    });
    return parseCsvRows(exported.text).map((row) => row.at(-2));
  }

  it.each([
    ['months', MONTHS],
    ['month ends', createList(24, (index) => formatDate(2023, index + 1, 0))],
    ['years', createList(30, (index) => formatDate(1950 + index, 0, 1))],
    ['business days', createList(30, (index) => formatDate(2024, 0, 1 + index + 2 * Math.floor(index / 5)))],
    ['a clock with jitter', createList(30, (index) => String((100 * index + (index % 3)) / 1000))],
    ['rounded seconds', createList(30, (index) => String(Number((index / 360).toFixed(4))))],
    ['microseconds of jitter', createList(30, (index) => `2024-01-01T10:00:${10 + index}.00000${index % 3}Z`)],
  ])('are exported as they were read: %s', async (_, times) => {
    expect(await exportTimes(createTable(times))).toEqual(times);
  });

  it('are exported beside a series of one sample', async () => {
    expect(await exportTimes('id,time,x\na,5,1\na,7,2\na,9,2\nb,3,4\n')).toEqual(['5', '7', '9', '3']);
  });

  it('are read from the timestamps of a .ts file', async () => {
    const samples = MONTHS.map((month, index) => `(${month.replace('T', ' ')},${index})`);
    expect(await exportTimes(`@timeStamps true\n@data\n${samples}\n`, 'a.ts')).toEqual(MONTHS);
  });

  it('are displayed as they were read', async () => {
    const { series } = await readSeries([createTextFile(createTable(MONTHS))]);
    expect(formatSampleTime(getSeriesMetadata(series, 0), 1)).toBe('2021-02-01 00:00:00');
  });

  it('take no memory where the rate reproduces them', async () => {
    for (const start of [0, 12.5, 1_700_000_000]) {
      const { times, rate } = await readText(createTable(createList(500, (index) => (start + index / 100).toFixed(2))));
      expect([times, rate]).toEqual([undefined, [100]]);
    }
  });
});

describe('a pandas index', () => {
  it.each([
    ['range-named.parquet', ['0', '1', '2']],
    ['range-unnamed.parquet', ['30', '20', '10']],
    ['range-large.parquet', ['4611686018427387905', '4611686018427387906', '4611686018427387907']],
    ['range-lists.parquet', ['5', '6', '7']],
    ['stored-default.parquet', ['0', '1', '2']],
    ['stored-named.parquet', ['7', '3', '9']],
    ['index.xlsx', ['0', '1', '2']],
  ])('is the id in %s', async (name, ids) => {
    const values = createList(3, (row) => createList(3, (column) => 3 * row + column + 0.5));
    expect(await readFixture(name)).toMatchObject({ ids, values });
  });

  it.each([
    ['range-time.parquet', { time: [1], rate: [100] }],
    ['stored-timedelta.parquet', { time: [1], rate: [0.5] }],
    ['range-recording.parquet', { ids: ['range-recording.parquet'] }],
  ])('is no channel of the recording in %s', async (name, expected) => {
    const channels = [[createList(24, (index) => (index % 5) + 0.5)]];
    expect(await readFixture(name)).toMatchObject({ ...expected, channels });
  });

  it.each(['stored-levels.parquet', 'stored-unnamed-levels.parquet'])('names the series in %s', async (name) => {
    expect(await readFixture(name)).toMatchObject({ ids: ['7', '9'], named: [{ name: 'x' }] });
  });

  it('is ignored if its metadata describes other rows', async () => {
    expect((await readFixture('range-stale.parquet')).ids).toEqual(['1', '2']);
  });

  it('is the id only by choice if it is the default of a Parquet file', async () => {
    expect((await readFixture('empty-rows.parquet')).notes).toContain('--id-column index');
    expect((await readFixture('empty-rows.parquet', { idColumn: 'index' })).ids).toEqual(['1', '3', '4']);
  });

  it('gives way to row numbers by choice, or if it repeats below the sampled rows', async () => {
    expect((await readText(',t0,t1\n0,1,2\n1,3,4\n', { idColumn: 'none' })).ids).toEqual(['1', '2']);
    const text = formatCsvRows([['', 't0', 't1'], ...createList(500, (index) => [index % 250, 1.5, 2])]);
    expect(await readText(text)).toMatchObject({
      ids: createList(500, (index) => String(index + 1)),
      notes: expect.stringContaining('repeated on line 252'),
    });
  });

  it('does not turn a recording into a series a row', async () => {
    const rows = createList(40, (index) => [index, Math.sin(index), Math.cos(index)]);
    expect((await readText(formatCsvRows([['', 'x'], ...rows.map((row) => row.slice(0, 2))]))).ids).toEqual([
      'data.csv',
    ]);
    await expect(readText(formatCsvRows([['', 0, 1], ...rows]))).rejects.toThrow('--layout recording');
    const files = ['a.csv', 'b.csv'].map((name) => createTextFile(formatCsvRows([['', 'x', 'y'], ...rows]), name));
    expect((await readPlain(files)).ids).toEqual(['a.csv', 'b.csv']);
  });
});

describe('predict', () => {
  // Even rows rise and odd rows fall, so a label that is one row off reverses every prediction.
  const rows = createList(12, (row) =>
    createList(16, (sample) => (row % 2 ? -sample : sample) + Math.sin(row * sample)),
  );
  const header = createList(16, (sample) => `t${sample}`);

  it.each([
    ['a pandas index', [['', ...header], ...rows.map((row, index) => [index, ...row])], 0],
    ['an empty row', [header, ...rows.with(2, Array(16).fill(''))], 1],
  ])('puts labels on their own rows in a table with %s', (_, table, firstId) => {
    const labels = formatCsvRows([
      ['id', 'label'],
      ...[4, 5, 6, 7].map((row) => [row + firstId, row % 2 ? 'down' : 'up']),
    ]);
    const { stdout } = runCli(
      'predict',
      writeTempFile('a.csv', formatCsvRows(table)),
      '--labels',
      writeTempFile('b.csv', labels),
    );
    const labelById = Object.fromEntries(parseCsvRows(stdout));
    expect([0, 1, 10, 11].map((row) => labelById[row + firstId])).toEqual(['up', 'down', 'up', 'down']);
  });
});
