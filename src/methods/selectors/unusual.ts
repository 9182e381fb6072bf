import { type Progress, scaleProgress } from '../../common/parallel.ts';
import { computeMean, computeQuantile, findIndices } from '../../numerics/arrays.ts';
import { estimateSearchSeconds } from '../../numerics/cost/cost.ts';
import { findSampleNeighbors } from '../../numerics/neighbors/sample-neighbors.ts';
import type { Neighbors } from '../../numerics/neighbors/search.ts';
import { DEFAULT_POOL_SAMPLE_SIZE, type Space } from '../../numerics/neighbors/space.ts';
import { findPeakIndex } from '../../numerics/signal/filters.ts';
import type { Selector } from './selector.ts';
import { extendFarthestFirst } from './traversal.ts';

/** This fraction of the median is added to each mean distance, so that factors near duplicates stay finite. */
const DISTANCE_SMOOTHING_FRACTION = 0.2;

/** Each row's mean distance to its neighbours. */
function computeMeanNeighborDistances({ k, squared }: Neighbors): Float64Array {
  return new Float64Array(squared.length / k).map(
    (_, row) =>
      computeMean(
        squared
          .subarray(row * k, (row + 1) * k)
          .filter(Number.isFinite)
          .map(Math.sqrt),
      ) || 0,
  );
}

/** Each row's mean neighbour distance over its neighbours': a simplified local outlier factor (Breunig et al. 2000). */
async function computeOutlierFactors(space: Space, progress: Progress): Promise<Float64Array> {
  const { within, toSample } = await findSampleNeighbors(space, progress);
  const sampleDistances = computeMeanNeighborDistances(within);
  const smoothing = DISTANCE_SMOOTHING_FRACTION * (computeQuantile(sampleDistances.filter(Boolean), 0.5) ?? 1);
  const { k, columns } = toSample;
  return computeMeanNeighborDistances(toSample).map((meanDistance, row) => {
    const neighborRows = columns.subarray(row * k, (row + 1) * k).filter((neighbor) => neighbor >= 0);
    return (
      (meanDistance + smoothing) /
      ((computeMean(Float64Array.from(neighborRows, (neighbor) => sampleDistances[neighbor])) || 0) + smoothing)
    );
  });
}

export const unusual: Selector = {
  id: 'unusual',
  name: 'Unusual',
  about: 'Series far from every label, one from each odd group first. Finds rare classes and artefacts.',
  cites: ['outliers'],
  settings: {},
  nested: true,
  cost(workload) {
    const { count, labels } = workload;
    const neighborSearchSeconds = estimateSearchSeconds(workload, count, Math.min(count, DEFAULT_POOL_SAMPLE_SIZE), 10);
    return { seconds: neighborSearchSeconds + 4 * estimateSearchSeconds(workload, count, labels, 16) };
  },
  async pick(request) {
    const { space, open, progress } = request;
    const outlierFactors = await computeOutlierFactors(space, scaleProgress(progress, 0, 0.8));
    // A series skipped as unsure has been reviewed, so similar series need not be shown.
    const reviewedRows = findIndices(space.size, (row) => !open[row]);
    const picks = new Set(reviewedRows.length ? [] : [findPeakIndex(outlierFactors, 0, space.size)]);
    await extendFarthestFirst(
      picks,
      { ...request, labeled: reviewedRows, progress: scaleProgress(progress, 0.8, 1) },
      (row) => outlierFactors[row] ** 2,
    );
    return picks;
  },
};
