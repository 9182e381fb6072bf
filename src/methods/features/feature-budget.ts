import { computeSum } from '../../numerics/arrays.ts';
import { countBands } from './band-powers.ts';
import { CONDENSED_VIEW_COUNT } from './condensation.ts';
import { HYDRA_FEATURES_PER_SCALE, PPV_FEATURES_PER_SCALE } from './convolutions.ts';
import { countQuantiles } from './quantiles.ts';
import { countScales } from './scales.ts';

/** Within both limits every feature is kept. Stored audits depend on the features, so the limits must not change. */
const FULL_PLAN_LIMITS = { features: 150_000, length: 2 ** 20 };
/** The maximum feature count of a series past those limits. */
const FEATURE_BUDGET = 2 ** 14;
/** The fraction of a channel's budget that band powers may take. */
const MAX_BAND_FRACTION = 0.5;
/** A series under a budget is condensed if it exceeds either limit. */
const CONDENSATION_THRESHOLDS = { length: 2 ** 17, values: 2 ** 22 };
const CONDENSED_LIMITS = { length: 2 ** 13, values: 2 ** 21 };
const MIN_SERIES_LENGTH = 3;
/** The embedding is fitted on at most `series` series, and fewer if they would exceed `values` values. */
export const FIT_SAMPLE_LIMITS = { series: 1000, values: 2e7 };

/** Which features are extracted. It depends only on the channel count and the length. */
export interface FeatureLayout {
  /** The sample count that series are resampled to. */
  readonly length: number;
  /** If set, each channel is first condensed to `CONDENSED_VIEW_COUNT` channels of this many samples. */
  readonly condensedLength?: number;
  /** The Hydra, PPV, quantile and band power feature counts of each channel. If undefined, the first three are whole. */
  readonly budget?: readonly number[];
}

/** The Hydra, PPV and quantile feature counts of one channel, with no budget. */
export function countChannelFeatures(length: number): number[] {
  const scaleCount = countScales(length);
  return [scaleCount * HYDRA_FEATURES_PER_SCALE, scaleCount * PPV_FEATURES_PER_SCALE, countQuantiles(length)];
}

function allocateBudget(channelCount: number, length: number): number[] {
  const channelBudget = Math.floor(FEATURE_BUDGET / channelCount);
  const bandCount = Math.min(countBands(length), Math.floor(MAX_BAND_FRACTION * channelBudget));
  const counts = countChannelFeatures(length);
  const keptFraction = Math.min(1, (channelBudget - bandCount) / computeSum(counts));
  return [...counts.map((count) => Math.max(1, Math.floor(keptFraction * count))), bandCount];
}

export function planFeatureLayout(channelCount: number, commonLength: number): FeatureLayout {
  const length = Math.max(MIN_SERIES_LENGTH, commonLength);
  const fullFeatureCount = channelCount * computeSum(countChannelFeatures(length));
  if (length <= FULL_PLAN_LIMITS.length && fullFeatureCount <= FULL_PLAN_LIMITS.features) return { length };
  if (length <= CONDENSATION_THRESHOLDS.length && channelCount * length <= CONDENSATION_THRESHOLDS.values)
    return { length, budget: allocateBudget(channelCount, length) };
  const viewCount = CONDENSED_VIEW_COUNT * channelCount;
  const condensedLength = Math.min(CONDENSED_LIMITS.length, Math.floor(CONDENSED_LIMITS.values / viewCount));
  return { length, condensedLength, budget: allocateBudget(viewCount, condensedLength) };
}

/** The feature count of each view, for the `channelCount` channels that features are extracted from. */
export function countViewFeatures({ length, budget }: FeatureLayout, channelCount: number): number[] {
  return (budget ?? countChannelFeatures(length)).map((count) => channelCount * count);
}

/** The maximum number of series that the embedding is fitted on. */
export function getFitSampleSize(
  { length, budget }: FeatureLayout,
  channelCount: number,
  featureCount: number,
): number {
  const width = budget ? featureCount : Math.max(featureCount, channelCount * length);
  return Math.min(FIT_SAMPLE_LIMITS.series, Math.ceil(FIT_SAMPLE_LIMITS.values / width));
}

/** The channel count and length that features are extracted from, after any condensation. */
export function getExtractedShape({ length, condensedLength }: FeatureLayout, channelCount: number) {
  return condensedLength
    ? { channelCount: CONDENSED_VIEW_COUNT * channelCount, length: condensedLength }
    : { channelCount, length };
}
