import { type Progress, scaleProgress } from '../../common/parallel.ts';
import { computeColumnMoments, getRowRange } from '../../numerics/linear/matrix.ts';
import { computePrincipalAxes, projectPoints } from '../../numerics/linear/singular.ts';
import { findSampleNeighbors } from '../../numerics/neighbors/sample-neighbors.ts';
import type { Neighbors } from '../../numerics/neighbors/search.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import { gatherPoints, getEvenlySpacedRows, type Points } from '../../numerics/points.ts';
import { Random } from '../../numerics/random.ts';

const EPOCH_COUNT = 400;
const NEGATIVE_SAMPLE_COUNT = 4;
/** The initial standard deviation and the maximum step, in units where neighbours converge to about 1 apart. */
const INITIAL_DEVIATION = 5;
const MAX_STEP_LENGTH = 4;
const PCA_SAMPLE_SIZE = 200;
/** A row outside the sample is interpolated from those neighbours within this map distance of its nearest one. */
const MAX_INTERPOLATION_DISTANCE = 3;

/** Initializes from the first two principal axes, to preserve the global structure. */
function computeInitialPositions(points: Points, random: Random): Float32Array {
  const { centre, axes } = computePrincipalAxes(gatherPoints(points, getEvenlySpacedRows(points, PCA_SAMPLE_SIZE)));
  const projected = projectPoints(points, { centre, axes: getRowRange(axes, 0, 2) });
  const deviation = Math.sqrt(computeColumnMoments(projected).variances[0]) || 1;
  return new Float32Array(2 * points.count).map((_, index) => {
    const value = index % 2 < projected.width ? projected.values[(index >> 1) * projected.width + (index % 2)] : 0;
    return INITIAL_DEVIATION * Math.max(-4, Math.min(4, value / deviation)) + random.drawUniform(-0.1, 0.1);
  });
}

/** Neighbours attract and negative samples repel, by the gradients of UMAP (McInnes et al. 2018) with a = b = 1. */
function optimizeLayout(positions: Float32Array, { k, columns }: Neighbors, random: Random, progress: Progress): void {
  const count = positions.length / 2;
  const negativeSamples = random.drawPermutation(count);
  for (let epoch = 0; epoch < EPOCH_COUNT; epoch++) {
    const learningRate = 1 - epoch / EPOCH_COUNT;
    // Nearer neighbours are sampled more often.
    const firstRank = Math.floor(k * random.drawUniform() ** 1.5);
    const offsets = Int32Array.from({ length: NEGATIVE_SAMPLE_COUNT }, () => random.drawInteger(count));
    for (let row = 0; row < count; row++) {
      const neighbor = columns[row * k + (row % 2 ? firstRank : (epoch + row) % k)];
      let x = positions[2 * row];
      let y = positions[2 * row + 1];
      if (neighbor >= 0) {
        const dx = x - positions[2 * neighbor];
        const dy = y - positions[2 * neighbor + 1];
        const attraction = Math.min(0.5, (2 * learningRate) / (1 + dx * dx + dy * dy));
        x -= attraction * dx;
        y -= attraction * dy;
        positions[2 * neighbor] += attraction * dx;
        positions[2 * neighbor + 1] += attraction * dy;
      }
      for (let sampleIndex = 0; sampleIndex < NEGATIVE_SAMPLE_COUNT; sampleIndex++) {
        const other = negativeSamples[(row + offsets[sampleIndex]) % count];
        const dx = x - positions[2 * other];
        const dy = y - positions[2 * other + 1];
        const squared = dx * dx + dy * dy + 1e-3;
        const repulsion =
          other === row
            ? 0
            : learningRate * Math.min(2 / (squared * (1 + squared)), MAX_STEP_LENGTH / Math.sqrt(squared));
        x += repulsion * dx;
        y += repulsion * dy;
      }
      positions[2 * row] = x;
      positions[2 * row + 1] = y;
    }
    progress(epoch / EPOCH_COUNT);
  }
}

function interpolatePositions(samplePositions: Float32Array, { k, columns }: Neighbors, random: Random): Float32Array {
  const positions = new Float32Array((2 * columns.length) / k);
  for (let row = 0; 2 * row < positions.length; row++) {
    const nearest = columns[row * k];
    let [x, y, total] = [0, 0, 0];
    for (let rank = 0; rank < k && columns[row * k + rank] >= 0; rank++) {
      const other = columns[row * k + rank];
      const [dx, dy] = [
        samplePositions[2 * other] - samplePositions[2 * nearest],
        samplePositions[2 * other + 1] - samplePositions[2 * nearest + 1],
      ];
      const weight = dx * dx + dy * dy < MAX_INTERPOLATION_DISTANCE ** 2 ? 1 / (1 + rank) : 0;
      x += weight * dx;
      y += weight * dy;
      total += weight;
    }
    positions[2 * row] = samplePositions[2 * nearest] + x / total + random.drawUniform(-0.1, 0.1);
    positions[2 * row + 1] = samplePositions[2 * nearest + 1] + y / total + random.drawUniform(-0.1, 0.1);
  }
  return positions;
}

/** An x and a y for each row, with similar rows near each other. Distances between groups are not meaningful. */
export function layOutMap(space: Space, progress: Progress): Promise<Float32Array> {
  return space.getOrCompute('map', async () => {
    const random = new Random(0);
    const { within, toSample } = await findSampleNeighbors(space, scaleProgress(progress, 0, 0.7));
    const positions = computeInitialPositions(space.getSample().points, random);
    optimizeLayout(positions, within, random, scaleProgress(progress, 0.7, 1));
    return toSample === within ? positions : interpolatePositions(positions, toSample, random);
  });
}
