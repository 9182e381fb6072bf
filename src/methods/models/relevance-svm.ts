import { resolveSettings, type Schema } from '../../common/method.ts';
import { computeSum } from '../../numerics/arrays.ts';
import {
  addScaled,
  computeColumnMoments,
  createZeroMatrix,
  type Matrix,
  multiplyMatrices,
  subtractFromRows,
} from '../../numerics/linear/matrix.ts';
import { gatherPoints, type Points } from '../../numerics/points.ts';
import { computeKernelMatrix } from '../../numerics/svm/kernel.ts';
import { type BinarySvm, trainMachines } from '../../numerics/svm/machines.ts';
import { computePoolMoments } from '../../numerics/svm/pool-moments.ts';
import { createMarginModel } from './margin-model.ts';
import type { Learner } from './model.ts';
import { createExamples } from './one-nn.ts';
import { svm } from './svm.ts';
import { computeMappedDecisions, estimateSvmCost, listClassNumbers, type SvmClassifier } from './svm-classifier.ts';

const PENALTY = { c: 3, balanced: false };
/** The fraction of each feature's weight that is learned. The rest is uniform, so no feature gets zero weight. */
const LEARNED_WEIGHT_FRACTION = 0.8;

interface RelevanceSvmState extends SvmClassifier {
  readonly centre: Float64Array;
  readonly stretches: Float64Array;
}

function scaleFeatures(
  points: Points,
  { centre, stretches: featureScales }: Pick<RelevanceSvmState, 'centre' | 'stretches'>,
): Points {
  const centred = subtractFromRows(points, centre);
  for (let start = 0; start < centred.values.length; start += points.width) {
    for (let column = 0; column < points.width; column++) centred.values[start + column] *= featureScales[column];
  }
  return centred;
}

/** For each feature, the decision values' squared slope along it, summed over the labeled items. */
function computeRelevances(items: Points, gram: Matrix, machines: readonly BinarySvm[]): Float64Array {
  const total = new Float64Array(items.width);
  for (const { members, weights } of machines) {
    const gradientCoefficients = createZeroMatrix(members.length, members.length);
    members.forEach((row, i) => {
      for (let j = 0; j < members.length; j++) {
        const kernel = gram.values[row * gram.width + members[j]];
        // The Laplacian kernel is not differentiable at distance 0, so an item and its duplicates add no gradient.
        const coefficient =
          weights[j] && kernel < 1 - 1e-6 && kernel > 0 ? (weights[j] * kernel) / -Math.log(kernel) : 0;
        gradientCoefficients.values[i * members.length + j] += coefficient;
        gradientCoefficients.values[i * members.length + i] -= coefficient;
      }
    });
    const { means, variances } = computeColumnMoments(
      multiplyMatrices(gradientCoefficients, gatherPoints(items, members)),
    );
    addScaled(
      total,
      members.length,
      variances.map((variance, column) => variance + means[column] ** 2),
    );
  }
  return total;
}

/**
 * The default for feature tables: an SVM with the Laplacian kernel, trained twice. In the second fit, each feature is
 * scaled by its relevance to the first fit's decision function, so that irrelevant features get little weight.
 */
export const relevanceSvm: Learner<Schema, RelevanceSvmState> = {
  cost: (workload) => estimateSvmCost({ ...workload, rounds: 4 }, resolveSettings(svm, {})),

  async fit(training) {
    const { space, labeled: rows } = training;
    const { means: centre, variances } = await computePoolMoments(space);
    const classNumbers = listClassNumbers(rows, training.classOf);
    const classOf = rows.map((row) => classNumbers.indexOf(training.classOf[row]));
    const kernel = { centre: new Float64Array(centre.length), gamma: 1, laplacian: true };
    /** Scaled so that the pool has a variance of 1. */
    const normalizeWeights = (weights: Float64Array) => {
      const variance = computeSum(weights.map((weight, column) => weight * variances[column])) || 1;
      return weights.map((weight) => weight / variance);
    };

    function trainWithWeights(weights: Float64Array, previousMachines?: BinarySvm[]) {
      const featureScales = weights.map(Math.sqrt);
      const items = scaleFeatures(gatherPoints(space.points, rows), { centre, stretches: featureScales });
      const gram = computeKernelMatrix(kernel, items, items);
      return {
        stretches: featureScales,
        items,
        gram,
        machines: trainMachines(gram, classOf, PENALTY, previousMachines),
      };
    }

    const uniformWeights = normalizeWeights(variances.map(() => 1));
    const firstFit = trainWithWeights(uniformWeights);
    const learnedWeights = normalizeWeights(computeRelevances(firstFit.items, firstFit.gram, firstFit.machines));
    const { stretches: featureScales, machines } = trainWithWeights(
      uniformWeights.map(
        (weight, column) => (1 - LEARNED_WEIGHT_FRACTION) * weight + LEARNED_WEIGHT_FRACTION * learnedWeights[column],
      ),
      firstFit.machines,
    );
    return {
      examples: createExamples(training),
      rows,
      classNumbers,
      kernel,
      machines,
      centre,
      stretches: featureScales,
    };
  },

  ...createMarginModel(async (state: RelevanceSvmState, space, points, progress) =>
    computeMappedDecisions((block) => scaleFeatures(block, state), state, space.points, points, progress),
  ),
};
