import { findIndices, groupIndices } from '../arrays.ts';
import { addScaled, type Matrix } from '../linear/matrix.ts';
import { type BinarySolution, solveBinary } from './smo.ts';

/** A binary SVM. Positive decision values mean `pair[0]`, and negative ones `pair[1]`. */
export interface BinarySvm extends BinarySolution {
  readonly pair: readonly [number, number];
  readonly members: Int32Array;
}

export interface Penalty {
  readonly c: number;
  /** Whether errors on a rare class cost more, so that every class weighs the same. */
  readonly balanced: boolean;
}

/**
 * Trains a binary SVM for each pair of classes, on the first rows of `gram`. A row whose class is -1 is excluded. A
 * new class only appends pairs, so `previousMachines`, trained on fewer rows, are warm starts at the same indices.
 */
export function trainMachines(
  gram: Matrix,
  classOf: Int32Array,
  { c, balanced }: Penalty,
  previousMachines: readonly BinarySvm[] = [],
): BinarySvm[] {
  const sizes = groupIndices(classOf).map((members) => members.length);
  const presentClasses = [...findIndices(sizes.length, (classIndex) => sizes[classIndex])];
  const meanSize = classOf.filter((classIndex) => classIndex >= 0).length / presentClasses.length;
  const pairs = presentClasses.flatMap((second, index) =>
    presentClasses.slice(0, index).map((first) => [first, second] as const),
  );
  return pairs.map((pair, index) => {
    const members = findIndices(classOf.length, (row) => classOf[row] === pair[0] || classOf[row] === pair[1]);
    const signs = Int8Array.from(members, (row) => (classOf[row] === pair[0] ? 1 : -1));
    const bounds = Float64Array.from(members, (row) => (balanced ? (c * meanSize) / sizes[classOf[row]] : c));
    return { pair, members, ...solveBinary({ gram, members, signs, bounds }, previousMachines[index]?.weights) };
  });
}

/** The training rows that any machine gives a weight. */
export function findSupportRows(machines: readonly BinarySvm[]): Int32Array {
  return Int32Array.from(
    new Set(machines.flatMap(({ members, weights }) => [...members.filter((_, i) => weights[i])])),
  ).sort();
}

/** `kernelRows[r]` holds the kernel values of training row `r` against the `count` points to decide on. */
export function computeDecisionValues(
  { members, weights, bias }: BinarySvm,
  kernelRows: readonly Float64Array[],
  count: number,
): Float64Array {
  const values = new Float64Array(count).fill(bias);
  for (let i = 0; i < members.length; i++) if (weights[i]) addScaled(values, weights[i], kernelRows[members[i]]);
  return values;
}

/**
 * Each point's class by majority vote, with ties going to the wider margin. The margin is the minimum decision value
 * in that class's favour, so with two classes it is the absolute decision value.
 */
export function classifyByVote(
  machines: readonly BinarySvm[],
  kernelRows: readonly Float64Array[],
  count: number,
): { classOf: Int32Array; margins: Float64Array } {
  const classes = machines.reduce((max, { pair }) => Math.max(max, pair[1] + 1), 1);
  const votes = new Int32Array(count * classes);
  const minDecisionValues = new Float64Array(count * classes).fill(Infinity);
  for (const machine of machines) {
    const [first, second] = machine.pair;
    const values = computeDecisionValues(machine, kernelRows, count);
    for (let point = 0, start = 0; point < count; point++, start += classes) {
      const value = values[point];
      votes[start + (value > 0 ? first : second)]++;
      if (value < minDecisionValues[start + first]) minDecisionValues[start + first] = value;
      if (-value < minDecisionValues[start + second]) minDecisionValues[start + second] = -value;
    }
  }
  const classOf = new Int32Array(count);
  const margins = new Float64Array(count).map((_, point) => {
    let best = point * classes;
    for (let index = best + 1; index < (point + 1) * classes; index++)
      if (
        votes[index] > votes[best] ||
        (votes[index] === votes[best] && minDecisionValues[index] > minDecisionValues[best])
      )
        best = index;
    classOf[point] = best - point * classes;
    return machines.length ? Math.max(0, minDecisionValues[best]) : 0;
  });
  return { classOf, margins };
}
