import { packSpans, type SpanColumns, unpackSpans } from '../data/spans/span.ts';
import { SpanIndex } from '../data/spans/span-index.ts';
import type { Action, Change, Entry } from './labels/log.ts';
import type { ProjectContents, SavedBatch } from './project-contents.ts';

interface SpanTable {
  /** The record's items are indices in this table, so it stays valid under any segmentation. Absent if it has no item. */
  readonly spans?: SpanColumns;
  /** The id of its track. Absent for the first track. */
  readonly track?: string;
}

export type StoredEntry = Entry & SpanTable;
export type StoredBatch = SavedBatch & SpanTable;

type ItemMapper = (item: number) => number;

function mapChangeItems(change: Change, mapItem: ItemMapper): Change {
  if (change.type === 'note') return { ...change, item: mapItem(change.item) };
  if (!('items' in change)) return change;
  const items = change.items.map(mapItem);
  if (change.type !== 'reading') return { ...change, items };
  const notes = change.notes?.map(([item, text]) => [mapItem(item), text] as const);
  return { ...change, items, grouped: change.grouped.map(mapItem), ...(notes && { notes }) };
}

export function mapActionItems<MappedAction extends Action>(action: MappedAction, mapItem: ItemMapper): MappedAction {
  if ('changes' in action)
    return { ...action, changes: action.changes.map((change) => mapChangeItems(change, mapItem)) };
  if (action.kind !== 'audit' || action.event.type !== 'start') return action;
  const { frozen } = action.event;
  const checks = frozen.checks.map((check) => ({ ...check, item: mapItem(check.item) }));
  return { ...action, event: { ...action.event, frozen: { ...frozen, checks } } };
}

const packKeys = (keys: Iterable<number>, spanIndex: SpanIndex) =>
  packSpans(Array.from(keys, (key) => spanIndex.getSpan(key)));

const unpackKeys = (spans: SpanColumns, spanIndex: SpanIndex) =>
  unpackSpans(spans).map((span) => spanIndex.getOrCreateKey(span));

/** Replaces the keys of `spanIndex` in `entry` by a table of their spans. */
export function encodeEntry(entry: Entry, spanIndex: SpanIndex): StoredEntry {
  const indexByKey = new Map<number, number>();
  const encoded = mapActionItems(entry, (key) => indexByKey.getOrInsert(key, indexByKey.size));
  return indexByKey.size ? { ...encoded, spans: packKeys(indexByKey.keys(), spanIndex) } : entry;
}

export function encodeBatch(batch: SavedBatch, spanIndex: SpanIndex): StoredBatch {
  return { ...batch, items: [...batch.items.keys()], spans: packKeys(batch.items, spanIndex) };
}

/** One track's entries, with the keys of `spanIndex` as their items. */
export function decodeLog(log: readonly StoredEntry[], trackId: string | undefined, spanIndex: SpanIndex): Entry[] {
  const segmentations = log.filter((entry) => entry.kind === 'segment');
  const currentSegmentation = segmentations.at(-1)?.to;
  let segmentation = segmentations[0]?.from;
  const entries: Entry[] = [];
  for (const { spans, track, ...stored } of log) {
    if (stored.kind === 'segment') segmentation = stored.to;
    else if (track !== trackId) continue;
    const keys = spans && unpackKeys(spans, spanIndex);
    const entry: Entry = keys ? mapActionItems(stored, (index) => keys[index]) : stored;
    const isForeign = segmentation !== currentSegmentation && 'changes' in entry;
    entries.push(
      isForeign
        ? { ...entry, changes: entry.changes.map((change) => ({ ...change, isFromOtherSegmentation: true })) }
        : entry,
    );
  }
  return entries;
}

/** One track's batches, numbered from 1, with only the picks that are items of the current segmentation. */
export function decodeBatches(batches: readonly StoredBatch[], trackId: string | undefined, spanIndex: SpanIndex) {
  return batches
    .filter(({ track }) => track === trackId)
    .map(({ spans, track: _, ...batch }, index): SavedBatch => {
      const picks = spans ? unpackSpans(spans).map((span) => spanIndex.findItem(span)) : batch.items;
      const items = picks.filter((item) => item !== undefined);
      const standsFor = batch.standsFor.filter((_, position) => picks[position] !== undefined);
      const absentCount = picks.length - items.length;
      return { ...batch, number: index + 1, items, standsFor, ...(absentCount > 0 && { absentCount }) };
    });
}

/**
 * The migration from item indices to spans, for the database and the project file alike. It is pure, deterministic and
 * idempotent, so a project and its backup stay equal whichever of them was migrated first.
 */
export function addSpanTables<Contents extends Pick<ProjectContents, 'series' | 'log' | 'batches'>>(
  contents: Contents,
): Contents {
  const spanIndex = new SpanIndex(contents.series);
  return {
    ...contents,
    log: contents.log.map((entry) => (entry.spans ? entry : encodeEntry(entry, spanIndex))),
    batches: contents.batches.map((batch) => (batch.spans ? batch : encodeBatch(batch, spanIndex))),
  };
}
