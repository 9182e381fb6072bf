import type { Progress } from '../../common/parallel.ts';
import { RadiusIndex } from '../neighbors/radius-index.ts';
import type { Space } from '../neighbors/space.ts';
import type { Random } from '../random.ts';

/** Each row's squared distance to the nearest of these rows: infinite if there are none. */
export async function computeSquaredDistancesToNearest(
  space: Space,
  rows: Int32Array,
  progress?: Progress,
): Promise<Float64Array> {
  return (await space.findNearest({ queries: space.allRows, references: rows, k: 1 }, progress)).squared;
}

/**
 * Greedy k-means++ (Arthur and Vassilvitskii 2007): draws a few rows in proportion to their squared distance from the
 * current centres, and keeps the one that reduces those distances most. Stops early if only duplicates remain.
 */
export async function chooseInitialCentres(
  space: Space,
  fixedRows: Int32Array,
  count: number,
  random: Random,
  progress: Progress,
): Promise<Int32Array> {
  const centres = fixedRows.length ? [] : [random.drawInteger(space.size)];
  const squaredDistances = await computeSquaredDistancesToNearest(
    space,
    fixedRows.length ? fixedRows : Int32Array.from(centres),
  );
  const trialCount = 2 + Math.floor(Math.log(count));
  const radiusIndex = new RadiusIndex(space.metric, squaredDistances);
  while (centres.length < count) {
    let best = { row: -1, gain: 0, rows: [] as number[], squared: [] as number[] };
    radiusIndex.forEachCandidate(random.drawWeightedIndices(squaredDistances, trialCount), (row) => {
      const { rows, squared } = radiusIndex.findRowsWithinLimit(row);
      let gain = 0;
      for (let i = 0; i < rows.length; i++) gain += squaredDistances[rows[i]] - squared[i];
      if (gain > best.gain) best = { row, gain, rows, squared };
    });
    if (best.row < 0) break;
    for (let i = 0; i < best.rows.length; i++) radiusIndex.setLimit(best.rows[i], best.squared[i]);
    centres.push(best.row);
    progress(centres.length / count);
  }
  return Int32Array.from(centres);
}
