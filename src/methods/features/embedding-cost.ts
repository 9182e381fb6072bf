import { computeSum } from '../../numerics/arrays.ts';
import { SHARED_BANK_SET_COUNT } from './extractor.ts';
import { countViewFeatures, getExtractedShape, getFitSampleSize, planFeatureLayout } from './feature-budget.ts';
import { DIMENSION_COUNT } from './reduction.ts';
import { MAX_COUNTING_SORT_LENGTH } from './sorter.ts';

/** Measured on two cores. */
const SECONDS_PER = {
  job: 0.2,
  series: 1e-4,
  shortSeriesValue: 3e-7,
  longSeriesValue: 5e-7,
  condensedValue: 1.5e-8,
  bankSample: 4e-5,
  fittedFeature: 1.5e-7,
};

/** The seconds to fit an embedding and apply it to `count` series, and the width of its vectors. */
export function estimateEmbeddingCost(count: number, poolChannelCount: number, commonLength: number) {
  const layout = planFeatureLayout(poolChannelCount, commonLength);
  const { channelCount, length } = getExtractedShape(layout, poolChannelCount);
  const featureCount = computeSum(countViewFeatures(layout, channelCount));
  const sampleSize = Math.min(count, getFitSampleSize(layout, poolChannelCount, featureCount));
  const bankSetCount = layout.budget ? Math.min(channelCount, SHARED_BANK_SET_COUNT) : channelCount;
  const seriesSeconds =
    SECONDS_PER.series +
    (length > MAX_COUNTING_SORT_LENGTH ? SECONDS_PER.longSeriesValue : SECONDS_PER.shortSeriesValue) *
      channelCount *
      length +
    (layout.condensedLength ? SECONDS_PER.condensedValue * poolChannelCount * commonLength : 0);
  const seconds =
    SECONDS_PER.job +
    SECONDS_PER.bankSample * bankSetCount * length +
    SECONDS_PER.fittedFeature * sampleSize * featureCount +
    // The features of a sample that is the whole pool are reused.
    seriesSeconds * (sampleSize < count ? count + sampleSize : count);
  return { seconds, width: DIMENSION_COUNT + 2 * channelCount + 1 };
}
