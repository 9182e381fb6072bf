import { LowerBoundFilter } from './lower-bound-filter.ts';
import type { Metric } from './metric.ts';

/** In pools up to this size each row's bounds are cached, as clustering queries the same rows repeatedly. */
const MAX_CACHED_ROW_COUNT = 2048;
const boundsCacheByMetric = new WeakMap<Metric, Float32Array[]>();

/** Holds a squared distance limit for each pool row, and finds the rows whose limit a candidate is within. */
export class RadiusIndex {
  /** Modify only through `setLimit`. */
  readonly limits: Float64Array;
  private readonly metric: Metric;
  private readonly boundFilter: LowerBoundFilter;
  private readonly cachedBounds: Float32Array[] | undefined;

  constructor(metric: Metric, limits: Float64Array) {
    this.metric = metric;
    this.limits = limits;
    this.boundFilter = new LowerBoundFilter(
      metric,
      metric.pool,
      limits.map((limit) => this.scaleLimit(limit)),
    );
    if (metric.size <= MAX_CACHED_ROW_COUNT && !boundsCacheByMetric.has(metric)) boundsCacheByMetric.set(metric, []);
    this.cachedBounds = boundsCacheByMetric.get(metric);
  }

  setLimit(row: number, limit: number): void {
    if (limit === this.limits[row]) return;
    this.limits[row] = limit;
    this.boundFilter.setValue(row, this.scaleLimit(limit));
  }

  /** Makes each candidate the current one in turn, for `findRowsWithinLimit`. */
  forEachCandidate(candidates: Int32Array, visit: (candidate: number, position: number) => void): void {
    const { cachedBounds, boundFilter } = this;
    if (!cachedBounds) {
      boundFilter.forEachQuery(candidates, visit);
      return;
    }
    boundFilter.forEachQuery(
      candidates.filter((row) => !cachedBounds[row]),
      (row) => {
        cachedBounds[row] = boundFilter.bounds.slice();
      },
    );
    candidates.forEach((candidate, position) => {
      boundFilter.restoreBounds(cachedBounds[candidate]);
      visit(candidate, position);
    });
  }

  /** The rows that the current candidate is nearer to than their limits, with the exact squared distances. */
  findRowsWithinLimit(candidate: number): { rows: number[]; squared: number[] } {
    const { boundFilter, metric, limits } = this;
    const matches = { rows: [] as number[], squared: [] as number[] };
    for (let i = 0, count = boundFilter.findBelowColumnValues(); i < count; i++) {
      const row = boundFilter.foundColumns[i];
      const squared = metric.computeSquaredDistance(candidate, row, limits[row]);
      if (squared >= limits[row]) continue;
      matches.rows.push(row);
      matches.squared.push(squared);
    }
    return matches;
  }

  /** A limit of 0 must match nothing, although the lower bound of a duplicate row is slightly negative. */
  private scaleLimit(limit: number): number {
    return limit > 0 ? limit * this.metric.boundScale : -Infinity;
  }
}
