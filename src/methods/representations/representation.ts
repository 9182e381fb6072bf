import type { Method, ResolvedSettings, Schema } from '../../common/method.ts';
import type { Executor, Progress } from '../../common/parallel.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import type { Points } from '../../numerics/points.ts';

export interface ExecutionContext {
  readonly seed: number;
  readonly executor: Executor;
  readonly progress: Progress;
}

/** The size of a pool whose series are resampled to their common length. */
export interface PoolShape extends Omit<Points, 'values'>, Pick<SeriesSet, 'kind' | 'named'> {
  /** Its samples are read by range, and are not in memory. */
  readonly isLazy?: boolean;
}

export interface RepresentationCost {
  readonly seconds: number;
  /** The shape of an output row. */
  readonly width: number;
  readonly channels: number;
  /** The memory of the rows and of any copy of the samples. */
  readonly bytes: number;
}

export interface FittedRepresentation<State> {
  readonly state: State;
  /** The pool's transformed rows, if fitting computed them anyway. */
  readonly points?: Points;
}

/** Turns series into rows of numbers. `State` is plain data, learned from the pool and reused on unseen series. */
export interface Representation<S extends Schema = Schema, State = unknown> extends Method<S> {
  /** It is invariant to offset and amplitude, so summaries plot standardised series. */
  readonly ignoresLevel?: boolean;
  /** Its values have no order in time, so they cannot be warped. */
  readonly unordered?: boolean;
  /** A series' values, or at least its waveform, can be reconstructed from its row. */
  readonly invertible?: boolean;
  /** It depends on the seed, and takes long enough to be worth storing. */
  readonly learned?: boolean;
  cost(pool: PoolShape): RepresentationCost;
  fit(
    pool: SeriesSet,
    settings: ResolvedSettings<S>,
    context: ExecutionContext,
  ): FittedRepresentation<State> | Promise<FittedRepresentation<State>>;
  transform(series: SeriesSet, state: State, context: ExecutionContext): Points | Promise<Points>;
}
