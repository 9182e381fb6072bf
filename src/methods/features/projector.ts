import { createKernels, reserveMemory, roundUp } from '../../numerics/kernels/kernels.ts';
import { createZeroMatrix, type Matrix } from '../../numerics/linear/matrix.ts';
import { getPointRow } from '../../numerics/points.ts';
import { MAX_STANDARD_SCORE, type Scaling } from './reduction.ts';

/** Rescales feature rows and projects them to a few dimensions, in float32. Each row's result is independent. */
export class Projector {
  private readonly kernels = createKernels();
  private readonly depth: number;
  private readonly columns: number;
  private readonly row: Float64Array;
  private readonly out: Float32Array;
  private readonly addresses: Record<'centres' | 'gains' | 'scores' | 'panels', number>;

  constructor({ centres, gains, weights }: Scaling, map: Matrix) {
    const depth = roundUp(centres.length, 4);
    const paddedCount = roundUp(map.count, 8);
    this.depth = depth;
    this.columns = map.count;
    this.addresses = { centres: 8 * depth, gains: 16 * depth, scores: 24 * depth, panels: 40 * depth };
    const outAddress = this.addresses.panels + 4 * depth * paddedCount;
    const memory = reserveMemory(this.kernels, outAddress + 16 * paddedCount);
    this.row = new Float64Array(memory, 0, depth);
    this.out = new Float32Array(memory, outAddress, 4 * paddedCount);
    new Float64Array(memory, this.addresses.centres).set(centres);
    new Float64Array(memory, this.addresses.gains).set(gains);
    const panels = new Float32Array(memory, this.addresses.panels);
    for (let column = 0; column < map.count; column++) {
      const [mapRow, start] = [getPointRow(map, column), (column >> 3) * 8 * depth + (column & 7)];
      for (let index = 0; index < mapRow.length; index++) panels[start + 8 * index] = mapRow[index] * weights[index];
    }
  }

  /** `writeFeatures` fills in the features of each row in turn. */
  projectRows(count: number, writeFeatures: (item: number, row: Float64Array) => void): Matrix {
    const { kernels, depth, columns, row, out, addresses } = this;
    const result = createZeroMatrix(count, columns);
    const paddedCount = out.length / 4;
    for (let first = 0; first < count; first += 4) {
      const batchSize = Math.min(4, count - first);
      for (let i = 0; i < batchSize; i++) {
        writeFeatures(first + i, row);
        kernels.standardScores(
          0,
          addresses.centres,
          addresses.gains,
          MAX_STANDARD_SCORE,
          depth,
          addresses.scores + 4 * depth * i,
        );
      }
      kernels.projectFour(addresses.scores, depth, addresses.panels, paddedCount, out.byteOffset);
      for (let i = 0; i < batchSize; i++)
        result.values.set(out.subarray(i * paddedCount, i * paddedCount + columns), (first + i) * columns);
    }
    return result;
  }
}
