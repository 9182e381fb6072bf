import type { Progress } from '../../common/parallel.ts';
import { concatIndices, findIndices, groupIndices } from '../arrays.ts';
import { computeCentroid } from '../linear/means.ts';
import type { Space } from '../neighbors/space.ts';
import { gatherPoints, type Points } from '../points.ts';

const MAX_ITERATION_COUNT = 300;

export interface Partition {
  readonly centres: Points;
  readonly clusterOf: Int32Array;
}

/** Lloyd's algorithm from `initialRows`, until no row changes cluster. `fixedRows` are the last, immovable centres. */
export async function runLloyd(
  space: Space,
  initialRows: Int32Array,
  fixedRows: Int32Array,
  progress: Progress,
): Promise<Partition> {
  const { points } = space;
  const centres = gatherPoints(points, concatIndices(initialRows, fixedRows));
  const clusterOf = new Int32Array(space.size);
  const squaredDistances = new Float64Array(space.size);
  let moved = new Uint8Array(centres.count).fill(1);

  for (let step = 0; step < MAX_ITERATION_COUNT && moved.includes(1); step++) {
    const changed = new Uint8Array(centres.count).fill(step === 0 ? 1 : 0);
    const assignRows = async (rows: Int32Array, candidates: Int32Array) => {
      const { columns, squared } = await space.findNearest({
        queries: rows,
        references: gatherPoints(centres, candidates),
        k: 1,
      });
      rows.forEach((row, i) => {
        if (squared[i] >= squaredDistances[row]) return;
        const cluster = candidates[columns[i]];
        if (cluster !== clusterOf[row]) changed[cluster] = changed[clusterOf[row]] = 1;
        clusterOf[row] = cluster;
        squaredDistances[row] = squared[i];
      });
    };
    // Unless a row's distance to its centre increased, it can only be reassigned to a centre that moved.
    const movedCentres = findIndices(centres.count, (cluster) => moved[cluster]);
    const centreRows = space.metric.loadTemporaryRows(centres);
    const hasDistanceIncreased = new Uint8Array(space.size);
    clusterOf.forEach((cluster, row) => {
      if (!moved[cluster]) return;
      const squaredDistance = space.metric.computeSquaredDistance(row, centreRows[cluster]);
      hasDistanceIncreased[row] = squaredDistance > squaredDistances[row] ? 1 : 0;
      squaredDistances[row] = squaredDistance;
    });
    await assignRows(space.allRows, movedCentres);
    await assignRows(
      findIndices(space.size, (row) => hasDistanceIncreased[row]),
      findIndices(centres.count, (cluster) => !moved[cluster]),
    );

    moved = new Uint8Array(centres.count);
    groupIndices(clusterOf).forEach((members, cluster) => {
      if (cluster >= initialRows.length || !changed[cluster] || !members.length) return;
      centres.values.set(computeCentroid(points, members), cluster * points.width);
      moved[cluster] = 1;
    });
    progress(1 - 0.85 ** (step + 1));
  }
  return { centres, clusterOf };
}
