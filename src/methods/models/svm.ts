import type { Matrix } from '../../numerics/linear/matrix.ts';
import { gatherPoints } from '../../numerics/points.ts';
import { computeKernelMatrix, KernelCache } from '../../numerics/svm/kernel.ts';
import { type BinarySvm, trainMachines } from '../../numerics/svm/machines.ts';
import { takeVarianceSample } from '../../numerics/svm/pool-moments.ts';
import { createMarginModel } from './margin-model.ts';
import type { Model } from './model.ts';
import { createExamples } from './one-nn.ts';
import {
  computeSvmDecisions,
  deriveSvmParameters,
  estimateSvmCost,
  listClassNumbers,
  type SvmClassifier,
  svmSettings,
  tuneSvmParameters,
} from './svm-classifier.ts';
import { createLabelSequence, foldRounds } from './svm-rounds.ts';
import { computeDecisionsInParts } from './svm-scoring.ts';

export const svm: Model<typeof svmSettings, SvmClassifier> = {
  id: 'svm',
  name: 'Support vector machine',
  about: 'Draws the widest boundary between the classes. Strong on feature tables, and when labeling in rounds.',
  cites: ['svm'],
  settings: svmSettings,
  needsMeans: true,
  searchesSubsetOnly: true,
  cost: estimateSvmCost,

  async fit(training, settings) {
    const { space } = training;
    const sequence = createLabelSequence(training);
    const { rows, classOf } = sequence;
    const items = gatherPoints(space.points, rows);
    const derivedParameters = await space.getOrCompute(`svm parameters ${JSON.stringify(settings)}`, () =>
      deriveSvmParameters(takeVarianceSample(space.points), settings),
    );
    const { kernel, ...penalty } =
      settings.tune === 'grid' ? tuneSvmParameters(derivedParameters, items, classOf, settings) : derivedParameters;
    let gram: Matrix | undefined;
    // Each round is always warm-started from the previous one, so the model does not depend on when it is trained.
    const machines = await foldRounds<BinarySvm[]>(
      training,
      sequence,
      JSON.stringify(['svm', kernel.gamma, penalty]),
      (previousMachines, count) => {
        gram ??= computeKernelMatrix(kernel, items, items);
        return trainMachines(gram, classOf.subarray(0, count), penalty, previousMachines);
      },
    );
    return {
      examples: createExamples(training),
      rows,
      classNumbers: listClassNumbers(rows, training.classOf),
      kernel,
      machines,
    };
  },

  ...createMarginModel(async (state: SvmClassifier, space, points, progress) => {
    const cacheEntry = await space.getOrCompute(
      'svm kernel',
      (): { seen?: boolean; gamma?: number; cache?: KernelCache } => ({}),
      points,
    );
    // Kernel values are cached only from the second time that the same points are scored, as in rounds.
    if (!cacheEntry.seen) {
      cacheEntry.seen = true;
      return computeDecisionsInParts(state, space.points, points, space.executor, progress);
    }
    if (!cacheEntry.cache || cacheEntry.gamma !== state.kernel.gamma)
      Object.assign(cacheEntry, { gamma: state.kernel.gamma, cache: new KernelCache(state.kernel, space.points) });
    const cache = cacheEntry.cache as KernelCache;
    return computeSvmDecisions(state, points, (...args) => cache.getRows(...args), progress);
  }),
};
