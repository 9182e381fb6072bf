// Reads the imports of databases 1 and 2, whose `values` store holds a float64 copy of every item and recording.

import { createByteStore } from '../../../data/samples/byte-store.ts';
import { countValues } from '../../../data/series/series-set.ts';
import { areRecordings, viewFlatSeries } from '../../../data/series/series-views.ts';
import type { SeriesDescription } from '../../../project/file/stored-series.ts';
import type { Signals } from '../../../project/project-contents.ts';
import { getDatabase, type ReleasedImport } from './database.ts';
import { findSourceRecordings, viewItemsInRecordings } from './stored-signals.ts';

/** Each set's values start a new chunk of at most this many. */
const CHUNK_VALUE_COUNT = 2 ** 19;

export function countReleasedValues({ recordings, ...series }: ReleasedImport): number {
  return countValues(series) + (recordings ? countValues(recordings) : 0);
}

/** Calls `consume` with each chunk of a set whose values start at `setOffset`, from `start` to `end` within the set. */
async function readChunks(
  id: string,
  setOffset: number,
  start: number,
  end: number,
  consume: (chunk: Float64Array, offset: number) => void,
) {
  for (let offset = start - (start % CHUNK_VALUE_COUNT); offset < end; offset += CHUNK_VALUE_COUNT) {
    const chunk = await (await getDatabase()).get('values', [id, setOffset + offset]);
    if (!chunk) throw new DOMException(`The chunk at value ${setOffset + offset} is missing.`, 'ConstraintError');
    consume(chunk.subarray(Math.max(0, start - offset), end - offset), Math.max(start, offset));
  }
}

/** The set as views of Blobs. Only the items from `first` to `end` are loaded, and can be read. */
async function viewItems(id: string, setOffset: number, set: SeriesDescription, first = 0, end = set.ids.length) {
  const [start, stop] = [first, end].map((item) => set.offsets[item] * set.channels);
  const blobs: Blob[] = [];
  if (start < stop) await readChunks(id, setOffset, start, stop, (chunk) => blobs.push(new Blob([chunk as BlobPart])));
  return { ...set, views: viewFlatSeries(set, createByteStore(blobs), -8 * start) };
}

/** Whether the import is a table of ready-cut series, which stays in memory. */
export const isReleasedTable = (record: ReleasedImport) => !record.recordings && !areRecordings(record);

/** The import whose values start at `offset`. Items that were cut from a recording become views, and are not read. */
export async function loadReleasedSignals(
  id: string,
  offset: number,
  record: ReleasedImport,
  isDense: boolean,
): Promise<Signals> {
  const { answerKey, recordings, ...series } = record;
  if (isDense) {
    const values = new Float64Array(countValues(series));
    await readChunks(id, offset, 0, values.length, (chunk, start) => values.set(chunk, start));
    return { series: { ...series, values }, answerKey };
  }
  if (!recordings) return { series: await viewItems(id, offset, series), answerKey };
  const viewed = await viewItems(id, offset + countValues(series), recordings);
  const sources = findSourceRecordings(series, recordings);
  const [first, end] = [sources.indexOf(undefined), sources.lastIndexOf(undefined) + 1];
  const uncut = end ? await viewItems(id, offset, series, first, end) : series;
  return { series: { ...series, views: viewItemsInRecordings(uncut, viewed) }, recordings: viewed, answerKey };
}
