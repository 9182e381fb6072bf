import { getCommonLength, openChannel } from '../../data/series/align.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import { computeMean, computeQuantile } from '../../numerics/arrays.ts';
import { getEvenlySpacedRows } from '../../numerics/points.ts';
import { resampleInto } from '../../numerics/signal/resampling.ts';

const LAGS = [1, 4, 16];
const MAX_RESAMPLED_LENGTH = 512;
const MAX_SAMPLED_SERIES_COUNT = 2000;
/** An outlier has a statistic outside the training range plus this margin, which is wider for small training sets. */
const RANGE_MARGIN = { share: 0.1, smallSampleFactor: 4, least: 0.04 };

export interface TextureModel {
  /** Series are resampled to this length first, so that the statistics do not depend on their rate. */
  readonly length: number;
  /** The allowed minimum and maximum of each statistic. */
  readonly ranges: readonly (readonly [low: number, high: number])[];
  /** The model's channels, unless it uses all. */
  readonly channelIndices?: readonly number[];
}

/** Each channel's roughness at `LAGS`, and its peakedness. Both are invariant to offset and amplitude. */
function computeTextureStatistics(
  series: SeriesSet,
  item: number,
  length: number,
  channelIndices?: readonly number[],
): number[] {
  const values = new Float64Array(length);
  return (channelIndices ?? [...Array(series.channels).keys()]).flatMap((channel) => {
    resampleInto(values, openChannel(series, item, channel));
    const centre = computeMean(values);
    let [absoluteSum, squaredSum] = [0, 0];
    for (let index = 0; index < values.length; index++) {
      absoluteSum += Math.abs(values[index] - centre);
      squaredSum += (values[index] - centre) ** 2;
    }
    const roughness = LAGS.map((lag) => {
      let squaredDifferenceSum = 0;
      for (let index = lag; index < values.length; index++)
        squaredDifferenceSum += (values[index] - values[index - lag]) ** 2;
      return Math.sqrt(squaredDifferenceSum / squaredSum) || 0;
    });
    // Only in noise are lag-1 differences as large as differences at longer lags.
    return [
      ...roughness,
      Math.min(1.5, roughness[0] / roughness[1]) || 0,
      absoluteSum / Math.sqrt(squaredSum * values.length) || 0,
    ];
  });
}

/** Learned features keep only the pool's directions of variance, so noise can be an inlier there. This detects it. */
export function fitTextureModel(series: SeriesSet): TextureModel {
  const length = Math.min(MAX_RESAMPLED_LENGTH, getCommonLength(series));
  if (series.features || series.kind === 'sound') return { length, ranges: [] };
  const statisticsBySeries = getEvenlySpacedRows({ count: series.ids.length }, MAX_SAMPLED_SERIES_COUNT).map((item) =>
    computeTextureStatistics(series, item, length),
  );
  // Each further channel is another chance of a false alarm, so past 8 channels the margin grows.
  const marginFraction = RANGE_MARGIN.share * Math.max(1, Math.log2(series.channels / 4));
  const ranges = statisticsBySeries[0].map((_, statisticIndex) => {
    const [low, high] = [0.001, 0.999].map((fraction) =>
      computeQuantile(
        statisticsBySeries.map((statistics) => statistics[statisticIndex]),
        fraction,
      ),
    );
    const margin =
      RANGE_MARGIN.least + (marginFraction + RANGE_MARGIN.smallSampleFactor / statisticsBySeries.length) * (high - low);
    return [low - margin, high + margin] as const;
  });
  return { length, ranges };
}

export function isTextureOutlier(
  { length, ranges, channelIndices }: TextureModel,
  series: SeriesSet,
  item: number,
): boolean {
  return (
    ranges.length > 0 &&
    computeTextureStatistics(series, item, length, channelIndices).some(
      (statistic, index) => statistic < ranges[index][0] || statistic > ranges[index][1],
    )
  );
}
