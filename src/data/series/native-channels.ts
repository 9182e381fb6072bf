import { runRequests } from '../samples/byte-store.ts';
import { requestNativeSamples } from '../samples/channel-layout.ts';
import { getChannel, getSeriesLength, type SeriesSet } from './series-set.ts';

/** A whole channel as it was recorded, without interpolation. A segment of a recording has the recording's rate. */
export function getNativeChannel(
  series: SeriesSet,
  item: number,
  channel: number,
): { rate: number | undefined; values: Float64Array } {
  const { facts, views } = series;
  // Projects of format 1 store a copy of each slower channel.
  const copy = facts?.slower?.[item]?.[channel];
  if (copy) return copy;
  const rate = facts?.rate?.[item];
  const recording = views?.recordings[views.recordingIndices[item]];
  const layout = recording?.channels[channel][0];
  const isWhole = facts?.recording?.[item] === undefined && recording?.length === getSeriesLength(series, item);
  if (!isWhole || !layout || (layout.rateRatio ?? 1) === 1) return { rate, values: getChannel(series, item, channel) };
  const values = new Float64Array(layout.length);
  runRequests(requestNativeSamples(layout, 0, values));
  return { rate: rate && (rate * layout.length) / recording.length, values };
}
