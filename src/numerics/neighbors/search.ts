import { groupIndices } from '../arrays.ts';
import type { Points } from '../points.ts';
import { LowerBoundFilter } from './lower-bound-filter.ts';
import type { Metric } from './metric.ts';

/** Rows of the pool by number, or points from outside it. At most one side of a search may be from outside. */
export type Rows = Int32Array | Points;

export interface NeighborSearch {
  readonly queries: Rows;
  readonly references: Rows;
  readonly k: number;
  /** The references to exclude, for a query that is itself a reference. */
  readonly skip?: 'self' | 'self and later';
  /** A group for each reference. The `k` neighbours are then from distinct groups. */
  readonly groups?: Int32Array;
  /** A size for each pool row. Distances are then Ward's costs: divided by `1 / size + 1 / size`. */
  readonly sizes?: Float64Array;
}

/**
 * `k` slots for each query, nearest first; the lower reference index breaks ties. If there are fewer than `k`
 * references, the remaining slots have column -1 and infinite distance.
 */
export interface Neighbors {
  readonly k: number;
  /** Indices into the list of references. */
  readonly columns: Int32Array;
  readonly squared: Float64Array;
}

export function countRows(rows: Rows): number {
  return 'count' in rows ? rows.count : rows.length;
}

export function resolveRowIndices(metric: Metric, rows: Rows): Int32Array {
  return 'count' in rows ? metric.loadTemporaryRows(rows) : rows;
}

export function createEmptyNeighbors(queryCount: number, k: number): Neighbors {
  return {
    k,
    columns: new Int32Array(queryCount * k).fill(-1),
    squared: new Float64Array(queryCount * k).fill(Infinity),
  };
}

/** Inserts a candidate into the sorted slots `first` to `last`, unless it sorts after all of them. */
function insertNeighbor(
  { columns, squared }: Neighbors,
  first: number,
  last: number,
  column: number,
  distance: number,
): void {
  let slot = last + 1;
  for (; slot > first; slot--) {
    const otherDistance = squared[slot - 1];
    if (otherDistance < distance || (otherDistance === distance && columns[slot - 1] < column)) break;
    if (slot > last) continue;
    squared[slot] = otherDistance;
    columns[slot] = columns[slot - 1];
  }
  if (slot > last) return;
  squared[slot] = distance;
  columns[slot] = column;
}

/** Exact nearest neighbours: measures the references with the smallest lower bounds, then all that are not pruned. */
export function searchNeighbors(metric: Metric, request: NeighborSearch): Neighbors {
  const { k, sizes, groups } = request;
  const [queries, references] = [
    resolveRowIndices(metric, request.queries),
    resolveRowIndices(metric, request.references),
  ];
  const result = createEmptyNeighbors(queries.length, k);
  const divisors = sizes && new Float64Array(references.length).map((_, column) => 1 / sizes[references[column]]);
  const boundFilter = LowerBoundFilter.getOrCreate(metric, references, divisors);
  const members = groups && groupIndices(groups);
  const columnByRow = new Int32Array(request.skip ? metric.size : 0).fill(-1);
  if (request.skip) for (let column = 0; column < references.length; column++) columnByRow[references[column]] = column;

  function measureCandidates(query: number, candidateCount: number, first: number, last: number): void {
    const { bounds, foundColumns: found } = boundFilter;
    for (let i = 0; i < candidateCount; i++) {
      const column = found[i];
      const limit = result.squared[last];
      if (bounds[column] > limit * metric.boundScale || column === result.columns[last]) continue;
      const divisor = sizes && divisors ? 1 / sizes[query] + divisors[column] : 1;
      insertNeighbor(
        result,
        first,
        last,
        column,
        metric.computeSquaredDistance(query, references[column], limit * divisor) / divisor,
      );
      // A search by groups revisits this row, and needs its bounds again.
      if (!groups) bounds[column] = Infinity;
    }
  }

  function fillNeighborSlots(query: number, first: number, last: number): void {
    measureCandidates(query, boundFilter.findSmallestBounds(last - first + 1), first, last);
    if (result.squared[last] > 0)
      measureCandidates(query, boundFilter.findBelowLimit(result.squared[last]), first, last);
  }

  boundFilter.forEachQuery(queries, (query, position) => {
    if (sizes) boundFilter.divideBounds(1 / sizes[query]);
    if (request.skip && columnByRow[query] >= 0)
      boundFilter.bounds.fill(
        Infinity,
        columnByRow[query],
        request.skip === 'self' ? columnByRow[query] + 1 : undefined,
      );
    const first = position * k;
    if (!groups || !members) return fillNeighborSlots(query, first, first + k - 1);
    for (let slot = first; slot < first + k; slot++) {
      fillNeighborSlots(query, slot, slot);
      if (result.columns[slot] < 0 || slot === first + k - 1) break;
      const { bounds } = boundFilter;
      const usedGroupColumns = members[groups[result.columns[slot]]];
      for (let i = 0; i < usedGroupColumns.length; i++) bounds[usedGroupColumns[i]] = Infinity;
    }
  });
  return result;
}
