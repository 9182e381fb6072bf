import FFT from 'fft.js';
import { computeSum } from '../../numerics/arrays.ts';
import { computeDifferences, computeMovingAverage } from './scales.ts';
import { IndexSorter } from './sorter.ts';

const SAMPLES_PER_QUANTILE = 8;
const MAX_QUANTILE_COUNT = 64;

interface Interval {
  readonly start: number;
  readonly length: number;
  /** The indices to read from the interval's sorted values. */
  readonly ranks: number[];
}

/** The full range, halves, quarters and eighths, and each shifted by half. Intervals within a layer are disjoint. */
function createIntervalLayers(length: number): Interval[][] {
  const createLayer = (parts: number, shift: number) =>
    Array.from({ length: parts - 2 * shift }, (_, part): Interval => {
      const [start, end] = [part, part + 1].map((edge) => Math.floor(((edge + shift) * length) / parts));
      const last = end - start - 1;
      const steps = Math.min(MAX_QUANTILE_COUNT, Math.floor(last / SAMPLES_PER_QUANTILE));
      return {
        start,
        length: end - start,
        ranks: Array.from({ length: steps + 1 }, (_, i) => Math.round(last * (steps ? i / steps : 0.5))),
      };
    });
  return [1, 2, 4, 8]
    .filter((parts) => parts <= length)
    .flatMap((parts) => [createLayer(parts, 0), createLayer(parts, 0.5)]);
}

const countIntervalQuantiles = (length: number) =>
  computeSum(createIntervalLayers(length).flatMap((intervals) => intervals.map(({ ranks }) => ranks.length)));

/** The lengths of a series, its slope, its curvature and its spectrum. */
const getViewLengths = (length: number) => [length, length - 1, length - 2, (length >> 1) + 1];

export function countQuantiles(length: number): number {
  return computeSum(getViewLengths(length).map(countIntervalQuantiles));
}

/** Interval quantiles for series of one length. Values are sorted once, then bucketed by interval for each layer. */
class IntervalQuantiles {
  private readonly layers: { intervals: Interval[]; intervalBySample: Int32Array }[];
  private readonly sorter: IndexSorter;
  private readonly prefixSums: Float64Array;
  private readonly bucketedValues: Float64Array;
  private readonly cursors = new Int32Array(9);

  constructor(length: number, sorter: IndexSorter) {
    this.layers = createIntervalLayers(length)
      .map((intervals) => {
        // Samples outside every interval of a layer go to an overflow bucket at the end.
        const intervalBySample = new Int32Array(length).fill(intervals.length);
        for (const [i, interval] of intervals.entries())
          intervalBySample.fill(i, interval.start, interval.start + interval.length);
        return { intervals, intervalBySample };
      })
      .filter(({ intervals }) => intervals.length > 0);
    this.sorter = sorter;
    this.prefixSums = new Float64Array(length + 1);
    this.bucketedValues = new Float64Array(2 * length);
  }

  /** Every second quantile is relative to its interval's mean. Returns the index after the last value written. */
  writeQuantiles(values: Float64Array, row: Float64Array, start: number): number {
    const { prefixSums, bucketedValues, cursors } = this;
    const count = prefixSums.length - 1;
    const order = this.sorter.sortIndices(values, count);
    for (let index = 0, total = 0; index < count; index++) prefixSums[index + 1] = total += values[index];
    let writeIndex = start;
    for (const { intervals, intervalBySample } of this.layers) {
      for (let i = 0; i <= intervals.length; i++) cursors[i] = i < intervals.length ? intervals[i].start : count;
      for (let rank = 0; rank < count; rank++) {
        const index = order[rank];
        bucketedValues[cursors[intervalBySample[index]]++] = values[index];
      }
      for (const { start: first, length, ranks } of intervals) {
        const mean = (prefixSums[first + length] - prefixSums[first]) / length;
        for (let i = 0; i < ranks.length; i++) row[writeIndex++] = bucketedValues[first + ranks[i]] - (i & 1) * mean;
      }
    }
    return writeIndex;
  }
}

/** Quantiles of a series, its slope, its curvature and its spectrum, after QUANT (Dempster et al. 2024). */
export class QuantileExtractor {
  readonly count: number;
  private readonly parts: IntervalQuantiles[];
  private readonly fft: FFT;
  private readonly resampled: Float64Array;
  private readonly complex: Float64Array;

  constructor(length: number) {
    const sorter = new IndexSorter(length);
    this.parts = getViewLengths(length).map((viewLength) => new IntervalQuantiles(viewLength, sorter));
    this.count = countQuantiles(length);
    this.fft = new FFT(2 ** (32 - Math.clz32(length - 1)));
    this.resampled = new Float64Array(this.fft.size);
    this.complex = new Float64Array(2 * this.fft.size);
  }

  writeQuantiles(values: Float64Array, row: Float64Array, start: number): void {
    const slopes = computeDifferences(values);
    const views = [values, computeMovingAverage(slopes, 5), computeDifferences(slopes), this.computeSpectrum(values)];
    views.reduce((writeIndex, view, i) => this.parts[i].writeQuantiles(view, row, writeIndex), start);
  }

  /** Resamples to a power of two instead of padding, so that the spectrum is nearly invariant to cyclic shifts. */
  private computeSpectrum(values: Float64Array): Float64Array {
    const { resampled, complex } = this;
    const { length } = values;
    for (let index = 0; index < resampled.length; index++) {
      const position = (index * length) / resampled.length;
      const left = Math.floor(position);
      resampled[index] = values[left] + (position - left) * (values[(left + 1) % length] - values[left]);
    }
    this.fft.realTransform(complex, resampled);
    const magnitudes = new Float64Array((length >> 1) + 1);
    for (let bin = 0; bin < magnitudes.length; bin++)
      magnitudes[bin] = Math.sqrt(complex[2 * bin] * complex[2 * bin] + complex[2 * bin + 1] * complex[2 * bin + 1]);
    return magnitudes;
  }
}
