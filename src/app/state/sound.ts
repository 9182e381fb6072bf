import { create } from 'zustand';
import { getErrorMessage } from '../../common/errors.ts';
import { runRequestsAsync } from '../../data/samples/byte-store.ts';
import { getSeriesLength, requestSeriesRange, type SeriesSet } from '../../data/series/series-set.ts';
import { showError } from './notice.ts';

/** What every browser can play. A faster clip is played more slowly, which also makes a bat's call audible. */
const PLAYBACK_RATE_RANGE_HZ = { min: 8000, max: 96_000 };
const PEAK_AMPLITUDE = 0.7;
const IDLE_MS = 3000;
/** A longer item is streamed in blocks, so at most three are in memory. */
const BLOCK_LENGTH = 2 ** 21;

export const usePlaying = create<{ item?: number }>(() => ({}));

let context: AudioContext | undefined;
let playback: AbortController | undefined;

export function stopSound(): void {
  playback?.abort();
  playback = undefined;
  usePlaying.setState({ item: undefined });
  // A running context would drain a battery.
  setTimeout(() => playback || context?.suspend(), IDLE_MS);
}

/** Up to two channels, from sample `start` on. */
async function loadBlock(series: SeriesSet, item: number, start: number): Promise<Float64Array[]> {
  const length = Math.min(BLOCK_LENGTH, getSeriesLength(series, item) - start);
  const channels = Array.from({ length: Math.min(2, series.channels) }, () => new Float64Array(length));
  for (const [channel, samples] of channels.entries())
    await runRequestsAsync(requestSeriesRange(series, item, channel, start, samples));
  return channels;
}

/** Resolves when the item has ended. The gain follows the peak so far, so a later block never clips. */
async function playItem(series: SeriesSet, item: number, rate: number, signal: AbortSignal): Promise<void> {
  context ??= new AudioContext();
  void context.resume();
  const sampleRate = Math.max(PLAYBACK_RATE_RANGE_HZ.min, Math.min(PLAYBACK_RATE_RANGE_HZ.max, rate));
  const playbackRate = Math.min(1, rate / sampleRate);
  let [peak, endSeconds] = [0, 0];
  let previousBlockEnded: Promise<unknown> | undefined;
  for (let start = 0; start < getSeriesLength(series, item) && !signal.aborted; start += BLOCK_LENGTH) {
    const channels = await loadBlock(series, item, start);
    if (signal.aborted) return;
    for (const values of channels) peak = values.reduce((max, value) => Math.max(max, Math.abs(value) || 0), peak);
    const buffer = new AudioBuffer({ length: channels[0].length, numberOfChannels: channels.length, sampleRate });
    for (const [channel, values] of channels.entries())
      buffer.copyToChannel(
        new Float32Array(values).map((value) => (PEAK_AMPLITUDE * value) / peak || 0),
        channel,
      );
    const node = new AudioBufferSourceNode(context, { buffer, playbackRate });
    const startSeconds = Math.max(endSeconds, context.currentTime);
    endSeconds = startSeconds + buffer.duration / playbackRate;
    node.connect(context.destination);
    node.start(startSeconds);
    const stopNode = () => node.stop();
    signal.addEventListener('abort', stopNode);
    const blockEnded = new Promise((resolve) => node.addEventListener('ended', resolve));
    await previousBlockEnded;
    previousBlockEnded = blockEnded.then(() => signal.removeEventListener('abort', stopNode));
  }
  await previousBlockEnded;
}

/** Plays an item at a comfortable level, or stops it if it is playing. */
export function toggleSound(series: SeriesSet, item: number): void {
  const wasPlaying = usePlaying.getState().item === item;
  stopSound();
  const rate = series.facts?.rate?.[item];
  if (wasPlaying || !rate) return;
  playback = new AbortController();
  const { signal } = playback;
  usePlaying.setState({ item });
  playItem(series, item, rate, signal)
    .catch((error) => signal.aborted || showError(getErrorMessage(error)))
    .finally(() => signal.aborted || stopSound());
}
