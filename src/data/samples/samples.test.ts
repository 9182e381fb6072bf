import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mixToMono, selectChannels } from '../series/channels.ts';
import { seriesFromRows } from '../series/from-rows.ts';
import { joinSeries } from '../series/join.ts';
import { computeSeriesChecksum } from '../series/series-checksum.ts';
import { channelsOf, subsetSeries, summarize } from '../series/series-set.ts';
import { loadSeriesSamples, materializeSeries, viewRanges } from '../series/series-views.ts';
import { createByteStore, runRequests, runRequestsAsync } from './byte-store.ts';
import { requestSamples } from './channel-layout.ts';

/** Node's `Buffer` is the oracle of each encoding. */
const WRITERS = {
  i1: (value) => Buffer.of(value),
  i2: (value, order) => writeInteger(value, 2, order),
  i3: (value, order) => writeInteger(value, 3, order),
  i4: (value, order) => writeInteger(value, 4, order),
  f4: (value, order) => writeWith(4, `writeFloat${order}`, value),
  f8: (value, order) => writeWith(8, `writeDouble${order}`, value),
  i8: (value, order) => writeWith(8, `writeBigInt64${order}`, BigInt(value)),
};

function writeWith(size, method, ...parameters) {
  const buffer = Buffer.alloc(size);
  buffer[method](...parameters);
  return buffer;
}

const writeInteger = (value, size, order) => writeWith(size, `writeInt${order}`, value, 0, size);

function splitBytes(bytes, chunkSize, wrapChunk) {
  const starts = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, index) => index * chunkSize);
  return createByteStore(starts.map((start) => wrapChunk(new Uint8Array(bytes.subarray(start, start + chunkSize)))));
}

test('any range of any layout gives the numbers that were written, from memory, a file or blobs', async () => {
  const shape = fc.record({
    encoding: fc.constantFrom(...Object.keys(WRITERS)),
    order: fc.constantFrom('LE', 'BE'),
    samplesPerRecord: fc.integer({ min: 1, max: 5 }),
    indexInRecord: fc.nat(3),
    padding: fc.nat(3),
    byteOffset: fc.nat(9),
    chunkSize: fc.integer({ min: 3, max: 400 }),
  });
  const storage = fc.constantFrom(
    (bytes) => bytes,
    (bytes) => new Blob([bytes]),
    (bytes) => ({ size: bytes.length, read: (start, end) => bytes.slice(start, end) }),
  );
  const samples = fc.array(fc.integer({ min: -128, max: 127 }), { minLength: 1, maxLength: 40, size: 'max' });
  await fc.assert(
    fc.property(
      shape,
      storage,
      samples,
      fc.nat(),
      async ({ order, padding, chunkSize, ...shape }, wrap, values, seed) => {
        const { encoding, samplesPerRecord, indexInRecord, byteOffset } = shape;
        const stream = [];
        for (let start = 0; start < values.length; start += samplesPerRecord)
          stream.push(
            ...Array(indexInRecord).fill(7),
            ...values.slice(start, start + samplesPerRecord),
            ...Array(padding).fill(9),
          );
        const bytes = Buffer.concat([
          Buffer.alloc(byteOffset),
          ...stream.map((value) => WRITERS[encoding](value, order)),
        ]);
        const layout = {
          ...shape,
          store: splitBytes(bytes, chunkSize, wrap),
          isBigEndian: order === 'BE',
          recordLength: indexInRecord + samplesPerRecord + padding,
          length: values.length,
          zero: 3,
          gain: 0.5,
          offset: 10,
          gapValue: 5,
        };
        const start = seed % values.length;
        const target = new Float64Array(values.length - start);
        await runRequestsAsync(requestSamples(layout, start, target));
        expect([...target]).toEqual(
          values.slice(start).map((value) => (value === 5 ? Number.NaN : 10 + (value - 3) / 2)),
        );
      },
    ),
  );
});

const createLayout = (bytes, fields) => ({
  store: createByteStore([Uint8Array.from(bytes)]),
  byteOffset: 0,
  recordLength: 1,
  indexInRecord: 0,
  samplesPerRecord: 1,
  ...fields,
});

function readRange(layout, start, length) {
  const target = new Float64Array(length);
  runRequests(requestSamples(layout, start, target));
  return [...target];
}

test('12-bit pairs are unpacked from any position', () => {
  const layout = createLayout([0x01, 0xf2, 0xff, 0x00, 0x08], { encoding: '212', length: 3 });
  expect([readRange(layout, 0, 3), readRange(layout, 1, 2)]).toEqual([
    [0x201, -1, -2048],
    [-1, -2048],
  ]);
});

test('a slower channel is interpolated to the recording’s rate, and holds its last value', () => {
  const layout = createLayout([0, 8, 4], { encoding: 'u1', length: 3, rateRatio: 0.25 });
  expect(readRange(layout, 3, 9)).toEqual([6, 8, 7, 6, 5, 4, 4, 4, 4]);
});

test('views give what copies give, through subsets, joins and channel changes', async () => {
  const createChannel = (offset) => Array.from({ length: 12 }, (_, index) => offset + index);
  const rows = [0, 100].map((offset) => [createChannel(offset), createChannel(offset + 50)]);
  const recordings = seriesFromRows(rows);
  const range = fc.record({
    item: fc.nat(1),
    start: fc.integer({ min: -3, max: 11 }),
    length: fc.integer({ min: 4, max: 8 }),
  });
  await fc.assert(
    fc.property(fc.array(range, { minLength: 1 }), async (ranges) => {
      const sliceChannel = ({ start, length }, values) =>
        Array.from({ length }, (_, index) => values[start + index] ?? null);
      const copies = seriesFromRows(
        ranges.map((range) => rows[range.item].map((values) => sliceChannel(range, values))),
      );
      const bounds = ranges.map(({ item, start, length }) => ({ item, start, end: start + length }));
      const views = { ids: copies.ids, channels: 2, ...viewRanges(recordings, bounds) };
      const transforms = [
        (series) => series,
        (series) => subsetSeries(series, Int32Array.of(ranges.length - 1, 0)),
        (series) => joinSeries([recordings, series]),
        (series) => selectChannels(series, [1]),
        mixToMono,
      ];
      for (const transform of transforms) {
        const [actual, expected] = [transform(views), transform(copies)];
        expect(actual.values).toBeUndefined();
        expect([materializeSeries(actual).values, (await loadSeriesSamples(actual)).values]).toEqual([
          expected.values,
          expected.values,
        ]);
        expect([channelsOf(actual, 0), summarize(actual)]).toEqual([channelsOf(expected, 0), summarize(expected)]);
      }
      expect(computeSeriesChecksum(views)).toBe(computeSeriesChecksum(materializeSeries(views)));
    }),
  );
});
