import { computeQuantile } from '../../numerics/arrays.ts';
import { findPeakIndex } from '../../numerics/signal/filters.ts';
import type { Block } from './blocks.ts';

const MAX_PROBES_PER_INTERVAL = 512;

/** Outwards from a typical interval, a change above `maxJump` plus drift is an event, and the previous level is held. */
function suppressLevelJumps(levels: Float64Array, overallLevel: number, maxJump: number): void {
  const drift =
    computeQuantile(
      levels.subarray(1).map((level, index) => Math.abs(level - levels[index])),
      0.4,
    ) ?? 0;
  const typicalIndex = findPeakIndex(
    levels.map((level) => Math.abs(level - overallLevel)),
    0,
    levels.length,
    -1,
  );
  for (const step of [1, -1]) {
    for (
      let index = typicalIndex + step, heldCount = 1;
      index >= 0 && index < levels.length;
      index += step, heldCount++
    ) {
      if (Math.abs(levels[index] - levels[index - step]) <= maxJump + 3 * heldCount * Math.min(drift, maxJump))
        heldCount = 0;
      else levels[index] = levels[index - step];
    }
  }
}

/** The `fraction` quantile of each of a signal's equal intervals, from evenly spaced probes. */
class IntervalQuantiles {
  readonly levels: Float64Array;
  readonly intervalLength: number;
  private readonly fraction: number;
  private readonly probes: Float64Array;
  private intervalIndex = 0;
  private probeIndex = 0;

  constructor(length: number, approximateIntervalLength: number, fraction: number) {
    this.levels = new Float64Array(Math.max(1, Math.round(length / approximateIntervalLength)));
    this.intervalLength = length / this.levels.length;
    this.fraction = fraction;
    this.probes = new Float64Array(Math.min(MAX_PROBES_PER_INTERVAL, Math.ceil(this.intervalLength)));
  }

  addBlock(values: Float64Array, { start, coreEnd }: Block): void {
    const { levels, probes, intervalLength } = this;
    for (; this.intervalIndex < levels.length; this.intervalIndex++, this.probeIndex = 0) {
      for (; this.probeIndex < probes.length; this.probeIndex++) {
        const index = Math.floor((this.intervalIndex + this.probeIndex / probes.length) * intervalLength);
        if (index >= coreEnd) return;
        probes[this.probeIndex] = values[index - start];
      }
      levels[this.intervalIndex] = computeQuantile(probes, this.fraction);
    }
  }
}

/** Estimates a baseline that follows drift and ignores events, from a signal's blocks in order. */
export class BaselineEstimator {
  private readonly local: IntervalQuantiles;
  private readonly overall: IntervalQuantiles;

  constructor(length: number, intervalLength: number, fraction: number) {
    this.local = new IntervalQuantiles(length, intervalLength, fraction);
    this.overall = new IntervalQuantiles(length, Infinity, fraction);
  }

  addBlock(values: Float64Array, block: Block): void {
    this.local.addBlock(values, block);
    this.overall.addBlock(values, block);
  }

  getOverallLevel(): number {
    return this.overall.levels[0];
  }

  /** Returns the baseline at a sample index: the intervals' levels, linearly interpolated. */
  createBaseline(maxJump: number): (index: number) => number {
    const { levels, intervalLength } = this.local;
    if (maxJump < Infinity && levels.length > 1) suppressLevelJumps(levels, this.getOverallLevel(), maxJump);
    return (index) => {
      const position = Math.max(0, Math.min(levels.length - 1, index / intervalLength - 0.5));
      const left = Math.floor(position);
      return position === left ? levels[left] : levels[left] + (position - left) * (levels[left + 1] - levels[left]);
    };
  }
}
