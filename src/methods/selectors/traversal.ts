import { concatIndices } from '../../numerics/arrays.ts';
import { computeSquaredDistancesToNearest } from '../../numerics/clustering/seeding.ts';
import { Heap } from '../../numerics/heap.ts';
import type { PickRequest } from './selector.ts';

/** Distances from all rows to new picks are updated in one search after this many picks. */
const PICKS_PER_FULL_UPDATE = 64;

/**
 * Fills `picks` to the budget, each time with the open row that is farthest from every label and pick. `getWeight`
 * scales squared distances.
 */
export async function extendFarthestFirst(
  picks: Set<number>,
  request: PickRequest,
  getWeight: (row: number) => number = () => 1,
): Promise<void> {
  const { space, budget, labeled, open, progress } = request;
  const nearestSquared = new Float64Array(space.size).fill(Infinity);
  let recentRows = [...concatIndices(labeled, [...picks])];
  while (picks.size < budget) {
    const squaredToRecent = await computeSquaredDistancesToNearest(space, Int32Array.from(recentRows));
    const heap = new Heap();
    for (let row = 0; row < space.size; row++) {
      nearestSquared[row] = Math.min(nearestSquared[row], squaredToRecent[row]);
      if (open[row] && !picks.has(row)) heap.push(row, -nearestSquared[row] * getWeight(row));
    }
    // Nearest distances only decrease, so a row is updated lazily, when it reaches the top of the heap.
    const measuredCounts = new Uint8Array(space.size);
    recentRows = [];
    while (picks.size < budget && recentRows.length < PICKS_PER_FULL_UPDATE) {
      const row = heap.pop();
      if (measuredCounts[row] < recentRows.length && nearestSquared[row] > 0) {
        nearestSquared[row] = Math.min(
          nearestSquared[row],
          space.metric.computeSquaredDistance(row, recentRows[measuredCounts[row]++], nearestSquared[row]),
        );
        heap.push(row, -nearestSquared[row] * getWeight(row));
      } else {
        picks.add(row);
        recentRows.push(row);
      }
    }
    progress(picks.size / budget);
  }
}
