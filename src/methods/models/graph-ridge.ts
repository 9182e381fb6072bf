import type { Schema } from '../../common/method.ts';
import { scaleProgress } from '../../common/parallel.ts';
import { findIndices, groupIndices } from '../../numerics/arrays.ts';
import { estimateSearchSeconds } from '../../numerics/cost/cost.ts';
import {
  buildGraphKernel,
  computeGramMatrix,
  createLandmarkValueReader,
  type GraphKernel,
  LANDMARK_COUNT,
} from '../../numerics/graphs/graph-kernel.ts';
import {
  addScaled,
  addToDiagonal,
  computeColumnDots,
  computeColumnMoments,
  type Matrix,
  multiplyMatrices,
  scaleInPlace,
  subtractFromRows,
} from '../../numerics/linear/matrix.ts';
import { mapBlocks } from '../../numerics/linear/singular.ts';
import { DEFAULT_POOL_SAMPLE_SIZE } from '../../numerics/neighbors/space.ts';
import { gatherPoints, getPointRow, type Points } from '../../numerics/points.ts';
import { computeKernelMatrix } from '../../numerics/svm/kernel.ts';
import { computeSoftmaxProbability, fitSharpness } from './calibration.ts';
import { addLevelTerms, chooseLevelTerms, type LevelTerm } from './level-kernel.ts';
import { createMarginModel } from './margin-model.ts';
import type { Learner } from './model.ts';
import { createExamples, type Examples } from './one-nn.ts';
import { encodeOneHot, solveRidge } from './ridge.ts';

const RIDGE = 0.0015;
/** The weight of each class's label fraction in its score. Below 1, so that rare classes can still be predicted. */
const PRIOR_WEIGHT = 0.75;

interface GraphRidgeState {
  readonly examples: Examples;
  readonly kernel: GraphKernel;
  readonly labeled: Points;
  readonly levelTerms: readonly LevelTerm[];
  /** Each class's weight on each labeled series, and those weights mapped onto the landmarks. */
  readonly weights: Matrix;
  readonly landmarkWeights: Matrix;
  readonly priors: Float64Array;
  readonly sharpness: number;
}

const findArgmax = (scores: Float64Array) => scores.indexOf(Math.max(...scores));

function computeScores(
  { kernel, labeled, levelTerms, weights, landmarkWeights, priors }: GraphRidgeState,
  block: Points,
  landmarkKernelValues: Matrix,
): Matrix {
  const directKernel = computeKernelMatrix(kernel.gaussian, block, labeled);
  scaleInPlace(directKernel.values, kernel.plain);
  const scores = multiplyMatrices(landmarkKernelValues, landmarkWeights);
  addScaled(
    scores.values,
    1,
    multiplyMatrices(addLevelTerms(directKernel, levelTerms, block, labeled), weights).values,
  );
  return subtractFromRows(
    scores,
    priors.map((prior) => -prior),
  );
}

/** The default for series: kernel ridge regression on the graph kernel, with a confidence that is a probability. */
export const graphRidge: Learner<Schema, GraphRidgeState> = {
  cost(workload) {
    const { count, unseen, labels, width } = workload;
    const sampledCount = Math.min(count, DEFAULT_POOL_SAMPLE_SIZE);
    const operationCount =
      sampledCount * LANDMARK_COUNT * LANDMARK_COUNT +
      (count + unseen) * (labels + LANDMARK_COUNT) * (width + 100) +
      2 * labels ** 3;
    return {
      seconds: estimateSearchSeconds(workload, sampledCount, sampledCount, 10) + 1.5e-10 * operationCount,
      bytes: 16 * sampledCount * LANDMARK_COUNT + 48 * labels * labels,
    };
  },

  async fit(training) {
    const { space, classes, progress } = training;
    const examples = createExamples(training);
    const kernel = await buildGraphKernel(space, scaleProgress(progress, 0, 0.8));
    const { gram, coordinates } = computeGramMatrix(space, kernel, examples.rows);
    const labeled = gatherPoints(space.points, examples.rows);
    const oneHotLabels = encodeOneHot(examples.classes, classes);
    const classFractions = computeColumnMoments(oneHotLabels).means;
    const targets = subtractFromRows(oneHotLabels, classFractions);
    const idealScores = subtractFromRows(
      oneHotLabels,
      classFractions.map((fraction) => (1 - PRIOR_WEIGHT) * fraction),
    );
    addToDiagonal(gram, RIDGE);

    function solveWithTerms(levelTerms: LevelTerm[]) {
      const combinedGram = addLevelTerms({ ...gram, values: gram.values.slice() }, levelTerms, labeled, labeled);
      return { levelTerms, ...solveRidge(combinedGram, targets, idealScores) };
    }

    // If shape alone predicts every label, amplitude is only a correlate, and would mislead after a change of gain.
    const shapeOnlyFit = solveWithTerms([]);
    const isShapeSufficient = examples.classes.every(
      (classIndex, row) => findArgmax(getPointRow(shapeOnlyFit.leftOut, row)) === classIndex,
    );
    const selectedTerms = isShapeSufficient ? [] : chooseLevelTerms(labeled, gram, targets);
    const { levelTerms, weights, leftOut } = selectedTerms.length ? solveWithTerms(selectedTerms) : shapeOnlyFit;
    // A class's only label has no meaningful leave-one-out score, so it is excluded from calibration.
    const members = groupIndices(examples.classes);
    const sharpness = fitSharpness(
      leftOut,
      findIndices(labeled.count, (row) => members[examples.classes[row]].length > 1),
      examples.classes,
    );

    const landmarkWeights = computeColumnDots(kernel.factor, computeColumnDots(coordinates, weights));
    return {
      examples,
      kernel,
      labeled,
      levelTerms,
      weights,
      landmarkWeights,
      priors: classFractions.map((fraction) => PRIOR_WEIGHT * fraction),
      sharpness,
    };
  },

  getLandmarks: ({ kernel }) => kernel.landmarks,

  ...createMarginModel(async (state: GraphRidgeState, space, points, progress) => {
    const readLandmarkValues = await createLandmarkValueReader(space, state.kernel, points);
    const scores = mapBlocks(points, state.priors.length, (block, first) => {
      progress(first / points.count);
      return computeScores(state, block, readLandmarkValues(first, block.count));
    });
    const [classOf, margins, confidence] = [
      new Int32Array(points.count),
      new Float64Array(points.count),
      new Float64Array(points.count).fill(0.5),
    ];
    for (let row = 0; row < points.count && scores.width > 1; row++) {
      const rowScores = getPointRow(scores, row);
      classOf[row] = findArgmax(rowScores);
      // Margins use the full prior: regions far from all labels then favour the majority class, which improves rounds.
      const [second, best] = rowScores
        .map((score, classIndex) => score + state.priors[classIndex] * (1 / PRIOR_WEIGHT - 1))
        .sort()
        .subarray(-2);
      margins[row] = best - second;
      confidence[row] = computeSoftmaxProbability(rowScores, classOf[row], state.sharpness);
    }
    return { classOf, margins, confidence };
  }),
};
