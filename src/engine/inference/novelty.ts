import type { Progress } from '../../common/parallel.ts';
import { computeQuantile, computeSum, findIndices } from '../../numerics/arrays.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import { allocatePoints, findFirstDuplicateRows, gatherPoints, type Points } from '../../numerics/points.ts';
import { Random } from '../../numerics/random.ts';
import { computeGroupMeans } from './group-means.ts';

/** So many rows stand for the whole pool, or fewer where they would not fit in so many values. */
const REFERENCE_LIMITS = { rows: 2000, values: 200_000, fewest: 200 };
/** A series is novel if its distance to the references exceeds this quantile of the pool's, times the margin. */
const INLIER_QUANTILE = 0.99;
const DISTANCE_MARGIN_FACTOR = 1.1;

export interface NoveltyModel {
  readonly seen: Points;
  /** The maximum squared distance from an inlier to its nearest row of `seen`. */
  readonly limit: number;
}

function removeDuplicates(points: Points): Points {
  return gatherPoints(
    points,
    findFirstDuplicateRows(points).filter((first, row) => first === row),
  );
}

function concatenatePoints(parts: readonly Points[]): Points {
  const points = allocatePoints(computeSum(parts.map(({ count }) => count)), parts[0]);
  let offset = 0;
  for (const { values } of parts) {
    points.values.set(values, offset);
    offset += values.length;
  }
  return points;
}

/**
 * The references disclose no series that the model does not store anyway. They are the labeled rows and
 * `storedUnlabeled`, or where the model stores no unlabeled rows, means of groups of them.
 */
export async function fitNoveltyModel(
  space: Space,
  labeled: Int32Array,
  storedUnlabeled: Points | 'all' | undefined,
  progress: Progress,
): Promise<NoveltyModel> {
  const count = Math.max(
    REFERENCE_LIMITS.fewest,
    Math.min(REFERENCE_LIMITS.rows, Math.floor(REFERENCE_LIMITS.values / space.points.width)),
  );
  // Labels were picked to include outliers, so a random sample sets the limit.
  const queries = removeDuplicates(
    gatherPoints(space.points, new Random(0).drawPermutation(space.size).subarray(0, count)),
  );
  const labeledPoints = removeDuplicates(gatherPoints(space.points, labeled));
  const copies = findFirstDuplicateRows(concatenatePoints([labeledPoints, queries])).subarray(labeledPoints.count);
  const unlabeledQueries = findIndices(queries.count, (query) => copies[query] >= labeledPoints.count);
  const { groups, means } = computeGroupMeans(queries, storedUnlabeled ? [] : [...unlabeledQueries]);
  const storedRows = concatenatePoints(
    [labeledPoints, (storedUnlabeled === 'all' ? queries : storedUnlabeled) ?? []].flat(),
  );
  const seen = concatenatePoints([means, removeDuplicates(storedRows)]);
  const { columns, squared } = await space.runWithPoints(seen, (referenceSpace) =>
    referenceSpace.findNearest({ queries, references: referenceSpace.allRows, k: 2 }, progress),
  );
  // Each query is measured as a new series would be: not to itself, and to its group's mean without it.
  const squaredDistances = Array.from({ length: queries.count }, (_, query) => {
    const [nearest, second] = squared.subarray(2 * query);
    const group = groups[columns[2 * query]];
    if (!group?.includes(query)) return nearest || second;
    return Math.min(second, nearest * (group.length / (group.length - 1)) ** 2);
  });
  return {
    seen,
    limit:
      DISTANCE_MARGIN_FACTOR ** 2 * (computeQuantile(squaredDistances.filter(Number.isFinite), INLIER_QUANTILE) ?? 0),
  };
}

/** 1 for each query farther than `limit` from every row of `referenceSpace`, the space of the model's `seen` rows. */
export async function flagNovelRows(
  { limit }: NoveltyModel,
  referenceSpace: Space,
  queries: Points,
  progress: Progress,
): Promise<Uint8Array> {
  const { squared } = await referenceSpace.findNearest({ queries, references: referenceSpace.allRows, k: 1 }, progress);
  return Uint8Array.from(squared, (squaredDistance) => Number(squaredDistance > limit));
}
