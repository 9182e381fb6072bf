import { type Executor, ignoreProgress, type Progress, type Task } from '../../common/parallel.ts';
import { createIndexRange } from '../../numerics/arrays.ts';
import { getRowRange } from '../../numerics/linear/matrix.ts';
import { gatherPoints, type Points } from '../../numerics/points.ts';
import type { MarginDecisions } from './margin-model.ts';
import { computeMappedDecisions, type SvmClassifier } from './svm-classifier.ts';

const PART_ROWS = 768;

/** `labeled` holds only the training rows, and the classifier's `rows` are indices into it. */
export const scoringTask: Task<{ classifier: SvmClassifier; labeled: Points }, Points, MarginDecisions> = {
  id: 'scoring',
  start:
    ({ classifier, labeled }) =>
    (block) =>
      computeMappedDecisions((points) => points, classifier, labeled, block, ignoreProgress),
};

export async function computeDecisionsInParts(
  state: SvmClassifier,
  pool: Points,
  points: Points,
  executor: Executor,
  progress: Progress,
): Promise<MarginDecisions> {
  const labeled = gatherPoints(pool, state.rows);
  const input = { classifier: { ...state, rows: createIndexRange(labeled.count) }, labeled };
  const session = executor.open(scoringTask, input, { inputBytes: labeled.values.byteLength });
  const { count } = points;
  const decisions = {
    classOf: new Int32Array(count),
    margins: new Float64Array(count),
    confidence: new Float64Array(count),
  };
  const partCount = Math.ceil(count / PART_ROWS);
  let completedCount = 0;
  const storePart = (partDecisions: MarginDecisions, part: number) => {
    for (const key of ['classOf', 'margins', 'confidence'] as const)
      decisions[key].set(partDecisions[key], part * PART_ROWS);
    progress(++completedCount / partCount);
  };
  await session
    .run(partCount, (part) => getRowRange(points, part * PART_ROWS, (part + 1) * PART_ROWS), storePart)
    .finally(() => session.close());
  return decisions;
}
