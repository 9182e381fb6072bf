// Tables with one sample a row that exceed one block, and so stream into the sample store.
import { afterEach, describe, expect, it } from 'vitest';
import { getSampleTime, getSeriesMetadata } from '../src/data/series/metadata.ts';
import { getChannel, summarize } from '../src/data/series/series-set.ts';
import { readSeries } from '../src/io/import/read.ts';
import { LIMITS } from '../src/io/limits.ts';
import { extractExcerpts } from '../src/project/context-excerpts.ts';
import { writeProjectFile } from '../src/project/file/project-file.ts';
import { createTestPrediction, writeExport } from './support/exports.ts';
import { parseCsvRows } from './support/files.ts';
import { readProjectBytes } from './support/project-files.ts';
import { createImportedContents } from './support/projects.ts';
import { createTextFile } from './support/reading.ts';

/** With three value columns, this is a block and a part of the next. */
const ROW_COUNT = 180_000;
const START_MS = Date.UTC(2024, 1, 1, 23, 45);

const createList = (length, getEntry) => Array.from({ length }, (_, index) => getEntry(index));
const createTable = (header, getRow, rowCount = ROW_COUNT) =>
  createTextFile(`${header}\n${createList(rowCount, getRow).join('\n')}\n`);
/** 50 Hz, with jitter and a gap of a minute. */
const getUnevenMs = (row) => START_MS + 20 * row + ((row * row) % 7) + (row > 1500 ? 60_000 : 0);
const formatIso = (milliseconds) => new Date(milliseconds).toISOString();
const findMismatch = (values, getExpected) => values.findIndex((value, row) => !Object.is(value, getExpected(row)));

function readTimes(series, item = 0) {
  const metadata = getSeriesMetadata(series, item);
  return createList(series.offsets[item + 1] - series.offsets[item], (sample) => getSampleTime(metadata, sample));
}

describe('the values of a long table', () => {
  it('are exact, in the narrowest data type that each column allows', async () => {
    const isLate = (row) => row > 70_000;
    const columns = [
      ['i2', (row) => (row % 1000 === 5 ? 'NaN' : ((row % 601) / 100 - 3.005).toFixed(3))],
      ['i2', (row) => (isLate(row) ? '0.25' : row % 300)],
      ['f4', (row) => (isLate(row) ? '-0.000' : row % 9 ? '0.001' : 'NaN')],
      ['f4', (row) => (isLate(row) ? -32_768 : row % 5)],
      ['i4', (row) => (isLate(row) ? '1013.00001' : row % 9 ? 1 : 'NaN')],
      ['f8', (row) => (isLate(row) ? Math.sin(row) : row % 9 ? 1.5 : 'NaN')],
      ['f8', (row) => (isLate(row) ? '-0' : 20_000_001)],
      ['f8', (row) => (isLate(row) ? 2 ** 31 : row % 3)],
    ];
    const getRow = (row) => [row, ...columns.map(([, getCell]) => getCell(row))];
    const { series } = await readSeries([createTable('time,a,b,c,d,e,f,g,h', getRow, 72_000)]);
    const encodings = series.views.recordings[0].channels.map(([{ encoding }]) => encoding);
    expect(encodings).toEqual(columns.map(([encoding]) => encoding));
    for (const [channel, [, getCell]] of columns.entries()) {
      const expected = Float64Array.from({ length: 72_000 }, (_, row) => Number(getCell(row)));
      expect(Buffer.from(getChannel(series, 0, channel).buffer).equals(Buffer.from(expected.buffer))).toBe(true);
    }
  });

  it('keep their columns where many are interleaved, also as a series a column', async () => {
    const getValue = (row, column) => (column === 19 && row >= 100 ? Number.NaN : ((row * (column + 1)) % 997) / 10);
    const header = ['time', ...createList(20, (column) => `ch${column}`)];
    const file = createTable(header, (row) => [row, ...createList(20, (column) => getValue(row, column))], 27_000);
    const { series } = await readSeries([file]);
    const { series: byColumn } = await readSeries([file], { layout: 'columns' });
    expect([series.values, byColumn.values]).toEqual([undefined, undefined]);
    expect(summarize(byColumn).length).toEqual({ min: 100, max: 27_000 });
    for (let column = 0; column < 20; column++)
      for (const values of [getChannel(series, 0, column), getChannel(byColumn, column, 0)])
        expect(findMismatch(values, (row) => getValue(row, column))).toBe(-1);
  });
});

describe('the times of a long table', () => {
  it.each([
    ['seconds', (ms) => (ms - START_MS) / 1000, (ms) => (ms - START_MS) / 1000],
    ['epoch milliseconds', (ms) => ms, (ms) => ms * 1e-3],
    ['ISO stamps', formatIso, (ms) => ms / 1000],
    ['day-first dates', (ms) => formatIso(ms).replace(/(\d+)-(\d+)-(\d+)T/, '$3/$2/$1 '), (ms) => ms / 1000],
  ])('are exact in under a byte a sample: %s', async (_, formatTime, getSeconds) => {
    const { series } = await readSeries([createTable('time,x', (row) => [formatTime(getUnevenMs(row)), 1], 270_000)]);
    const [{ headers, words }] = series.facts.times;
    expect(headers.byteLength + words.byteLength).toBeLessThan(270_000);
    expect(findMismatch(readTimes(series), (row) => getSeconds(getUnevenMs(row)))).toBe(-1);
  });

  it('reach windows, excerpts, the project file and exports', async () => {
    const file = createTable('time,x', (row) => [formatIso(getUnevenMs(row)), row % 5], 3000);
    const expected = createList(3000, (row) => getUnevenMs(row) / 1000);
    const dataset = await readSeries([file], { window: '200' });
    expect(dataset.series.facts.time).toEqual(expected.filter((_, row) => row % 200 === 0));
    expect(dataset.notes.join()).toContain('1 item spans a jump in time');

    const bytes = await (await writeProjectFile(createImportedContents(dataset))).bytes();
    const { recordings } = await readProjectBytes(bytes);
    expect(readTimes(recordings)).toEqual(expected);
    const excerpts = extractExcerpts(recordings, [{ recordingIndex: 0, start: 700, end: 2900 }]);
    expect(readTimes(excerpts)).toEqual(expected.slice(700, 2900));

    const prediction = createTestPrediction(dataset.series, ['a']);
    const { text } = await writeExport({ ...dataset, recordings }, prediction, { format: 'table', name: 'set' });
    expect(parseCsvRows(text).map((row) => Date.parse(row.at(-2)) / 1000)).toEqual(expected);
  });
});

describe('the series of a long table', () => {
  const { values: valueLimit } = LIMITS;
  afterEach(() => {
    LIMITS.values = valueLimit;
  });

  it.each(['subject', 'wearer'])('stream past the in-memory limit, one %s after another', async (idName) => {
    LIMITS.values = 530_000;
    const classes = ['sitting', 'walking'];
    const getRow = (row) => {
      const time = formatIso(getUnevenMs(row % 60_000)).slice(11, -1);
      return [`s${Math.floor(row / 60_000)}`, time, row, row % 7, -1.5, classes[Math.floor(row / 20_000) % 2]];
    };
    const { series } = await readSeries([createTable(`${idName},time,x,y,z,label`, getRow)]);
    expect([series.ids, series.values]).toEqual([['s0', 's1', 's2'], undefined]);
    for (const item of [0, 1, 2]) {
      expect(findMismatch(getChannel(series, item, 0), (row) => 60_000 * item + row)).toBe(-1);
      // The clock has no date, and passes midnight.
      expect(readTimes(series, item).at(-1)).toBeCloseTo(85_500 + (getUnevenMs(59_999) - START_MS) / 1000, 6);
      expect(series.facts.marks[item]).toEqual(
        createList(3, (index) => ({ start: 20_000 * index, length: 20_000, text: classes[(item + index) % 2] })),
      );
    }
  });

  it.each([
    ['newest first', 'time,x,y,z', (row, rowCount) => [rowCount - 1 - row, rowCount - 1 - row, 1, 2]],
    ['with late rows', 'time,x,y,z', (row) => [...Array(2).fill(row % 1000 > 997 ? row ^ 1 : row), 1, 2]],
    ['with interleaved ids', 'id,time,x,y,z', (row) => [`s${row % 2}`, row >> 1, row >> 1, 1, 2]],
    ['with a channel column', 'channel,time,x,y,z', (row) => [`c${row % 2}`, row >> 1, row >> 1, 1, 2]],
  ])('are put in order: %s', async (_, header, getRow) => {
    const { series } = await readSeries([createTable(header, (row) => getRow(row, ROW_COUNT))]);
    expect(series.values).toHaveLength(3 * ROW_COUNT);
    for (const item of series.ids.keys()) expect(findMismatch(getChannel(series, item, 0), (row) => row)).toBe(-1);
  });

  it('are refused after one block if they must be sorted and exceed the in-memory limit', async () => {
    LIMITS.values = 600_000;
    const file = createTable('id,time,x,y,z', (row) => [`s${row % 2}`, row >> 1, 0, 1, 2], 400_000);
    let fractionRead = 0;
    const reading = readSeries([file], {}, (fraction) => {
      if (fraction < 1) fractionRead = fraction;
    });
    await expect(reading).rejects.toThrow(/more than 600,000 values.*must be sorted or regrouped/);
    expect(fractionRead).toBeLessThan(0.5);
  });
});
