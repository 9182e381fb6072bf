import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun } from '../../common/text-format.ts';
import { mixToMono } from '../../data/series/channels.ts';
import { DuplicateFinder, isDistinctive } from '../../data/series/duplicates.ts';
import { assertCompatibleSeries } from '../../data/series/features.ts';
import { joinDatasets } from '../../data/series/join.ts';
import type { Dataset, SeriesSet } from '../../data/series/series-set.ts';
import { quoteExcerpt } from '../messages.ts';
import type { ReadOptions } from '../read-options.ts';
import { unifyChannels } from './pool-channels.ts';

export interface NamedDataset extends Dataset {
  file: string;
  /** The names of all of the file's channels, including those that were not kept. */
  channelNames?: string[];
}

export interface SkippedFile {
  file: string;
  /** It does not repeat the name. */
  reason: string;
}

function describeDataKind({ features, kind, channels }: SeriesSet): string {
  return features
    ? 'a feature table'
    : kind === 'sound'
      ? kind
      : `series of ${formatCountWithNoun(channels, 'channel')}`;
}

/** If most files hold one kind of data, the others are added to `skipped`. */
function keepMajorityKind(parts: NamedDataset[], skipped: SkippedFile[]): NamedDataset[] {
  const counts = new Map<string, number>();
  for (const { series } of parts) counts.set(describeDataKind(series), (counts.get(describeDataKind(series)) ?? 0) + 1);
  const [majorityKind] = [...counts].find(([, count]) => count > parts.length / 2) ?? [];
  return parts.filter(({ file, series }) => {
    if (!majorityKind || describeDataKind(series) === majorityKind) return true;
    skipped.push({ file, reason: `It holds ${describeDataKind(series)}, and most of the files hold ${majorityKind}.` });
    return false;
  });
}

/** One collision qualifies every id, so that all of a pool's ids have the same form. */
function assignPoolIds(parts: NamedDataset[]): NamedDataset[] {
  const unqualifiedIds = parts.flatMap(({ series }) => series.ids);
  if (new Set(unqualifiedIds).size === unqualifiedIds.length) return parts;
  const usedIds = new Set<string>();
  return parts.map((part) => {
    const { file, series } = part;
    const ids = series.ids.map((id) => (id === file ? id : `${file}:${id}`));
    if (ids.some((id) => usedIds.size === usedIds.add(id).size))
      throw new InputError(`${file} is given twice, or two files have that name. Leave one out, or rename it.`);
    return { ...part, series: { ...series, ids } };
  });
}

function* generateDuplicateNotes(series: SeriesSet, parts: NamedDataset[]): Iterable<string> {
  const finder = new DuplicateFinder(series);
  const copies: [copy: number, original: number][] = [];
  let item = 0;
  for (const part of parts) {
    for (const start = item; item < start + part.series.ids.length; item++) {
      const first = finder.add(item);
      if (first < start && isDistinctive(series, item)) copies.push([item, first]);
    }
  }
  if (copies.length === 0) return;
  const [copy, original] = copies[0].map((index) => quoteExcerpt(series.ids[index]));
  yield `${formatCountWithNoun(copies.length, 'series is a duplicate', 'series are duplicates')} of one in another file, and all were kept. For one, ${copy} is ${original}.`;
}

/** Joins the files' series, in order. Adds to `notes` and `skipped`. */
export function joinFiles(
  datasets: NamedDataset[],
  options: ReadOptions,
  notes: string[],
  skipped: SkippedFile[],
): Dataset {
  if (datasets.length === 1) return { series: datasets[0].series, classes: datasets[0].classes };
  const compatible = keepMajorityKind(datasets, skipped);
  const needsDownmix =
    compatible.every(({ series }) => series.kind === 'sound') &&
    new Set(compatible.map(({ series }) => series.channels)).size > 1;
  if (needsDownmix) notes.push('The clips differ in their number of channels, so each was mixed down to one.');
  const remixed = needsDownmix ? compatible.map((part) => ({ ...part, series: mixToMono(part.series) })) : compatible;
  for (const { file, series } of remixed)
    assertCompatibleSeries(remixed[0].series, series, `${remixed[0].file} and ${file}`);
  const parts = unifyChannels(remixed, options, notes);
  const joined = joinDatasets(assignPoolIds(parts));
  notes.push(...generateDuplicateNotes(joined.series, parts));
  return joined;
}
