import { InputError } from '../../../common/errors.ts';
import { formatRate, formatTruncatedList } from '../../../common/text-format.ts';
import type { ChannelLayout } from '../../../data/samples/channel-layout.ts';
import { findChannels } from '../../../data/series/channels.ts';
import { createMetadataColumns, type SeriesMetadata } from '../../../data/series/metadata.ts';
import { type Channel, createOffsets, type SeriesSet } from '../../../data/series/series-set.ts';
import type { FileContents, ReadContext } from '../../format.ts';
import { checkLimit } from '../../limits.ts';
import { quoteExcerpt } from '../../messages.ts';

export interface FileChannel extends Channel {
  readonly rate: number;
  /** Called only if the channel is chosen, so that a fault in another one does not stop the file. */
  createLayout(): ChannelLayout;
}

/** One series of `length` samples, with a channel for each layout. */
export function viewLayouts(id: string, length: number, layouts: readonly ChannelLayout[]): SeriesSet {
  checkLimit('channels', layouts.length);
  const recordings = [{ length, channels: layouts.map((layout) => [layout]) }];
  return {
    ids: [id],
    channels: layouts.length,
    offsets: createOffsets(1, () => length),
    views: { recordings, recordingIndices: new Int32Array(1), starts: new Float64Array(1) },
  };
}

/** Views the chosen channels as one series, at the highest rate. `getMetadata` gives the file's other metadata. */
export function viewRecording(
  id: string,
  allChannels: readonly FileChannel[],
  { options, preview }: ReadContext,
  getMetadata: (rate: number) => SeriesMetadata,
): FileContents {
  preview.channels = allChannels.map(({ name }) => name);
  const channels = findChannels(allChannels, options.channels).map((index) => allChannels[index]);
  const rate = Math.max(...channels.map((channel) => channel.rate));
  const layouts = channels.map((channel) => ({
    ...channel.createLayout(),
    ...(channel.rate !== rate && { rateRatio: channel.rate / rate }),
  }));
  const length = layouts.find(({ rateRatio }) => rateRatio === undefined)?.length;
  if (!length || layouts.some((layout) => !(layout.length > 0))) throw new InputError('It holds no samples.');
  const upsampledNames = channels
    .filter((channel) => channel.rate !== rate)
    .map((channel) => `${quoteExcerpt(channel.name)} (${formatRate(channel.rate)})`);
  return {
    series: {
      ...viewLayouts(id, length, layouts),
      named: channels.map(({ name, unit }) => ({ name, unit })),
      facts: createMetadataColumns([{ ...getMetadata(rate), rate }]),
    },
    notes: upsampledNames.length
      ? [
          `${formatTruncatedList(upsampledNames)} will be interpolated to ${formatRate(rate)}, the rate of the fastest channel.`,
        ]
      : [],
  };
}
