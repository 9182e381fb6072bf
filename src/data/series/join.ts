import { joinViews } from '../samples/stored-recording.ts';
import { toFeatureTable } from './features.ts';
import type { MetadataColumns } from './metadata.ts';
import type { Dataset, SeriesSet } from './series-set.ts';
import { countValues, createOffsets, getSeriesLength } from './series-set.ts';
import { getValues, getViews } from './series-views.ts';

/** Concatenates each set's list, with `defaultEntry` for the items of a set that has none. */
function joinLists<Entry>(
  sets: readonly SeriesSet[],
  getList: (set: SeriesSet, setIndex: number) => readonly Entry[] | undefined,
  defaultEntry: Entry,
): Entry[] {
  const joined: Entry[] = [];
  sets.forEach((set, setIndex) => {
    const list = getList(set, setIndex);
    for (let item = 0; item < set.ids.length; item++) joined.push(list?.[item] ?? defaultEntry);
  });
  return joined;
}

/** Dense sets give a dense set. If any set has views, nothing is copied. */
function joinSamples(sets: readonly SeriesSet[]): Pick<SeriesSet, 'offsets' | 'values' | 'views'> {
  const lengths = sets.flatMap((set) => set.ids.map((_, item) => getSeriesLength(set, item)));
  const offsets = createOffsets(lengths.length, (item) => lengths[item]);
  if (sets.some((set) => !set.values)) return { offsets, views: joinViews(sets.map(getViews)) };
  const values = new Float64Array(offsets[lengths.length] * sets[0].channels);
  let offset = 0;
  for (const set of sets) {
    values.set(getValues(set), offset);
    offset += countValues(set);
  }
  return { offsets, values };
}

/** Concatenates compatible sets. The channel names are those of the first. */
export function joinSeries(sets: readonly SeriesSet[]): SeriesSet {
  if (sets.length === 1) return sets[0];
  const ids = joinLists(sets, (set) => set.ids, '');
  const keys = new Set(sets.flatMap(({ facts = {} }) => Object.keys(facts) as (keyof MetadataColumns)[]));
  const facts = Object.fromEntries(
    Array.from(keys, (key) => [key, joinLists<unknown>(sets, (set) => set.facts?.[key], undefined)]),
  );
  const extras = Array.from(new Set(sets.flatMap((set) => set.extras?.map(({ name }) => name) ?? [])), (name) => ({
    name,
    cells: joinLists(sets, (set) => set.extras?.find((extra) => extra.name === name)?.cells, ''),
  }));
  const { values: _values, views: _views, ...first } = sets[0];
  const joined = { ...first, ...joinSamples(sets), ids, facts, extras };
  const [widest] = sets.flatMap((set) => set.features ?? []).sort((a, b) => b.names.length - a.names.length);
  return widest ? toFeatureTable(joined, widest) : joined;
}

export function joinDatasets(parts: readonly Dataset[]): Dataset {
  const sets = parts.map(({ series }) => series);
  const recordings = parts.flatMap((part) => part.recordings ?? []);
  return {
    series: joinSeries(sets),
    classes: parts.some((part) => part.classes)
      ? joinLists(sets, (_, setIndex) => parts[setIndex].classes, null)
      : undefined,
    recordings: recordings.length ? joinSeries(recordings) : undefined,
  };
}
