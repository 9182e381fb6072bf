import { formatCountWithNoun, formatTruncatedList } from '../../common/text-format.ts';
import {
  formatChannelNames,
  haveConflictingNames,
  normalizeChannelName,
  pairChannels,
  selectChannels,
} from '../../data/series/channels.ts';
import type { Channel } from '../../data/series/series-set.ts';
import { convertUnits } from '../../data/series/units.ts';
import { AmbiguousInputError } from '../messages.ts';
import type { ReadOptions } from '../read-options.ts';
import type { NamedDataset } from './pool.ts';

const getChannels = ({ series }: NamedDataset): readonly Channel[] =>
  series.named ?? Array(series.channels).fill({ name: '' });

const countNames = (part: NamedDataset) => getChannels(part).filter(({ name }) => name).length;

const listFiles = (parts: readonly NamedDataset[]) => formatTruncatedList(parts.map(({ file }) => file));

/** Returns the names that every file has or, if there are none, those that the most files have. */
function findCommonNames(parts: readonly NamedDataset[]): { names: string[]; fileCount: number } {
  const namedChannels = parts.flatMap((part) =>
    [...new Set(getChannels(part).map(({ name }) => name))].filter(Boolean).map((name) => ({ name, part })),
  );
  const groups = [...Map.groupBy(namedChannels, ({ name }) => normalizeChannelName(name)).values()];
  const largest = groups.reduce((best, group) => (group.length > best.length ? group : best));
  const names = groups
    .filter(
      (group) => group.length === largest.length && group.every(({ part }, index) => part === largest[index].part),
    )
    .map(([{ name }]) => name);
  return { names, fileCount: largest.length };
}

/** Returns `--channels` values that keep each file's current channels in their order. */
function getPositionalChoices(parts: readonly NamedDataset[]): string[] {
  return getChannels(parts[0]).map((_, index) => {
    const choices = parts.map((part) => {
      const { name } = getChannels(part)[index];
      // For beats, only the ECG leads were kept, so `index` may differ from the file's channel number.
      const isSubset = part.channelNames && part.channelNames.length !== part.series.channels;
      return { name, number: 1 + (isSubset ? (part.channelNames as string[]).indexOf(name) : index) };
    });
    if (choices.every(({ number }) => number === choices[0].number)) return String(choices[0].number);
    return [...new Set(choices.map(({ name, number }) => name || number))].join('|');
  });
}

function createNameQuestion(
  parts: readonly NamedDataset[],
  reference: NamedDataset,
  other: NamedDataset,
): AmbiguousInputError {
  const { names, fileCount } = findCommonNames(parts);
  const positions = getPositionalChoices(parts);
  const omission =
    fileCount < parts.length ? `, which skips ${formatCountWithNoun(parts.length - fileCount, 'file')}` : '';
  return new AmbiguousInputError(
    `The files have different channels: ${reference.file} has ${formatChannelNames(reference.series)}, and ${other.file} has ${formatChannelNames(other.series)}. ` +
      `Choose the channels to keep (--channels): "${names.join(',')}" to match them by name${omission}, or "${positions.join(',')}" to match them by position whatever their names.`,
    [
      { name: `Keep only ${formatTruncatedList(names)}${omission}`, options: { channels: names } },
      { name: 'Match the channels by position', options: { channels: positions } },
    ],
  );
}

/** Puts the channels of every file in one order. Different names share an index only if `options.channels` says so. */
function orderChannels(parts: readonly NamedDataset[], options: ReadOptions): readonly NamedDataset[] {
  const reference = parts.reduce((best, part) => (countNames(part) > countNames(best) ? part : best));
  const targetChannels = getChannels(reference);
  const ordered = parts.map((part) => ({
    ...part,
    series: selectChannels(part.series, pairChannels(targetChannels, getChannels(part))),
  }));
  const conflictIndex = ordered.findIndex((part) =>
    getChannels(part).some((channel, index) => haveConflictingNames(channel, targetChannels[index])),
  );
  if (conflictIndex < 0) return ordered;
  if (options.channels?.length) return parts;
  throw createNameQuestion(parts, reference, parts[conflictIndex]);
}

/** Gives files with equal channel counts the same channel order, names and units. Appends to `notes`. */
export function unifyChannels(parts: readonly NamedDataset[], options: ReadOptions, notes: string[]): NamedDataset[] {
  if (parts.every(({ series }) => !series.named || series.kind === 'sound')) return [...parts];
  const ordered = orderChannels(parts, options);
  const named = getChannels(ordered[0]).map((_, index): Channel => {
    const channels = ordered.map((part) => getChannels(part)[index]);
    const first = channels.find(({ name }) => name) ?? channels[0];
    const unit = channels.find((channel) => channel.unit)?.unit ?? first.unit;
    if (!channels.some((channel) => haveConflictingNames(channel, first))) return { ...first, unit };
    const names = [...new Set(channels.map(({ name }) => name).filter(Boolean))];
    notes.push(`Channel ${index + 1} is ${formatTruncatedList(names)} in different files, as chosen (--channels).`);
    // No file's name is true of the pool. A model of unnamed channels selects them by `options.channels` again.
    return { name: '', unit };
  });
  const findParts = (predicate: (channel: Channel, target: Channel) => unknown) =>
    ordered.filter((part) => getChannels(part).some((channel, index) => predicate(channel, named[index])));
  const units = formatTruncatedList([...new Set(named.flatMap(({ unit }) => unit || []))]);
  const unnamed = findParts((channel, target) => target.name && !channel.name);
  const unitless = findParts((channel, target) => target.unit && !channel.unit);
  const converted = findParts((channel, target) => channel.unit && channel.unit !== target.unit);
  if (unnamed.length) notes.push(`The channels of ${listFiles(unnamed)} have no names, and were matched by position.`);
  if (unitless.length)
    notes.push(`The values of ${listFiles(unitless)} have no unit, and were taken to be in ${units}.`);
  if (converted.length) notes.push(`The values of ${listFiles(converted)} were converted to ${units}.`);
  const unitSource = ordered.find((part) => getChannels(part).some(({ unit }) => unit)) ?? ordered[0];
  return ordered.map((part) => ({
    ...part,
    series: { ...convertUnits(part.series, named, `${unitSource.file} and ${part.file}`), named },
  }));
}
