import type { Schema } from '../../common/method.ts';
import { Random } from '../../numerics/random.ts';
import { type Embedding, embedSeries, fitEmbedding } from '../features/embedding.ts';
import { estimateEmbeddingCost } from '../features/embedding-cost.ts';
import { embedSound, estimateSoundCost, fitSoundEmbedding, type SoundEmbedding } from '../features/sound.ts';
import {
  type ColumnScaling,
  type ColumnUnitFunction,
  computeOutlierFences,
  measureColumns,
  scaleTableRows,
} from './columns.ts';
import type { Representation } from './representation.ts';

/** Scaling by range alone suppresses a column with one outlier. By deviation alone, a rare flag dominates. */
const computeGeometricMeanUnit: ColumnUnitFunction = (range, deviation) => Math.sqrt(range * deviation);

export const auto: Representation<Schema, Embedding | SoundEmbedding | ColumnScaling[]> = {
  id: 'auto',
  name: 'Auto',
  about: 'The recommended choice: thousands of patterns, wherever they occur, with level and size.',
  settings: {},
  learned: true,
  cost(pool) {
    if (pool.table) return { ...pool, seconds: 0, bytes: 0 };
    const { count, channels } = pool;
    const length = pool.width / channels;
    const { seconds, width } =
      pool.kind === 'sound' ? estimateSoundCost(count, length) : estimateEmbeddingCost(count, channels, length);
    return { seconds, width, channels: 1, bytes: Float64Array.BYTES_PER_ELEMENT * count * width };
  },
  async fit(pool, _, { seed, executor, progress }) {
    if (pool.features) return { state: measureColumns(pool, computeGeometricMeanUnit, computeOutlierFences(pool)) };
    return (pool.kind === 'sound' ? fitSoundEmbedding : fitEmbedding)(pool, new Random(seed), executor, progress);
  },
  transform(series, state, { executor, progress }) {
    if (Array.isArray(state)) return scaleTableRows(series, state);
    return 'sound' in state
      ? embedSound(series, state, executor, progress)
      : embedSeries(series, state, executor, progress);
  },
};
