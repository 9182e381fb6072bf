import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createTextFile, readPlain } from '../../../../../test/support/reading.ts';
import { InputError } from '../../../../common/errors.ts';
import { getValues } from '../../../../data/series/series-views.ts';
import { loadFiles } from '../../../../platform/node/files.ts';
import { readFile } from '../../../import/read-file.ts';
import { MemoryBudget } from '../../../memory-budget.ts';
import { catchInputError } from '../../../messages.ts';

const DIRECTORY = 'test/fixtures/sound';
const loadFixture = (name) => ({ name, bytes: readFileSync(join(DIRECTORY, name)) });
const readBytes = (name, ...parts) => readPlain([{ name, bytes: Buffer.concat(parts) }]);
const TOLERANCES = { flac: 0, mp3: 1e-5, ogg: 1e-6, opus: 1e-4 };

describe.each(readdirSync(DIRECTORY).filter((name) => !name.endsWith('.wav')))('%s', (name) => {
  const [stem, extension] = name.split('.');
  const { bytes } = loadFixture(name);

  it('has the rate, the length and the samples of its WAV', async () => {
    const [actual, expected] = [await readBytes(name, bytes), await readPlain([loadFixture(`${stem}.wav`)])];
    expect(actual).toMatchObject({ kind: 'sound', notes: '', rate: expected.rate, offsets: expected.offsets });
    const [values, expectedValues] = [actual.channels.flat(2), expected.channels.flat(2)];
    expect(values).toHaveLength(expectedValues.length);
    if (extension === 'flac') expect(values).toEqual(expectedValues);
    const errors = values.map((value, index) => Math.abs(value - expectedValues[index]));
    expect(Math.max(...errors)).toBeLessThanOrEqual(TOLERANCES[extension]);
  });

  it('gives a clear error when truncated, or its first samples with a note', async () => {
    const [expected] = (await readBytes(name, bytes)).values;
    const property = fc.property(fc.nat(bytes.length - 1), async (length) => {
      const result = await catchInputError(() => readBytes(name, bytes.subarray(0, length)));
      if (result instanceof InputError) return void expect(result.message).toMatch(/cut short|damaged/);
      expect(result.notes).toMatch(/cut short/);
      expect(result.values[0]).toEqual(expected.slice(0, result.values[0].length));
    });
    await fc.assert(property, { numRuns: 15 });
    expect((await readBytes(name, bytes.subarray(0, -5))).notes).toMatch(/cut short/);
  });

  it('gives a clear result when a byte is altered, and no wrong sample if the format has checksums', async () => {
    const [expected] = (await readBytes(name, bytes)).values;
    const property = fc.property(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }), async (offset, mask) => {
      const result = await catchInputError(() => readBytes(name, bytes.with(offset, bytes[offset] ^ mask)));
      if (result instanceof InputError) return void expect(result.message).toMatch(/damaged|bits a sample/);
      if (extension === 'mp3') return void expect(result.values[0].every(Number.isFinite)).toBe(true);
      expect(result.values[0]).toEqual(
        expected.slice(0, /damaged/.test(result.notes) ? result.values[0].length : undefined),
      );
    });
    await fc.assert(property, { numRuns: 25 });
  });

  it('gives the same samples between ID3 tags', async () => {
    const id3v2 = Buffer.concat([Buffer.from('ID3\x03\0\0\0\0\x01\0', 'latin1'), Buffer.alloc(128, 0xff)]);
    const tagged = await readBytes(name, id3v2, bytes, Buffer.from('TAG'.padEnd(128)));
    expect(tagged).toMatchObject({ notes: '', channels: (await readBytes(name, bytes)).channels });
  });
});

it('refuses a FLAC file that lacks a frame, as later times would be wrong', async () => {
  const { name, bytes } = loadFixture('stereo-16.flac');
  const findFrame = (index) =>
    bytes.findIndex((_, i) => bytes[i] === 0xff && bytes[i + 1] === 0xf8 && bytes[i + 4] === index);
  await expect(readBytes(name, bytes.subarray(0, findFrame(7)), bytes.subarray(findFrame(8)))).rejects.toThrow(
    'damaged after 0.2 s',
  );
});

it('refuses Ogg and MP3 files that hold two different streams', async () => {
  const readJoined = (...names) => readBytes(names[0], ...names.map((name) => loadFixture(name).bytes));
  await expect(readJoined('vorbis.ogg', 'opus.opus')).rejects.toThrow('several sound streams');
  await expect(readJoined('mono-mp3.mp3', 'stereo-mp3.mp3')).rejects.toThrow('number of channels changes');
});

it('pools compressed sounds with WAV, with their sidecars and the start times in their names', async () => {
  const rename = (fixture, name) => ({ ...loadFixture(fixture), name });
  const { ids, kind, time, marks, skipped } = await readPlain([
    rename('stereo-16.flac', '20240131_201403.FLAC'),
    rename('mono-mp3.mp3', 'b.mp3'),
    rename('vorbis.ogg', 'c.1.ogg'),
    rename('mono-8.wav', 'd.wav'),
    createTextFile('0.1\t0.2\twren\n', '20240131_201403.txt'),
    createTextFile('0.25\t0.5\towl\n', 'c.1_labels.txt'),
  ]);
  expect([ids.length, kind, skipped, time[0]]).toEqual([4, 'sound', [], Date.UTC(2024, 0, 31, 20, 14, 3) / 1000]);
  expect(marks).toEqual([
    [{ start: 800, length: 800, text: 'wren' }],
    undefined,
    [{ start: 2000, length: 2000, text: 'owl' }],
    undefined,
  ]);
});

it('spills samples past the memory budget to disk, in their own width', async () => {
  const [file] = await loadFiles([join(DIRECTORY, 'mono-24.flac')]);
  const context = { options: {}, preview: {}, progress() {}, memoryBudget: new MemoryBudget(0) };
  const { series } = await readFile(file, context);
  const [expected] = (await readPlain([loadFixture('mono-24.wav')])).values;
  const { chunks } = series.views.recordings[0].channels[0][0].store;
  expect(chunks).toEqual([{ size: 3 * expected.length, read: expect.any(Function) }]);
  expect([...getValues(series)]).toEqual(expected);
});
