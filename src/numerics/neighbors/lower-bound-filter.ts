import { type Address, reserveMemory, roundUp } from '../kernels/kernels.ts';
import type { Metric } from './metric.ts';

const BLOCK_ROWS = 32;

/**
 * Lower bounds from query rows to a fixed list of references, one block at a time. The bounds prune most pairs, and
 * the caller measures the rest exactly. A reference's index in the list is its column.
 */
export class LowerBoundFilter {
  /** The current query's bounds, in the metric's `boundScale`. Set one to infinity to exclude its column. */
  bounds = new Float32Array();
  /** The columns from the latest call of a `find` method. */
  foundColumns = new Int32Array();

  private readonly metric: Metric;
  private readonly references: Int32Array;
  /** A value for each column, for `divideBounds` or `findBelowColumnValues`. */
  private readonly values: Float64Array;
  private valuesInMemory = new Float32Array();
  private readonly columns: number;
  private addresses = { list: 0, values: 0, packed: 0, block: 0 };
  private currentBoundsAddress: Address = 0;

  constructor(metric: Metric, references: Int32Array, values: Float64Array = new Float64Array()) {
    this.metric = metric;
    this.references = references;
    this.values = values;
    this.columns = roundUp(references.length, 8);
  }

  /** Reuses the metric's last filter if its arguments are equal, which avoids repacking for each part of a search. */
  static getOrCreate(metric: Metric, references: Int32Array, values?: Float64Array): LowerBoundFilter {
    const last = metric.scratchOwner;
    const areArraysEqual = (a: ArrayLike<number>, b: ArrayLike<number> = []) => {
      for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
      return a.length === b.length;
    };
    const reusable =
      last instanceof LowerBoundFilter &&
      areArraysEqual(last.references, references) &&
      areArraysEqual(last.values, values);
    return reusable ? last : new LowerBoundFilter(metric, references, values);
  }

  /** Makes each query the current one in turn. `visit` must not start another pass on the same metric. */
  forEachQuery(queries: ArrayLike<number>, visit: (query: number, position: number) => void): void {
    const { metric, columns } = this;
    if (metric.scratchOwner !== this) this.layOutMemory();
    for (let start = 0; start < queries.length; start += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, queries.length - start);
      const rows = roundUp(count, 4);
      for (let i = 0; i < rows; i++)
        this.foundColumns[i] = metric.getRowAddress(queries[start + Math.min(i, count - 1)]);
      metric.distance.bounds(
        this.addresses.list,
        rows,
        this.addresses.packed,
        this.references.length,
        this.addresses.block,
      );
      for (let i = 0; i < count; i++) {
        this.currentBoundsAddress = this.addresses.block + 4 * i * columns;
        this.bounds = new Float32Array(this.foundColumns.buffer as ArrayBuffer, this.currentBoundsAddress, columns);
        for (let unused = this.references.length; unused < columns; unused++) this.bounds[unused] = Infinity;
        visit(queries[start + i], start + i);
      }
    }
  }

  /** Finds the `k` smallest bounds, and returns their count. */
  findSmallestBounds(k: number): number {
    return this.metric.kernels.least(this.currentBoundsAddress, this.columns, k, this.addresses.list);
  }

  /** Finds every column that may lie within this squared distance, and returns how many there are. */
  findBelowLimit(limit: number): number {
    return this.metric.kernels.below(
      this.currentBoundsAddress,
      this.columns,
      limit * this.metric.boundScale,
      this.addresses.list,
    );
  }

  /** Divides each bound by `addend` plus its column's value. */
  divideBounds(addend: number): void {
    this.metric.kernels.divide(this.currentBoundsAddress, this.columns, this.addresses.values, addend);
  }

  /** Finds every column whose bound is under its own value, and returns how many there are. */
  findBelowColumnValues(): number {
    return this.metric.kernels.belowEach(
      this.currentBoundsAddress,
      this.columns,
      this.addresses.values,
      this.addresses.list,
    );
  }

  /** Loads a query's cached `bounds` instead of computing them. */
  restoreBounds(bounds: Float32Array): void {
    if (this.metric.scratchOwner !== this) this.layOutMemory();
    this.currentBoundsAddress = this.addresses.block;
    this.bounds = new Float32Array(this.foundColumns.buffer as ArrayBuffer, this.currentBoundsAddress, this.columns);
    this.bounds.set(bounds);
  }

  setValue(column: number, value: number): void {
    this.values[column] = value;
    if (this.metric.scratchOwner === this) this.valuesInMemory[column] = value;
  }

  private layOutMemory(): void {
    const { metric, columns, references } = this;
    const list = roundUp(metric.scratch, 64);
    const values = list + 4 * (columns + BLOCK_ROWS);
    const packed = values + 4 * columns;
    const block = packed + columns * metric.distance.packedBytes;
    const memory = reserveMemory(metric.kernels, block + 4 * BLOCK_ROWS * columns);
    this.addresses = { list, values, packed, block };
    this.foundColumns = new Int32Array(memory, list, columns + BLOCK_ROWS);
    for (let i = 0; i < references.length; i++) this.foundColumns[i] = metric.getRowAddress(references[i]);
    metric.distance.pack(list, references.length, packed);
    this.valuesInMemory = new Float32Array(memory, values, columns).fill(1);
    this.valuesInMemory.set(this.values);
    metric.scratchOwner = this;
  }
}
