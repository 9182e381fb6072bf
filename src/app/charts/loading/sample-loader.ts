import { useLayoutEffect, useMemo, useReducer } from 'react';
import { getErrorMessage } from '../../../common/errors.ts';
import {
  type ByteRange,
  type ByteRequests,
  hasBlobChunks,
  loadBytes,
  readBytes,
} from '../../../data/samples/byte-store.ts';
import type { SeriesSet } from '../../../data/series/series-set.ts';

const MAX_CACHE_BYTES = 2 ** 25;
const ENTRY_OVERHEAD_BYTES = 2 ** 10;
const TIME_SLICE_MS = 5;

type Arrays = readonly Float64Array[];

/** Something to draw that is computed from samples. The same `series` and `key` must give the same result. */
export interface SampleQuery {
  readonly series: SeriesSet;
  readonly key: string;
  request(): ByteRequests<Arrays>;
}

/** Neither field is set while the samples are being read. */
export interface QueryResult {
  readonly arrays?: Arrays;
  readonly errorMessage?: string;
}

interface CacheEntry {
  result: QueryResult;
  byteCount: number;
  readonly listeners: Set<() => void>;
  /** Set when the last listener leaves, which stops the reads. */
  isAbandoned: boolean;
}

const PENDING: QueryResult = {};

/** In order of last use. Keys hold a number for the set, so the cache keeps no closed project in memory. */
const cache = new Map<string, CacheEntry>();
const setIds = new WeakMap<SeriesSet, number>();
let [nextSetId, cacheByteCount] = [0, 0];

const getCacheKey = ({ series, key }: SampleQuery) => `${setIds.getOrInsertComputed(series, () => nextSetId++)} ${key}`;

function storeArrays(entry: CacheEntry, arrays: Arrays): void {
  entry.result = { arrays };
  entry.byteCount = arrays.reduce((total, { byteLength }) => total + byteLength, ENTRY_OVERHEAD_BYTES);
  cacheByteCount += entry.byteCount;
  for (const [key, { byteCount }] of cache) {
    if (cacheByteCount <= MAX_CACHE_BYTES) break;
    if (byteCount) cache.delete(key);
    cacheByteCount -= byteCount;
  }
}

let sliceEndMs = 0;

/** Cached bytes arrive in a microtask, so without a new task a long query would delay key presses and frames. */
async function loadBytesInSlice(range: ByteRange): Promise<Uint8Array> {
  const bytes = await loadBytes(range);
  if (performance.now() < sliceEndMs) return bytes;
  await new Promise((resolve) => setTimeout(resolve));
  sliceEndMs = performance.now() + TIME_SLICE_MS;
  return bytes;
}

/** It awaits only a `Blob`, so a query on bytes in memory has its result before this function returns. */
async function runQuery(query: SampleQuery, key: string, entry: CacheEntry): Promise<void> {
  try {
    const requests = query.request();
    let step = requests.next();
    while (!step.done) {
      const bytes = hasBlobChunks(step.value.store) ? await loadBytesInSlice(step.value) : readBytes(step.value);
      if (entry.isAbandoned) return void cache.delete(key);
      step = requests.next(bytes);
    }
    storeArrays(entry, step.value);
  } catch (error) {
    // A failure is not cached, so the next use reads again.
    cache.delete(key);
    entry.result = { errorMessage: getErrorMessage(error) };
  }
  for (const listener of entry.listeners) listener();
}

function getOrStartEntry(query: SampleQuery): CacheEntry {
  const key = getCacheKey(query);
  const cachedEntry = cache.get(key);
  const entry = cachedEntry ?? { result: PENDING, byteCount: 0, listeners: new Set(), isAbandoned: false };
  entry.isAbandoned = false;
  cache.delete(key);
  cache.set(key, entry);
  if (!cachedEntry) void runQuery(query, key, entry);
  return entry;
}

function subscribeToEntry(entry: CacheEntry, listener: () => void): () => void {
  entry.isAbandoned = false;
  entry.listeners.add(listener);
  return () => {
    entry.listeners.delete(listener);
    entry.isAbandoned = entry.listeners.size === 0;
  };
}

/** Starts a query that is likely to be drawn next. Returns the function that stops it, unless it is being drawn. */
export function prefetchQuery(query: SampleQuery): () => void {
  return subscribeToEntry(getOrStartEntry(query), () => {});
}

/** The result of `query`, never that of an earlier one. It is ready in the first render if it is cached or in memory. */
export function useSampleQuery(query: SampleQuery | undefined): QueryResult {
  // biome-ignore lint/correctness/useExhaustiveDependencies: the set and the key identify a query
  const entry = useMemo(() => query && getOrStartEntry(query), [query?.series, query?.key]);
  const [, rerender] = useReducer((renderCount) => renderCount + 1, 0);
  useLayoutEffect(() => entry && subscribeToEntry(entry, rerender), [entry]);
  return entry?.result ?? PENDING;
}
