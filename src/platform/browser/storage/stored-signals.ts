// Converts between signals in memory and their records, which hold no sample and name their packs by id.

import type { Progress } from '../../../common/parallel.ts';
import type { ChannelLayout } from '../../../data/samples/channel-layout.ts';
import {
  joinViews,
  type SampleViews,
  type StoredRecording,
  subsetViews,
  wrapValues,
} from '../../../data/samples/stored-recording.ts';
import { countValues, type SeriesSet } from '../../../data/series/series-set.ts';
import { areRecordings, getViews, viewFlatSeries } from '../../../data/series/series-views.ts';
import { findIndices } from '../../../numerics/arrays.ts';
import type { SeriesDescription } from '../../../project/file/stored-series.ts';
import { listLayouts, packLayouts } from '../../../project/file/stored-views.ts';
import type { Signals } from '../../../project/project-contents.ts';
import type { StoredSeries, StoredSignals } from './database.ts';
import { commitWithPack, getPackId, hasPack, loadPack, type SamplePack } from './sample-packs.ts';
import type { StoreNameList, Transaction } from './transactions.ts';

function mapLayouts<From, To>(
  recordings: readonly { readonly length: number; readonly channels: readonly (readonly From[])[] }[],
  mapLayout: (layout: From) => To,
) {
  return recordings.map((recording) => ({
    ...recording,
    channels: recording.channels.map((layouts) => layouts.map(mapLayout)),
  }));
}

/** Makes views of the items that are copies of whole recordings, as in released projects. Others keep their samples. */
export function viewItemsInRecordings(series: SeriesSet, recordings: SeriesSet): SampleViews {
  const sources = findSourceRecordings(series, recordings);
  const ownItems = findIndices(sources.length, (item) => sources[item] === undefined);
  const recordingViews = getViews(recordings);
  const all = ownItems.length ? joinViews([recordingViews, subsetViews(getViews(series), ownItems)]) : recordingViews;
  let nextOwnIndex = recordings.ids.length;
  const indices = sources.map((source) => source ?? nextOwnIndex++);
  const getStart = (item: number) => (sources[item] === undefined ? 0 : (series.facts?.start?.[item] ?? 0));
  return {
    recordings: all.recordings,
    recordingIndices: Int32Array.from(indices, (index) => all.recordingIndices[index]),
    starts: Float64Array.from(indices, (index, item) => all.starts[index] + getStart(item)),
  };
}

/** For each item, the index of its recording. An assignment's excerpts have ids of their own, so they match no item. */
export function findSourceRecordings({ ids, facts }: SeriesDescription, recordings: SeriesDescription) {
  const indexById = new Map<string | undefined, number>(recordings.ids.map((id, index) => [id, index]));
  return ids.map((_, item) => indexById.get(facts?.recording?.[item]));
}

/** Only a table of ready-cut series stays dense. */
function convertToViews({ series, recordings, answerKey }: Signals): Signals {
  const withViews = ({ values: _, ...set }: SeriesSet, views: SampleViews) => ({ ...set, views });
  if (!recordings) return { series: areRecordings(series) ? withViews(series, getViews(series)) : series, answerKey };
  const viewed = withViews(recordings, getViews(recordings));
  return {
    series: withViews(series, series.views ?? viewItemsInRecordings(series, viewed)),
    recordings: viewed,
    answerKey,
  };
}

const listSignalLayouts = ({ series, recordings }: Signals) =>
  [series, recordings].flatMap((set) => (set?.views ? listLayouts(set.views) : []));

/** A layout's `store` becomes an index in `keptPackIds`, or their count for the new pack, whose bytes are `source`. */
function encodeSignals(signals: Signals, keptPackIds: readonly string[]) {
  const { series, recordings, answerKey } = signals;
  const findPackIndex = ({ store }: ChannelLayout) => keptPackIds.indexOf(getPackId(store) ?? '');
  const { samples, getPackedOffset } = packLayouts(
    listSignalLayouts(signals).filter((layout) => findPackIndex(layout) < 0),
  );
  const encodeLayout = (layout: ChannelLayout) =>
    findPackIndex(layout) < 0
      ? { ...layout, store: keptPackIds.length, byteOffset: getPackedOffset(layout) }
      : { ...layout, store: findPackIndex(layout) };
  // Items and their recordings usually share one list, which is then stored once.
  const encodedLists = new Map<object, NonNullable<StoredSeries['views']>['recordings']>();
  const encodeSeries = ({ values: _, views, ...description }: SeriesSet): StoredSeries => {
    if (!views) return description;
    const list = encodedLists.getOrInsertComputed(views.recordings, () => mapLayouts(views.recordings, encodeLayout));
    return { ...description, views: { ...views, recordings: list } };
  };
  const encoded = { series: encodeSeries(series), recordings: recordings && encodeSeries(recordings), answerKey };
  return { encoded, source: series.values ? wrapValues(series.values) : samples };
}

function decodeSignals(
  { series, recordings, answerKey }: StoredSignals,
  packs: readonly SamplePack[],
  values?: Float64Array,
): Signals {
  const decodedLists = new Map<object, StoredRecording[]>();
  const decodeSeries = ({ views, ...description }: StoredSeries): SeriesSet => {
    if (!views)
      return values
        ? { ...description, values }
        : { ...description, views: viewFlatSeries(description, packs[packs.length - 1]) };
    const decoded = decodedLists.getOrInsertComputed(views.recordings, () =>
      mapLayouts(views.recordings, (layout) => ({ ...layout, store: packs[layout.store] })),
    );
    return { ...description, views: { ...views, recordings: decoded } };
  };
  return { series: decodeSeries(series), recordings: recordings && decodeSeries(recordings), answerKey };
}

async function loadValues({ series }: StoredSignals, { chunks, chunkOffsets }: SamplePack): Promise<Float64Array> {
  const values = new Float64Array(countValues(series));
  const bytes = new Uint8Array(values.buffer);
  for (const [index, blob] of (chunks as Blob[]).entries()) bytes.set(await blob.bytes(), chunkOffsets[index]);
  return values;
}

/** With `isDense`, series that were stored dense are read into memory. Otherwise no sample is read. */
export async function loadSignals(
  ownerId: string,
  record: StoredSignals,
  isDense = !record.series.views,
): Promise<Signals> {
  const packs = await Promise.all(record.packIds.map((packId) => loadPack(ownerId, packId)));
  return decodeSignals(record, packs, isDense ? await loadValues(record, packs[packs.length - 1]) : undefined);
}

/**
 * Stores the samples that the owner does not have yet, and commits them together with `writeRecord`, or not at all.
 * Returns the signals as views of the stored Blobs, which do not depend on the user's files.
 */
export async function storeSignals(
  ownerId: string,
  unstored: Signals,
  progress: Progress,
  stores: StoreNameList,
  writeRecord: (transaction: Transaction, record: StoredSignals) => Promise<void>,
): Promise<Signals> {
  const signals = convertToViews(unstored);
  const keptPackIds: string[] = [];
  for (const packId of new Set(listSignalLayouts(signals).map(({ store }) => getPackId(store))))
    if (packId && (await hasPack(ownerId, packId))) keptPackIds.push(packId);
  const keptPacks = await Promise.all(keptPackIds.map((packId) => loadPack(ownerId, packId)));
  const { encoded, source } = encodeSignals(signals, keptPackIds);
  const createRecord = (packId: string) => ({ ...encoded, packIds: [...keptPackIds, packId] });
  const pack = await commitWithPack(ownerId, source, progress, stores, (transaction, packId) =>
    writeRecord(transaction, createRecord(packId)),
  );
  return decodeSignals(createRecord(pack.packId), [...keptPacks, pack], signals.series.values);
}
