import type { Progress } from '../common/parallel.ts';
import type { Prediction } from '../data/label.ts';
import type { SeriesSet } from '../data/series/series-set.ts';
import type { Model, RowPredictions } from '../methods/models/model.ts';
import type { Space } from '../numerics/neighbors/space.ts';
import { gatherPoints } from '../numerics/points.ts';
import { createTrainingPredictions, findLabeledAndDuplicates } from './inference/training-predictions.ts';
import type { Labeling } from './labeling.ts';

interface FittedModel {
  readonly model: Model;
  readonly state: unknown;
  readonly space: Space;
  readonly labeling: Labeling;
}

/** Labels override predictions, even where the model disagrees. */
export function overlayLabels(modelOutput: RowPredictions, { classes, classOf, source }: Labeling): Prediction {
  return {
    classes,
    source,
    classOf: modelOutput.classOf.map((predictedClass, index) => (source[index] ? classOf[index] : predictedClass)),
    confidence: modelOutput.confidence.map((confidence, index) => (source[index] ? 1 : confidence)),
    basis: modelOutput.basis.map((basis, index) => (source[index] ? index : basis)),
  };
}

/** Indexed as the pool, and filled for the unlabeled series among `indices` only. */
async function classifyRows({ model, state, space, labeling }: FittedModel, indices: Int32Array, progress: Progress) {
  const { size } = space;
  const modelOutput = {
    classOf: new Int32Array(size),
    confidence: new Float64Array(size),
    basis: new Int32Array(size),
  };
  const unlabeled = indices.filter((index) => !labeling.source[index]);
  if (unlabeled.length === 0) return modelOutput;
  const subset = await model.classify(state, space, gatherPoints(space.points, unlabeled), progress);
  for (const column of ['classOf', 'confidence', 'basis'] as const)
    for (const [position, index] of unlabeled.entries()) modelOutput[column][index] = subset[column][position];
  return modelOutput;
}

/**
 * The predictions that `classify` may not reproduce, and each entry's basis. A model that can be narrowed has one rule
 * for its pool and for new series, so only its labeled series and their duplicates need entries.
 */
export async function collectTrainingPredictions(series: SeriesSet, fitted: FittedModel, progress: Progress) {
  const { model, state, space, labeling } = fitted;
  const indices = model.narrowed ? findLabeledAndDuplicates(series, labeling.source) : space.allRows;
  const modelOutput = model.narrowed
    ? classifyRows(fitted, indices, progress)
    : model.labelPool(state, space, progress);
  const prediction = overlayLabels(await modelOutput, labeling);
  const { trainingPredictions, seriesIndices } = createTrainingPredictions(series, indices, prediction);
  return { trainingPredictions, basis: seriesIndices.map((index) => prediction.basis[index]) };
}
