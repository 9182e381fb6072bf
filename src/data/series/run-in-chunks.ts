import type { Executor, Progress, Task } from '../../common/parallel.ts';
import { findIndices } from '../../numerics/arrays.ts';
import { createZeroMatrix, type Matrix } from '../../numerics/linear/matrix.ts';
import { MAX_LOADED_VALUE_COUNT } from './align.ts';
import { countValues, type SeriesSet, subsetSeries } from './series-set.ts';
import { materializeSeries } from './series-views.ts';

const MAX_CHUNK_SIZE = { series: 64, samples: 2 ** 16 };

/** The series from `first` to `end` (exclusive). It shares the memory of a dense set. */
export function sliceSeries(series: SeriesSet, first: number, end: number): SeriesSet {
  const { values, offsets, channels } = series;
  const items = new Int32Array(end - first).map((_, index) => first + index);
  if (!values) return subsetSeries(series, items);
  // With no channels, `subsetSeries` copies no sample.
  const description = subsetSeries({ ...series, channels: 0 }, items);
  return { ...description, channels, values: values.subarray(offsets[first] * channels, offsets[end] * channels) };
}

/**
 * Runs `task` on chunks of `series`, and concatenates the rows of each output matrix. A chunk that is too large to load
 * runs on this thread, since not every store can be read from another.
 */
export async function runInChunks<Input>(
  task: Task<Input, SeriesSet, Matrix[]>,
  input: Input,
  series: SeriesSet,
  { executor, progress, inputBytes = 0 }: { executor: Executor; progress: Progress; inputBytes?: number },
): Promise<Matrix[]> {
  const count = series.ids.length;
  const chunkSize = Math.max(
    1,
    Math.min(MAX_CHUNK_SIZE.series, Math.floor((MAX_CHUNK_SIZE.samples * count) / countValues(series))),
  );
  const chunkCount = Math.ceil(count / chunkSize);
  const local = task.start(input);
  const session = executor.open(task, input, { inputBytes, local });
  const outputs: Matrix[] = [];
  let completedCount = 0;
  const { rate, before, after, usual } = series.facts ?? {};
  const taskSeries = {
    ...series,
    extras: undefined,
    facts: { ...(rate && { rate }), ...(usual && { before, after, usual }) },
  };
  const getFirstItem = (chunkIndex: number) => Math.min(count, chunkIndex * chunkSize);
  const getChunk = (chunkIndex: number) =>
    sliceSeries(taskSeries, getFirstItem(chunkIndex), getFirstItem(chunkIndex + 1));
  const isLoadable = (chunkIndex: number) =>
    series.channels * (series.offsets[getFirstItem(chunkIndex + 1)] - series.offsets[getFirstItem(chunkIndex)]) <=
    MAX_LOADED_VALUE_COUNT;
  const storeResults = (results: Matrix[], chunkIndex: number) => {
    results.forEach(({ width, values }, i) => {
      outputs[i] ??= createZeroMatrix(count, width);
      outputs[i].values.set(values, chunkIndex * chunkSize * width);
    });
    progress(++completedCount / chunkCount);
  };
  const loadableChunks = findIndices(chunkCount, isLoadable);
  await session
    .run(
      loadableChunks.length,
      (index) => materializeSeries(getChunk(loadableChunks[index])),
      (results, index) => storeResults(results, loadableChunks[index]),
    )
    .finally(() => session.close());
  for (const chunkIndex of findIndices(chunkCount, (index) => !isLoadable(index)))
    storeResults(await local(getChunk(chunkIndex)), chunkIndex);
  return outputs;
}
