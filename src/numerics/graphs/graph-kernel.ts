import { type Progress, scaleProgress } from '../../common/parallel.ts';
import { computeSum } from '../arrays.ts';
import { invertCholeskyFactor } from '../linear/cholesky.ts';
import {
  addScaled,
  addToDiagonal,
  computeColumnDots,
  computeRowDots,
  getRowRange,
  type Matrix,
} from '../linear/matrix.ts';
import { mapBlocks } from '../linear/singular.ts';
import type { Space } from '../neighbors/space.ts';
import { gatherPoints, type Points } from '../points.ts';
import { Random } from '../random.ts';
import { computeKernelMatrix, type Kernel } from '../svm/kernel.ts';
import { computePoolMoments } from '../svm/pool-moments.ts';
import { computeDegrees } from './graph.ts';
import { buildRankedGraph, mixNeighbors } from './ranked-graph.ts';

export const LANDMARK_COUNT = 500;
/** The weight of the penalty on a function's differences between neighbours. */
const SMOOTHNESS = 30;
const JITTER = 1e-4;
/**
 * `plain` weights the plain Gaussian kernel, which lets a label override its neighbours, and `gammaFactor` scales
 * gamma. A series of a rare class has neighbours at any distance, so on imbalanced data the graph gets little weight.
 */
const DEFAULT_KERNEL_PARAMETERS = { plain: 0.1, gammaFactor: 0.5 };
const IMBALANCED_KERNEL_PARAMETERS = { plain: 10, gammaFactor: 0.15 };
const BLOCK_ROWS = 1024;

/**
 * A kernel under which series are similar if they are close in the pool's graph (Sindhwani, Niyogi and Belkin 2005).
 * It is built from Gaussians at a few landmarks, so its cost is linear in the pool size and it extends to new series.
 */
export interface GraphKernel {
  readonly gaussian: Kernel;
  readonly plain: number;
  readonly landmarks: Points;
  /** Maps Gaussians at the landmarks to coordinates whose dot products are the smooth part of the kernel. */
  readonly factor: Matrix;
}

/** Reads the landmarks' Gaussians at `points`. They are cached with `points`, unless it exceeds `space.sampleSize`. */
export async function createLandmarkValueReader(
  space: Space,
  { gaussian, landmarks }: Pick<GraphKernel, 'gaussian' | 'landmarks'>,
  points: Points,
): Promise<(first: number, count: number) => Matrix> {
  const evaluateBlock = (block: Points) => computeKernelMatrix(gaussian, block, landmarks);
  if (points.count > space.sampleSize)
    return (first, count) => evaluateBlock(getRowRange(points, first, first + count));
  const allValues = await space.getOrCompute(
    'landmark values',
    () => mapBlocks(points, landmarks.count, evaluateBlock),
    points,
  );
  return (first, count) => getRowRange(allValues, first, first + count);
}

/** For a large pool, the kernel is built from its sample. */
export function buildGraphKernel(pool: Space, progress: Progress): Promise<GraphKernel> {
  return pool.getOrCompute('graph kernel', async () => {
    const space = pool.getSample();
    const { points } = space;
    const graph = await buildRankedGraph(space, scaleProgress(progress, 0, 0.5));
    const { means, variances } = await computePoolMoments(space);
    const shapeVariance = computeSum(variances.subarray(0, points.width - computeSum(points.levels ?? [])));
    const { plain, gammaFactor } = points.lopsided ? IMBALANCED_KERNEL_PARAMETERS : DEFAULT_KERNEL_PARAMETERS;
    const gaussian = { centre: means, gamma: gammaFactor / (shapeVariance || computeSum(variances) || 1) };
    const landmarks = gatherPoints(points, new Random(0).drawPermutation(space.size).subarray(0, LANDMARK_COUNT));
    const values = (await createLandmarkValueReader(space, { gaussian, landmarks }, points))(0, space.size);

    const degreeRoots = computeDegrees(graph).map(Math.sqrt);
    const penalty = addToDiagonal(computeKernelMatrix(gaussian, landmarks, landmarks), JITTER);
    for (let first = 0; first < space.size; first += BLOCK_ROWS) {
      const roughness = mixNeighbors(
        graph,
        values,
        1,
        (row, neighbor) => -1 / (degreeRoots[row] * degreeRoots[neighbor]),
        [first, Math.min(BLOCK_ROWS, space.size - first)],
      );
      addScaled(penalty.values, SMOOTHNESS, computeColumnDots(roughness, roughness).values);
      progress(0.5 + (0.5 * first) / space.size);
    }
    return { gaussian, plain, landmarks, factor: invertCholeskyFactor(penalty) };
  });
}

/** The Gram matrix of `rows` of the pool, and their coordinates in the kernel's smooth part. */
export function computeGramMatrix(
  space: Space,
  kernel: GraphKernel,
  rows: Int32Array,
): { gram: Matrix; coordinates: Matrix } {
  const items = gatherPoints(space.points, rows);
  const coordinates = computeRowDots(computeKernelMatrix(kernel.gaussian, items, kernel.landmarks), kernel.factor);
  const gram = computeRowDots(coordinates, coordinates);
  addScaled(gram.values, kernel.plain, computeKernelMatrix(kernel.gaussian, items, items).values);
  return { gram, coordinates };
}
