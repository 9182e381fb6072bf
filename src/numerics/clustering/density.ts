import { type Progress, scaleProgress } from '../../common/parallel.ts';
import { computeQuantile } from '../arrays.ts';
import type { NeighborLists } from '../neighbors/range-search.ts';
import type { Space } from '../neighbors/space.ts';
import { getEvenlySpacedRows } from '../points.ts';

/** The fraction of all pairs within the default cutoff, as Rodriguez and Laio (2014) recommend. */
const NEIGHBOR_FRACTION = 0.02;
export const CUTOFF_SAMPLE_SIZE = 250;

export interface DensityPeaks {
  /** How many other rows are within the cutoff. */
  readonly density: Float64Array;
  /** The distance to the nearest denser row (the lower index wins ties). For the densest row, the maximum distance. */
  readonly separation: Float64Array;
}

function computeDefaultCutoffSquared({ metric, points }: Space): number {
  const rows = getEvenlySpacedRows(points, CUTOFF_SAMPLE_SIZE);
  return (
    computeQuantile(
      rows.flatMap((row, i) => rows.slice(0, i).map((other) => metric.computeSquaredDistance(row, other))),
      NEIGHBOR_FRACTION,
    ) ?? 0
  );
}

export function computeDensityPeaks(
  space: Space,
  cutoff: number | undefined,
  progress: Progress,
): Promise<DensityPeaks> {
  return space.getOrCompute(`density peaks ${cutoff}`, async () => {
    const { allRows, size, metric } = space;
    const limits = new Float64Array(size).fill(cutoff === undefined ? computeDefaultCutoffSquared(space) : cutoff ** 2);
    const density = new Float64Array(size);
    const recordDensities = ({ starts }: NeighborLists, first: number) => {
      for (let i = 0; i < starts.length - 1; i++) density[first + i] = starts[i + 1] - starts[i] - 1;
    };
    await space.findWithinLimits({ queries: allRows, limits }, recordDensities, scaleProgress(progress, 0, 0.6));
    const densestFirst = allRows.toSorted((a, b) => density[b] - density[a] || a - b);
    const { squared } = await space.findNearest(
      { queries: allRows, references: densestFirst, k: 1, skip: 'self and later' },
      scaleProgress(progress, 0.6, 1),
    );
    squared[densestFirst[0]] = allRows.reduce(
      (max, row) => Math.max(max, metric.computeSquaredDistance(densestFirst[0], row)),
      0,
    );
    return { density, separation: squared.map(Math.sqrt) };
  });
}
