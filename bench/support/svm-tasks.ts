import { join } from 'node:path';
import { type Dataset, loadFiles, type Pipeline, readSeries } from 'exemplar';
import { splitLabData } from '../../src/lab/data.ts';
import type { Rounds } from '../../src/lab/setup.ts';
import { SimulatedAnnotator } from '../../src/lab/trials.ts';
import { resolvePipeline } from '../../src/methods/pipeline/pipeline.ts';
import type { Task } from '../published/svm.ts';
import { PUBLIC_DATA } from './inputs.ts';

export const FIRST_BATCH_SIZE = 10;
const datasetCache = new Map<string, Dataset>();

/** With one selected class, the rest become "other". With two, the rest get no class, which excludes them. */
export async function loadTask(files: string, selectedClasses: readonly string[]): Promise<Dataset> {
  if (!datasetCache.has(files))
    datasetCache.set(
      files,
      await readSeries(await loadFiles(files.split(' ').map((file) => join(PUBLIC_DATA, 'libsvm', file)))),
    );
  const { series, classes = [] } = datasetCache.get(files) as Dataset;
  const otherClass = selectedClasses.length === 1 ? 'other' : null;
  return {
    series,
    classes: classes.map((className) =>
      selectedClasses.length === 0 || selectedClasses.includes(className ?? '') ? className : otherClass,
    ),
  };
}

export interface SvmTaskRun {
  readonly task: Task;
  readonly pipeline: Pipeline;
  readonly start: Rounds['start'];
  readonly seed: number;
}

/** Labels one 70/30 split in rounds, and returns the final error on the held-out 30% and on the pool. */
export async function runTask({ task, pipeline, start, seed }: SvmTaskRun): Promise<{ test: number; pool: number }> {
  const [name, files, classes, , , roundSize, roundCount] = task;
  const expert = new SimulatedAnnotator(splitLabData({ name, train: await loadTask(files, classes) }, 30, seed));
  const resolved = resolvePipeline({ ...pipeline, seed });
  let batches: Int32Array[] = [];
  for await (const batchesSoFar of expert.labelInRounds(
    resolved,
    [FIRST_BATCH_SIZE, FIRST_BATCH_SIZE + roundSize * roundCount],
    {
      size: `${roundSize}`,
      start,
    },
  ))
    batches = [...batchesSoFar];
  return {
    test: 1 - (await expert.score(resolved, batches)),
    pool: 1 - (await expert.score(resolved, batches, 'pool')),
  };
}
