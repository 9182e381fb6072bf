import { type Progress, scaleProgress } from '../../common/parallel.ts';
import type { Neighbors } from './search.ts';
import type { Space } from './space.ts';

/** Equal to the neighbour count of Auto's graph, so that its cached search is reused. */
const NEIGHBOR_COUNT = 10;

export interface SampleNeighbors {
  /** Among the rows of the pool's sample. */
  readonly within: Neighbors;
  /** From every row of the pool to the sample, where a sampled row finds itself. `within` if the sample is the pool. */
  readonly toSample: Neighbors;
}

export function findSampleNeighbors(space: Space, progress: Progress): Promise<SampleNeighbors> {
  return space.getOrCompute('sample neighbors', async () => {
    const sample = space.getSample();
    const progressFraction = sample === space ? 1 : sample.size / (sample.size + space.size);
    const within = await sample.findNeighbors(NEIGHBOR_COUNT, scaleProgress(progress, 0, progressFraction));
    if (sample === space) return { within, toSample: within };
    const request = { queries: space.points, references: sample.allRows, k: NEIGHBOR_COUNT };
    return { within, toSample: await sample.findNearest(request, scaleProgress(progress, progressFraction, 1)) };
  });
}
