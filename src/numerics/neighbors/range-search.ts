import { LowerBoundFilter } from './lower-bound-filter.ts';
import type { Metric } from './metric.ts';
import { type Rows, resolveRowIndices } from './search.ts';

/** Asks for every pool row within a squared distance of each query, that distance included. */
export interface RangeSearch {
  readonly queries: Rows;
  /** One for each query. */
  readonly limits: Float64Array;
}

/** A list of rows for each query, in row order: those of query `q` are from `starts[q]` to before `starts[q + 1]`. */
export interface NeighborLists {
  readonly starts: Int32Array;
  readonly rows: Int32Array;
  readonly squared: Float64Array;
}

export function searchRange(metric: Metric, { queries, limits }: RangeSearch): NeighborLists {
  const queryRows = resolveRowIndices(metric, queries);
  const boundFilter = LowerBoundFilter.getOrCreate(metric, metric.pool);
  const starts = new Int32Array(limits.length + 1);
  const rows: number[] = [];
  const squared: number[] = [];
  boundFilter.forEachQuery(queryRows, (query, position) => {
    const limit = limits[position];
    for (let i = 0, candidateCount = boundFilter.findBelowLimit(limit); i < candidateCount; i++) {
      const distance = metric.computeSquaredDistance(query, boundFilter.foundColumns[i], limit);
      if (distance > limit) continue;
      rows.push(boundFilter.foundColumns[i]);
      squared.push(distance);
    }
    starts[position + 1] = rows.length;
  });
  return { starts, rows: new Int32Array(rows), squared: new Float64Array(squared) };
}

export function joinLists(parts: readonly NeighborLists[]): NeighborLists {
  const total = parts.reduce((count, part) => count + part.rows.length, 0);
  const [starts, rows, squared] = [[0], new Int32Array(total), new Float64Array(total)];
  for (const part of parts) {
    const offset = starts[starts.length - 1];
    rows.set(part.rows, offset);
    squared.set(part.squared, offset);
    for (const start of part.starts.subarray(1)) starts.push(offset + start);
  }
  return { starts: new Int32Array(starts), rows, squared };
}
