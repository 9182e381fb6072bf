import { type Executor, ignoreProgress, type Progress, type Session, type Task } from '../../common/parallel.ts';
import { createIndexRange } from '../arrays.ts';
import type { DistanceChoice } from '../distances/index.ts';
import { gatherPoints, type Points } from '../points.ts';
import { Random } from '../random.ts';
import { Metric } from './metric.ts';
import { type NeighborLists, type RangeSearch, searchRange } from './range-search.ts';
import { countRows, type NeighborSearch, type Neighbors, type Rows, searchNeighbors } from './search.ts';
import { searchInParts, searchRangeInParts } from './search-in-parts.ts';

type SearchRequest = NeighborSearch | RangeSearch;
type SearchResult<Request extends SearchRequest> = Request extends NeighborSearch ? Neighbors : NeighborLists;

function createSearchRunner(metric: Metric) {
  return (request: SearchRequest) =>
    'limits' in request ? searchRange(metric, request) : searchNeighbors(metric, request);
}

export const searchTask: Task<
  { points: Points; distance: DistanceChoice },
  SearchRequest,
  SearchResult<SearchRequest>
> = {
  id: 'search',
  start: ({ points, distance }) => createSearchRunner(new Metric(points, distance)),
};

/** The least recently used results are evicted first. */
const MAX_CACHED_RESULT_COUNT = 16;
export const DEFAULT_POOL_SAMPLE_SIZE = 20_000;
/** A search whose references are at most this fraction of a large pool loads only those rows. */
const MAX_SUBSET_FRACTION = 0.1;

/** A pool of points under one distance, with a cache of the results that methods share. */
export class Space {
  readonly points: Points;
  readonly distance: DistanceChoice;
  readonly executor: Executor;
  readonly size: number;
  /** Every row index. */
  readonly allRows: Int32Array;
  /** Auto works on a sample of about this many rows, where the pool is larger. */
  readonly sampleSize: number;

  private cachedMetric: Metric | undefined;
  private cachedSample: Space | undefined;
  private cachedSession: Session<SearchRequest, SearchResult<SearchRequest>> | undefined;
  private readonly results = new WeakMap<object, Map<string, unknown>>();

  constructor(points: Points, distance: DistanceChoice, executor: Executor, sampleSize = DEFAULT_POOL_SAMPLE_SIZE) {
    this.sampleSize = sampleSize;
    this.points = points;
    this.distance = distance;
    this.executor = executor;
    this.size = points.count;
    this.allRows = createIndexRange(points.count);
  }

  get metric(): Metric {
    this.cachedMetric ??= new Metric(this.points, this.distance);
    return this.cachedMetric;
  }

  findNearest(request: NeighborSearch, progress: Progress = ignoreProgress): Promise<Neighbors> {
    const { queries, references, skip, sizes } = request;
    if (
      this.cachedMetric ||
      this.size <= this.sampleSize ||
      skip ||
      sizes ||
      countRows(references) > MAX_SUBSET_FRACTION * this.size ||
      !countRows(references)
    )
      return searchInParts(this.getSession<NeighborSearch>(), request, this.metric, progress);
    const resolvePoints = (rows: Rows) =>
      'count' in rows ? rows : rows === this.allRows ? this.points : gatherPoints(this.points, rows);
    return this.runWithPoints(resolvePoints(references), (referenceSpace) =>
      referenceSpace.findNearest(
        { ...request, queries: resolvePoints(queries), references: referenceSpace.allRows },
        progress,
      ),
    );
  }

  findWithinLimits(
    request: RangeSearch,
    onLists: (lists: NeighborLists, first: number) => void,
    progress: Progress,
  ): Promise<void> {
    return searchRangeInParts(this.getSession<RangeSearch>(), request, this.metric, onLists, progress);
  }

  /** Each row's `k` nearest others, so a column is a row number. */
  findNeighbors(k: number, progress?: Progress): Promise<Neighbors> {
    return this.getOrCompute(`neighbors ${k}`, () =>
      this.findNearest({ queries: this.allRows, references: this.allRows, k, skip: 'self' }, progress),
    );
  }

  /** This space if it has at most `size` rows, and else a fixed-seed random sample of `size` rows. */
  getSample(size = this.sampleSize): Space {
    if (this.size <= size) return this;
    if (this.cachedSample?.size !== size) {
      this.cachedSample?.close();
      const rows = new Random(0).drawPermutation(this.size).subarray(0, size).sort();
      this.cachedSample = new Space(
        { ...gatherPoints(this.points, rows), lopsided: this.points.lopsided },
        this.distance,
        this.executor,
        size,
      );
    }
    return this.cachedSample;
  }

  /** Caches the result of `compute` for the lifetime of `cacheOwner`. `key` must name every setting it depends on. */
  async getOrCompute<Result>(
    key: string,
    compute: () => Result | Promise<Result>,
    cacheOwner: object = this.points,
  ): Promise<Result> {
    const results = this.results.get(cacheOwner) ?? new Map<string, unknown>();
    this.results.set(cacheOwner, results);
    const result = results.has(key) ? results.get(key) : await compute();
    results.delete(key);
    results.set(key, result);
    if (results.size > MAX_CACHED_RESULT_COUNT) results.delete([...results.keys()][0]);
    return result as Result;
  }

  /** Runs `callback` on a temporary space of `points` with the same distance, and closes it afterwards. */
  async runWithPoints<Result>(points: Points, callback: (space: Space) => Promise<Result>): Promise<Result> {
    const space = new Space(points, this.distance, this.executor);
    try {
      return await callback(space);
    } finally {
      space.close();
    }
  }

  close(): void {
    this.cachedSession?.close();
    this.cachedSample?.close();
    this.cachedSession = undefined;
  }

  private getSession<Request extends SearchRequest>(): Session<Request, SearchResult<Request>> {
    const { points, distance } = this;
    this.cachedSession ??= this.executor.open(
      searchTask,
      { points, distance },
      { inputBytes: points.values.byteLength, local: createSearchRunner(this.metric) },
    );
    return this.cachedSession as Session<Request, SearchResult<Request>>;
  }
}
