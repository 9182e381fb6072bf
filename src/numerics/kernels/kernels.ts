import { InputError } from '../../common/errors.ts';
import { binary } from './binary.generated.ts';

/** A byte position in the kernels' memory. */
export type Address = number;

/** The exports of `assembly/`, where each is described. */
export interface Kernels {
  readonly memory: WebAssembly.Memory;
  euclideanSquared(a: Address, b: Address, width: number): number;
  euclideanSketch(values: Address, padded: number, centre: Address, unit: number, sketch: Address): void;
  sumSegments(values: Address, padded: number, centre: Address, length: number, out: Address): void;
  euclideanPack(records: Address, sketchOffset: number, count: number, padded: number, panels: Address): void;
  euclideanBounds(
    records: Address,
    sketchOffset: number,
    rows: number,
    panels: Address,
    columns: number,
    padded: number,
    out: Address,
  ): void;
  dtwSketch(
    record: Address,
    length: number,
    channels: number,
    padded: number,
    radius: number,
    centre: Address,
    unit: number,
    scratch: Address,
  ): void;
  dtwBounds(
    records: Address,
    rows: number,
    references: Address,
    count: number,
    columns: number,
    padded: number,
    out: Address,
  ): void;
  dtwSquared(
    a: Address,
    b: Address,
    length: number,
    channels: number,
    radius: number,
    limit: number,
    scratch: Address,
  ): number;
  addMoments(row: Address, origin: Address, weight: number, width: number, first: Address, second: Address): void;
  weightedSquared(a: Address, b: Address, weights: Address, width: number, limit: number): number;
  mix(target: Address, targetFactor: number, other: Address, otherFactor: number, width: number): void;
  packColumns(
    matrix: Address,
    depth: number,
    columns: number,
    depthStride: number,
    columnStride: number,
    panels: Address,
  ): void;
  multiplyPanels(left: Address, rows: number, right: Address, columns: number, depth: number, out: Address): void;
  dot(a: Address, b: Address, count: number): number;
  rotate(a: Address, b: Address, cos: number, sin: number, count: number): void;
  gaussianExponents(
    dots: Address,
    rows: number,
    columns: number,
    leftNorms: Address,
    rightNorms: Address,
    gamma: number,
  ): void;
  exponentiate(values: Address, count: number): void;
  competeKernels(
    series: Address,
    length: number,
    gap: number,
    weights: Address,
    groups: number,
    scratch: Address,
    out: Address,
  ): void;
  ternaryShares(series: Address, length: number, gap: number, biases: Address, scratch: Address, out: Address): void;
  sortByCounting(keys: Address, count: number, out: Address): void;
  standardScores(values: Address, centres: Address, gains: Address, clip: number, count: number, out: Address): void;
  projectFour(rows: Address, depth: number, panels: Address, columns: number, out: Address): void;
  least(bounds: Address, columns: number, k: number, out: Address): number;
  below(bounds: Address, columns: number, limit: number, out: Address): number;
  belowEach(bounds: Address, columns: number, limits: Address, out: Address): number;
  divide(bounds: Address, columns: number, divisors: Address, addend: number): void;
}

const PAGE_BYTES = 65536;
let compiledModule: WebAssembly.Module | undefined;

/** An instance with a memory of its own, which is freed with it. */
export function createKernels(): Kernels {
  compiledModule ??= new WebAssembly.Module(binary);
  return new WebAssembly.Instance(compiledModule).exports as unknown as Kernels;
}

/** Grows `memory` to at least `end` bytes. Growing detaches any views created before the call. */
export function reserveMemory({ memory }: Kernels, end: Address): ArrayBuffer {
  const missingBytes = end - memory.buffer.byteLength;
  try {
    if (missingBytes > 0) memory.grow(Math.ceil(missingBytes / PAGE_BYTES));
  } catch {
    throw new InputError(
      `These series need ${(end / 2 ** 30).toFixed(1)} GB of working memory, which is not available. Use fewer or shorter series.`,
    );
  }
  return memory.buffer;
}

export function roundUp(count: number, multiple: number): number {
  return Math.ceil(count / multiple) * multiple;
}
