import { createIndexRange, findIndices } from '../../numerics/arrays.ts';
import { hashWords } from '../../numerics/checksum.ts';
import { runRequests } from '../samples/byte-store.ts';
import { requestChannelRange, type StoredRecording } from '../samples/stored-recording.ts';
import { countValues, getChannelRange, getSeriesLength, iterateValueBlocks, type SeriesSet } from './series-set.ts';
import { getViews } from './series-views.ts';

/** Only this many samples of a channel are hashed, so that indexing a long recording does not read all of it. */
const HASHED_SAMPLE_COUNT = 4096;
const COMPARED_BLOCK_LENGTH = 2 ** 16;

function hashSeries(series: SeriesSet, item: number): number {
  const length = getSeriesLength(series, item);
  const start = Math.max(0, Math.floor((length - HASHED_SAMPLE_COUNT) / 2));
  let hash = length;
  for (let channel = 0; channel < series.channels; channel++)
    hash = hashWords(
      getChannelRange(series, item, channel, start, Math.min(length, start + HASHED_SAMPLE_COUNT)),
      hash,
    );
  return hash;
}

/** Finds items by their samples. */
export class DuplicateFinder {
  private readonly series: SeriesSet;
  private readonly itemsByHash = new Map<number, number[]>();

  constructor(series: SeriesSet) {
    this.series = series;
  }

  /** Indexes `item`, and returns the first item with the same samples, which may be `item` itself. */
  add(item: number): number {
    const hash = hashSeries(this.series, item);
    const first = this.find(this.series, item, hash);
    if (first === undefined) this.itemsByHash.set(hash, [...(this.itemsByHash.get(hash) ?? []), item]);
    return first ?? item;
  }

  find(other: SeriesSet, item: number, hash = hashSeries(other, item)): number | undefined {
    return this.itemsByHash.get(hash)?.find((candidate) => haveSameSamples(this.series, candidate, other, item));
  }
}

/** Up to this many values, reading a whole set is quick. */
const MAX_SCANNED_VALUE_COUNT = 2 ** 22;
const HASHED_PREFIX_LENGTH = 256;

function hashPrefix(recording: StoredRecording): number {
  const prefix = new Float64Array(HASHED_PREFIX_LENGTH);
  let hash = 0;
  for (const channel of recording.channels.keys()) {
    runRequests(requestChannelRange(recording, channel, 0, prefix));
    hash = hashWords(prefix, hash);
  }
  return hash;
}

/**
 * The items of `stored` that items of `added` may duplicate. Of a large set of views, those are only the items of
 * recordings that have the name or the first samples of an added one, so the others are not read.
 */
export function listDuplicateCandidates(stored: SeriesSet, added: SeriesSet): Int32Array {
  const { views, ids, facts } = stored;
  if (!views || countValues(stored) <= MAX_SCANNED_VALUE_COUNT) return createIndexRange(ids.length);
  const addedHashes = new Set(getViews(added).recordings.map(hashPrefix));
  const addedNames = new Set(added.facts?.recording ?? added.ids);
  const hasAddedPrefix = views.recordings.map((recording) => addedHashes.has(hashPrefix(recording)));
  return findIndices(
    ids.length,
    (item) => hasAddedPrefix[views.recordingIndices[item]] || addedNames.has(facts?.recording?.[item] ?? ids[item]),
  );
}

export function haveSameSamples(a: SeriesSet, first: number, b: SeriesSet, second: number): boolean {
  const length = getSeriesLength(a, first);
  if (a.channels !== b.channels || length !== getSeriesLength(b, second)) return false;
  for (let start = 0; start < length; start += COMPARED_BLOCK_LENGTH) {
    const end = Math.min(length, start + COMPARED_BLOCK_LENGTH);
    for (let channel = 0; channel < a.channels; channel++) {
      const expected = getChannelRange(b, second, channel, start, end);
      if (!getChannelRange(a, first, channel, start, end).every((value, index) => Object.is(value, expected[index])))
        return false;
    }
  }
  return true;
}

/** Two series with this many distinct values are not equal by chance. */
const MIN_DISTINCT_VALUE_COUNT = 16;

export function isDistinctive(series: SeriesSet, item: number): boolean {
  const seen = new Set<number>();
  return (
    !series.features &&
    iterateValueBlocks(series, item).some((block) =>
      block.some((value) => seen.add(value).size >= MIN_DISTINCT_VALUE_COUNT),
    )
  );
}
