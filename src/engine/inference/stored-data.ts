import { formatCountWithNoun } from '../../common/text-format.ts';
import type { Model } from '../../methods/models/model.ts';
import { resolvePipeline } from '../../methods/pipeline/pipeline.ts';
import { findFirstDuplicateRows } from '../../numerics/points.ts';
import type { TrainedModel } from './trained-model.ts';

/** What a model file discloses of the training data. */
export interface StoredData {
  /** Whether the values of its series can be read or reconstructed from it. */
  readonly hasValues: boolean;
  readonly description: string;
}

function countUnlabeledSeries({ labels, series, points, novelty, modelState }: TrainedModel, model: Model): number {
  if (!model.narrowed) return series - labels;
  // With landmarks, the novelty references are the distinct rows of those and of `points`.
  return model.getLandmarks?.(modelState) ? novelty.seen.count - new Set(findFirstDuplicateRows(points)).size : 0;
}

export function describeStoredData(trained: TrainedModel): StoredData {
  const { pipeline, expects, labels, points } = trained;
  const { model, representation } = resolvePipeline(pipeline);
  const unlabeledCount = countUnlabeledSeries(trained, model);
  const labeledText = formatCountWithNoun(model.narrowed ? points.count : labels, 'labeled series', 'labeled series');
  const unlabeledText = formatCountWithNoun(unlabeledCount, 'unlabeled series', 'unlabeled series');
  const seriesText = unlabeledCount > 0 ? `${labeledText}, and of ${unlabeledText} that its method needs` : labeledText;
  const hasValues = Boolean(expects.features || representation.invertible);
  const description = hasValues
    ? `The model file holds the ${expects.features ? 'table' : 'signal'} values of ${seriesText}. Share it only as you would share the data.`
    : `The model file holds features of ${seriesText}, but not their samples.`;
  return { hasValues, description };
}
