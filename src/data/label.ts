import type { TransformStage } from '../numerics/svm/transform-stage.ts';

/** The origins of an item's class. `model` is a prediction, and the others are labels. */
export const SOURCES = ['model', 'person', 'group', 'imported'] as const;
export type ClassSource = (typeof SOURCES)[number];
export type LabelSource = Exclude<ClassSource, 'model'>;

/** Values of `LabelState.classOf` for an item that has no class. */
export const UNLABELED = -1;
export const UNSURE = -2;

/** Training uses about this many group labels at most, so that they do not outweigh individual labels. */
export const MAX_GROUP_LABEL_COUNT = 600;

export interface Label {
  readonly id: string;
  readonly label: string;
  /** `person` if left out. */
  readonly source?: LabelSource;
  /** The batch that the label was given in. */
  readonly round?: number;
}

/** A class for every series: its label if it has one, otherwise the predicted class. */
export interface Prediction {
  readonly classes: string[];
  readonly classOf: Int32Array;
  /** Indices in `SOURCES`, so 0 marks a prediction. */
  readonly source: Uint8Array;
  /** 1 for a label. For a prediction, a probability under Auto on series, and otherwise only a ranking score. */
  readonly confidence: Float64Array;
  /** For each prediction, the labeled series of the pool that contributes most to it. */
  readonly basis: Int32Array;
  /** What was approximated, if anything was. */
  readonly note?: string;
  /** The labeled series before and after the model's transformation, if it has one. */
  readonly stages?: readonly [before: TransformStage, after: TransformStage];
}
