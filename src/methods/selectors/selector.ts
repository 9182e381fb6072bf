import type { Method, ResolvedSettings, Schema } from '../../common/method.ts';
import type { Progress } from '../../common/parallel.ts';
import type { Dendrogram } from '../../numerics/clustering/dendrogram.ts';
import type { DensityPeaks } from '../../numerics/clustering/density.ts';
import type { Cost, Workload } from '../../numerics/cost/cost.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import type { Random } from '../../numerics/random.ts';

export interface PickRequest {
  readonly space: Space;
  /** From 1 to the number of open rows. */
  readonly budget: number;
  /** Rows that have a label, and so cover their surroundings. */
  readonly labeled: Int32Array;
  /** 1 for each row that may be picked: neither labeled nor skipped. */
  readonly open: Uint8Array;
  /** Trains the model, and returns each row's margin. Absent until two classes are labeled. */
  margins?(progress?: Progress): Promise<Float64Array>;
  readonly random: Random;
  readonly progress: Progress;
}

/** The data for a chart that explains a selector's picks. */
export type SelectorExplanation =
  | ({ readonly kind: 'dendrogram' } & Dendrogram)
  | ({ readonly kind: 'decision graph'; readonly picks: number[] } & DensityPeaks);

export interface Selector<S extends Schema = Schema> extends Method<S> {
  /** It may consult the model, once two classes are labeled. */
  readonly consultsModel?: boolean;
  /** A smaller batch is a prefix of a larger one, so one run serves every budget. */
  readonly nested?: boolean;
  cost(workload: Workload, settings: ResolvedSettings<S>): Cost;
  /** Rows, best first. `pickBatch` drops repeats and rows that are not open, and fits the rest to the budget. */
  pick(request: PickRequest, settings: ResolvedSettings<S>): Promise<Iterable<number>>;
  explain?(request: PickRequest, settings: ResolvedSettings<S>): Promise<SelectorExplanation | undefined>;
}
