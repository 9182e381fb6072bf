import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun, formatTruncatedList } from '../../common/text-format.ts';
import { mapViewChannels } from '../samples/stored-recording.ts';
import { type Channel, getChannel, getSeriesLength, type SeriesSet } from './series-set.ts';
import { convertUnits } from './units.ts';

export function getChannelName({ named }: Pick<SeriesSet, 'named'>, channel: number): string {
  return named?.[channel].name || `Channel ${channel + 1}`;
}

export const normalizeChannelName = (name: string) => name.trim().normalize().toLowerCase();

/** Returns the indices of channels chosen by name, 1-based number or alternatives (`MLII|V5`). Defaults to all. */
export function findChannels(
  availableChannels: readonly Pick<Channel, 'name'>[],
  choices: readonly string[] = [],
  flag = '--channels',
): number[] {
  if (choices.length === 0) return [...availableChannels.keys()];
  const channelIndices = choices.map((choice) => {
    for (const alternative of [choice, ...choice.split('|')].map(normalizeChannelName).filter(Boolean)) {
      const nameMatchIndex = availableChannels.findIndex(({ name }) => normalizeChannelName(name) === alternative);
      const channelIndex = nameMatchIndex >= 0 ? nameMatchIndex : Number(alternative) - 1;
      if (availableChannels[channelIndex]) return channelIndex;
    }
    const names = availableChannels.flatMap(({ name }) => name || []);
    throw new InputError(
      `There is no channel "${choice}" (${flag}). The file has ${formatCountWithNoun(availableChannels.length, 'channel')}${names.length ? `: ${formatTruncatedList(names, names.length, 40)}` : ''}.`,
    );
  });
  return [...new Set(channelIndices)];
}

/** Each output channel is the mean of the input channels listed in one entry of `mixes`. */
function mixChannels(series: SeriesSet, mixes: readonly (readonly number[])[]): SeriesSet {
  const { ids, offsets, views } = series;
  if (views) {
    const mixedViews = mapViewChannels(views, (channels) =>
      mixes.map((mix) => mix.flatMap((channel) => channels[channel])),
    );
    return { ...series, channels: mixes.length, views: mixedViews, named: undefined };
  }
  const values = new Float64Array(offsets[ids.length] * mixes.length);
  let writeOffset = 0;
  for (let item = 0; item < ids.length; item++) {
    for (const mix of mixes) {
      for (const channel of mix) {
        const samples = getChannel(series, item, channel);
        for (let index = 0; index < samples.length; index++) values[writeOffset + index] += samples[index] / mix.length;
      }
      writeOffset += getSeriesLength(series, item);
    }
  }
  return { ...series, channels: mixes.length, values, named: undefined };
}

export function selectChannels(series: SeriesSet, channelIndices: readonly number[]): SeriesSet {
  if (
    channelIndices.length === series.channels &&
    channelIndices.every((channelIndex, index) => channelIndex === index)
  )
    return series;
  const { named, facts } = series;
  const slower = facts?.slower?.map(
    (slowerChannels) => slowerChannels && channelIndices.map((channelIndex) => slowerChannels[channelIndex]),
  );
  return {
    ...mixChannels(
      series,
      channelIndices.map((channelIndex) => [channelIndex]),
    ),
    named: named && channelIndices.map((channelIndex) => named[channelIndex]),
    facts: slower ? { ...facts, slower } : facts,
  };
}

export function mixToMono(series: SeriesSet): SeriesSet {
  return series.channels === 1
    ? series
    : mixChannels(series, [Array.from({ length: series.channels }, (_, index) => index)]);
}

/** Records on each channel the alternatives of the choice that names it. */
export function addAliases(series: SeriesSet, choices: readonly string[] = []): SeriesSet {
  const aliasLists = choices.map((choice) => choice.split('|').map(normalizeChannelName));
  if (aliasLists.every(({ length }) => length === 1)) return series;
  const named = series.named?.map((channel, index) =>
    aliasLists[index]?.length > 1 ? { ...channel, aliases: aliasLists[index] } : channel,
  );
  return { ...series, named };
}

/**
 * Returns, for each of `targetChannels`, the index of its counterpart in `channels`, which has the same length.
 * Equal names are paired first, and the remaining channels in order.
 */
export function pairChannels(targetChannels: readonly Channel[], channels: readonly Channel[]): number[] {
  const unpairedIndices = [...channels.keys()];
  return targetChannels
    .map(({ name }) => {
      const position = unpairedIndices.findIndex(
        (index) => name && normalizeChannelName(channels[index].name) === normalizeChannelName(name),
      );
      return position < 0 ? undefined : unpairedIndices.splice(position, 1)[0];
    })
    .map((index) => index ?? (unpairedIndices.shift() as number));
}

/** Whether both channels have a name, and the names differ. */
export function haveConflictingNames(first: Channel, second: Channel): boolean {
  return Boolean(first.name && second.name) && normalizeChannelName(first.name) !== normalizeChannelName(second.name);
}

export function formatChannelNames(series: Pick<SeriesSet, 'named' | 'channels'>): string {
  const names = Array.from({ length: series.channels }, (_, index) => getChannelName(series, index));
  return formatTruncatedList(names, names.length, 20);
}

/**
 * Returns `series` with the channel order and units of `model`, or mixed down to one channel for sound. Throws if a
 * channel has a different name that the user has not declared equivalent.
 */
export function conformChannels(model: SeriesSet, series: SeriesSet): SeriesSet {
  if (series.kind === 'sound' && model.channels === 1) return mixToMono(series);
  const [targetChannels, channels] = [model.named, series.named];
  if (!targetChannels || channels?.length !== targetChannels.length) return series;
  const isEquivalent = (target: Channel, channel: Channel) =>
    !haveConflictingNames(target, channel) || channel.aliases?.includes(normalizeChannelName(target.name));
  const indices = [pairChannels(targetChannels, channels), [...channels.keys()]];
  const matchingIndices = indices.find((order) =>
    order.every((index, targetIndex) => isEquivalent(targetChannels[targetIndex], channels[index])),
  );
  if (matchingIndices)
    return convertUnits(selectChannels(series, matchingIndices), targetChannels, 'The earlier series and these files');
  const choices = targetChannels.map((target, targetIndex) => {
    const index = indices[0][targetIndex];
    const { name } = channels[index];
    return haveConflictingNames(target, channels[index]) ? `${target.name}|${name}` : name || index + 1;
  });
  throw new InputError(
    `The earlier series have the channels ${formatChannelNames(model)}, and these files have ${formatChannelNames(series)}. If they are the same signals, give "${choices.join(',')}" as the channels to keep (--channels).`,
  );
}
