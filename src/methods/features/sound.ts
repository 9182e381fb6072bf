import { type Executor, type Progress, scaleProgress } from '../../common/parallel.ts';
import { sliceSeries } from '../../data/series/run-in-chunks.ts';
import { getSeriesLength, type SeriesSet, subsetSeries } from '../../data/series/series-set.ts';
import type { Points } from '../../numerics/points.ts';
import type { Random } from '../../numerics/random.ts';
import { type Embedding, embedSeries, fitEmbedding } from './embedding.ts';
import { estimateEmbeddingCost } from './embedding-cost.ts';
import { computeSpectra, estimateSpectraCost, planSpectra, SOUND_VIEW_WEIGHTS, type SpectraPlan } from './spectra.ts';

const BAND_COUNT = 128;
/** The views of at most this many clips are in memory at once. */
const BLOCK_CLIP_COUNT = 8192;

export type SoundEmbedding = Embedding & { readonly sound: SpectraPlan };

/** The shape and rates of `computeSoundViews(clips)`, with no samples. */
function describeSoundViews(clips: SeriesSet): SeriesSet {
  const { ids } = clips;
  // At this rate, each series has the duration of its clip.
  const rate = ids.map((_, item) => (BAND_COUNT * (clips.facts?.rate?.[item] ?? 1)) / getSeriesLength(clips, item));
  const offsets = new Uint32Array(ids.length + 1).map((_, item) => item * BAND_COUNT);
  return { ids, channels: SOUND_VIEW_WEIGHTS.length, offsets, facts: { rate } };
}

/** Converts `clips` to short series with one channel for each view, from which Auto then extracts features. */
async function computeSoundViews(
  clips: SeriesSet,
  plan: SpectraPlan,
  executor: Executor,
  progress: Progress,
): Promise<SeriesSet> {
  const { values } = await computeSpectra(clips, plan, { executor, progress });
  return { ...describeSoundViews(clips), values };
}

/** As `estimateEmbeddingCost`, for `count` clips of `length` samples. */
export function estimateSoundCost(count: number, length: number) {
  const { seconds, width } = estimateEmbeddingCost(count, SOUND_VIEW_WEIGHTS.length, BAND_COUNT);
  return { seconds: seconds + estimateSpectraCost({ count, width: length, channels: 1 }, BAND_COUNT).seconds, width };
}

/** Has `points` only for a pool of at most one block, whose views are computed once. */
export async function fitSoundEmbedding(
  pool: SeriesSet,
  random: Random,
  executor: Executor,
  progress: Progress,
): Promise<{ state: SoundEmbedding; points?: Points }> {
  const sound = planSpectra(pool, { kind: 'views' }, BAND_COUNT);
  const computeViews = (clips: SeriesSet) => computeSoundViews(clips, sound, executor, scaleProgress(progress, 0, 0.5));
  const views = pool.ids.length <= BLOCK_CLIP_COUNT ? await computeViews(pool) : undefined;
  const { state, points } = await fitEmbedding(
    views ?? describeSoundViews(pool),
    random,
    executor,
    scaleProgress(progress, 0.5, 0.9),
    {
      channelWeights: SOUND_VIEW_WEIGHTS,
      loadSeries: views ? undefined : (items) => computeViews(subsetSeries(pool, items)),
    },
  );
  return {
    state: { ...state, sound },
    points: points ?? (views && (await embedSeries(views, state, executor, scaleProgress(progress, 0.9, 1)))),
  };
}

export async function embedSound(
  clips: SeriesSet,
  embedding: SoundEmbedding,
  executor: Executor,
  progress: Progress,
): Promise<Points> {
  const count = clips.ids.length;
  let points: Points | undefined;
  for (let first = 0; first < count; first += BLOCK_CLIP_COUNT) {
    const end = Math.min(count, first + BLOCK_CLIP_COUNT);
    const block = sliceSeries(clips, first, end);
    const blockProgress = scaleProgress(progress, first / count, end / count);
    const views = await computeSoundViews(block, embedding.sound, executor, scaleProgress(blockProgress, 0, 0.5));
    const rows = await embedSeries(views, embedding, executor, scaleProgress(blockProgress, 0.5, 1));
    points ??= { ...rows, count, values: new Float64Array(count * rows.width) };
    points.values.set(rows.values, first * rows.width);
  }
  return points as Points;
}
