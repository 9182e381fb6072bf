import type { ResolvedSettings, Schema } from '../../common/method.ts';
import type { Progress } from '../../common/parallel.ts';
import type { Cost, Workload } from '../../numerics/cost/cost.ts';
import type { Matrix } from '../../numerics/linear/matrix.ts';
import { mapBlocks } from '../../numerics/linear/singular.ts';
import { gatherPoints, getPointRow, type Points } from '../../numerics/points.ts';
import { computeKernelMatrix, computeMeanAndVariance, type Kernel } from '../../numerics/svm/kernel.ts';
import { type BinarySvm, classifyByVote, findSupportRows, type Penalty } from '../../numerics/svm/machines.ts';
import type { MarginDecisions } from './margin-model.ts';
import type { Examples } from './one-nn.ts';
import { GRID_FIT_COUNT, searchGrid } from './svm-grid-search.ts';

/** C, for data of variance 1 in the kernel's space. */
const DEFAULT_C = 10;
/** Gamma, for data of variance 1. */
const DEFAULT_GAMMA = 1;

export const svmSettings = {
  kernel: {
    kind: 'choice',
    name: 'Kernel',
    about: 'RBF draws curved boundaries, and linear straight ones.',
    default: 'rbf',
    options: ['rbf', 'linear'],
  },
  c: {
    kind: 'number',
    name: 'C',
    about: 'The cost of a misjudged label. Larger values follow the labels more closely.',
    default: undefined,
    min: 1e-100,
    max: 1e100,
  },
  gamma: {
    kind: 'number',
    name: 'Gamma',
    about: 'How quickly a label’s influence falls with distance, for RBF.',
    default: undefined,
    min: 1e-200,
    max: 1e200,
  },
  tune: {
    kind: 'choice',
    name: 'Tuning',
    about: 'Whether C and gamma, unless given, are searched by five-fold cross-validation.',
    default: 'none',
    options: ['none', 'grid'],
  },
  weights: {
    kind: 'choice',
    name: 'Class weights',
    about: 'Balanced makes a rare class count as much as a common one.',
    default: 'none',
    options: ['none', 'balanced'],
  },
} as const satisfies Schema;

export type SvmSettings = ResolvedSettings<typeof svmSettings>;

export interface SvmParameters extends Penalty {
  readonly kernel: Kernel;
}

/** Uses `c` and `gamma` if they are set, and otherwise derives them from the variance of `sample`. */
export function deriveSvmParameters(sample: Points, { kernel, c, gamma, weights }: SvmSettings): SvmParameters {
  const { centre, variance } = computeMeanAndVariance(sample);
  const balanced = weights === 'balanced';
  if (kernel === 'linear') return { kernel: { centre }, c: c ?? DEFAULT_C / variance, balanced };
  return { kernel: { centre, gamma: gamma ?? DEFAULT_GAMMA / variance }, c: c ?? DEFAULT_C, balanced };
}

export function tuneSvmParameters(
  start: SvmParameters,
  items: Points,
  classOf: Int32Array,
  settings: SvmSettings,
): SvmParameters {
  const scaleKernelGamma = (factor: number) => ({
    ...start.kernel,
    gamma: start.kernel.gamma && factor * start.kernel.gamma,
  });
  const tunable = {
    gamma: start.kernel.gamma !== undefined && settings.gamma === undefined,
    c: settings.c === undefined,
  };
  const best = searchGrid(
    (factor) => computeKernelMatrix(scaleKernelGamma(factor), items, items),
    classOf,
    start,
    tunable,
  );
  return { ...start, kernel: scaleKernelGamma(best.gamma), c: best.c * start.c };
}

export function estimateSvmCost(
  { count, unseen, width, labels, classes, rounds }: Workload,
  { tune }: SvmSettings,
): Cost {
  const solveSeconds =
    (rounds / 3 + (tune === 'grid' ? GRID_FIT_COUNT : 1)) * labels * labels * (3e-8 + 2e-9 * classes);
  const predictSeconds = (count + unseen + labels) * labels * (width * 1.5e-10 + 1e-8 + classes * 1e-9);
  return { seconds: solveSeconds + predictSeconds, bytes: 24 * labels * labels };
}

export interface SvmClassifier {
  readonly examples: Examples;
  /** The training rows, in the order that the machines number them. */
  readonly rows: Int32Array;
  /** From the machines' class numbers to the caller's. */
  readonly classNumbers: Int32Array;
  readonly kernel: Kernel;
  readonly machines: readonly BinarySvm[];
}

export function listClassNumbers(rows: Int32Array, classOf: Int32Array): Int32Array {
  return Int32Array.from(new Set(rows.map((row) => classOf[row])));
}

/** The kernel values of some rows of the pool against a block of points. */
export type KernelRows = (rows: Int32Array, block: Points, first: number) => Float64Array[];

export function computeSvmDecisions(
  { machines, rows, classNumbers }: SvmClassifier,
  points: Points,
  getKernelRows: KernelRows,
  progress: Progress,
): MarginDecisions {
  const support = findSupportRows(machines);
  const classOf = new Int32Array(points.count);
  const margins = mapBlocks(points, 1, (block, first): Matrix => {
    const valuesByTrainingIndex: Float64Array[] = [];
    for (const [i, values] of getKernelRows(
      support.map((trainingIndex) => rows[trainingIndex]),
      block,
      first,
    ).entries())
      valuesByTrainingIndex[support[i]] = values;
    const voteResult = classifyByVote(machines, valuesByTrainingIndex, block.count);
    classOf.set(
      voteResult.classOf.map((classIndex) => classNumbers[classIndex]),
      first,
    );
    progress((first + block.count) / points.count);
    return { ...block, width: 1, values: voteResult.margins };
  });
  // A margin of 0 gives a confidence of 0.5, and a margin of 1, the edge of the soft margin, gives 0.88.
  return {
    classOf,
    margins: margins.values,
    confidence: margins.values.map((margin) => 1 / (1 + Math.exp(-2 * margin))),
  };
}

/** For a classifier that was trained on the output of `mapPoints`. */
export function computeMappedDecisions(
  mapPoints: (points: Points) => Points,
  state: SvmClassifier,
  pool: Points,
  points: Points,
  progress: Progress,
): MarginDecisions {
  let support: Points | undefined;
  const getKernelRows = (rows: Int32Array, block: Points) => {
    support ??= mapPoints(gatherPoints(pool, rows));
    const matrix = computeKernelMatrix(state.kernel, support, mapPoints(block));
    return Array.from(rows, (_, i) => getPointRow(matrix, i));
  };
  return computeSvmDecisions(state, points, getKernelRows, progress);
}
