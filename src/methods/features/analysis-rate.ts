import { openChannel } from '../../data/series/align.ts';
import { getRateQuantile, type SeriesSet } from '../../data/series/series-set.ts';
import { computeMean, computeQuantile, findIndices } from '../../numerics/arrays.ts';
import { getEvenlySpacedRows } from '../../numerics/points.ts';
import type { Signal } from '../../numerics/signal/resampling.ts';
import { createLinearEdges, Spectrograph } from '../../numerics/signal/spectrogram.ts';

const BAND_COUNT = 32;
const FRAME_LENGTH = 1024;
const MAX_FRAME_COUNT = 64;
const SAMPLE_SIZE = 31;
/** Rates within this ratio of each other cover practically the same frequencies. */
const MIN_RATE_RATIO = 1.05;
/** Noise stays below this contrast between bands. */
const MIN_CONTRAST_DB = 10;
/** How far under its strongest band a series can hold signal, if the whole pool has its rate. */
const MAX_DYNAMIC_RANGE_DB = 50;
const MIN_POOL_FRACTION = 0.05;

/** Returns the peak level in dB of each band above `cutoffHz`, clamped at `dynamicRangeDb` under the strongest band. */
function measureUpperBands(
  values: Signal,
  rate: number,
  edges: Float64Array,
  cutoffHz: number,
  dynamicRangeDb: number,
): number[] {
  const frames = new Spectrograph(
    { seconds: FRAME_LENGTH / (2 * edges[BAND_COUNT + 1]), edges },
    rate,
  ).computeSpectrogram(values, MAX_FRAME_COUNT);
  const peaks = new Float64Array(BAND_COUNT).fill(Number.MIN_VALUE);
  for (const [index, power] of frames.values.entries())
    peaks[index % BAND_COUNT] = Math.max(peaks[index % BAND_COUNT], power);
  const levels = Array.from(peaks, (power) => 10 * Math.log10(power));
  const minLevel = Math.max(...levels) - dynamicRangeDb;
  // The last band under the cutoff is included, so that a peak just above the cutoff is a rise.
  return levels.filter((_, band) => edges[band + 2] > cutoffHz).map((level) => Math.max(level, minLevel));
}

/** Counts the spectra that have a peak, or differ in shape from the median one. Noise and a shared roll-off do neither. */
function countStructuredSpectra(spectra: readonly number[][]): number {
  const shapes = spectra.map((levels) => levels.map((level) => level - computeMean(levels)));
  const medianShape = shapes[0].map((_, band) =>
    computeQuantile(
      shapes.map((shape) => shape[band]),
      0.5,
    ),
  );
  return shapes.filter((shape) =>
    shape.some(
      (level, band) =>
        Math.max(level - Math.min(...shape.slice(0, band + 1)), Math.abs(level - medianShape[band])) > MIN_CONTRAST_DB,
    ),
  ).length;
}

/**
 * Returns the sample rate at whose Nyquist frequency the pool's bands end. It starts from the 10th percentile, because
 * bands that only some series reach reveal the rate, and rises wherever faster series hold signal above that limit.
 */
export function selectAnalysisRate(pool: SeriesSet): number {
  const baseRate = getRateQuantile(pool, 0.1);
  if (baseRate === undefined) return 1;
  const rates = pool.facts?.rate as readonly number[];
  let selectedRate = baseRate;
  let lowerRate = baseRate;
  for (const rate of Float64Array.from(new Set(rates)).sort()) {
    if (rate < MIN_RATE_RATIO * lowerRate) continue;
    const items = findIndices(rates.length, (item) => rates[item] >= rate);
    const poolFraction = items.length / rates.length;
    const edges = createLinearEdges(BAND_COUNT, rate / 2);
    const sample = getEvenlySpacedRows({ count: items.length }, SAMPLE_SIZE).map((index) => items[index]);
    for (let channel = 0; channel < pool.channels && selectedRate < rate; channel++) {
      // The fewer series have this rate, the stronger their signal must be to justify bands that the others lack.
      const spectra = sample.map((item) =>
        measureUpperBands(
          openChannel(pool, item, channel),
          rates[item],
          edges,
          selectedRate / 2,
          poolFraction * MAX_DYNAMIC_RANGE_DB,
        ),
      );
      if ((poolFraction * countStructuredSpectra(spectra)) / sample.length >= MIN_POOL_FRACTION) selectedRate = rate;
    }
    lowerRate = rate;
  }
  return selectedRate;
}
