import type { Executor, Progress, Task } from '../../common/parallel.ts';
import { getCommonLength, openChannel } from '../../data/series/align.ts';
import { mixToMono } from '../../data/series/channels.ts';
import { runInChunks } from '../../data/series/run-in-chunks.ts';
import { getRateQuantile, type SeriesSet } from '../../data/series/series-set.ts';
import { computeQuantile, computeSum } from '../../numerics/arrays.ts';
import { computeColumnMoments, createZeroMatrix, getRowRange, type Matrix } from '../../numerics/linear/matrix.ts';
import { getEvenlySpacedRows, getPointRow, type Points } from '../../numerics/points.ts';
import { resampleInto } from '../../numerics/signal/resampling.ts';
import {
  createLinearEdges,
  createMelEdges,
  type SpectralAnalysis,
  Spectrograph,
} from '../../numerics/signal/spectrogram.ts';
import { selectAnalysisRate } from './analysis-rate.ts';

/** A frame of sound lasts `seconds`, but has at most `samples` samples. */
const SOUND_FRAME = { seconds: 0.048, samples: 2304 };
const MAX_FRAME_LENGTH = 256;
const MAX_FRAME_COUNT = 20_000;
const SECONDS_PER_VALUE = 3e-8;
/** The power floor, as a fraction of the pool's median power, so that silence has a finite logarithm. */
const POWER_FLOOR_FRACTION = 1e-8;

/** How each channel's spectrogram is summarized. */
export type SpectrogramSummary =
  | { readonly kind: 'spectrum' | 'views' }
  | { readonly kind: 'mfcc'; readonly coefficients: number; readonly slices: number };

export interface SpectraPlan extends SpectralAnalysis {
  readonly summary: SpectrogramSummary;
  /** The fallback rate for series without one. If undefined, rates are ignored. */
  readonly rate: number | undefined;
  readonly floor: number;
}

export function chooseSpectralAnalysis(
  pool: SeriesSet,
  maxBandCount: number,
  mel = pool.kind === 'sound',
): SpectralAnalysis {
  const rate = selectAnalysisRate(pool);
  // A minority of fast series may extend the bands, but must not shorten the frames of the others.
  const frameRate = Math.min(rate, getRateQuantile(pool) ?? 1);
  if (pool.kind === 'sound')
    return {
      seconds: Math.min(SOUND_FRAME.seconds, SOUND_FRAME.samples / frameRate),
      edges: (mel ? createMelEdges : createLinearEdges)(maxBandCount, rate / 2),
    };
  const frameLength = Math.max(4, Math.min(MAX_FRAME_LENGTH, getCommonLength(pool)));
  return {
    seconds: frameLength / frameRate,
    edges: (mel ? createMelEdges : createLinearEdges)(Math.min(maxBandCount, (frameLength >> 1) - 1), rate / 2),
  };
}

export function planSpectra(pool: SeriesSet, summary: SpectrogramSummary, bands: number): SpectraPlan {
  const analysis = chooseSpectralAnalysis(pool, bands, pool.kind === 'sound' || summary.kind === 'mfcc');
  const rate = getRateQuantile(pool);
  const spectrograph = new Spectrograph(analysis, rate ?? 1);
  const powers = getEvenlySpacedRows({ count: pool.ids.length }, 31).map((item) => {
    const { values } = spectrograph.computeSpectrogram(openChannel(pool, item, 0), 8);
    return computeSum(values) / values.length;
  });
  return {
    ...analysis,
    summary,
    rate,
    floor: POWER_FLOOR_FRACTION * (computeQuantile(powers.filter(Boolean), 0.5) ?? 1),
  };
}

const computeMeanFrame = (frames: Matrix) => computeColumnMoments(frames).means;

function applyLogarithm(frames: Matrix, floor: number): Matrix {
  for (let index = 0; index < frames.values.length; index++)
    frames.values[index] = Math.log(frames.values[index] + floor);
  return frames;
}

/** The orthonormal cosine transform of each slice's mean levels, in decibels. */
function computeCepstra(levels: Matrix, coefficients: number, slices: number): number[] {
  return Array.from({ length: slices }).flatMap((_, slice) => {
    const first = Math.floor((slice * levels.count) / slices);
    const mean = computeMeanFrame(
      getRowRange(levels, first, Math.max(first + 1, Math.floor(((slice + 1) * levels.count) / slices))),
    );
    return Array.from({ length: Math.min(coefficients, mean.length) }, (_, order) => {
      const total = mean.reduce(
        (partialSum, level, band) => partialSum + level * Math.cos((Math.PI * order * (band + 0.5)) / mean.length),
        0,
      );
      return (10 / Math.LN10) * total * Math.sqrt((order ? 2 : 1) / mean.length);
    });
  });
}

/** The weights of Auto's views of a sound: spectrum, mean log level, pitch contour and loudness contour. */
export const SOUND_VIEW_WEIGHTS = [1, 1, 0.5, 0.25];

function computeViews(frames: Matrix, floor: number): number[] {
  const [pitch, loudness] = [new Float64Array(frames.count), new Float64Array(frames.count)];
  for (let frame = 0; frame < frames.count; frame++) {
    const powers = getPointRow(frames, frame);
    let [total, moment] = [floor, 0];
    for (let band = 0; band < powers.length; band++) {
      total += powers[band];
      moment += band * powers[band];
    }
    pitch[frame] = moment / total;
    loudness[frame] = Math.log(total);
  }
  const contours = [pitch, loudness].flatMap((contour) => {
    const resampled = new Float64Array(frames.width);
    resampleInto(resampled, contour);
    return [...resampled];
  });
  return [
    ...computeMeanFrame(frames).map((power) => Math.log(power + floor)),
    ...computeMeanFrame(applyLogarithm(frames, floor)),
    ...contours,
  ];
}

function summarizeFrames(frames: Matrix, { summary, floor }: SpectraPlan): ArrayLike<number> {
  if (summary.kind === 'mfcc')
    return computeCepstra(applyLogarithm(frames, floor), summary.coefficients, summary.slices);
  return summary.kind === 'views'
    ? computeViews(frames, floor)
    : computeMeanFrame(frames).map((power) => 10 * Math.log10(power + floor));
}

export const spectraTask: Task<SpectraPlan, SeriesSet, Matrix[]> = {
  id: 'spectra',
  start(plan) {
    let latest: { rate: number; graph: Spectrograph } | undefined;
    return (chunk) => {
      const series = plan.summary.kind === 'views' ? mixToMono(chunk) : chunk;
      let rows: Matrix | undefined;
      let writeOffset = 0;
      for (let item = 0; item < series.ids.length; item++) {
        const rate = plan.rate === undefined ? 1 : (series.facts?.rate?.[item] ?? plan.rate);
        if (latest?.rate !== rate) latest = { rate, graph: new Spectrograph(plan, rate) };
        for (let channel = 0; channel < series.channels; channel++) {
          const features = summarizeFrames(
            latest.graph.computeSpectrogram(openChannel(series, item, channel), MAX_FRAME_COUNT),
            plan,
          );
          rows ??= createZeroMatrix(series.ids.length, features.length * series.channels);
          rows.values.set(features, writeOffset);
          writeOffset += features.length;
        }
      }
      return [rows as Matrix];
    };
  },
};

/** The cost of `computeSpectra` with `valuesPerChannel` output values for each channel. */
export function estimateSpectraCost(
  { count, width, channels }: { count: number; width: number; channels: number },
  valuesPerChannel: number,
) {
  const outputWidth = Math.min(width, valuesPerChannel * channels);
  const analysedValueCount = Math.min(width, (channels * MAX_FRAME_COUNT * SOUND_FRAME.samples) / 2);
  const bytes = Float64Array.BYTES_PER_ELEMENT * count * outputWidth;
  return { seconds: SECONDS_PER_VALUE * count * analysedValueCount, width: outputWidth, channels, bytes };
}

export async function computeSpectra(
  series: SeriesSet,
  plan: SpectraPlan,
  context: { executor: Executor; progress: Progress },
): Promise<Points> {
  const [rows] = await runInChunks(spectraTask, plan, series, context);
  return { ...rows, channels: series.channels };
}
