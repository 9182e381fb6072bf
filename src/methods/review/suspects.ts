import type { Progress } from '../../common/parallel.ts';
import { groupIndices } from '../../numerics/arrays.ts';
import { getDistance } from '../../numerics/distances/index.ts';
import {
  addToDiagonal,
  computeColumnMoments,
  createZeroMatrix,
  type Matrix,
  subtractFromRows,
} from '../../numerics/linear/matrix.ts';
import type { Neighbors } from '../../numerics/neighbors/search.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import { gatherPoints, getPointRow, type Points } from '../../numerics/points.ts';
import { findPeakIndex } from '../../numerics/signal/filters.ts';
import { computeKernelMatrix, computeMeanAndVariance } from '../../numerics/svm/kernel.ts';
import { encodeOneHot, solveRidge } from '../models/ridge.ts';

const VOTING_NEIGHBOR_COUNT = 10;
const SHOWN_NEIGHBOR_COUNT = 5;
/** Far larger than a classifier's, so that the regression cannot overfit a wrong label. */
const RIDGE = 0.5;
const GAMMA_FACTOR = 0.5;
/** The regression is cubic in the label count. Above this count, a nearest-neighbour vote is used. */
const MAX_REGRESSION_LABEL_COUNT = 2000;

export interface Suspect {
  readonly item: number;
  /** The class predicted for it from the other labels. */
  readonly rival: number;
  /** The nearest labeled series, nearest first. */
  readonly neighbors: number[];
}

function scoreByRegression(labeled: Points, oneHotLabels: Matrix): Matrix {
  const { centre, variance } = computeMeanAndVariance(labeled);
  const gram = addToDiagonal(computeKernelMatrix({ centre, gamma: GAMMA_FACTOR / variance }, labeled, labeled), RIDGE);
  return solveRidge(gram, subtractFromRows(oneHotLabels, computeColumnMoments(oneHotLabels).means), oneHotLabels)
    .leftOut;
}

function scoreByNeighborVote({ k, columns }: Neighbors, classOf: Int32Array, classes: number): Matrix {
  const votes = createZeroMatrix(classOf.length, classes);
  columns.forEach((other, index) => {
    if (other >= 0) votes.values[Math.floor(index / k) * classes + classOf[other]] += 1 / (1 + (index % k));
  });
  return votes;
}

/** Labels that disagree with their leave-one-out prediction, strongest first. A class's only label is excluded. */
export async function findSuspects(
  space: Space,
  rows: Int32Array,
  classOfRow: Int32Array,
  progress: Progress,
): Promise<Suspect[]> {
  const classOf = rows.map((row) => classOfRow[row]);
  const members = groupIndices(classOf);
  if (members.length < 2) return [];
  const labeled = gatherPoints(space.points, rows);
  const labeledNeighbors = await space.runWithPoints(labeled, (labeledSpace) =>
    labeledSpace.findNeighbors(VOTING_NEIGHBOR_COUNT, progress),
  );
  const scores =
    rows.length <= MAX_REGRESSION_LABEL_COUNT && getDistance(space.distance).hasMeans
      ? scoreByRegression(labeled, encodeOneHot(classOf, members.length))
      : scoreByNeighborVote(labeledNeighbors, classOf, members.length);
  const scoredSuspects = Array.from(classOf).flatMap((labeledClass, index) => {
    const score = getPointRow(scores, index);
    const bestClass = findPeakIndex(score, 0, score.length);
    const shownNeighbors = [
      ...labeledNeighbors.columns.subarray(
        index * VOTING_NEIGHBOR_COUNT,
        index * VOTING_NEIGHBOR_COUNT + SHOWN_NEIGHBOR_COUNT,
      ),
    ].filter((other) => other >= 0);
    // Class imbalance alone can make a common class outscore a rare one, even if the nearest label agrees.
    const isSupportedRareClass =
      members[labeledClass].length <= SHOWN_NEIGHBOR_COUNT && classOf[shownNeighbors[0]] === labeledClass;
    if (score[bestClass] <= score[labeledClass] || members[labeledClass].length === 1 || isSupportedRareClass)
      return [];
    const suspect = { item: rows[index], rival: bestClass, neighbors: shownNeighbors.map((other) => rows[other]) };
    return { suspect, doubt: score[bestClass] - 2 * score[labeledClass] };
  });
  return scoredSuspects.sort((a, b) => b.doubt - a.doubt).map(({ suspect }) => suspect);
}
