import type { ModelInputSpec } from '../../data/conformance/input-spec.ts';
import type { Pipeline } from '../../methods/pipeline/pipeline.ts';
import type { Points } from '../../numerics/points.ts';
import type { NoveltyModel } from './novelty.ts';
import type { TextureModel } from './texture.ts';
import type { TrainingPredictions } from './training-predictions.ts';

/** Plain data, and all that is needed to classify new files. */
export interface TrainedModel {
  readonly pipeline: Pipeline;
  readonly seed: number;
  readonly classes: readonly string[];
  /** The number of training labels, and the number of series in the training pool. */
  readonly labels: number;
  readonly series: number;
  readonly expects: ModelInputSpec;
  /** The read and segmentation options of the training files, and whether there were several files. */
  readonly reading: { readonly options: object; readonly several: boolean };
  readonly representationState: unknown;
  readonly modelState: unknown;
  /** The rows that `modelState` refers to: the labeled ones, or for some models the whole pool. */
  readonly points: Points;
  readonly novelty: NoveltyModel;
  readonly texture: TextureModel;
  /** Absent from older files. */
  readonly trainingPredictions?: TrainingPredictions;
}
