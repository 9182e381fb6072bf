import { type Progress, scaleProgress } from '../../common/parallel.ts';
import { computeQuantile } from '../../numerics/arrays.ts';
import { getEvenlySpacedRows } from '../../numerics/points.ts';
import { findPeakIndex } from '../../numerics/signal/filters.ts';
import { computeMovingAverage } from '../features/scales.ts';
import { BaselineEstimator } from './baseline.ts';
import { type Block, cacheSingleBlock, createChannelReader, iterateBlocks, splitIntoBlocks } from './blocks.ts';
import { createSegmentAround, type RecordingSegment, type SegmentationInput } from './segment.ts';

export const DEFAULT_THRESHOLD = 4;
/** Sound oscillates many times within one event, so its power is averaged over a longer span. */
const SOUND_DURATIONS_SECONDS = { smoothing: 0.01, pause: 0.05, interval: 10 };
const DEFAULT_LENGTHS_SAMPLES = { smoothing: 5, pause: 15, minInterval: 300, maxInterval: 5000 };
const TARGET_INTERVAL_COUNT = 16;
/** The length of the moving average that is removed from sound, in smoothing lengths. */
const TREND_LENGTH_FACTOR = 5;
const STEP_PROBE_COUNT = 2000;
/** The power quantile that estimates an interval's noise. It is below the median, so events may fill most of one. */
const NOISE_QUANTILE = 0.4;
/** The noise floor in digital silence, as a fraction of the peak power. */
const MIN_NOISE_FRACTION = 1e-6;

/** An event may be longer than an interval. One whose level jumps by this multiple of the noise counts as an event. */
const MAX_LEVEL_JUMP_FACTOR = 4;

/** Lengths are in samples. */
interface Detection extends SegmentationInput {
  readonly smoothingLength: number;
  /** The longest pause within an event. */
  readonly maxPauseLength: number;
  /** The baseline and the noise have one level for each interval of this length. */
  readonly intervalLength: number;
  readonly blocks: readonly Block[];
}

type BlockReader = (block: Block) => Float64Array;

function planDetection(input: SegmentationInput): Detection {
  const { kind, rate = 1, window = 0, length } = input;
  const { smoothing, pause, minInterval, maxInterval } = DEFAULT_LENGTHS_SAMPLES;
  const [unroundedSmoothingLength, maxPauseLength, intervalLength] =
    kind === 'sound'
      ? (['smoothing', 'pause', 'interval'] as const).map((key) => Math.ceil(SOUND_DURATIONS_SECONDS[key] * rate))
      : [smoothing, pause, Math.max(minInterval, Math.min(length / TARGET_INTERVAL_COUNT, maxInterval), 10 * window)];
  const smoothingLength = unroundedSmoothingLength | 1;
  const blocks = splitIntoBlocks(input, TREND_LENGTH_FACTOR * smoothingLength);
  return { ...input, smoothingLength, maxPauseLength, intervalLength, blocks };
}

function estimateBaseline({ length, intervalLength, blocks }: Detection, readValues: BlockReader, progress: Progress) {
  const estimator = new BaselineEstimator(length, intervalLength, 0.5);
  const probeIndices = getEvenlySpacedRows({ count: length - 1 }, STEP_PROBE_COUNT);
  const steps: number[] = [];
  for (const block of iterateBlocks(blocks, progress)) {
    const values = readValues(block);
    estimator.addBlock(values, block);
    while (probeIndices[steps.length] < block.coreEnd) {
      const offset = probeIndices[steps.length] - block.start;
      steps.push(Math.abs(values[offset + 1] - values[offset]));
    }
  }
  return estimator.createBaseline(MAX_LEVEL_JUMP_FACTOR * (computeQuantile(steps, 0.5) ?? 0));
}

/** Returns a reader of the channel's smoothed squared deviation from its baseline. */
function createPowerReader(detection: Detection, channel: number, progress: Progress): BlockReader {
  const { kind, smoothingLength, blocks } = detection;
  const readChannel = createChannelReader(detection, channel);
  const readValues = cacheSingleBlock(blocks, (block) => readChannel(block).values);
  const getBaseline = kind === 'sound' ? undefined : estimateBaseline(detection, readValues, progress);
  return (block) => {
    const values = readValues(block);
    // In sound, frequencies below any tone are wind or handling noise.
    const squares = getBaseline
      ? new Float64Array(values.length)
      : computeMovingAverage(values, (TREND_LENGTH_FACTOR * smoothingLength) | 1);
    for (let offset = 0; offset < values.length; offset++) {
      const deviation = values[offset] - (getBaseline ? getBaseline(block.start + offset) : squares[offset]);
      squares[offset] = deviation * deviation;
    }
    return computeMovingAverage(squares, smoothingLength);
  };
}

/** Measures the channel's noise. Returns a function that raises a block's `ratios` to its ratios of power to noise. */
function measureChannel(detection: Detection, channel: number, progress: Progress) {
  const { kind, length, intervalLength, blocks } = detection;
  const baselineFraction = kind === 'sound' ? 0 : 0.4;
  const readPower = cacheSingleBlock(
    blocks,
    createPowerReader(detection, channel, scaleProgress(progress, 0, baselineFraction)),
  );
  const estimator = new BaselineEstimator(length, intervalLength, NOISE_QUANTILE);
  let maxPower = 0;
  for (const block of iterateBlocks(blocks, scaleProgress(progress, baselineFraction, 1))) {
    const power = readPower(block);
    estimator.addBlock(power, block);
    const peakOffset = findPeakIndex(power, block.coreStart - block.start, block.coreEnd - block.start);
    maxPower = Math.max(maxPower, power[peakOffset]);
  }
  const getNoisePower = estimator.createBaseline(
    kind === 'sound' ? Infinity : MAX_LEVEL_JUMP_FACTOR ** 2 * estimator.getOverallLevel(),
  );
  const minNoisePower = MIN_NOISE_FRACTION * maxPower || 1;
  return (block: Block, ratios: Float64Array) => {
    const power = readPower(block).subarray(block.coreStart - block.start);
    for (let offset = 0; offset < ratios.length; offset++) {
      const ratio = power[offset] / Math.max(minNoisePower, getNoisePower(block.coreStart + offset));
      if (ratio > ratios[offset]) ratios[offset] = ratio;
    }
  };
}

/** Samples above the release threshold, with no long pause between them. `last` is inclusive. */
interface Burst {
  readonly first: number;
  last: number;
  anchor: number;
  peakRatio: number;
}

/** Yields each burst once it has ended, whichever block it began in. */
function* generateBursts(detection: Detection, releaseRatio: number): Generator<Burst> {
  const { channelCount, maxPauseLength, blocks, progress } = detection;
  const ratioUpdaters = Array.from({ length: channelCount }, (_, channel) =>
    measureChannel(
      detection,
      channel,
      scaleProgress(progress, channel / channelCount / 2, (channel + 1) / channelCount / 2),
    ),
  );
  let burst: Burst | undefined;
  for (const block of iterateBlocks(blocks, scaleProgress(progress, 0.5, 1))) {
    const ratios = new Float64Array(block.coreEnd - block.coreStart);
    for (const updateRatios of ratioUpdaters) updateRatios(block, ratios);
    for (let offset = 0; offset < ratios.length; offset++) {
      if (!(ratios[offset] > releaseRatio)) continue;
      const index = block.coreStart + offset;
      if (!burst || index > burst.last + maxPauseLength) {
        if (burst) yield burst;
        burst = { first: index, last: index, anchor: index, peakRatio: ratios[offset] };
      }
      burst.last = index;
      if (ratios[offset] > burst.peakRatio) [burst.anchor, burst.peakRatio] = [index, ratios[offset]];
    }
  }
  if (burst) yield burst;
}

/**
 * An event rises to `threshold` times the noise's amplitude in some channel, and lasts while it stays above half of
 * that. The noise is measured in a pass of its own, so the events do not depend on the block bounds.
 */
export function findEvents(input: SegmentationInput): RecordingSegment[] {
  const { threshold = DEFAULT_THRESHOLD, window, length } = input;
  const detection = planDetection(input);
  const margin = detection.maxPauseLength >> 1;
  return generateBursts(detection, Math.min(threshold, Math.max(2, threshold / 2)) ** 2)
    .filter(({ peakRatio }) => peakRatio > threshold ** 2)
    .map(({ first, last, anchor }) =>
      window
        ? createSegmentAround(anchor, window)
        : { start: Math.max(0, first - margin), end: Math.min(length, last + 1 + margin), anchor },
    )
    .toArray();
}
