import type { SeriesSet } from '../../data/series/series-set.ts';
import { createZeroMatrix, type Matrix } from '../../numerics/linear/matrix.ts';

/** Gains for the log ratios of the preceding and following RR intervals to the median, and of the median to 1 s. */
const GAINS = [5, 2, 0.5];
/** Ratios are clamped, so that a missed beat or a disconnected lead cannot produce an unbounded feature. */
const MAX_INTERVAL_RATIO = 2.5;

/** Each beat's prematurity, following interval and heart rate. No columns unless `kind` is `beats`. */
export function computeRhythmFeatures({ kind, ids, facts = {} }: SeriesSet): Matrix {
  const rows = createZeroMatrix(ids.length, kind === 'beats' ? GAINS.length : 0);
  for (let item = 0; item < ids.length && rows.width; item++) {
    const medianIntervalSeconds = facts.usual?.[item] ?? 1;
    const ratios = [
      (facts.before?.[item] ?? medianIntervalSeconds) / medianIntervalSeconds,
      (facts.after?.[item] ?? medianIntervalSeconds) / medianIntervalSeconds,
      medianIntervalSeconds,
    ];
    for (const [column, ratio] of ratios.entries())
      rows.values[item * rows.width + column] =
        GAINS[column] * Math.log(Math.max(1 / MAX_INTERVAL_RATIO, Math.min(MAX_INTERVAL_RATIO, ratio)));
  }
  return rows;
}
