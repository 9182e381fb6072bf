import type { Task } from '../common/parallel.ts';
import { trialTask } from '../lab/trials.ts';
import { featureTask } from '../methods/features/embedding.ts';
import { spectraTask } from '../methods/features/spectra.ts';
import { scoringTask } from '../methods/models/svm-scoring.ts';
import { centroidTask } from '../numerics/clustering/centroids.ts';
import { betweennessTask } from '../numerics/graphs/betweenness.ts';
import { searchTask } from '../numerics/neighbors/space.ts';

/** Every task that another thread may be asked to start. */
export const tasks: readonly Task<never, never, unknown>[] = [
  searchTask,
  centroidTask,
  betweennessTask,
  featureTask,
  spectraTask,
  scoringTask,
  trialTask,
];
