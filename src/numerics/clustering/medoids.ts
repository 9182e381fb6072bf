import type { Progress } from '../../common/parallel.ts';
import { argsortAscending, concatIndices, findIndices, groupIndices } from '../arrays.ts';
import { RadiusIndex } from '../neighbors/radius-index.ts';
import type { Space } from '../neighbors/space.ts';

const MAX_PASS_COUNT = 100;

/** The first `free` medoids may move, to any row marked `open`. The rest are fixed. */
export interface MedoidProblem {
  readonly space: Space;
  readonly medoids: Int32Array;
  readonly free: number;
  readonly open: Uint8Array;
  readonly progress: Progress;
}

/** Each row's nearest medoid. A medoid is assigned to itself, even if it has a duplicate. */
export async function assignToMedoids(space: Space, medoids: Int32Array, progress?: Progress): Promise<Int32Array> {
  const { columns } = await space.findNearest({ queries: space.allRows, references: medoids, k: 1 }, progress);
  for (let cluster = 0; cluster < medoids.length; cluster++) columns[medoids[cluster]] = cluster;
  return columns;
}

/** The `open` member with the minimum sum of distances to the others. `currentMedoid` wins ties. */
function findMedoid({ space, open }: MedoidProblem, currentMedoid: number, members: readonly number[]): number {
  const rows = concatIndices(
    [currentMedoid],
    members.filter((row) => row !== currentMedoid),
  );
  const totals = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    for (let j = 0; j < i; j++) {
      const distance = Math.sqrt(space.metric.computeSquaredDistance(rows[i], rows[j]));
      totals[i] += distance;
      totals[j] += distance;
    }
  }
  return rows[argsortAscending(totals).filter((i) => open[rows[i]])[0]];
}

/** Assigns rows and moves each medoid within its cluster, in turn, until none moves (Park and Jun 2009). */
export async function runAlternatingMedoids(problem: MedoidProblem): Promise<void> {
  const { space, medoids, free, progress } = problem;
  let previousClusters: number[][] = [];
  for (let pass = 0, moved = true; moved && pass < MAX_PASS_COUNT; pass++) {
    const clusters = groupIndices(await assignToMedoids(space, medoids));
    moved = false;
    for (let cluster = 0; cluster < free; cluster++) {
      if (clusters[cluster].join() === previousClusters[cluster]?.join()) continue;
      const medoid = findMedoid(problem, medoids[cluster], clusters[cluster]);
      moved ||= medoid !== medoids[cluster];
      medoids[cluster] = medoid;
    }
    previousClusters = clusters;
    progress(1 - 0.6 ** (pass + 1));
  }
}

/** Swaps a medoid for another row whenever that lowers the sum of distances (FasterPAM, Schubert and Rousseeuw 2021). */
export async function runFasterPam(problem: MedoidProblem): Promise<void> {
  const { space, medoids, free, open, progress } = problem;
  if (medoids.length === 1) return runAlternatingMedoids(problem);
  const { metric, size } = space;
  // Each row's nearest and second nearest medoids, at indices 2 * row and 2 * row + 1.
  const { columns: nearestClusters, squared } = await space.findNearest({
    queries: space.allRows,
    references: medoids,
    k: 2,
  });
  const nearestDistances = squared.map(Math.sqrt);
  const radiusIndex = new RadiusIndex(metric, new Float64Array(size));
  /** The increase in total distance from removing each medoid with no replacement. */
  const losses = new Float64Array(medoids.length);
  const changes = new Float64Array(medoids.length);
  let total = 0;

  function recomputeLosses(): void {
    losses.fill(0);
    total = 0;
    for (let row = 0; row < size; row++) {
      losses[nearestClusters[2 * row]] += nearestDistances[2 * row + 1] - nearestDistances[2 * row];
      radiusIndex.setLimit(row, nearestDistances[2 * row + 1] * nearestDistances[2 * row + 1]);
      total += nearestDistances[2 * row];
    }
  }

  function updateNearestMedoids(row: number, cluster: number, distance: number): void {
    if (distance >= nearestDistances[2 * row + 1]) return;
    const slot = distance < nearestDistances[2 * row] ? 2 * row : 2 * row + 1;
    nearestClusters[2 * row + 1] = nearestClusters[slot];
    nearestDistances[2 * row + 1] = nearestDistances[slot];
    nearestClusters[slot] = cluster;
    nearestDistances[slot] = distance;
  }

  function trySwap(candidate: number): boolean {
    const nearer = radiusIndex.findRowsWithinLimit(candidate);
    let gain = 0;
    changes.set(losses);
    nearer.rows.forEach((row, i) => {
      const distance = Math.sqrt(nearer.squared[i]);
      gain += Math.max(0, nearestDistances[2 * row] - distance);
      changes[nearestClusters[2 * row]] +=
        Math.max(distance, nearestDistances[2 * row]) - nearestDistances[2 * row + 1];
    });
    let replacedCluster = 0;
    for (let cluster = 1, minChange = changes[0]; cluster < free; cluster++) {
      if (changes[cluster] >= minChange) continue;
      minChange = changes[cluster];
      replacedCluster = cluster;
    }
    if (gain - changes[replacedCluster] <= 1e-12 * total) return false;

    medoids[replacedCluster] = candidate;
    const affectedRows = findIndices(
      size,
      (row) => nearestClusters[2 * row] === replacedCluster || nearestClusters[2 * row + 1] === replacedCluster,
    );
    for (const [i, row] of nearer.rows.entries())
      updateNearestMedoids(row, replacedCluster, Math.sqrt(nearer.squared[i]));
    for (const row of affectedRows) {
      nearestDistances.fill(Infinity, 2 * row, 2 * row + 2);
      for (let cluster = 0; cluster < medoids.length; cluster++)
        updateNearestMedoids(
          row,
          cluster,
          Math.sqrt(metric.computeSquaredDistance(row, medoids[cluster], nearestDistances[2 * row + 1] ** 2)),
        );
    }
    recomputeLosses();
    return true;
  }

  recomputeLosses();
  const candidates = findIndices(size, (row) => open[row]);
  for (
    let pass = 0, candidatesSinceSwap = 0;
    candidatesSinceSwap < candidates.length && pass < MAX_PASS_COUNT;
    pass++
  ) {
    radiusIndex.forEachCandidate(candidates, (candidate, position) => {
      if (candidatesSinceSwap++ < candidates.length && !medoids.includes(candidate) && trySwap(candidate))
        candidatesSinceSwap = 0;
      progress(1 - 0.6 ** (pass + position / candidates.length));
    });
  }
}
