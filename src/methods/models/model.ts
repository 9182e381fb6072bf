import type { Method, ResolvedSettings, Schema } from '../../common/method.ts';
import type { Progress } from '../../common/parallel.ts';
import type { Cost, Workload } from '../../numerics/cost/cost.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import type { Points } from '../../numerics/points.ts';

export interface TrainingInput {
  readonly space: Space;
  /** Rows that have a label, in order. At least one. */
  readonly labeled: Int32Array;
  /** Each row's class, numbered from 0, or -1. */
  readonly classOf: Int32Array;
  /** The round in which each labeled row got its label. */
  readonly round: Int32Array;
  /** How many classes there are. Each has a labeled row. */
  readonly classes: number;
  readonly progress: Progress;
}

export interface RowPredictions {
  readonly classOf: Int32Array;
  /** From 0 to 1. */
  readonly confidence: Float64Array;
  /** The labeled row that contributes most to each prediction. */
  readonly basis: Int32Array;
}

/** `State` is plain data, and with the pool's points it is all that the model has learned. */
export interface Model<S extends Schema = Schema, State = unknown> extends Method<S> {
  cost(workload: Workload, settings: ResolvedSettings<S>): Cost;
  fit(training: TrainingInput, settings: ResolvedSettings<S>): Promise<State>;
  /** Whether it learned from the space's sample, where the pool is larger than that. */
  usesSample?(state: State): boolean;
  /** Predictions for the pool's rows. */
  labelPool(state: State, space: Space, progress: Progress): Promise<RowPredictions>;
  /** Predictions for series outside the pool. */
  classify(state: State, space: Space, unseen: Points, progress: Progress): Promise<RowPredictions>;
  /** Only the classes of `classify`, for series that many fits will classify. It may cache work between fits. */
  classifyCached?(state: State, space: Space, unseen: Points): Promise<Int32Array>;
  /** The state for a pool of only the labeled rows, at their new indices. Absent if `classify` needs other rows. */
  narrowed?(state: State, getNewIndex: (row: number) => number): State;
  /** Rows of the pool, labeled or not, that the state holds copies of. */
  getLandmarks?(state: State): Points | undefined;
  /** Each pool row's decision margin, for models where that is more informative than the confidence. */
  margins?(state: State, space: Space, progress: Progress): Promise<Float64Array>;
  /** The labeled rows before and after the transformation that the model learned, if it learns one. */
  transformed?(state: State, space: Space): { before: Points; after: Points };
}

/** A model's implementation, without its `Method` descriptor. */
export type Learner<S extends Schema = Schema, State = unknown> = Omit<Model<S, State>, keyof Method>;
