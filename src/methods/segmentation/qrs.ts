import { type Progress, scaleProgress } from '../../common/parallel.ts';
import { computeQuantile } from '../../numerics/arrays.ts';
import { findPeakIndex } from '../../numerics/signal/filters.ts';
import { type Block, iterateBlocks, type SampleReader, splitIntoBlocks } from './blocks.ts';
import {
  combineLeads,
  computeIntervalPeaks,
  createWorkingGrid,
  type Lead,
  measureLead,
  type WorkingGrid,
} from './leads.ts';

const DURATIONS_SECONDS = { refractory: 0.18, tWave: 0.38, reach: 0.07, peak: 0.012, lagTolerance: 0.04 };
/** As fractions of the local beat height. */
const RELATIVE_HEIGHTS = { beat: 0.36, missedBeat: 0.17, tWave: 0.55, minLocalHeight: 0.12 };
const NEIGHBOR_INTERVAL_RADIUS = 4;
/** The neighbours, and four seconds for the filters to settle. */
const MARGIN_INTERVAL_COUNT = NEIGHBOR_INTERVAL_RADIUS + 2;
const SEARCH_BACK_INTERVAL_RATIO = 1.6;
/** The minimum contrast for a lead to count as ECG. */
const MIN_CONTRAST = 2.8;

/** A local maximum of the envelope. `index` counts working samples from the start of the recording. */
interface Peak {
  readonly index: number;
  readonly height: number;
}

/** A peak that may be a beat, with the first lead's nearby extremes: their band values and their recording samples. */
interface Complex extends Peak {
  readonly top: number;
  readonly bottom: number;
  readonly topSample: number;
  readonly bottomSample: number;
}

interface Candidate extends Peak {
  /** `height` over the local beat height. */
  readonly relativeHeight: number;
  /** Undefined if the envelope is higher within the refractory period. */
  getComplex(): Complex | undefined;
}

/** The peaks in the core of `block` that are high enough for a beat, in order. */
function findCandidates(leads: readonly Lead[], block: Block, grid: WorkingGrid): Candidate[] {
  const { step, rate, intervalLength } = grid;
  const { band, envelope } = combineLeads(leads, block);
  const values = leads[0].readValues(block);
  const peaks = computeIntervalPeaks(envelope, grid);
  const localHeights = peaks.map((_, interval) =>
    Math.max(
      RELATIVE_HEIGHTS.minLocalHeight,
      computeQuantile(
        peaks.subarray(Math.max(0, interval - NEIGHBOR_INTERVAL_RADIUS), interval + NEIGHBOR_INTERVAL_RADIUS + 1),
        0.4,
      ),
    ),
  );
  const refractoryLength = Math.round(DURATIONS_SECONDS.refractory * rate);
  const searchRadius = Math.round(DURATIONS_SECONDS.reach * rate);
  const refinementRadius = Math.max(step, Math.round(DURATIONS_SECONDS.peak * grid.fullRate));
  const refineExtreme = (offset: number, sign: number) => {
    const sample = offset * step + (step >> 1);
    return block.start + findPeakIndex(values, sample - refinementRadius, sample + refinementRadius + 1, sign);
  };
  const origin = block.start / step;
  const getComplex = (offset: number): Complex | undefined => {
    if (findPeakIndex(envelope, offset - refractoryLength, offset + refractoryLength + 1) !== offset) return undefined;
    const topOffset = findPeakIndex(band, offset - searchRadius, offset + searchRadius + 1, 1);
    const bottomOffset = findPeakIndex(band, offset - searchRadius, offset + searchRadius + 1, -1);
    return {
      index: origin + offset,
      height: envelope[offset],
      top: band[topOffset],
      bottom: band[bottomOffset],
      topSample: refineExtreme(topOffset, 1),
      bottomSample: refineExtreme(bottomOffset, -1),
    };
  };
  const candidates: Candidate[] = [];
  const endOffset = Math.min(envelope.length, block.coreEnd / step - origin);
  for (let offset = block.coreStart / step - origin; offset < endOffset; offset++) {
    const height = envelope[offset];
    if (height < envelope[offset + 1] || height <= envelope[offset - 1]) continue;
    const relativeHeight =
      height / localHeights[Math.min(localHeights.length - 1, Math.floor(offset / intervalLength))];
    if (relativeHeight >= RELATIVE_HEIGHTS.missedBeat)
      candidates.push({ index: origin + offset, height, relativeHeight, getComplex: getComplex.bind(null, offset) });
  }
  return candidates;
}

function pickBeats(candidates: Iterable<Candidate>, rate: number): Complex[] {
  const refractoryLength = Math.round(DURATIONS_SECONDS.refractory * rate);
  const tWaveLength = DURATIONS_SECONDS.tWave * rate;
  const beats: Complex[] = [];
  let skipped: Complex[] = [];
  let meanInterval = rate;
  const beatsWithTallT = new Set<number>();
  const acceptBeat = (beat: Complex) => {
    const previous = beats.at(-1);
    if (previous) meanInterval += (Math.min(beat.index - previous.index, 2 * meanInterval) - meanInterval) / 8;
    beats.push(beat);
  };
  for (const { index, height, relativeHeight, getComplex } of candidates) {
    const previous = beats.at(-1);
    const distance = index - (previous?.index ?? index);
    if (previous && distance < tWaveLength && height < RELATIVE_HEIGHTS.tWave * previous.height) {
      if (distance > refractoryLength && relativeHeight > RELATIVE_HEIGHTS.beat) beatsWithTallT.add(beats.length);
      continue;
    }
    const complex = getComplex();
    if (!complex) continue;
    if (relativeHeight < RELATIVE_HEIGHTS.beat) {
      skipped.push(complex);
      continue;
    }
    // Search back: a long interval may contain a small beat. A peak just before the next beat is its P wave.
    const [missed] = skipped.filter((peak) => index - peak.index > tWaveLength).sort((a, b) => b.height - a.height);
    if (missed && distance > SEARCH_BACK_INTERVAL_RATIO * meanInterval) acceptBeat(missed);
    acceptBeat(complex);
    skipped = [];
  }
  return removeTallTWaves(beats, beatsWithTallT.size, rate);
}

/** A T wave may be nearly as steep as its QRS complex. It is detected by closely following over a third of beats. */
function removeTallTWaves(beats: Complex[], rejectedTWaveCount: number, rate: number): Complex[] {
  const intervals = beats.map(({ index }, i) => index - beats[i - 1]?.index);
  const isTWaveCandidate = beats.map(
    ({ height }, i) =>
      intervals[i] < DURATIONS_SECONDS.tWave * rate &&
      (intervals[i + 1] ?? Infinity) > 1.2 * intervals[i] &&
      height < 1.3 * beats[i - 1].height,
  );
  const lags = intervals.filter((_, i) => isTWaveCandidate[i]);
  if (rejectedTWaveCount + lags.length <= beats.length / 3) return beats;
  const lag = computeQuantile(lags, 0.5);
  return beats.filter(
    (_, i) =>
      !isTWaveCandidate[i] &&
      !(Math.abs(intervals[i] - lag) < DURATIONS_SECONDS.lagTolerance * rate && !isTWaveCandidate[i - 1]),
  );
}

/**
 * The sample index of each beat's main peak, after Pan and Tompkins (1985), with zero-phase filters and non-causal
 * thresholds. It is invariant to a lead's polarity and gain. Empty if no lead exceeds `MIN_CONTRAST`.
 * The leads are measured in a pass of their own, so the beats do not depend on the block bounds.
 */
export function findBeats(reader: SampleReader, fullRate: number, progress: Progress): number[] {
  if (reader.length < fullRate / 2) return [];
  const { channelCount } = reader;
  const grid = createWorkingGrid(fullRate);
  const alignment = grid.intervalLength * grid.step;
  const blocks = splitIntoBlocks(reader, MARGIN_INTERVAL_COUNT * alignment, alignment);
  const allLeads = Array.from({ length: channelCount }, (_, channel) => {
    const leadProgress = scaleProgress(progress, channel / channelCount / 2, (channel + 1) / channelCount / 2);
    return measureLead(reader, channel, grid, blocks, leadProgress);
  });
  const maxContrast = Math.max(...allLeads.map(({ contrast }) => contrast));
  const leads = allLeads.filter(({ contrast }) => contrast > Math.max(MIN_CONTRAST, maxContrast / 3));
  if (leads.length === 0) return [];

  const beats = pickBeats(
    iterateBlocks(blocks, scaleProgress(progress, 0.5, 1)).flatMap((block) => findCandidates(leads, block, grid)),
    grid.rate,
  );
  const isLeadPositive =
    computeQuantile(
      beats.map(({ top, bottom }) => top + bottom),
      0.5,
    ) >= 0;
  return beats.map(({ top, bottom, topSample, bottomSample }) => {
    // Beats of one shape must all be aligned by the same wave, so the other sign has to be clearly larger.
    const isPeakPositive = isLeadPositive ? -bottom < 1.5 * top : top > -1.5 * bottom;
    return isPeakPositive ? topSample : bottomSample;
  });
}
