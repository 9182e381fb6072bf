import type { SeriesSet } from '../../data/series/series-set.ts';
import { getChannelRange, getItemValues, getSeriesLength, iterateValueBlocks } from '../../data/series/series-set.ts';
import { hashWords } from '../../numerics/checksum.ts';
import { getEvenlySpacedRows } from '../../numerics/points.ts';

// Model files store these hashes, so their definitions are part of the file format.

const PROBE_SAMPLE_COUNT = 8;

/** All channels of a series. Sparse tables lose their trailing zeros, as their width depends on the file. */
function getSamples(series: SeriesSet, index: number): Float64Array {
  const samples = getItemValues(series, index);
  return series.features?.sparse ? samples.subarray(0, samples.findLastIndex((value) => value !== 0) + 1) : samples;
}

/** Gives NaN and zero one bit pattern each. */
const normalizeValue = (value: number) => (Number.isNaN(value) ? Infinity : value + 0);

/** A hash of a few samples, which rules out most series without reading them whole. */
export function computeProbeHash(series: SeriesSet, index: number): number {
  const [samples, length] = [
    series.views && !series.features ? undefined : getSamples(series, index),
    getSeriesLength(series, index),
  ];
  const positions = getEvenlySpacedRows({ count: samples?.length ?? series.channels * length }, PROBE_SAMPLE_COUNT);
  const readSample = (position: number) =>
    samples?.[position] ??
    getChannelRange(series, index, Math.floor(position / length), position % length, (position % length) + 1)[0];
  return hashWords(new Float64Array(positions.map((position) => normalizeValue(readSample(position)))));
}

/** A 53-bit hash of `id`, the samples and, for a beat, its intervals. */
export function computeSeriesHash(series: SeriesSet, index: number, id = ''): number {
  const { before, after, usual } = series.facts ?? {};
  let [high, low] = [1, 2];
  const addWords = (words: Int32Array | Float64Array) => {
    [high, low] = [hashWords(words, high), hashWords(words, low)];
  };
  addWords(Int32Array.from(id, (character) => character.codePointAt(0) as number));
  for (const block of series.features ? [getSamples(series, index)] : iterateValueBlocks(series, index))
    addWords(block.map(normalizeValue));
  addWords(Float64Array.from([before, after, usual], (column) => column?.[index] ?? 0));
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
