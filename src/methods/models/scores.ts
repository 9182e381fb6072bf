import { groupIndices } from '../../numerics/arrays.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import { gatherPoints, type Points } from '../../numerics/points.ts';
import type { Examples } from './one-nn.ts';

/** For each row of `scores`: the argmax class, and its score as a fraction of the row's sum. */
export function findBestClasses(scores: Float64Array, classes: number): { classOf: Int32Array; shares: Float64Array } {
  const classOf = new Int32Array(scores.length / classes);
  const fractions = new Float64Array(classOf.length).map((_, row) => {
    let total = 0;
    for (let classIndex = 0; classIndex < classes; classIndex++) {
      total += scores[row * classes + classIndex];
      if (scores[row * classes + classIndex] > scores[row * classes + classOf[row]]) classOf[row] = classIndex;
    }
    return scores[row * classes + classOf[row]] / total;
  });
  return { classOf, shares: fractions };
}

/** For each series, the nearest example of its predicted class. */
export async function findNearestExampleInClass(
  examples: Examples,
  space: Space,
  points: Points,
  classOf: Int32Array,
): Promise<Int32Array> {
  const basis = new Int32Array(points.count);
  for (const [classIndex, members] of groupIndices(classOf).entries()) {
    const references = examples.rows.filter((_, i) => examples.classes[i] === classIndex);
    const { columns } = await space.findNearest({
      queries: points === space.points ? Int32Array.from(members) : gatherPoints(points, members),
      references,
      k: 1,
    });
    for (let i = 0; i < members.length; i++) basis[members[i]] = references[columns[i]];
  }
  return basis;
}
