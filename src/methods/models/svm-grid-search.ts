import { findIndices, groupIndices } from '../../numerics/arrays.ts';
import type { Matrix } from '../../numerics/linear/matrix.ts';
import { getPointRow } from '../../numerics/points.ts';
import { type BinarySvm, classifyByVote, type Penalty, trainMachines } from '../../numerics/svm/machines.ts';

const FOLD_COUNT = 5;
/** Factors on the gamma and C that were derived from the data. */
const GAMMA_FACTORS = [1, 1 / 4, 4, 1 / 16, 16];
const C_FACTORS = [1 / 16, 1 / 4, 1, 4, 16];

export const GRID_FIT_COUNT = FOLD_COUNT * GAMMA_FACTORS.length * C_FACTORS.length;

/** The factors on gamma and C with the fewest cross-validated errors. Among equals, those nearest to 1 win. */
export function searchGrid(
  computeGram: (gammaFactor: number) => Matrix,
  classOf: Int32Array,
  penalty: Penalty,
  tunable: { gamma: boolean; c: boolean },
): { gamma: number; c: number } {
  const foldByRow = new Int32Array(classOf.length);
  for (const [index, row] of groupIndices(classOf).flat().entries()) foldByRow[row] = index % FOLD_COUNT;
  const trials = (tunable.gamma ? GAMMA_FACTORS : [1]).flatMap((gamma) => {
    const gram = computeGram(gamma);
    const gammaTrials = (tunable.c ? C_FACTORS : [1]).map((c) => ({ gamma, c, errors: 0 }));
    for (let fold = 0; fold < FOLD_COUNT; fold++) {
      const heldOutRows = findIndices(classOf.length, (row) => foldByRow[row] === fold);
      const trainingClasses = classOf.map((classIndex, row) => (foldByRow[row] === fold ? -1 : classIndex));
      const kernelRows = Array.from(classOf, (_, row) =>
        Float64Array.from(heldOutRows, (other) => getPointRow(gram, row)[other]),
      );
      let machines: BinarySvm[] = [];
      for (const trial of gammaTrials) {
        machines = trainMachines(gram, trainingClasses, { ...penalty, c: penalty.c * trial.c }, machines);
        trial.errors += classifyByVote(machines, kernelRows, heldOutRows.length).classOf.filter(
          (predictedClass, i) => predictedClass !== classOf[heldOutRows[i]],
        ).length;
      }
    }
    return gammaTrials;
  });
  const getDistanceFromDefault = ({ gamma, c }: { gamma: number; c: number }) =>
    Math.abs(Math.log2(gamma)) + Math.abs(Math.log2(c));
  return trials.reduce((best, trial) =>
    (trial.errors - best.errors || getDistanceFromDefault(trial) - getDistanceFromDefault(best)) < 0 ? trial : best,
  );
}
