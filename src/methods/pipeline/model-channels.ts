import { InputError } from '../../common/errors.ts';
import { findChannels, selectChannels } from '../../data/series/channels.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import type { Representation } from '../representations/representation.ts';

/** Validates `Pipeline.modelChannels`. Returns undefined for all channels. */
export function normalizeModelChannels(choices: unknown): readonly string[] | undefined {
  if (choices === undefined) return undefined;
  if (Array.isArray(choices) && choices.every((choice) => typeof choice === 'string'))
    return choices.length ? choices : undefined;
  throw new InputError(
    `modelChannels must be a list of strings, each a channel's name or number, not ${JSON.stringify(choices)}.`,
  );
}

/** The indices of the chosen channels in ascending order, so that the order of `choices` changes no result. */
export function findModelChannels(
  { named, channels }: Pick<SeriesSet, 'named' | 'channels'>,
  choices: readonly string[] | undefined,
): number[] {
  return findChannels(named ?? Array(channels).fill({ name: '' }), choices, '--model-channels').sort((a, b) => a - b);
}

/** The inverse of `findModelChannels`: names where they identify the channels, and else numbers. Undefined for all. */
export function createModelChannelChoices(
  series: Pick<SeriesSet, 'named' | 'channels'>,
  indices: readonly number[],
): string[] | undefined {
  if (indices.length === series.channels) return undefined;
  return indices.map((index) => {
    const name = series.named?.[index].name.trim();
    return name && findModelChannels(series, [name])[0] === index ? name : `${index + 1}`;
  });
}

/** `representation` on the chosen channels alone. The state keeps their indices, as new series have the pool's order. */
export function restrictToChannels(representation: Representation, choices: readonly string[]): Representation {
  const restricted: Representation<Representation['settings'], { channelIndices: number[]; state: unknown }> = {
    ...representation,
    cost(pool) {
      const channels = findModelChannels(pool, choices).length;
      return representation.cost({ ...pool, channels, width: (pool.width / pool.channels) * channels });
    },
    async fit(pool, settings, context) {
      const channelIndices = findModelChannels(pool, choices);
      const { state, points } = await representation.fit(selectChannels(pool, channelIndices), settings, context);
      return { state: { channelIndices, state }, points };
    },
    transform: (series, { channelIndices, state }, context) =>
      representation.transform(selectChannels(series, channelIndices), state, context),
  };
  return restricted;
}
