import { readdirSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createTextFile, readPlain, readText } from '../../../test/support/reading.ts';
import { InputError } from '../../common/errors.ts';
import { getSampleTime } from '../../data/series/metadata.ts';
import { getNativeChannel } from '../../data/series/native-channels.ts';
import { catchInputError } from '../messages.ts';
import { readSeries } from './read.ts';

const TEXTS = {
  'stamped.ts':
    '#x\n@problemName a\n@timeStamps true\n@classLabel true A b\n@data\n(10:00,1.5),(10:01,?),(10:02,3):(10:00,4):A\n(1,5):(1,6):b\n',
  'flat.arff':
    "% x\n@RELATION r\n@attribute 'x 1' real\n@attribute x2 numeric\n@attribute id string\n@attribute k {'a, b',c}\n@DATA\n1.5,?,'p','a, b'\n{1 2,2 q,3 c}\n",
  'nested.arff':
    '@relation r\n@attribute s relational\n@attribute t1 numeric\n@end s\n@attribute k {a,b}\n@data\n\'1,2\\n3,?\',a\n"5,6\\n7,8",?\n',
};
const loadFixture = (name) => ({ name, bytes: readFileSync(`test/fixtures/${name}`) });
const FILES = [
  ...readdirSync('test/fixtures')
    .filter((name) => /\.(np[yz]|mat|wav|[eb]df|hea|dat|atr)$/.test(name))
    .map(loadFixture),
  ...Object.entries(TEXTS).map(([name, text]) => createTextFile(text, name)),
];
const getRecordFiles = ({ name }) =>
  FILES.filter((file) => file.name === name || (/^r\d/.test(name) && file.name.split('.')[0] === name.split('.')[0]));

it('reads .ts and ARFF with gaps, quotes, stamps and sparse rows', async () => {
  const readFixtureText = (name) => readText(TEXTS[name], {}, name);
  expect(await readFixtureText('stamped.ts')).toMatchObject({
    channels: [
      [
        [1.5, null, 3],
        [4, null, null],
      ],
      [[5], [6]],
    ],
    classes: ['A', 'b'],
  });
  expect(await readFixtureText('flat.arff')).toMatchObject({
    ids: ['p', 'q'],
    values: [[1.5], [0, 2]],
    classes: ['a, b', 'c'],
  });
  expect(await readFixtureText('nested.arff')).toMatchObject({
    channels: [
      [
        [1, 2],
        [3, null],
      ],
      [
        [5, 6],
        [7, 8],
      ],
    ],
    classes: ['a', null],
  });
});

describe.each(FILES.filter(({ name }) => name !== 'objects.npy'))('$name', (file) => {
  const readWithBytes = (bytes) =>
    catchInputError(() =>
      readPlain(getRecordFiles(file).map((recordFile) => (recordFile === file ? { ...file, bytes } : recordFile))),
    );
  const offsetArbitrary = fc.oneof(fc.nat(file.bytes.length - 1), fc.nat(Math.min(300, file.bytes.length - 1)));

  it('gives a clear error when truncated, or a prefix of the original values', async () => {
    const expected = await readWithBytes(file.bytes);
    const property = fc.property(offsetArbitrary, async (length) => {
      const result = await readWithBytes(file.bytes.subarray(0, length));
      if (result instanceof InputError) return void expect(result.message).not.toMatch(/undefined|NaN|\[object/);
      // Text may end within a number, and a MAT file between two variables.
      if (file.name in TEXTS || file.name === 'nested.mat') return;
      expect(result.channels).toEqual(
        expected.channels.map((item) => item.map((values) => values.slice(0, result.values[0].length))),
      );
    });
    await fc.assert(property, { numRuns: 60 });
  });

  it('gives a clear error or a valid result when altered', async () => {
    const edits = fc.array(fc.tuple(offsetArbitrary, fc.oneof(fc.nat(255), fc.constantFrom(0, 255, 127, 57, 45, 32))), {
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.property(edits, async (changes) => {
      const bytes = Uint8Array.from(file.bytes);
      for (const [offset, value] of changes) bytes[offset] = value;
      const result = await readWithBytes(bytes);
      if (result instanceof InputError) return;
      expect(new Set(result.ids).size).toBe(result.channels.length);
      expect(
        result.channels
          .flat()
          .every((values) => values.length > 0 && values.every((value) => Math.abs(value) <= 1e100)),
      ).toBe(true);
    });
    await fc.assert(property, { numRuns: 150 });
  });
});

it.each([
  ['fortran.npy', '(4, 9), }'.padEnd(21), '(4000000, 9000000), }', /header gives the array/],
  ['night.edf', '4       1       3', '999999991       3', /99,999,999 records/],
  ['r16.hea', '125 33', '125 99999999999', /header gives r16.dat/],
])('refuses %s immediately if its header declares more data than it has', async (name, from, to, message) => {
  const files = getRecordFiles({ name }).map((file) =>
    file.name === name ? { name, bytes: Buffer.from(file.bytes.toString('latin1').replace(from, to), 'latin1') } : file,
  );
  await expect(readPlain(files)).rejects.toThrow(message);
});

it('reads a WAV file whose data size was never finalized', async () => {
  const { name, bytes } = loadFixture('pcm_16.wav');
  const expected = (await readPlain([{ name, bytes }])).channels;
  for (const size of [0, 0xffffffff, 5e8]) {
    bytes.writeUInt32LE(size, 40);
    expect((await readPlain([{ name, bytes }])).channels).toEqual(expected);
  }
});

it('places annotations after a pause in an EDF+D file, and interpolates slow channels', async () => {
  const bytes = Buffer.from(
    loadFixture('night.edf')
      .bytes.toString('latin1')
      .replace('EDF+C', 'EDF+D')
      .replace('+2\x14\x14', '+7\x14\x14')
      .replace('+3\x14\x14', '+8\x14\x14')
      .replace('+2\x152', '+7\x152'),
    'latin1',
  );
  const { marks, times, channels } = await readPlain([{ name: 'night.edf', bytes }]);
  const { values } = getNativeChannel((await readSeries([{ name: 'night.edf', bytes }])).series, 0, 1);
  expect(marks[0]).toMatchObject([
    { start: 0, length: 40 },
    { start: 40, length: 40 },
  ]);
  expect(getSampleTime({ times: times[0] }, 40) - getSampleTime({ times: times[0] }, 0)).toBe(7);
  expect([channels[0][1][5], channels[0][1][75]]).toEqual([values[2], values[30]]);
});
