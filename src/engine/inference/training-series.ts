import { currentThreadExecutor, ignoreProgress } from '../../common/parallel.ts';
import { isDistinctive } from '../../data/series/duplicates.ts';
import { type SeriesSet, subsetSeries } from '../../data/series/series-set.ts';
import { resolvePipeline } from '../../methods/pipeline/pipeline.ts';
import { findIndices } from '../../numerics/arrays.ts';
import { hashWords } from '../../numerics/checksum.ts';
import type { Points } from '../../numerics/points.ts';
import { iterateInputBatches } from './input-batches.ts';
import type { TrainedModel } from './trained-model.ts';

/** Values are rounded to float32, since a row's last digits may depend on the rows that it was computed with. */
function hashRows({ count, width, values }: Points): number[] {
  return Array.from({ length: count }, (_, row) =>
    hashWords(values.subarray(row * width, (row + 1) * width).map(Math.fround)),
  );
}

/** Whether any of the series is one that the model was trained on. A flat series may recur by chance, so it does not count. */
export async function containsTrainingSeries(model: TrainedModel, series: SeriesSet): Promise<boolean> {
  const { representation } = resolvePipeline({ ...model.pipeline, seed: model.seed });
  const context = { seed: model.seed, executor: currentThreadExecutor, progress: ignoreProgress };
  const trainingHashes = new Set([...hashRows(model.points), ...hashRows(model.novelty.seen)]);
  for (const { series: batch } of iterateInputBatches(model.expects, series)) {
    const indices = findIndices(batch.ids.length, (index) => batch.features || isDistinctive(batch, index));
    if (indices.length === 0) continue;
    const points = await representation.transform(subsetSeries(batch, indices), model.representationState, context);
    if (hashRows(points).some((hash) => trainingHashes.has(hash))) return true;
  }
  return false;
}
