import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTestZip } from '../../../test/support/zipped.ts';
import { InputError } from '../../common/errors.ts';
import { toByteSource } from '../source.ts';
import { readBundle, writeBundle } from './bundle.ts';

const MODEL_FORMAT = { kind: 'model', migrations: [] };
const writeBytes = async (contents, format = MODEL_FORMAT) => (await writeBundle(format, { contents })).bytes();
const readBytes = async (bytes, progress, format = MODEL_FORMAT) =>
  (await readBundle(format, toByteSource({ name: 'm', bytes }), progress)).contents;

const createBundleWith = (contents, version = 1) =>
  createTestZip(`{"format":"exemplar-model","version":${version},"contents":${contents}}`);

test('any plain data round-trips exactly', async () => {
  const key = fc.oneof(fc.constantFrom('$', '$$', '$a', 'entry', '__proto__', 'toJSON'), fc.string({ unit: 'binary' }));
  await fc.assert(
    fc.property(fc.anything({ key, withTypedArray: true, stringUnit: 'binary' }), async (data) => {
      expect(await readBytes(await writeBytes(data))).toStrictEqual(data);
    }),
    { seed: 1, numRuns: 150 },
  );
  const edgeCases = {
    constants: [undefined, Number.NaN, -0, Infinity, -Infinity, '\ud800', { $: 'NaN' }],
    many: Array.from({ length: 200 }, (_, index) => (index % 2 ? Uint8Array.of(index) : Float64Array.of(index, 1))),
    arrays: [Float64Array.of(1, Number.NaN, 3).subarray(1), BigInt64Array.of(-5n), new Int32Array(0)],
  };
  expect(await readBytes(await writeBytes(edgeCases))).toStrictEqual(edgeCases);
  await expect(writeBytes({ map: new Map() })).rejects.toThrow('not plain data');
});

test('the same contents give the same bytes, dated 1980', async () => {
  const bytes = await writeBytes({ a: Float32Array.of(1) });
  expect(await writeBytes({ a: Float32Array.of(0, 1).subarray(1) })).toEqual(bytes);
  expect([...bytes.subarray(10, 14)]).toEqual([0, 0, 0x21, 0]);
});

test('a flipped bit or truncation is rejected, or leaves the data unchanged', async () => {
  const data = { name: 'beats', a: Float64Array.of(1, 2), b: Float64Array.of(3, 4) };
  const bytes = await writeBytes(data);
  for (let index = 0; index < bytes.length; index++) {
    const result = await readBytes(bytes.with(index, bytes[index] ^ (1 << (index % 8)))).catch((error) => error);
    if (!(result instanceof InputError)) expect(result).toEqual(data);
    await expect(readBytes(bytes.subarray(0, index))).rejects.toThrow(
      index > 0 && index < 43 ? 'not an Exemplar' : 'damaged',
    );
  }
});

test.each([
  ['not an Exemplar model file', () => new TextEncoder().encode('1,2,3\n')],
  ['not an Exemplar model file', () => createTestZip('{}', 'other.json')],
  ['not an Exemplar model file', () => createTestZip('null')],
  ['project file, not a model file', () => writeBytes({}, { kind: 'project', migrations: [] })],
  ['newer version', () => createBundleWith('{"$":"unheard of"}', 99)],
  ['no version', () => createBundleWith('1', 0)],
  ['description cannot be read', () => createTestZip('{')],
  ['unknown type', () => createBundleWith('{"$":"constructor","entry":"a"}')],
  ['a is too short', () => createBundleWith('{"$":"int8","entry":"a","start":2,"end":7}')],
  ['b is missing', () => createBundleWith('{"$":"int8","entry":"b"}')],
  ['damaged', () => createBundleWith('{"$":"float32","entry":"a"}')],
  ['damaged', () => createBundleWith('['.repeat(50_000) + ']'.repeat(50_000))],
])('the error names its cause: %s', async (cause, createBytes) => {
  await expect(readBytes(await createBytes())).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(cause),
  });
});

test('a size that the file cannot hold is refused before it is allocated', async () => {
  const bytes = Buffer.from(await writeBytes(Uint8Array.of(1)));
  bytes.writeUInt32LE(2_000_000_000, bytes.lastIndexOf('PK\x01\x02') + 24);
  await expect(readBytes(bytes)).rejects.toThrow('more bytes than it has room for');
});

test('no key pollutes a prototype', async () => {
  const data = await readBytes(await createBundleWith('{"__proto__":{"polluted":1},"a":{"$":"int16","entry":"a"}}'));
  expect([data.polluted, {}.polluted, [...data.a]]).toEqual([undefined, undefined, [0x201, 0x403, 0x605]]);
});

test('an older file goes through each later migration, in order', async () => {
  const migrations = [(text) => `${text}b`, (text) => `${text}c`];
  const formats = [0, 1, 2].map((count) => ({ kind: 'model', migrations: migrations.slice(0, count) }));
  const files = await Promise.all(['a', 'B', 'C'].map((text, index) => writeBytes(text, formats[index])));
  expect(await Promise.all(files.map((bytes) => readBytes(bytes, undefined, formats[2])))).toEqual(['abc', 'Bc', 'C']);
});

test('an error thrown by the progress callback propagates unchanged', async () => {
  const data = new Float64Array(1 << 20);
  const cancelOnProgress = (fraction) => {
    if (fraction > 0.3) throw new Error('cancelled');
  };
  await expect(writeBundle(MODEL_FORMAT, { contents: data }, { progress: cancelOnProgress })).rejects.toThrow(
    /^cancelled$/,
  );
  await expect(readBytes(await writeBytes(data), cancelOnProgress)).rejects.toThrow(/^cancelled$/);
});
