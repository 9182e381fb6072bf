import type { Schema } from '../../common/method.ts';
import { groupIndices } from '../../numerics/arrays.ts';
import { sumCosts } from '../../numerics/cost/cost.ts';
import { computeRowDots, createIdentityMatrix, type Matrix, multiplyMatrices } from '../../numerics/linear/matrix.ts';
import { gatherPoints, getPointRow, type Points } from '../../numerics/points.ts';
import { computeKernelMatrix, type Kernel } from '../../numerics/svm/kernel.ts';
import { learnTransform } from '../../numerics/svm/low-rank.ts';
import { type BinarySvm, trainMachines } from '../../numerics/svm/machines.ts';
import { takeVarianceSample } from '../../numerics/svm/pool-moments.ts';
import { createMarginModel } from './margin-model.ts';
import type { Model } from './model.ts';
import { createExamples } from './one-nn.ts';
import {
  computeMappedDecisions,
  deriveSvmParameters,
  estimateSvmCost,
  listClassNumbers,
  type SvmClassifier,
  svmSettings,
  tuneSvmParameters,
} from './svm-classifier.ts';
import { createLabelSequence, foldRounds } from './svm-rounds.ts';

const settings = {
  ...svmSettings,
  space: {
    kind: 'choice',
    name: 'Where P acts',
    about: 'On the values themselves, or on their kernel values against the labeled series, with a linear SVM after.',
    default: 'input',
    options: ['input', 'kernel'],
  },
  delta: {
    kind: 'number',
    name: 'Delta',
    about: 'Singular values up to this count as zero.',
    default: 0.01,
    min: 0,
    max: Infinity,
  },
  eta: {
    kind: 'number',
    name: 'Eta',
    about: 'The length of each step that improves P.',
    default: 0.02,
    min: 0,
    max: Infinity,
  },
  epsilon: {
    kind: 'number',
    name: 'Epsilon',
    about: 'Steps end once one changes the objective by no more than this.',
    default: 0.1,
    min: 0,
    max: Infinity,
  },
  passes: {
    kind: 'integer',
    name: 'Passes',
    about: 'How many concave-convex passes each round makes: the paper’s a.',
    default: 1,
    min: 1,
    max: 20,
  },
  steps: { kind: 'integer', name: 'Most steps', about: 'The most steps in one pass.', default: 10, min: 1, max: 1000 },
} as const satisfies Schema;

/** How points become the SVM's features. */
interface FeatureMap {
  /** In the kernel-space form, the kernel and the labeled points that give P its input. */
  readonly landmarks?: { readonly kernel: Kernel; readonly points: Points };
  readonly transform: Matrix;
}

function getTransformInput({ landmarks }: Pick<FeatureMap, 'landmarks'>, points: Points): Points {
  return landmarks ? computeKernelMatrix(landmarks.kernel, points, landmarks.points) : points;
}

function applyFeatureMap(featureMap: FeatureMap, points: Points): Points {
  return computeRowDots(getTransformInput(featureMap, points), featureMap.transform);
}

/** Extends `transform` to `size` dimensions, as the identity on the added ones. */
function extendTransform(transform: Matrix | undefined, size: number): Matrix {
  const extended = createIdentityMatrix(size);
  for (let row = 0; transform && row < transform.count; row++)
    extended.values.set(getPointRow(transform, row), row * size);
  return extended;
}

export const svmLrt: Model<typeof settings, SvmClassifier & FeatureMap> = {
  id: 'svm-lrt',
  name: 'SVM with a low-rank transformation',
  about: 'After each round, reshapes the data to pull the classes apart. Seldom better than the plain SVM.',
  cites: ['svm', 'lowRank'],
  settings,
  needsMeans: true,

  cost(workload, resolvedSettings) {
    const { count, unseen, labels, rounds } = workload;
    const dimension = resolvedSettings.space === 'kernel' ? labels : workload.width;
    const secondsPerStep = 1e-9 * dimension * (0.5 * dimension * labels + 2 * Math.min(dimension, labels) ** 2);
    const seconds =
      rounds * (resolvedSettings.passes * (resolvedSettings.steps * secondsPerStep + 1e-9 * dimension ** 3)) +
      1.5e-10 * (count + unseen) * dimension * dimension;
    return sumCosts(estimateSvmCost(workload, resolvedSettings), {
      seconds,
      bytes: 8 * dimension * dimension * (rounds + 8 + workload.classes),
    });
  },

  async fit(training, resolvedSettings) {
    const { space } = training;
    const sequence = createLabelSequence(training);
    const { rows } = sequence;
    const sample = takeVarianceSample(space.points);
    const isKernelSpace = resolvedSettings.space === 'kernel';
    const { kernel: landmarkKernel } = deriveSvmParameters(sample, resolvedSettings);
    const svmStageSettings = isKernelSpace ? { ...resolvedSettings, kernel: 'linear' as const } : resolvedSettings;

    function getTrainingPrefix(count: number) {
      const items = gatherPoints(space.points, rows.subarray(0, count));
      return {
        items,
        classOf: sequence.classOf.subarray(0, count),
        landmarks: isKernelSpace ? { kernel: landmarkKernel, points: items } : undefined,
      };
    }

    // Algorithm 5: each round's P is learned on the output of the earlier rounds' transforms, and composed with them.
    type Round = { transform: Matrix; parameters: ReturnType<typeof deriveSvmParameters>; machines: BinarySvm[] };
    const lastRound = await foldRounds<Round>(
      training,
      sequence,
      `svm-lrt ${JSON.stringify(resolvedSettings)}`,
      (previousRound, count) => {
        const { items, classOf, landmarks } = getTrainingPrefix(count);
        const previousTransform = extendTransform(previousRound?.transform, landmarks ? count : items.width);
        const transform = multiplyMatrices(
          learnTransform(
            applyFeatureMap({ landmarks, transform: previousTransform }, items),
            groupIndices(classOf),
            resolvedSettings,
          ),
          previousTransform,
        );
        const features = applyFeatureMap({ landmarks, transform }, items);
        const hasExplicitParameters =
          svmStageSettings.c !== undefined &&
          (svmStageSettings.gamma !== undefined || svmStageSettings.kernel === 'linear');
        const parameters = deriveSvmParameters(
          hasExplicitParameters ? features : applyFeatureMap({ landmarks, transform }, sample),
          svmStageSettings,
        );
        return {
          transform,
          parameters,
          machines: trainMachines(
            computeKernelMatrix(parameters.kernel, features, features),
            classOf,
            parameters,
            previousRound?.machines,
          ),
        };
      },
    );

    const { items, classOf, landmarks } = getTrainingPrefix(rows.length);
    const featureMap = { landmarks, transform: lastRound.transform };
    const fitted = {
      ...featureMap,
      examples: createExamples(training),
      rows,
      classNumbers: listClassNumbers(rows, training.classOf),
    };
    if (resolvedSettings.tune === 'none')
      return { ...fitted, kernel: lastRound.parameters.kernel, machines: lastRound.machines };
    const features = applyFeatureMap(featureMap, items);
    const best = tuneSvmParameters(lastRound.parameters, features, classOf, svmStageSettings);
    return {
      ...fitted,
      kernel: best.kernel,
      machines: trainMachines(computeKernelMatrix(best.kernel, features, features), classOf, best, lastRound.machines),
    };
  },

  ...createMarginModel(async (state: SvmClassifier & FeatureMap, space, points, progress) =>
    computeMappedDecisions((block) => applyFeatureMap(state, block), state, space.points, points, progress),
  ),

  transformed(state, space) {
    const items = gatherPoints(space.points, state.examples.rows);
    return { before: getTransformInput(state, items), after: applyFeatureMap(state, items) };
  },
};
