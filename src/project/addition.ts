import { InputError } from '../common/errors.ts';
import { formatCount, formatCountWithNoun } from '../common/text-format.ts';
import { conformChannels } from '../data/series/channels.ts';
import { DuplicateFinder, haveSameSamples, isDistinctive, listDuplicateCandidates } from '../data/series/duplicates.ts';
import { assertCompatibleSeries } from '../data/series/features.ts';
import { addIdOrigins, getFileColumnName, hasIdOrigins } from '../data/series/id-origins.ts';
import { type Dataset, type SeriesSet, subsetDataset, subsetSeries } from '../data/series/series-set.ts';
import { checkPoolSize } from '../io/limits.ts';
import { findIndices } from '../numerics/arrays.ts';

export function reserveUniqueName(name: string, usedNames: Set<string>): string {
  let uniqueName = name;
  for (let count = 2; usedNames.has(uniqueName); count++) uniqueName = `${name} (${count})`;
  usedNames.add(uniqueName);
  return uniqueName;
}

/** Each series' file. */
type FileNames = readonly string[] | undefined;

/** A duplicate has the same samples, and either the same id or too many distinct values for chance. */
function findDuplicates(added: SeriesSet, stored: SeriesSet, files: FileNames): (number | undefined)[] {
  const candidates = listDuplicateCandidates(stored, added);
  if (candidates.length === 0) return added.ids.map(() => undefined);
  const finder = new DuplicateFinder(stored);
  for (const item of candidates) finder.add(item);
  const itemById = new Map(stored.ids.map((id, item) => [id, item]));
  return added.ids.map((id, item) => {
    const duplicate = finder.find(added, item);
    if (duplicate === undefined || isDistinctive(added, item)) return duplicate;
    return [itemById.get(id), itemById.get(`${files?.[item]}:${id}`)].find(
      (candidate) => candidate !== undefined && haveSameSamples(stored, candidate, added, item),
    );
  });
}

function assignUniqueIds({ series, classes, recordings }: Dataset, stored: SeriesSet, files: FileNames): Dataset {
  const usedNames = new Set(stored.ids);
  if (!recordings) {
    // One collision qualifies every new id, so that they all have the same form.
    const isQualifiable = (id: string, index: number) =>
      files && id !== files[index] && !id.startsWith(`${files[index]}:`);
    const collides = series.ids.some((id, index) => usedNames.has(id) && isQualifiable(id, index));
    const ids = series.ids.map((id, index) =>
      reserveUniqueName(collides && isQualifiable(id, index) ? `${files?.[index]}:${id}` : id, usedNames),
    );
    const needsOrigins = files && (collides || hasIdOrigins(stored));
    const described = needsOrigins ? addIdOrigins(series, files, getFileColumnName(stored, series)) : series;
    return { series: { ...described, ids }, classes };
  }
  const recordingIds = (series.facts?.recording ?? []) as string[];
  const [used, names] = [new Set(recordingIds), new Set(stored.facts?.recording as string[] | undefined)];
  const kept = subsetSeries(
    recordings,
    findIndices(recordings.ids.length, (index) => used.has(recordings.ids[index])),
  );
  const renamed = new Map(kept.ids.map((id) => [id, reserveUniqueName(id, names)]));
  const recording = recordingIds.map((id) => renamed.get(id));
  const ids = series.ids.map((id, item) =>
    reserveUniqueName(recording[item] + id.slice(recordingIds[item].length), usedNames),
  );
  return {
    series: { ...series, ids, facts: { ...series.facts, recording } },
    classes,
    recordings: { ...kept, ids: [...renamed.values()] },
  };
}

/** Returns the items of `incoming` that `stored` lacks, with unique ids. `origin` is one file name, or one per series. */
export function planAddition(
  stored: SeriesSet,
  incoming: Dataset,
  origin?: string | FileNames,
): Dataset & { notes: string[] } {
  const files = typeof origin === 'string' ? incoming.series.ids.map(() => origin) : origin;
  const series = conformChannels(stored, incoming.series);
  assertCompatibleSeries(stored, series, 'The project and these files');
  const duplicates = findDuplicates(series, stored, files);
  const newItems = findIndices(duplicates.length, (item) => duplicates[item] === undefined);
  if (newItems.length === 0)
    throw new InputError(
      `There is nothing new: the project has ${duplicates.length > 1 ? `all ${formatCount(duplicates.length)}` : 'this'} series already.`,
    );
  const recordings = incoming.recordings && conformChannels(stored, incoming.recordings);
  const newItemFiles = files && Array.from(newItems, (index) => files[index]);
  const added = assignUniqueIds(
    subsetDataset({ series, classes: incoming.classes, recordings }, newItems),
    stored,
    newItemFiles,
  );
  checkPoolSize([stored, added.series], 'Start another project.');
  const firstDuplicateIndex = duplicates.findIndex((duplicate) => duplicate !== undefined);
  const sourceName = new Set(files).size === 1 ? files?.[0] : 'The added files';
  const renamed = added.recordings?.ids.filter((id) => !recordings?.ids.includes(id)) ?? [];
  const notes = [
    firstDuplicateIndex >= 0 &&
      `${sourceName}: Left out ${formatCountWithNoun(duplicates.length - newItems.length, 'duplicate')} of what the project had already. For one, "${series.ids[firstDuplicateIndex]}" is "${stored.ids[duplicates[firstDuplicateIndex] as number]}".`,
    renamed.length > 0 &&
      `${sourceName}: The project has a recording of the same name, so the new one goes by "${renamed[0]}".`,
  ];
  return { ...added, notes: notes.filter((note) => note !== false) };
}
