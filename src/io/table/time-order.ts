import { createSampleTimes, hasUniformTimes, type SeriesMetadata } from '../../data/series/metadata.ts';
import { computeQuantile } from '../../numerics/arrays.ts';
import { Heap } from '../../numerics/heap.ts';
import { checkLimit } from '../limits.ts';
import { NumberColumn } from './number-column.ts';
import { createRowList, type RowList } from './row-list.ts';
import type { Timeline } from './time-column.ts';

const SECONDS_PER_HOUR = 3600;
/** The maximum number of steps sampled to estimate the median step. */
const MAX_SAMPLED_STEP_COUNT = 2001;
/** While it is merged, an ascending run takes about the memory of this many values. */
const VALUES_PER_MERGED_RUN = 3;

export const SORT_LIMIT_REMEDY =
  'That limit holds for rows that must be sorted or regrouped. Save each series in one block, in time order and with a column for each channel.';

/** Unwraps each group's times where they roll over at `period`, such as at midnight, in either direction. */
export function unwrapTimes(times: NumberColumn, groups: readonly RowList[], period: number): NumberColumn {
  const rowCount = groups.reduce((total, { length }) => total + length, 0);
  const unwrapped = new NumberColumn(rowCount, groups.every(({ isRange }) => isRange) ? undefined : rowCount);
  const unwrapTime = (time: number, previous: number) => time - period * Math.round((time - previous) / period - 1e-9);
  for (const rows of groups) {
    // A stopwatch counts past the period.
    const isPeriodic = rows.every((row) => times.get(row) <= period);
    const visitTimes = (visit: (row: number, time: number, index: number) => void) => {
      for (let index = 0, time = 0; index < rows.length; index++) {
        const row = rows.get(index);
        time = isPeriodic && index > 0 ? unwrapTime(times.get(row), time) : times.get(row);
        visit(row, time, index);
      }
    };
    let minTime = 0;
    visitTimes((_, time, index) => {
      if (isPeriodic && index > 0) minTime = Math.min(minTime, time);
    });
    const shift = period * Math.floor(minTime / period);
    visitTimes((row, time) => unwrapped.set(row, time - shift));
  }
  return unwrapped;
}

export interface Ordering {
  /** In time order. */
  readonly rows: RowList;
  /** What was done to the rows, if anything. */
  readonly change?: 'reversed' | 'sorted' | 'clock change';
  /** How many rows have the time of the row before. */
  readonly repeats: number;
  /** Whether time restarts and overlaps an earlier range. */
  readonly restart?: boolean;
}

function countSteps(times: NumberColumn, rows: RowList) {
  let [backwardCount, repeats, previous] = [0, 0, -Infinity];
  for (let index = 0; index < rows.length; index++) {
    const time = times.get(rows.get(index));
    if (time < previous) backwardCount++;
    else if (time === previous) repeats++;
    previous = time;
  }
  return { backwardCount, repeats };
}

function getMedianStep(times: NumberColumn, rows: RowList): number {
  const count = Math.min(MAX_SAMPLED_STEP_COUNT, rows.length - 1);
  const steps = new Float64Array(count).map((_, i) => {
    const index = Math.floor((i * (rows.length - 1)) / count);
    return times.get(rows.get(index + 1)) - times.get(rows.get(index));
  });
  return computeQuantile(steps, 0.5);
}

/** When summer time ends, a clock with no zone goes through one hour of the night twice. */
function hasOnlyClockChanges(times: NumberColumn, rows: RowList, backwardCount: number): boolean {
  const getTime = (index: number) => times.get(rows.get(index));
  const years = (getTime(rows.length - 1) - getTime(0)) / 3.1e7;
  if (backwardCount > years + 1) return false;
  const step = getMedianStep(times, rows);
  const isClockChange = (index: number) =>
    Math.abs(getTime(index - 1) + step - getTime(index) - SECONDS_PER_HOUR) <= step / 2 + 1 &&
    getTime(index) % 86_400 <= 4 * SECONDS_PER_HOUR;
  return rows.every((_, index) => index === 0 || getTime(index) >= getTime(index - 1) || isClockChange(index));
}

/** A stable sort by time that merges the ascending runs, so that its memory grows with their count alone. */
function mergeAscendingRuns(times: NumberColumn, rows: RowList) {
  const getTime = (index: number) => times.get(rows.get(index));
  const runHeads = new Heap();
  for (let index = 0, previous = Infinity; index < rows.length; index++) {
    const time = getTime(index);
    if (time < previous) runHeads.push(index, time);
    previous = time;
  }
  let [discontinuityCount, repeats, previousIndex, previousTime] = [0, 0, Number.NaN, Number.NaN];
  const sortedRows = createRowList(rows.length, () => {
    const time = runHeads.topKey;
    const index = runHeads.pop();
    const nextTime = index + 1 < rows.length ? getTime(index + 1) : -Infinity;
    if (nextTime >= time) runHeads.push(index + 1, nextTime);
    if (Math.abs(index - previousIndex) > 1) discontinuityCount++;
    if (time === previousTime) repeats++;
    previousIndex = index;
    previousTime = time;
    return rows.get(index);
  });
  return { rows: sortedRows, repeats, discontinuityCount };
}

/** Puts one series' rows in time order. */
export function orderByTime({ times, dated }: Timeline, fileRows: RowList): Ordering {
  const { length } = fileRows;
  const fileSteps = countSteps(times, fileRows);
  const isReversed = 2 * fileSteps.backwardCount > length - 1 - fileSteps.repeats;
  const rows = isReversed ? createRowList(length, (index) => fileRows.get(length - 1 - index)) : fileRows;
  const { backwardCount, repeats } = isReversed ? countSteps(times, rows) : fileSteps;
  if (backwardCount === 0) return { rows, change: isReversed ? 'reversed' : undefined, repeats };
  if (dated === 'local' && hasOnlyClockChanges(times, rows, backwardCount))
    return { rows, change: 'clock change', repeats };

  checkLimit('values', VALUES_PER_MERGED_RUN * backwardCount, SORT_LIMIT_REMEDY);
  const sorted = mergeAscendingRuns(times, rows);
  // A few runs that sorting interleaves are separate series whose times overlap.
  const isInterleaved = backwardCount <= length / 8 && sorted.discontinuityCount > 6 * backwardCount + 2;
  return {
    rows: sorted.rows,
    change: 'sorted',
    repeats: sorted.repeats,
    restart: isInterleaved || sorted.repeats - repeats >= length / 4,
  };
}

/** The start and rate of rows in time order, and each one's time unless the start and rate reproduce it. */
export function computeTimeMetadata({ times, unit, dated }: Timeline, rows: RowList): SeriesMetadata {
  if (unit === undefined) return {};
  const { length } = rows;
  const getTime = (index: number) => times.get(rows.get(index));
  const getSeconds = (index: number) => getTime(index) * unit;
  const createTimes = () => createSampleTimes(length, getTime, unit);
  const [first, last] = [getTime(0), getTime(length - 1)];
  const start = { time: first * unit, dated };
  if (!(last > first)) return length > 1 ? { ...start, times: createTimes() } : start;
  const mean = (last - first) / (length - 1);
  const isEven = rows.every((row, index) => Math.abs(times.get(row) - first - index * mean) <= mean / 4);
  // A round rate or step is meant as such, where the difference is within the times' own precision.
  const relativeTolerance = (8 * Number.EPSILON * Math.max(Math.abs(first), Math.abs(last))) / (last - first);
  const computeRate = (step: number) => {
    const exact = 1 / (step * unit);
    const roundedRates = [Number(exact.toPrecision(5)), 1 / Number((1 / exact).toPrecision(5))];
    return roundedRates.find((rate) => Math.abs(rate / exact - 1) <= relativeTolerance) ?? exact;
  };
  if (isEven) {
    // Months and jittered clocks are even enough for the mean rate, but that rate does not give their times back.
    const rate = computeRate(mean);
    return { ...start, rate, times: hasUniformTimes(length, getSeconds, rate) ? undefined : createTimes() };
  }
  const medianStep = getMedianStep(times, rows) * unit;
  return {
    ...start,
    rate: computeRate(medianStep > 0 ? getTrimmedMeanStep(length, getSeconds, medianStep) / unit : mean),
    times: createTimes(),
  };
}

/** The mean of the steps from 0 to 2.5 times `medianStep`. */
function getTrimmedMeanStep(length: number, getSeconds: (index: number) => number, medianStep: number): number {
  let [total, count, previous] = [0, 0, getSeconds(0)];
  for (let index = 1; index < length; index++) {
    const time = getSeconds(index);
    const step = time - previous;
    previous = time;
    if (step < 0 || step > 2.5 * medianStep) continue;
    total += step;
    count++;
  }
  return total / count;
}
