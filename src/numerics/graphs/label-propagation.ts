import type { Progress } from '../../common/parallel.ts';
import { computeSum } from '../arrays.ts';
import { computeDegrees, type Graph } from './graph.ts';

const TOLERANCE = 1e-10;
/** A row's scores are final if their sum is at least this fraction of the maximum, and so far above `TOLERANCE`. */
const MIN_RELATIVE_SCORE = 1e-4;
/** Inflow whose logarithm is this far below the maximum is deferred to a later pass. */
const NEGLIGIBLE_LOG_RATIO = 50;
const MAX_ITERATION_COUNT = 50_000;

/** Each row's score for each class, as fractions that sum to 1. A row unreachable from any label has zeros. */
export type ClassScores = Float64Array;

/**
 * Solves F = alpha S F + Y, where S is the normalised graph. Far from the labels F falls below any tolerance, and then
 * underflows float64. So each pass finalizes only the rows whose scores are accurate, and the next pass solves for
 * the rest at a new scale. A row's scores are stored as fractions, with the logarithm of their sum.
 */
class LabelPropagation {
  readonly scores: ClassScores;
  private readonly graph: Graph;
  private readonly classes: number;
  /** `alpha S`, for each edge. */
  private readonly normalizedWeights: Float64Array;
  private readonly isFinal: Uint8Array;
  /** The input to each non-final row from the labels and the final rows, in units of `exp(inflowLog)`. */
  private readonly inflow: Float64Array;
  private readonly inflowLog: Float64Array;
  private readonly frontier = new Set<number>();
  /** The rows of the current pass, expanded by one hop each iteration. `vectors` are indexed by position in this. */
  private active: number[] = [];
  private readonly activeIndexByRow: Int32Array;
  private readonly vectors: Float64Array[];

  constructor(graph: Graph, degree: Float64Array, classes: number, alpha: number) {
    const { starts, rows, weights } = graph;
    const size = degree.length;
    this.graph = graph;
    this.classes = classes;
    this.normalizedWeights = new Float64Array(weights.length);
    for (let row = 0; row < size; row++) {
      for (let edgeIndex = starts[row]; edgeIndex < starts[row + 1]; edgeIndex++)
        this.normalizedWeights[edgeIndex] =
          (alpha * weights[edgeIndex]) / Math.sqrt(degree[row] * degree[rows[edgeIndex]]);
    }
    [this.scores, this.inflow] = [0, 0].map(() => new Float64Array(size * classes));
    this.vectors = [0, 0, 0, 0].map(() => new Float64Array(size * classes + 3));
    this.inflowLog = new Float64Array(size).fill(-Infinity);
    this.isFinal = new Uint8Array(size);
    this.activeIndexByRow = new Int32Array(size).fill(-1);
  }

  /** Adds `exp(logScale)` times `fractions` to the row's inflow. */
  addInflow(row: number, fractions: Float64Array, logScale: number): void {
    const { inflow, inflowLog, classes } = this;
    const max = Math.max(logScale, inflowLog[row]);
    const [oldFactor, newFactor] = [Math.exp(inflowLog[row] - max), Math.exp(logScale - max)];
    for (let classIndex = 0; classIndex < classes; classIndex++)
      inflow[row * classes + classIndex] =
        oldFactor * inflow[row * classes + classIndex] + newFactor * fractions[classIndex];
    inflowLog[row] = max;
    this.frontier.add(row);
  }

  /** Fixes the scores of `finalRows`, and propagates them to their non-final neighbours. */
  finalizeRows(finalRows: readonly { row: number; shares: Float64Array; log: number }[]): void {
    const { starts, rows } = this.graph;
    for (const { row, shares: fractions } of finalRows) {
      this.scores.set(fractions, row * this.classes);
      this.isFinal[row] = 1;
      this.frontier.delete(row);
    }
    for (const { row, shares: fractions, log: logScale } of finalRows) {
      for (let edgeIndex = starts[row]; edgeIndex < starts[row + 1]; edgeIndex++)
        if (!this.isFinal[rows[edgeIndex]])
          this.addInflow(rows[edgeIndex], fractions, logScale + Math.log(this.normalizedWeights[edgeIndex]));
    }
  }

  propagateScores(progress: Progress): void {
    const { classes, inflow, inflowLog, activeIndexByRow } = this;
    const [solution, residual] = this.vectors;
    for (let finalizedCount = 0; this.frontier.size; progress(finalizedCount / activeIndexByRow.length)) {
      const scale = [...this.frontier].reduce((max, row) => Math.max(max, inflowLog[row]), -Infinity);
      this.active = [...this.frontier].filter((row) => inflowLog[row] > scale - NEGLIGIBLE_LOG_RATIO);
      this.active.forEach((row, activeIndex) => {
        activeIndexByRow[row] = activeIndex;
        const inflowFactor = Math.exp(inflowLog[row] - scale);
        for (let classIndex = 0; classIndex < classes; classIndex++)
          residual[activeIndex * classes + classIndex] = inflowFactor * inflow[row * classes + classIndex];
      });
      this.runConjugateGradients();

      const solved = this.active.map((row, activeIndex) => {
        const scores = solution
          .slice(activeIndex * classes, (activeIndex + 1) * classes)
          .map((score) => Math.max(0, score));
        return { row, scores, total: computeSum(scores) };
      });
      const minTotal = MIN_RELATIVE_SCORE * solved.reduce((max, { total }) => Math.max(max, total), 0);
      const accurateRows = solved.filter(({ total }) => total >= minTotal);
      this.finalizeRows(
        accurateRows.map(({ row, scores, total }) => ({
          row,
          shares: scores.map((score) => score / total),
          log: scale + Math.log(total),
        })),
      );
      for (const row of this.active) activeIndexByRow[row] = -1;
      for (const vector of this.vectors) vector.fill(0, 0, this.active.length * classes);
      finalizedCount += accurateRows.length;
    }
  }

  /** `image = (I - alpha S) direction` on the active rows, four classes at a time so that the sums stay in registers. */
  private applyGraph(direction: Float64Array, image: Float64Array): void {
    const { active, activeIndexByRow, normalizedWeights, classes } = this;
    const { starts, rows } = this.graph;
    for (let activeIndex = 0; activeIndex < active.length; activeIndex++) {
      const [first, end] = [starts[active[activeIndex]], starts[active[activeIndex] + 1]];
      for (let classIndex = 0; classIndex < classes; classIndex += 4) {
        const to = activeIndex * classes + classIndex;
        let a = direction[to];
        let b = direction[to + 1];
        let c = direction[to + 2];
        let d = direction[to + 3];
        for (let edgeIndex = first; edgeIndex < end; edgeIndex++) {
          const neighborIndex = activeIndexByRow[rows[edgeIndex]];
          if (neighborIndex < 0) continue;
          const from = neighborIndex * classes + classIndex;
          a -= normalizedWeights[edgeIndex] * direction[from];
          b -= normalizedWeights[edgeIndex] * direction[from + 1];
          c -= normalizedWeights[edgeIndex] * direction[from + 2];
          d -= normalizedWeights[edgeIndex] * direction[from + 3];
        }
        // Values written past the last class are overwritten by the next row.
        image[to] = a;
        image[to + 1] = b;
        image[to + 2] = c;
        image[to + 3] = d;
      }
    }
  }

  /** All classes take the same steps, so that stopping early cannot favour one of them. */
  private runConjugateGradients(): void {
    const { active, activeIndexByRow, isFinal, classes } = this;
    const { starts, rows } = this.graph;
    const [solution, residual, direction, image] = this.vectors;
    direction.set(residual.subarray(0, active.length * classes));
    let squared = computeSum(residual.subarray(0, active.length * classes).map((value) => value * value));
    const targetSquared = squared * TOLERANCE * TOLERANCE;
    for (let step = 0, expandedCount = 0; step < MAX_ITERATION_COUNT && squared > targetSquared; step++) {
      for (const activeCount = active.length; expandedCount < activeCount; expandedCount++) {
        for (
          let edgeIndex = starts[active[expandedCount]];
          edgeIndex < starts[active[expandedCount] + 1];
          edgeIndex++
        ) {
          if (!isFinal[rows[edgeIndex]] && activeIndexByRow[rows[edgeIndex]] < 0)
            activeIndexByRow[rows[edgeIndex]] = active.push(rows[edgeIndex]) - 1;
        }
      }
      const length = active.length * classes;
      this.applyGraph(direction, image);
      let curvature = 0;
      for (let i = 0; i < length; i++) curvature += direction[i] * image[i];
      const [previousSquared, stepSize] = [squared, squared / curvature];
      squared = 0;
      for (let i = 0; i < length; i++) {
        solution[i] += stepSize * direction[i];
        residual[i] -= stepSize * image[i];
        squared += residual[i] * residual[i];
      }
      const beta = squared / previousSquared;
      for (let i = 0; i < length; i++) direction[i] = residual[i] + beta * direction[i];
    }
  }
}

export interface PropagationRule {
  /** The fraction of a row's score that comes from its neighbours. Below 1. */
  readonly alpha: number;
  /** Whether labels are hard constraints rather than soft ones. */
  readonly clamped: boolean;
}

export function propagateLabels(
  graph: Graph,
  classOf: Int32Array,
  classes: number,
  { alpha, clamped }: PropagationRule,
  progress: Progress,
): ClassScores {
  const degree = computeDegrees(graph);
  const propagation = new LabelPropagation(graph, degree, classes, alpha);
  const labels = [...classOf].flatMap((classIndex, row) =>
    classIndex < 0 ? [] : { row, shares: new Float64Array(classes).fill(1, classIndex, classIndex + 1) },
  );
  // In the normalised graph, a harmonic score of 1 is the square root of the degree.
  if (clamped) propagation.finalizeRows(labels.map((label) => ({ ...label, log: Math.log(degree[label.row]) / 2 })));
  else for (const { row, shares: fractions } of labels) propagation.addInflow(row, fractions, 0);
  propagation.propagateScores(progress);
  return propagation.scores;
}
