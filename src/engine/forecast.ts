import { InputError } from '../common/errors.ts';
import { resolveSettings } from '../common/method.ts';
import { formatCount, formatCountWithNoun, formatDuration } from '../common/text-format.ts';
import { getCommonLength } from '../data/series/align.ts';
import type { SeriesSet } from '../data/series/series-set.ts';
import {
  FAMILIES,
  findPipelineConflict,
  getPipelineMethod,
  type Pipeline,
  type ResolvedPipeline,
  resolvePipeline,
} from '../methods/pipeline/pipeline.ts';
import type { PoolShape } from '../methods/representations/representation.ts';
import {
  type Cost,
  createWorkload,
  estimateSearchSeconds,
  isWithinCostLimits,
  MAX_JOB_BYTES,
  sumCosts,
  type Workload,
} from '../numerics/cost/cost.ts';
import { getDistance } from '../numerics/distances/index.ts';
import { DEFAULT_POOL_SAMPLE_SIZE } from '../numerics/neighbors/space.ts';

/** The rows are held by the calling thread and by one worker. */
const ROW_COPY_COUNT = 2;
/** The label and class counts of a typical first batch. */
const FIRST_BATCH = { labels: 30, classes: 2 };

export type Step = 'selector' | 'model';

export interface Job extends Partial<Pick<Workload, 'labels' | 'classes' | 'rounds' | 'unseen'>> {
  /** As the series are, before any representation. */
  readonly pool: PoolShape;
}

export function getPoolShape(series: SeriesSet): Job['pool'] {
  const { ids, channels, features, kind, named, values } = series;
  const width = channels * getCommonLength(series);
  return { count: ids.length, channels, width, table: features !== undefined, kind, named, isLazy: !values };
}

export function estimateRepresentationSeconds({ representation }: ResolvedPipeline, pool: Job['pool']): number {
  return representation.cost(pool).seconds;
}

/** The seconds of the step alone, once the pool is represented, and its memory with the representation's. */
export function estimateStepCost(step: Step, pipeline: Pipeline, job: Job): Cost {
  const { representation, distance, settings } = resolvePipeline(pipeline, job.pool);
  const { width, channels, bytes: representationBytes } = representation.cost(job.pool);
  const workload = createWorkload({ ...job.pool, width, channels }, distance, job);
  const method = getPipelineMethod(step, pipeline);
  // Counting what each pick stands for.
  const arrangeSeconds = step === 'selector' ? estimateSearchSeconds(workload, workload.count, workload.labels) : 0;
  const methodCost = method.cost(workload, resolveSettings(method, settings));
  // The rows are copied into the kernels' memory, with their sketches, unless only a few are ever searched among.
  const subsetSize = job.pool.isLazy ? Math.min(workload.count, DEFAULT_POOL_SAMPLE_SIZE) : 0;
  const searchedCount = method.searchesSubsetOnly && getDistance(distance).hasMeans ? subsetSize : workload.count;
  const searchBytes = ROW_COPY_COUNT * searchedCount * (10 * width + 100);
  return sumCosts(methodCost, { seconds: arrangeSeconds, bytes: representationBytes + searchBytes });
}

/** The largest series count, up to the pool's own, for which `isFeasible` holds. It is 0 if there is none. */
function findMaxFeasibleCount(pool: PoolShape, isFeasible: (pool: PoolShape) => boolean): number {
  let [low, high] = [0, pool.count];
  while (low < high) {
    const count = Math.ceil((low + high) / 2);
    if (isFeasible({ ...pool, count })) low = count;
    else high = count - 1;
  }
  return low;
}

/** The first that would finish of: the method's defaults, another method, another distance, the default representation. */
function suggestAlternative(step: Step, pipeline: Pipeline, job: Job): string {
  const currentMethod = getPipelineMethod(step, pipeline);
  const distances = [getPipelineMethod('distance', pipeline), ...FAMILIES.distance];
  const representations = [getPipelineMethod('representation', pipeline), FAMILIES.representation[0]];
  for (const representation of representations) {
    for (const distance of distances) {
      for (const { id } of [currentMethod, ...FAMILIES[step]]) {
        const { modelChannels } = pipeline;
        const candidate = { representation: representation.id, modelChannels, [step]: id, distance: distance.id };
        const cost = !findPipelineConflict(candidate, job.pool) && estimateStepCost(step, candidate, job);
        if (!cost || !isWithinCostLimits(cost)) continue;
        const changes = [
          representation !== representations[0] && `the ${representation.id} representation`,
          distance !== distances[0] && `the ${distance.id} distance`,
        ].filter(Boolean);
        if (changes.length === 0 && id === currentMethod.id) changes.push('its default settings');
        const changed = changes.length ? ` with ${changes.join(' and ')}` : '';
        const isRepresentedAgain = representation !== representations[0] || distance !== distances[0];
        const seconds =
          cost.seconds + (isRepresentedAgain ? estimateRepresentationSeconds(resolvePipeline(candidate), job.pool) : 0);
        return `The ${step} ${id}${changed} would take about ${formatDuration(seconds)}.`;
      }
    }
  }
  return job.pool.channels > 1
    ? 'Use fewer series, fewer channels (--model-channels) or a smaller budget.'
    : 'Use fewer series or a smaller budget.';
}

function describeRequirement({ seconds, bytes = 0 }: Cost): string {
  return bytes > MAX_JOB_BYTES
    ? `need about ${Number((bytes / 1e9).toPrecision(2))} GB of memory`
    : `take about ${formatDuration(seconds)}`;
}

function createRefusal(methodName: string, cost: Cost, { count }: PoolShape, remedy: string): InputError {
  return new InputError(
    `${methodName} would ${describeRequirement(cost)} on these ${formatCountWithNoun(count, 'series', 'series')}, so it was not started. ${remedy}`,
  );
}

/** Returns the job's forecast, or throws before it starts if it could not finish. */
export function checkFeasible(step: Step, pipeline: Pipeline, job: Job): Cost {
  const cost = estimateStepCost(step, pipeline, job);
  if (isWithinCostLimits(cost)) return cost;
  checkRepresentationFeasible(step, pipeline, job);
  throw createRefusal(getPipelineMethod(step, pipeline).name, cost, job.pool, suggestAlternative(step, pipeline, job));
}

/** Throws if the representation alone would not fit in memory. The remedy is one for `step`. */
export function checkRepresentationFeasible(step: Step, pipeline: Pipeline, job: Job): void {
  const { representation } = resolvePipeline(pipeline, job.pool);
  const cost = representation.cost(job.pool);
  if (cost.bytes > MAX_JOB_BYTES)
    throw createRefusal(representation.name, cost, job.pool, suggestAlternative(step, pipeline, job));
}

/** Why the default pipeline could not select from `series` or train on it, with a remedy. It reads no sample. */
export function findDefaultJobsRefusal(series: SeriesSet): string | undefined {
  const findExcessiveCost = (pool: PoolShape) =>
    (['selector', 'model'] as const)
      .map((step) => estimateStepCost(step, {}, { pool, ...FIRST_BATCH }))
      .find((cost) => !isWithinCostLimits(cost));
  // A stored project's samples are read by range, however they were imported.
  const pool = { ...getPoolShape(series), isLazy: !series.features };
  const cost = findExcessiveCost(pool);
  if (!cost) return undefined;
  const maxCount = findMaxFeasibleCount(pool, (smallerPool) => !findExcessiveCost(smallerPool));
  const remedies = [
    series.facts?.recording && 'take a longer step (--step)',
    pool.channels > 1 && pool.kind !== 'sound' && 'keep fewer channels (--channels)',
  ].filter(Boolean);
  const remedy = [`Import at most ${formatCount(maxCount)} of them`, ...remedies].join(', or ');
  return `Auto would ${describeRequirement(cost)} on these ${formatCountWithNoun(pool.count, 'series', 'series')}. ${remedy}.`;
}
