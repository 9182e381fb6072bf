import type { Schema } from '../../common/method.ts';
import { scaleProgress } from '../../common/parallel.ts';
import { groupIndices } from '../../numerics/arrays.ts';
import { fitMixture } from '../../numerics/clustering/mixture.ts';
import { borderSettings, pickFromClusters } from './cluster-picks.ts';
import { computeKmeansClusters, estimateKmeansCost } from './kmeans.ts';
import type { Selector } from './selector.ts';

const settings = {
  ...borderSettings,
  regularisation: {
    kind: 'number',
    name: 'Regularisation',
    about: 'The share of the data’s variance that is added to each group’s, so that small groups do not collapse.',
    default: 0.01,
    min: 1e-9,
    max: 100,
  },
} as const satisfies Schema;

export const gmm: Selector<typeof settings> = {
  id: 'gmm',
  name: 'Gaussian mixture',
  about: 'Like k-means, but each group has its own spread. Helps when some kinds of series vary far more than others.',
  cites: ['selection'],
  settings,
  needsMeans: true,
  cost: (workload) => ({ seconds: 2.5 * estimateKmeansCost(workload).seconds }),
  async pick(request, { be, regularisation }) {
    const initialClusters = await computeKmeansClusters(
      { ...request, progress: scaleProgress(request.progress, 0, 0.5) },
      be,
    );
    const { clusterOf } = fitMixture(
      request.space,
      groupIndices(initialClusters),
      regularisation,
      scaleProgress(request.progress, 0.5, 1),
    );
    return pickFromClusters(clusterOf, request, be);
  },
};
