import type { Progress, Session } from '../../common/parallel.ts';
import { getRowRange } from '../linear/matrix.ts';
import type { Metric } from './metric.ts';
import type { NeighborLists, RangeSearch } from './range-search.ts';
import { countRows, createEmptyNeighbors, type NeighborSearch, type Neighbors, type Rows } from './search.ts';

/** Short enough for even load balancing and regular progress updates. */
const PART_SECONDS = 0.006;
const MIN_QUERIES_PER_PART = 32;

function sliceRows(rows: Rows, from: number, to: number): Rows {
  return 'count' in rows ? getRowRange(rows, from, to) : rows.slice(from, to);
}

/** Work is split only by query, so the result does not depend on the thread count. */
function runQueryParts<Part, Result>(
  session: Session<Part, Result>,
  { queries, secondsPerQuery, progress }: { queries: Rows; secondsPerQuery: number; progress: Progress },
  createPart: (queries: Rows, first: number) => Part,
  onResult: (result: Result, first: number) => void,
): Promise<void> {
  const size = MIN_QUERIES_PER_PART * Math.ceil(PART_SECONDS / secondsPerQuery / MIN_QUERIES_PER_PART);
  const partCount = Math.ceil(countRows(queries) / size);
  let completedCount = 0;
  return session.run(
    partCount,
    (part) => createPart(sliceRows(queries, part * size, (part + 1) * size), part * size),
    (result, part) => {
      onResult(result, part * size);
      progress(++completedCount / partCount);
    },
  );
}

export async function searchInParts<Request extends NeighborSearch>(
  session: Session<Request, Neighbors>,
  request: Request,
  { cost }: Metric,
  progress: Progress,
): Promise<Neighbors> {
  const { k, queries } = request;
  const referenceCount = countRows(request.references);
  const result = createEmptyNeighbors(countRows(queries), k);
  if (referenceCount === 0) return result;
  const secondsPerQuery = referenceCount * cost.searched + 4 * k * cost.exact;
  await runQueryParts(
    session,
    { queries, secondsPerQuery, progress },
    (partQueries) => ({ ...request, queries: partQueries }),
    ({ columns, squared }, first) => {
      result.columns.set(columns, first * k);
      result.squared.set(squared, first * k);
    },
  );
  return result;
}

/** Lists can be long, so each part's are passed to `onLists` on arrival, with the index of its first query. */
export function searchRangeInParts(
  session: Session<RangeSearch, NeighborLists>,
  { queries, limits }: RangeSearch,
  { cost, size }: Metric,
  onLists: (lists: NeighborLists, first: number) => void,
  progress: Progress,
): Promise<void> {
  const createPart = (partQueries: Rows, first: number) => ({
    queries: partQueries,
    limits: limits.slice(first, first + countRows(partQueries)),
  });
  return runQueryParts(
    session,
    { queries, secondsPerQuery: size * (cost.searched + cost.exact / 10), progress },
    createPart,
    onLists,
  );
}
