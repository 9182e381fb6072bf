import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { writeTempFile } from '../../../test/support/files.ts';
import { readPlain } from '../../../test/support/reading.ts';
import { getNativeChannel } from '../../data/series/native-channels.ts';
import { getChannel, getChannelRange, getSeriesLength } from '../../data/series/series-set.ts';
import { loadFiles } from '../../platform/node/files.ts';
import { checkPoolSize } from '../limits.ts';
import { readSeries } from './read.ts';

const getBodyByte = (offset) => offset % 251;
const getBodyInt16 = (index) => Buffer.of(getBodyByte(2 * index), getBodyByte(2 * index + 1)).readInt16LE();

/** A file of `header` and a body that is computed on demand. It fails the test if much of it is read. */
function createVirtualFile(name, header, bodyBytes) {
  let readBytes = 0;
  const getByte = (offset) => (offset < header.length ? header[offset] : getBodyByte(offset - header.length));
  return {
    name,
    size: header.length + bodyBytes,
    read(start, end) {
      readBytes += end - start;
      expect(readBytes).toBeLessThan(4e6);
      return new Uint8Array(end - start).map((_, index) => getByte(start + index));
    },
  };
}

function createWavHeader(signature, dataBytes) {
  const header = Buffer.alloc(80);
  header.write(`${signature}    WAVE${signature === 'RF64' ? 'ds64' : 'JUNK'}\x1c`);
  header.writeBigUInt64LE(BigInt(dataBytes), 28);
  header.write('fmt \x10\0\0\0\x01\0\x02\0\x80\xbb\0\0\0\xee\x02\0\x04\0\x10\0data', 48, 'latin1');
  header.writeUInt32LE(signature === 'RF64' ? 0xffffffff : dataBytes % 2 ** 32, 76);
  return header;
}

/** Two signals, of 100 and 25 samples in each record of one second, whose physical values are the digital ones. */
function createEdfHeader(recordCount) {
  const signalFields = [
    [16, 'a', 'b'],
    [80],
    [8],
    [8, -32768],
    [8, 32767],
    [8, -32768],
    [8, 32767],
    [80],
    [8, 100, 25],
    [32],
  ];
  const formatField = ([width, first = '', second = first]) => `${first}`.padEnd(width) + `${second}`.padEnd(width);
  const fileFields = `${'0'.padEnd(168)}01.02.2403.04.05${'768'.padEnd(52)}${`${recordCount}`.padEnd(8)}1       2   `;
  return Buffer.from(fileFields + signalFields.map(formatField).join(''));
}

function createNpyHeader(type, shape, isColumnMajor = false) {
  const fields = `{'descr': '${type}', 'fortran_order': ${isColumnMajor ? 'True' : 'False'}, 'shape': (${shape},), }`;
  return Buffer.from(`\x93NUMPY\x01\0\x76\0${fields.padEnd(117)}\n`, 'latin1');
}

describe('a recording of 20 GB is imported without reading its samples', () => {
  const [bodyBytes, frameCount] = [2e10, 5e9];
  const wfdbHeader = {
    name: 'a.hea',
    bytes: Buffer.from(`a 2 360 ${frameCount}\n${'a.dat 16 1 16 0 0 5 0 x\n'.repeat(2)}`),
  };

  it.each([
    ['RF64', 'a.wav', createWavHeader('RF64', bodyBytes), 32_768, []],
    ['WAV whose size overflowed', 'a.wav', createWavHeader('RIFF', bodyBytes), 32_768, []],
    ['WFDB', 'a.dat', Buffer.alloc(0), 1, [wfdbHeader]],
    ['npy', 'a.npy', createNpyHeader('<i2', [frameCount, 2]), 1, []],
  ])('%s', async (_, name, header, scale, otherFiles) => {
    const files = [createVirtualFile(name, header, bodyBytes), ...otherFiles];
    const { series } = await readSeries(files, { layout: 'recording' });
    expect([series.channels, getSeriesLength(series, 0)]).toEqual([2, frameCount]);
    expect([...getChannelRange(series, 0, 1, frameCount - 2, frameCount)]).toEqual(
      [3, 1].map((distance) => getBodyInt16(2 * frameCount - distance) / scale),
    );
  });

  it('EDF, with a slower channel', async () => {
    const { series } = await readSeries([createVirtualFile('a.edf', createEdfHeader(8e7), bodyBytes)]);
    expect(getSeriesLength(series, 0)).toBe(8e9);
    expect([0, 1].map((channel) => getChannelRange(series, 0, channel, 8e9 - 4, 8e9)[0])).toEqual(
      [29, 1].map((distance) => getBodyInt16(1e10 - distance)),
    );
  });
});

it('refuses more samples than a pool can hold, and counts overlapping windows once', async () => {
  const createFile = (dataBytes) => createVirtualFile('a.wav', createWavHeader('RF64', dataBytes), dataBytes);
  await expect(readSeries([createFile(2.1e11)])).rejects.toThrow('100,000,000,000 samples');
  const { series } = await readSeries([createFile(4e9)], { window: 1e6, step: 1e5 });
  expect(checkPoolSize([series])).toEqual({ seriesCount: 9991, valueCount: 0, sampleCount: 2e9 });
});

it('keeps a small recording readable after its file is deleted', async () => {
  const bytes = readFileSync('test/fixtures/night.edf');
  const path = writeTempFile('night.edf', bytes);
  const { series } = await readSeries(await loadFiles([path]));
  rmSync(path);
  const expected = (await readSeries([{ name: 'night.edf', bytes }])).series;
  expect(getNativeChannel(series, 0, 1)).toEqual(getNativeChannel(expected, 0, 1));
});

it('shifts a skewed WFDB signal, and ends it with gaps', async () => {
  const header = { name: 'a.hea', bytes: Buffer.from('a 2 10 4\na.dat 16 1\na.dat 16:1 2\n') };
  const data = { name: 'a.dat', bytes: new Uint8Array(Int16Array.of(1, 10, 2, 20, 3, 30, 4, 40).buffer) };
  expect((await readPlain([header, data])).channels[0]).toEqual([
    [1, 2, 3, 4],
    [10, 15, 20, null],
  ]);
});

describe('a large npy array', () => {
  const length = 2 ** 20;
  const readArray = (shape, isColumnMajor, options, getValue = (index) => index % 1001) => {
    const values = new Float32Array(shape.reduce((a, b) => a * b)).map((_, index) => getValue(index));
    const bytes = Buffer.concat([createNpyHeader('<f4', shape, isColumnMajor), Buffer.from(values.buffer)]);
    return readSeries([{ name: 'a.npy', bytes }], options);
  };

  it.each([
    ['tall', (size) => [size, 3], false, (sample) => 3 * sample + 2],
    ['tall, column-major', (size) => [size, 3], true, (sample) => 2 * length + sample],
    ['wide', (size) => [3, size], false, (sample) => 2 * length + sample],
    ['wide, column-major', (size) => [3, size], true, (sample) => 3 * sample + 2],
  ])('that is %s is a view, described as a small one is', async (_, getShape, isColumnMajor, getIndex) => {
    const { series, notes } = await readArray(getShape(length), isColumnMajor, { layout: 'recording' });
    const small = await readArray(getShape(2000), isColumnMajor, { layout: 'recording' });
    expect([series.values, getSeriesLength(series, 0)]).toEqual([undefined, length]);
    expect([series.ids, series.named, notes]).toEqual([small.series.ids, small.series.named, small.notes]);
    expect(getChannel(series, 0, 2).findIndex((value, sample) => value !== getIndex(sample) % 1001)).toBe(-1);
  });

  it('loses trailing NaNs unless it is a table, as a small one does', async () => {
    for (const shape of [[length], [length, 2], [20_000], [20_000, 2]]) {
      const getValue = (index) => (index < 5000 * shape.length ? index % 7 : Number.NaN);
      const { series } = await readArray(shape, false, { layout: 'recording' }, getValue);
      expect(getSeriesLength(series, 0), `${shape}`).toBe(shape.length === 1 ? 5000 : shape[0]);
    }
  });

  it('is still checked for ambiguity and for infinite values', async () => {
    await expect(readArray([length, 3], false, {})).rejects.toThrow('--layout');
    await expect(readArray([length], false, {}, (index) => 1 / (index - 9000))).rejects.toThrow('infinite');
  });
});
