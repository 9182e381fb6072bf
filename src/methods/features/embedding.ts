import { type Executor, type Progress, scaleProgress, type Task } from '../../common/parallel.ts';
import { alignSeries, getCommonLength } from '../../data/series/align.ts';
import { runInChunks } from '../../data/series/run-in-chunks.ts';
import { getRateQuantile, getSeriesLength, type SeriesSet, subsetSeries } from '../../data/series/series-set.ts';
import { computeQuantile, computeSum, createIndexRange } from '../../numerics/arrays.ts';
import {
  computeColumnMoments,
  computeDotProduct,
  createZeroMatrix,
  type Matrix,
  sliceColumns,
} from '../../numerics/linear/matrix.ts';
import { gatherPoints, getPointRow, type Points } from '../../numerics/points.ts';
import type { Random } from '../../numerics/random.ts';
import { condenseSeries } from './condensation.ts';
import { type ChannelPlan, FeatureExtractor, planChannels } from './extractor.ts';
import {
  countViewFeatures,
  type FeatureLayout,
  FIT_SAMPLE_LIMITS,
  getFitSampleSize,
  planFeatureLayout,
} from './feature-budget.ts';
import { Projector } from './projector.ts';
import { applyScaling, compressRowNorms, fitProjection, type Scaling } from './reduction.ts';
import { computeRhythmFeatures } from './rhythm.ts';

/** Under a budget, channel units and biases are drawn from a sample of this many values. */
const BUDGETED_PLAN_VALUE_COUNT = 2 ** 22;
/** The weights of the Hydra, PPV, quantile and band power features. */
const VIEW_WEIGHTS = [2, 1, 0.5, 2];
/** The maximum variance that level and amplitude contribute. Shape contributes 0.5. */
export const LEVEL_WEIGHT = 0.1;
/** Levels that vary by much less than this, as on z-normalised data, contribute almost nothing. */
const LEVEL_DEVIATION_FLOOR = 0.1;

interface FeaturePlan extends FeatureLayout {
  readonly channels: readonly ChannelPlan[];
  /** The fallback rate for series without one. If undefined, durations are in samples. */
  readonly rate: number | undefined;
}

/** Maps a series to a short vector: shape, beat rhythm, level and amplitude by channel, then duration. */
export interface Embedding extends FeaturePlan {
  readonly scaling: Scaling;
  readonly map: Matrix;
  readonly levelScaling: Scaling;
}

function concatColumns(...parts: Matrix[]): Matrix {
  const result = createZeroMatrix(parts[0].count, computeSum(parts.map(({ width }) => width)));
  let writeOffset = 0;
  for (let row = 0; row < result.count; row++) {
    for (const part of parts) {
      result.values.set(getPointRow(part, row), writeOffset);
      writeOffset += part.width;
    }
  }
  return result;
}

function assembleVectors(shapes: Matrix, rhythm: Matrix, levels: Matrix, { levelScaling }: Embedding): Matrix {
  applyScaling(levels, levelScaling);
  return concatColumns(compressRowNorms(shapes), rhythm, levels);
}

function addLevelMetadata(vectors: Matrix, { channels }: FeaturePlan, { kind }: SeriesSet): Points {
  return { ...vectors, levels: [channels.length, channels.length, 1], lopsided: kind === 'beats' };
}

function alignToLayout(series: SeriesSet, { length, condensedLength }: FeatureLayout): Points {
  return condensedLength ? condenseSeries(series, length, condensedLength) : alignSeries(series, length);
}

/** For a `FeaturePlan`, returns the feature, rhythm and level matrices. For an `Embedding`, the final vectors. */
export const featureTask: Task<FeaturePlan | Embedding, SeriesSet, Matrix[]> = {
  id: 'features',
  start(input) {
    const extractor = new FeatureExtractor(input.channels, input);
    const projector = 'map' in input && new Projector(input.scaling, input.map);
    return (series) => {
      const points = alignToLayout(series, input);
      const levels = createZeroMatrix(points.count, 2 * points.channels + 1);
      const writeItemFeatures = (item: number, row: Float64Array) => {
        const rate = input.rate ? (series.facts?.rate?.[item] ?? input.rate) : 1;
        extractor.writeFeatures(points, item, row, getPointRow(levels, item));
        levels.values[(item + 1) * levels.width - 1] = Math.log(getSeriesLength(series, item) / rate);
      };
      if (projector)
        return [
          assembleVectors(
            projector.projectRows(points.count, writeItemFeatures),
            computeRhythmFeatures(series),
            levels,
            input,
          ),
        ];
      const features = createZeroMatrix(points.count, computeSum(extractor.views));
      for (let item = 0; item < points.count; item++) writeItemFeatures(item, getPointRow(features, item));
      return [features, computeRhythmFeatures(series), levels];
    };
  },
};

/** Uses robust statistics: levels are unbounded, so one outlier would suppress the differences between the others. */
function fitLevelScaling(levels: Matrix): Scaling {
  const columns = Array.from({ length: levels.width }, (_, column) => sliceColumns(levels, column, column + 1).values);
  const centres = Float64Array.from(columns, (values) => computeQuantile(values, 0.5));
  const gains = Float64Array.from(columns, (values, column) => {
    const offsets = values.map((value) => Math.abs(value - centres[column]));
    const maxOffset = 10 * (computeQuantile(offsets, 0.9) + LEVEL_DEVIATION_FLOOR);
    const inlierOffsets = offsets.filter((offset) => offset <= maxOffset);
    return (
      1 / Math.sqrt(computeDotProduct(inlierOffsets, inlierOffsets) / inlierOffsets.length + LEVEL_DEVIATION_FLOOR ** 2)
    );
  });
  return {
    centres,
    gains,
    weights: gains.map((_, column) => Math.sqrt(LEVEL_WEIGHT / (column < levels.width - 1 ? levels.width - 1 : 2))),
  };
}

interface EmbeddingOptions {
  readonly channelWeights?: readonly number[];
  /** Returns these series of the pool with their samples. If given, the pool itself needs none. */
  readonly loadSeries?: (items: Int32Array) => Promise<SeriesSet>;
}

export async function fitEmbedding(
  pool: SeriesSet,
  random: Random,
  executor: Executor,
  progress: Progress,
  { channelWeights, loadSeries }: EmbeddingOptions = {},
): Promise<{ state: Embedding; points?: Points }> {
  const layout = planFeatureLayout(pool.channels, getCommonLength(pool));
  const shuffled = random.drawPermutation(pool.ids.length).slice(0, FIT_SAMPLE_LIMITS.series);
  const loadedSample = await loadSeries?.(shuffled);
  const takeSample = (size: number) => {
    const items = shuffled.subarray(0, size);
    return loadedSample ? subsetSeries(loadedSample, createIndexRange(items.length)) : subsetSeries(pool, items);
  };
  const planValueCount = layout.budget ? BUDGETED_PLAN_VALUE_COUNT : FIT_SAMPLE_LIMITS.values;
  const planSampleSize = Math.ceil(planValueCount / (layout.length * pool.channels));
  const plan = {
    ...layout,
    rate: getRateQuantile(pool),
    channels: planChannels(alignToLayout(takeSample(planSampleSize), layout), layout, random),
  };
  const views = countViewFeatures(layout, plan.channels.length);
  const sample = takeSample(getFitSampleSize(layout, pool.channels, computeSum(views)));
  const [features, rhythm, levels] = await runInChunks(featureTask, plan, sample, {
    executor,
    progress: scaleProgress(progress, 0, 0.4),
  });
  const { means, variances } = computeColumnMoments(features);
  const scaling = {
    centres: means,
    gains: variances.map((variance) => (variance > 1e-12 ? 1 / Math.sqrt(variance) : 0)),
    weights: Float64Array.from(
      views.flatMap((count, view) =>
        plan.channels.flatMap((_, channel) =>
          Array(count / plan.channels.length).fill(
            Math.sqrt(((channelWeights?.[channel] ?? 1) * VIEW_WEIGHTS[view]) / count),
          ),
        ),
      ),
    ),
  };
  const unscaledPoolFeatures = features.count === pool.ids.length ? features.values.slice() : undefined;
  applyScaling(features, scaling);
  const state = {
    ...plan,
    scaling,
    map: await fitProjection(features, scaleProgress(progress, 0.4, 1)),
    levelScaling: fitLevelScaling(levels),
  };
  if (!unscaledPoolFeatures) return { state };
  const shapes = new Projector(scaling, state.map).projectRows(features.count, (item, row) =>
    row.set(getPointRow({ ...features, values: unscaledPoolFeatures }, item)),
  );
  const inversePermutation = createIndexRange(shuffled.length).sort((a, b) => shuffled[a] - shuffled[b]);
  return {
    state,
    points: addLevelMetadata(
      gatherPoints(assembleVectors(shapes, rhythm, levels, state), inversePermutation),
      state,
      pool,
    ),
  };
}

export async function embedSeries(
  series: SeriesSet,
  embedding: Embedding,
  executor: Executor,
  progress: Progress,
): Promise<Points> {
  const [points] = await runInChunks(featureTask, embedding, series, {
    executor,
    progress,
    inputBytes: embedding.map.values.byteLength,
  });
  return addLevelMetadata(points, embedding, series);
}
