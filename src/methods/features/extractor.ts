import { computeQuantile, computeSum } from '../../numerics/arrays.ts';
import { getPointRow, type Points } from '../../numerics/points.ts';
import type { Random } from '../../numerics/random.ts';
import { createBandPowerExtractor } from './band-powers.ts';
import {
  Convolver,
  drawKernelBank,
  GOLDEN_RATIO_STEP,
  HYDRA_FEATURES_PER_SCALE,
  type KernelBank,
  PPV_FEATURES_PER_SCALE,
} from './convolutions.ts';
import { countChannelFeatures, countViewFeatures, type FeatureLayout } from './feature-budget.ts';
import { QuantileExtractor } from './quantiles.ts';
import { computeScale, countScales, iterateScales } from './scales.ts';

/** A floor on a series' deviation, as a fraction of the median one, so noise in a flat series is not amplified. */
const MIN_DEVIATION_FRACTION = 0.01;
/** The number of series whose scales the biases are drawn from. */
const BIAS_EXAMPLE_COUNT = 100;
/** Under a budget, channels share this many sets of banks. It is a multiple of `CONDENSED_VIEW_COUNT`, so views do not. */
export const SHARED_BANK_SET_COUNT = 6;

/** The feature extraction parameters of one channel. */
export interface ChannelPlan {
  readonly centre: number;
  readonly unit: number;
  /** One for each scale. If only the first `n` channels have any, channel `c` uses those of channel `c % n`. */
  readonly banks: readonly KernelBank[];
}

function getRowChannel(points: Points, row: number, channel: number): Float64Array {
  const length = points.width / points.channels;
  return getPointRow(points, row).subarray(channel * length, (channel + 1) * length);
}

/** Computed relative to the first value, so that a constant series has zero variance and offsets lose no precision. */
function computeMoments(values: ArrayLike<number>): { centre: number; variance: number } {
  let [total, squaredSum] = [0, 0];
  for (let index = 0; index < values.length; index++) {
    const difference = values[index] - values[0];
    total += difference;
    squaredSum += difference * difference;
  }
  const shift = total / values.length;
  return { centre: values[0] + shift, variance: Math.max(0, squaredSum / values.length - shift * shift) };
}

/** The z-normalised `shape`, with the removed mean (`level`) and log deviation (`size`), in the channel's units. */
function normalizeChannel(values: Float64Array, channel: Omit<ChannelPlan, 'banks'>) {
  const { centre, variance } = computeMoments(values);
  const deviation = Math.sqrt(variance + (MIN_DEVIATION_FRACTION * channel.unit) ** 2);
  const shape = new Float64Array(values.length);
  for (let index = 0; index < shape.length; index++) shape[index] = (values[index] - centre) / deviation;
  return { shape, level: (centre - channel.centre) / channel.unit, size: Math.log(deviation / channel.unit) };
}

function measureChannelUnits(sample: Points, channel: number): Omit<ChannelPlan, 'banks'> {
  const moments = Array.from({ length: sample.count }, (_, row) => computeMoments(getRowChannel(sample, row, channel)));
  const centres = moments.map(({ centre }) => centre);
  // A median, so that a fill value in one series does not make all others look flat.
  const deviations = moments.map(({ variance }) => Math.sqrt(variance)).filter(Boolean);
  return {
    centre: computeQuantile(centres, 0.5),
    unit: computeQuantile(deviations, 0.5) ?? (Math.sqrt(computeMoments(centres).variance) || 1),
  };
}

export function planChannels(sample: Points, { budget }: FeatureLayout, random: Random): ChannelPlan[] {
  const units = Array.from({ length: sample.channels }, (_, channel) => measureChannelUnits(sample, channel));
  const bankSetCount = budget ? SHARED_BANK_SET_COUNT : sample.channels;
  const drawBanks = (bankSet: number) => {
    const channels = [...units.keys()].filter((channel) => channel % bankSetCount === bankSet);
    const examples = channels.flatMap((channel) =>
      Array.from(
        { length: Math.min(BIAS_EXAMPLE_COUNT, sample.count) },
        (_, row) => normalizeChannel(getRowChannel(sample, row, channel), units[channel]).shape,
      ),
    );
    return Array.from({ length: countScales(sample.width / sample.channels) }, (_, scale) =>
      drawKernelBank(scale, () => computeScale(examples[random.drawInteger(examples.length)], scale), random),
    );
  };
  return units.map((channelUnits, channel) => ({
    ...channelUnits,
    banks: channel < bankSetCount ? drawBanks(channel) : [],
  }));
}

/**
 * For each channel in turn, `keptCount` of its `count` feature indices: one from each equal stratum, so that every
 * scale is covered. The offset within a stratum varies, so that the channels together cover every kind of feature.
 */
function selectFeatureIndices(channelCount: number, count: number, keptCount: number): Int32Array {
  return new Int32Array(channelCount * keptCount).map((_, index) => {
    const [start, end] = [0, 1].map((edge) => Math.floor((((index % keptCount) + edge) * count) / keptCount));
    return start + Math.floor(((index * GOLDEN_RATIO_STEP) % 1) * (end - start));
  });
}

/** Extracts thousands of shape features: Hydra, PPV, quantile and any band power features, each for every channel. */
export class FeatureExtractor {
  /** How many features each view has. */
  readonly views: readonly number[];
  private readonly channels: readonly ChannelPlan[];
  private readonly bankSetCount: number;
  private readonly convolver: Convolver;
  private readonly quantiler: QuantileExtractor;
  /** Under a budget: a buffer for one channel's features before selection, and each view's selection from it. */
  private readonly selection?: {
    readonly features: Float64Array;
    readonly offsets: readonly number[];
    readonly indices: readonly Int32Array[];
    readonly computeBandPowers: (values: Float64Array) => Float64Array;
  };

  constructor(channels: readonly ChannelPlan[], layout: FeatureLayout) {
    const { budget, condensedLength: length = layout.length } = layout;
    const counts = countChannelFeatures(length);
    this.channels = channels;
    this.bankSetCount = channels.filter(({ banks }) => banks.length).length;
    this.convolver = new Convolver(
      channels.flatMap(({ banks }) => banks),
      length,
    );
    this.quantiler = new QuantileExtractor(length);
    this.views = countViewFeatures(layout, channels.length);
    this.selection = budget && {
      features: new Float64Array(computeSum(counts)),
      offsets: [0, counts[0], counts[0] + counts[1]],
      indices: counts.map((count, view) => selectFeatureIndices(channels.length, count, budget[view])),
      computeBandPowers: createBandPowerExtractor(length, budget[counts.length]),
    };
  }

  /** Writes one series' features into `row`, and into `levels` every channel's level and then every channel's size. */
  writeFeatures(points: Points, item: number, row: Float64Array, levels: Float64Array): void {
    const { channels, views, selection } = this;
    const viewOffsets = views.map((_, view) => computeSum(views.slice(0, view)));
    channels.forEach((plan, channel) => {
      const { shape, level, size } = normalizeChannel(getRowChannel(points, item, channel), plan);
      levels[channel] = level;
      levels[channels.length + channel] = size;
      const offsets = views.map((count, view) => viewOffsets[view] + (channel * count) / channels.length);
      this.writeChannelFeatures(shape, channel, selection?.features ?? row, selection?.offsets ?? offsets);
      if (!selection) return;
      for (const [view, indices] of selection.indices.entries()) {
        const keptCount = indices.length / channels.length;
        for (let i = 0; i < keptCount; i++)
          row[offsets[view] + i] = selection.features[selection.offsets[view] + indices[channel * keptCount + i]];
      }
      row.set(selection.computeBandPowers(shape), offsets[selection.indices.length]);
    });
  }

  /** Writes all Hydra, PPV and quantile features of one channel into `row`, at the three `offsets`. */
  private writeChannelFeatures(shape: Float64Array, channel: number, row: Float64Array, offsets: readonly number[]) {
    const firstBank = (channel % this.bankSetCount) * this.channels[0].banks.length;
    let scaleIndex = 0;
    for (const scale of iterateScales(shape)) {
      const hydraOffset = offsets[0] + scaleIndex * HYDRA_FEATURES_PER_SCALE;
      const ppvOffset = offsets[1] + scaleIndex * PPV_FEATURES_PER_SCALE;
      this.convolver.writeFeatures(scale, firstBank + scaleIndex++, row, hydraOffset, ppvOffset);
    }
    this.quantiler.writeQuantiles(shape, row, offsets[2]);
  }
}
