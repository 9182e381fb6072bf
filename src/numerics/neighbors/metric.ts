import { resolveSettings } from '../../common/method.ts';
import { computeQuantile, createIndexRange } from '../arrays.ts';
import type { DistanceKernel, PairCost } from '../distances/distance.ts';
import { type DistanceChoice, getDistance, getPairCost } from '../distances/index.ts';
import { type Address, createKernels, type Kernels, reserveMemory, roundUp } from '../kernels/kernels.ts';
import { computeMedianRow, getEvenlySpacedRows, getPointRow, type Points } from '../points.ts';

/** The address of the centre that sketches are relative to. The distance's scratch row and the records follow it. */
const CENTRE_ADDRESS: Address = 64;
/** Distances slower than `seconds` are memoized in pools of up to `rows` rows, unless the distance `hasMeans`. */
const MEMO_THRESHOLDS = { seconds: 1e-6, rows: 3000 };

/**
 * Points loaded into WebAssembly memory, with a distance. Other points can be appended as temporary rows.
 * Synchronous and single-threaded: `Space` distributes large searches over several threads.
 */
export class Metric {
  readonly kernels: Kernels = createKernels();
  readonly distance: DistanceKernel;
  readonly cost: PairCost;
  readonly size: number;
  /** The indices of all rows except the temporary ones. */
  readonly pool: Int32Array;
  /** Bounds are squared distances times this. */
  readonly boundScale: number;
  /** The object that last laid out the scratch memory after the records. */
  scratchOwner: object | undefined;

  private readonly width: number;
  private readonly paddedWidth: number;
  private readonly recordBytes: number;
  private readonly firstRecord: Address;
  private readonly unit: number;
  /** For each pair: 0 if unknown, its squared distance, or the negated limit that it is known to exceed. */
  private readonly memo: Float64Array | undefined;
  private rowCount = 0;

  constructor(points: Points, choice: DistanceChoice) {
    const method = getDistance(choice);
    this.size = points.count;
    this.pool = createIndexRange(points.count);
    this.width = points.width;
    this.paddedWidth = roundUp(points.width, 8);
    const valueBytes = 8 * this.paddedWidth;
    this.distance = method.bind(
      this.kernels,
      points,
      CENTRE_ADDRESS + valueBytes,
      resolveSettings(method, choice.settings),
    );
    this.cost = getPairCost(choice, points);
    if (!method.hasMeans && this.cost.exact > MEMO_THRESHOLDS.seconds && this.size <= MEMO_THRESHOLDS.rows)
      this.memo = new Float64Array((this.size * (this.size + 1)) / 2);
    this.recordBytes = valueBytes + this.distance.sketchBytes;
    this.firstRecord = CENTRE_ADDRESS + 2 * valueBytes + 64;
    this.writeRows(points, 0);
    new Float64Array(this.kernels.memory.buffer, CENTRE_ADDRESS, points.width).set(computeMedianRow(points));
    // Typical rows get a norm near 1, the middle of float32's range.
    const norms = getEvenlySpacedRows(points, 15).map((row) =>
      this.kernels.euclideanSquared(this.getRowAddress(row), CENTRE_ADDRESS, this.width),
    );
    this.unit =
      1 /
      Math.sqrt(
        computeQuantile(
          norms.filter((norm) => norm > 1e-200),
          0.5,
        ) ?? 1,
      );
    this.boundScale = this.unit * this.unit;
    this.updateSketchesFrom(0);
  }

  /** The first byte past the records. */
  get scratch(): Address {
    return this.getRowAddress(this.rowCount);
  }

  getRowAddress(row: number): Address {
    return this.firstRecord + row * this.recordBytes;
  }

  /** Exact up to `limit`. If the distance exceeds `limit`, any value above `limit` may be returned. */
  computeSquaredDistance(a: number, b: number, limit = Infinity): number {
    const { memo } = this;
    if (!memo || a >= this.size || b >= this.size)
      return this.distance.squared(this.getRowAddress(a), this.getRowAddress(b), limit);
    const pair = a > b ? (a * (a + 1)) / 2 + b : (b * (b + 1)) / 2 + a;
    if (memo[pair] > 0) return memo[pair];
    if (-memo[pair] >= limit && limit > 0) return Infinity;
    const squared = this.distance.squared(this.getRowAddress(a), this.getRowAddress(b), limit);
    memo[pair] = squared > limit ? -limit : squared;
    return squared;
  }

  /** Replaces the temporary rows with `temporaryPoints`, and returns their row indices. */
  loadTemporaryRows(temporaryPoints: Points): Int32Array {
    this.writeRows(temporaryPoints, this.size);
    this.updateSketchesFrom(this.size);
    return createIndexRange(temporaryPoints.count).map((index) => index + this.size);
  }

  /** Subtracts a typical row from every row, so that means of a small signal on a large offset lose no precision. */
  moveToOrigin(): void {
    for (let row = 0; row < this.rowCount; row++)
      this.kernels.mix(this.getRowAddress(row), 1, CENTRE_ADDRESS, -1, this.paddedWidth);
    new Float64Array(this.kernels.memory.buffer, CENTRE_ADDRESS, this.width).fill(0);
  }

  /** Moves `row` by `fraction` of the way to `towards`. Call `updateSketch` on it before computing its bounds again. */
  interpolateRow(row: number, towards: number, fraction: number): void {
    this.kernels.mix(this.getRowAddress(row), 1 - fraction, this.getRowAddress(towards), fraction, this.paddedWidth);
  }

  updateSketch(row: number): void {
    this.distance.sketch(this.getRowAddress(row), CENTRE_ADDRESS, this.unit);
    this.scratchOwner = undefined;
  }

  private writeRows(points: Points, firstRow: number): void {
    this.rowCount = firstRow + points.count;
    this.scratchOwner = undefined;
    const memory = new Float64Array(reserveMemory(this.kernels, this.scratch));
    for (let row = 0; row < points.count; row++) {
      const start = this.getRowAddress(firstRow + row) / 8;
      memory.set(getPointRow(points, row), start);
      for (let column = this.width; column < this.paddedWidth; column++) memory[start + column] = 0;
    }
  }

  private updateSketchesFrom(firstRow: number): void {
    for (let row = firstRow; row < this.rowCount; row++) this.updateSketch(row);
  }
}
