import { getChannelRange, getSeriesLength, type SeriesSet } from '../../data/series/series-set.ts';
import { computeMean } from '../../numerics/arrays.ts';
import { allocatePoints, getPointRow, type Points } from '../../numerics/points.ts';
import { interpolateGaps, resampleInto } from '../../numerics/signal/resampling.ts';

/** Each channel becomes its block means, its block deviations, and excerpts at full resolution. */
export const CONDENSED_VIEW_COUNT = 3;
const EXCERPT_COUNT = 8;
/** All channels of a range are read together, as a file may interleave them. */
const READ_LIMITS = { length: 2 ** 18, values: 2 ** 21 };

/** Running moments of consecutive blocks of one channel. Sums are relative to each block's first sample, for precision. */
class BlockMoments {
  private readonly blockLength: number;
  private readonly origins: Float64Array;
  private readonly counts: Float64Array;
  private readonly sums: Float64Array;
  private readonly squaredSums: Float64Array;

  constructor(blockCount: number, sampleCount: number) {
    this.blockLength = sampleCount / blockCount;
    [this.origins, this.counts, this.sums, this.squaredSums] = [0, 1, 2, 3].map(() => new Float64Array(blockCount));
  }

  /** `samples` begin at sample `start` of the channel. Gaps are skipped. */
  addSamples(samples: Float64Array, start: number): void {
    const { blockLength, origins, counts, sums, squaredSums } = this;
    for (let index = 0; index < samples.length; index++) {
      if (Number.isNaN(samples[index])) continue;
      const block = Math.floor((start + index) / blockLength);
      if (counts[block]++ === 0) origins[block] = samples[index];
      const difference = samples[index] - origins[block];
      sums[block] += difference;
      squaredSums[block] += difference * difference;
    }
  }

  /** Blocks without a sample are interpolated. */
  computeMeansAndDeviations(): Float64Array[] {
    const { origins, counts, sums, squaredSums } = this;
    const shifts = sums.map((sum, block) => sum / counts[block]);
    return [
      shifts.map((shift, block) => origins[block] + shift),
      shifts.map((shift, block) => Math.sqrt(Math.max(0, squaredSums[block] / counts[block] - shift * shift))),
    ].map(interpolateGaps);
  }
}

/** Fills `target` with evenly spaced excerpts. Each is centred, so that drift makes no step between them. */
function writeExcerpts(target: Float64Array, series: SeriesSet, item: number, channel: number, commonLength: number) {
  const sampleCount = getSeriesLength(series, item);
  for (let index = 0; index < EXCERPT_COUNT; index++) {
    const [from, to] = [index, index + 1].map((edge) => Math.floor((edge * target.length) / EXCERPT_COUNT));
    const excerpt = target.subarray(from, to);
    const span = Math.ceil((excerpt.length * sampleCount) / commonLength);
    const start = Math.floor(((index + 0.5) * (sampleCount - span)) / EXCERPT_COUNT);
    resampleInto(excerpt, getChannelRange(series, item, channel, start, start + span));
    const mean = computeMean(excerpt);
    excerpt.set(excerpt.map((value) => value - mean));
  }
}

/**
 * Condenses each channel to `CONDENSED_VIEW_COUNT` channels of `condensedLength` samples, as if the series had been
 * resampled to `commonLength`. Samples are read by range, so memory does not grow with the length.
 */
export function condenseSeries(series: SeriesSet, commonLength: number, condensedLength: number): Points {
  const channels = CONDENSED_VIEW_COUNT * series.channels;
  const points = allocatePoints(series.ids.length, { width: channels * condensedLength, channels });
  const readLength = Math.min(READ_LIMITS.length, Math.ceil(READ_LIMITS.values / series.channels));
  for (let item = 0; item < points.count; item++) {
    const sampleCount = getSeriesLength(series, item);
    const moments = Array.from({ length: series.channels }, () => new BlockMoments(condensedLength, sampleCount));
    for (let start = 0; start < sampleCount; start += readLength) {
      const end = Math.min(sampleCount, start + readLength);
      for (const [channel, blocks] of moments.entries())
        blocks.addSamples(getChannelRange(series, item, channel, start, end), start);
    }
    for (const [channel, blocks] of moments.entries()) {
      const views = getPointRow(points, item).subarray(channel * CONDENSED_VIEW_COUNT * condensedLength);
      const [means, deviations] = blocks.computeMeansAndDeviations();
      views.set(means);
      views.set(deviations, condensedLength);
      writeExcerpts(views.subarray(2 * condensedLength, 3 * condensedLength), series, item, channel, commonLength);
    }
  }
  return points;
}
