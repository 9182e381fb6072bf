import type { PairCost } from '../distances/distance.ts';
import { type DistanceChoice, getPairCost } from '../distances/index.ts';
import type { Points } from '../points.ts';

/** The size of a job. */
export interface Workload extends PairCost {
  readonly distance: DistanceChoice;
  /** The number of series in the pool, and the number of values in each row. */
  readonly count: number;
  readonly width: number;
  /** The number of labels after the job: existing labels plus the budget. */
  readonly labels: number;
  readonly classes: number;
  readonly rounds: number;
  readonly table?: boolean;
  /** The number of series to classify that are not in the pool. */
  readonly unseen: number;
}

/** A rough estimate for two cores. It depends only on sizes, so a job is rejected on every machine or on none. */
export interface Cost {
  readonly seconds: number;
  /** Memory in addition to the pool. */
  readonly bytes?: number;
}

/** The user gets a notice before a job whose estimated duration exceeds this. */
export const NOTICE_THRESHOLD_SECONDS = 10;
export const MAX_JOB_SECONDS = 1800;
export const MAX_JOB_BYTES = 1.5e9;

export function createWorkload(
  points: Omit<Points, 'values'>,
  distance: DistanceChoice,
  job: Partial<Pick<Workload, 'labels' | 'classes' | 'rounds' | 'unseen'>>,
): Workload {
  return {
    ...getPairCost(distance, points),
    distance,
    count: points.count,
    width: points.width,
    labels: 0,
    table: points.table,
    classes: 0,
    rounds: 1,
    unseen: 0,
    ...job,
  };
}

export function isWithinCostLimits({ seconds, bytes = 0 }: Cost): boolean {
  return seconds <= MAX_JOB_SECONDS && bytes <= MAX_JOB_BYTES;
}

export function estimateSearchSeconds(
  { searched, exact }: PairCost,
  queryCount: number,
  referenceCount: number,
  k = 1,
): number {
  return (queryCount * (referenceCount * searched + 2 * Math.min(k, referenceCount) * exact)) / 2;
}

export function sumCosts(...costs: Cost[]): Cost {
  return costs.reduce((a, b) => ({ seconds: a.seconds + b.seconds, bytes: (a.bytes ?? 0) + (b.bytes ?? 0) }));
}
