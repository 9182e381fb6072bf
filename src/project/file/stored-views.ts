// Converts between views of any number of stores and their stored form, which refers to one store.

import { type ByteChunk, type ByteRange, type ByteStore, createByteStore } from '../../data/samples/byte-store.ts';
import { type ChannelLayout, getLayoutEnd } from '../../data/samples/channel-layout.ts';
import { BYTES_PER_SAMPLE } from '../../data/samples/sample-encoding.ts';
import type { SampleViews, StoredRecording } from '../../data/samples/stored-recording.ts';
import { findPartitionPoint } from '../../data/spans/span-index.ts';
import { createDamagedFileError } from '../../io/container/bundle.ts';
import { getStoreSize, sliceStore } from '../../io/container/store-ranges.ts';
import { computeSum } from '../../numerics/arrays.ts';
import { encodeColumn, getColumnLength } from './columns.ts';
import type { StoredViews } from './schema.ts';
import { isCount, mapColumns, readColumn, type SeriesDescription } from './stored-series.ts';

/** Every range starts at a multiple of this, so that float64 samples are read without decoding. */
const ALIGNMENT_BYTES = 8;
/** Bounds what a file can make the reader allocate. A layout takes about 100 bytes of memory. */
const MAX_LAYOUT_COUNT = 20_000_000;

export const listLayouts = ({ recordings }: SampleViews) => recordings.flatMap(({ channels }) => channels.flat());

/** The bytes that `layouts` use, each once, and a function that gives a layout's `byteOffset` among them. */
export function packLayouts(layouts: readonly ChannelLayout[]) {
  const storeByBuffer = new Map<ArrayBufferLike, ByteStore>();
  function getRange(layout: ChannelLayout): ByteRange {
    const [start, end, { chunks }] = [layout.byteOffset, getLayoutEnd(layout), layout.store];
    const [chunk] = chunks;
    if (chunks.length !== 1 || !(chunk instanceof Uint8Array)) return { store: layout.store, start, end };
    // Dense recordings and the views that were cut from them wrap the same memory in different stores.
    const store = storeByBuffer.getOrInsertComputed(chunk.buffer, (buffer) =>
      createByteStore([new Uint8Array(buffer)]),
    );
    return { store, start: chunk.byteOffset + start, end: chunk.byteOffset + end };
  }

  const chunks: ByteChunk[] = [];
  const extentsByStore = new Map<ByteStore, { start: number; end: number; packedStart: number }[]>();
  let size = 0;
  for (const [store, ranges] of Map.groupBy(layouts.map(getRange), (range) => range.store)) {
    const extents = extentsByStore.getOrInsert(store, []);
    for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
      const last = extents.at(-1);
      if (last && start <= last.end) last.end = Math.max(last.end, end);
      else extents.push({ start, end, packedStart: 0 });
    }
    for (const extent of extents) {
      extent.packedStart = Math.ceil(size / ALIGNMENT_BYTES) * ALIGNMENT_BYTES;
      if (extent.packedStart > size) chunks.push(new Uint8Array(extent.packedStart - size));
      for (const chunk of sliceStore({ store, ...extent })) chunks.push(chunk);
      size = extent.packedStart + extent.end - extent.start;
    }
  }

  function getPackedOffset(layout: ChannelLayout): number {
    const { store, start } = getRange(layout);
    const extents = extentsByStore.get(store) ?? [];
    const extent = extents[findPartitionPoint(extents, (candidate) => candidate.start <= start) - 1];
    return extent.packedStart + start - extent.start;
  }
  return { samples: createByteStore(chunks), getPackedOffset };
}

/** Returns the bytes that any of `allViews` use, and a function that gives the stored form of each. */
export function packViews(allViews: readonly SampleViews[]) {
  const { samples, getPackedOffset } = packLayouts(allViews.flatMap(listLayouts));
  function encodeViews(views: SampleViews): StoredViews {
    const layouts = listLayouts(views);
    const fields = new Set<string>();
    for (const layout of layouts) for (const field in layout) fields.add(field);
    fields.delete('store');
    const encodeField = (field: string) =>
      encodeColumn(
        layouts.map((layout) => (field === 'byteOffset' ? getPackedOffset(layout) : Reflect.get(layout, field))),
      );
    return {
      sources: encodeColumn(views.recordingIndices),
      starts: encodeColumn(views.starts),
      sourceLengths: encodeColumn(views.recordings.map(({ length }) => length)),
      layoutCounts: encodeColumn(views.recordings.flatMap(({ channels }) => channels.map(({ length }) => length))),
      layouts: Object.fromEntries(Array.from(fields, (field) => [field, encodeField(field)])),
    };
  }
  return { samples, encodeViews };
}

/** Why reading `recordingLength` samples through `layout` would fail, if it would. */
function findLayoutError(layout: ChannelLayout, recordingLength: number): string | undefined {
  const { encoding, byteOffset, recordLength, indexInRecord, samplesPerRecord, length, rateRatio = 1 } = layout;
  if (!Object.hasOwn(BYTES_PER_SAMPLE, encoding)) return 'has an unknown encoding';
  const hasCounts = [byteOffset, recordLength, indexInRecord, samplesPerRecord, length].every(isCount);
  if (!hasCounts || samplesPerRecord < 1 || samplesPerRecord > recordLength) return 'has an invalid position';
  const { zero, gain, divisor, offset, unitFactor, gapValue } = layout;
  const scalars = [rateRatio, zero, gain, divisor, offset, unitFactor, gapValue];
  if (!scalars.every((value) => value === undefined || typeof value === 'number') || !(rateRatio > 0 && rateRatio <= 1))
    return 'has an invalid scale or rate';
  if (length < (rateRatio === 1 ? recordingLength : Math.min(1, recordingLength)))
    return `has ${length} samples, too few for a recording of ${recordingLength}`;
  const [end, size] = [getLayoutEnd(layout), getStoreSize(layout.store)];
  return end > size ? `ends at byte ${end}, but the samples have ${size} bytes` : undefined;
}

/** Views of `store`. Every layout and index is validated, so that no later read can fail or leave the store. */
export function decodeViews(
  stored: StoredViews,
  { ids, channels }: SeriesDescription,
  store: ByteStore,
  name: string,
): SampleViews {
  const createError = (cause: string) => createDamagedFileError('project', `${name}.views.${cause}`);
  const recordingCount = getColumnLength(stored.sourceLengths);
  if (recordingCount * channels > MAX_LAYOUT_COUNT) throw createError('sourceLengths is too long');
  const lengths = readColumn<number>(stored.sourceLengths, recordingCount, name);
  const layoutCounts = readColumn<number>(stored.layoutCounts, recordingCount * channels, name);
  const layoutCount = computeSum(layoutCounts);
  if (!lengths.every(isCount)) throw createError('sourceLengths has a value that is not a count');
  if (!layoutCounts.every((count) => isCount(count) && count > 0) || layoutCount > MAX_LAYOUT_COUNT)
    throw createError('layoutCounts has a value that is out of range');
  const columns = Object.entries(mapColumns(stored.layouts, (column) => readColumn(column, layoutCount, name)));

  let layoutIndex = 0;
  function readLayout(recordingLength: number): ChannelLayout {
    const fields = columns.map(([field, column]) => [field, column[layoutIndex]]);
    const layout = { ...Object.fromEntries(fields.filter(([, value]) => value !== undefined)), store };
    const error = findLayoutError(layout, recordingLength);
    if (error) throw createError(`layouts.${layoutIndex} ${error}`);
    layoutIndex++;
    return layout;
  }
  const recordings = lengths.map(
    (length, index): StoredRecording => ({
      length,
      channels: layoutCounts
        .slice(index * channels, (index + 1) * channels)
        .map((count) => Array.from({ length: count }, () => readLayout(length))),
    }),
  );

  const [sources, starts] = [stored.sources, stored.starts].map((column) =>
    readColumn<number>(column, ids.length, name),
  );
  if (!sources.every((source) => isCount(source) && source < recordingCount))
    throw createError(`sources has an index that is not below ${recordingCount}`);
  if (!starts.every(Number.isSafeInteger)) throw createError('starts has a value that is not an integer');
  return { recordings, recordingIndices: Int32Array.from(sources), starts: Float64Array.from(starts) };
}
