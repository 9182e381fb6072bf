import type { Method, ResolvedSettings, Schema } from '../../common/method.ts';
import type { Address, Kernels } from '../kernels/kernels.ts';
import type { Points } from '../points.ts';

export type RowShape = Pick<Points, 'width' | 'channels'>;

/**
 * A distance, on records in the kernels' memory. A record is a row's float64 values, padded with zeros to a multiple
 * of 8, and then a sketch from which a lower bound on the squared distance is cheap.
 */
export interface DistanceKernel {
  readonly sketchBytes: number;
  /** The size in bytes of one packed reference. */
  readonly packedBytes: number;
  /** Sketches `(values - centre) * unit`, so bounds come out multiplied by `unit` squared. */
  sketch(record: Address, centre: Address, unit: number): void;
  pack(records: Address, count: number, packed: Address): void;
  /** Writes `rows` rows of bounds against `count` packed references. Rows are padded to a multiple of 8 columns. */
  bounds(records: Address, rows: number, packed: Address, count: number, out: Address): void;
  /** Exact up to `limit`. If the distance exceeds `limit`, any value above `limit` may be returned. */
  squared(a: Address, b: Address, limit: number): number;
}

/** Estimated seconds per pair on one core. */
export interface PairCost {
  /** For a pair in a search, where most pairs are pruned by the lower bound. */
  readonly searched: number;
  readonly exact: number;
}

export interface Distance<S extends Schema = Schema> extends Method<S> {
  /** Whether the mean of a set of series minimizes the distance to them, which centroid clustering requires. */
  readonly hasMeans: boolean;
  cost(shape: RowShape, settings: ResolvedSettings<S>): PairCost;
  /** `work` is a scratch buffer for one row plus 8 values. */
  bind(kernels: Kernels, points: Points, work: Address, settings: ResolvedSettings<S>): DistanceKernel;
}
