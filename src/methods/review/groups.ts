import type { Progress } from '../../common/parallel.ts';
import { argsortAscending, concatIndices, findIndices } from '../../numerics/arrays.ts';
import { assignToMedoids } from '../../numerics/clustering/medoids.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import { gatherPoints, getEvenlySpacedRows } from '../../numerics/points.ts';

/** A member's outlier score is its median distance to a sample of this many members. */
const PEER_COUNT = 32;

/** The rows that are nearer to `row` than to any of `otherCentres`. */
export async function findNearestGroup(space: Space, row: number, otherCentres: Int32Array, progress: Progress) {
  const references = concatIndices(
    otherCentres.filter((centre) => centre !== row),
    [row],
  ).sort();
  const columns = await assignToMedoids(space, references, progress);
  return findIndices(space.size, (other) => references[columns[other]] === row);
}

/** The members, the least typical first. */
export async function sortByOutlierScore(space: Space, members: Int32Array, progress: Progress): Promise<Int32Array> {
  const queries = gatherPoints(space.points, members);
  const peers = gatherPoints(queries, getEvenlySpacedRows(queries, PEER_COUNT));
  const k = Math.min(peers.count, 1 + (peers.count >> 1));
  if (k === 0) return members;
  const { squared } = await space.runWithPoints(peers, (peerSpace) =>
    peerSpace.findNearest({ queries, references: peerSpace.allRows, k }, progress),
  );
  return argsortAscending(Float64Array.from(members, (_, index) => -squared[(index + 1) * k - 1])).map(
    (index) => members[index],
  );
}
