import type { Schema } from '../../common/method.ts';
import { type DistanceChoice, getDistance } from '../../numerics/distances/index.ts';
import { graphRidge } from './graph-ridge.ts';
import type { Learner, Model } from './model.ts';
import { computePoolMargins, predictClassesCached } from './model-fallbacks.ts';
import { oneNn } from './one-nn.ts';
import { relevanceSvm } from './relevance-svm.ts';

/** Kernel methods are cubic in the label count, and with more labels than this 1NN is about as accurate. */
const MAX_KERNEL_LABEL_COUNT = 3000;

type LearnerId = 'graphRidge' | 'relevanceSvm' | 'oneNn';
const LEARNERS: Record<LearnerId, Learner> = { graphRidge, relevanceSvm, oneNn };

export function chooseLearner(isTable: boolean | undefined, distance: DistanceChoice, labelCount: number): LearnerId {
  if (labelCount > MAX_KERNEL_LABEL_COUNT || !getDistance(distance).hasMeans) return 'oneNn';
  return isTable ? 'relevanceSvm' : 'graphRidge';
}

export const auto: Model<Schema, { chosen: LearnerId; state: unknown }> = {
  id: 'auto',
  name: 'Auto',
  about: 'The recommended choice: it learns from the labels and from how the unlabeled series lie.',
  settings: {},
  searchesSubsetOnly: true,
  cost: (workload) => LEARNERS[chooseLearner(workload.table, workload.distance, workload.labels)].cost(workload, {}),
  async fit(training) {
    const learnerId = chooseLearner(training.space.points.table, training.space.distance, training.labeled.length);
    return { chosen: learnerId, state: await LEARNERS[learnerId].fit(training, {}) };
  },
  usesSample: ({ chosen: learnerId }) => learnerId === 'graphRidge',
  labelPool: ({ chosen: learnerId, state }, ...rest) => LEARNERS[learnerId].labelPool(state, ...rest),
  classify: ({ chosen: learnerId, state }, ...rest) => LEARNERS[learnerId].classify(state, ...rest),
  classifyCached: ({ chosen: learnerId, state }, ...rest) => predictClassesCached(LEARNERS[learnerId], state, ...rest),
  narrowed: ({ chosen: learnerId, state }, getNewIndex) => ({
    chosen: learnerId,
    state: LEARNERS[learnerId].narrowed?.(state, getNewIndex),
  }),
  getLandmarks: ({ chosen: learnerId, state }) => LEARNERS[learnerId].getLandmarks?.(state),
  margins: ({ chosen: learnerId, state }, ...rest) => computePoolMargins(LEARNERS[learnerId], state, ...rest),
};
