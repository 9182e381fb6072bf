import { type Prediction, SOURCES } from '../../data/label.ts';
import { findIndices, groupIndices } from '../../numerics/arrays.ts';
import { computeChecksum } from '../../numerics/checksum.ts';
import { Random } from '../../numerics/random.ts';

/** One check in each block of this size may go to a class that is underrepresented in the random checks. */
const CHECK_BLOCK_SIZE = 8;
const TARGET_CHECKS_PER_CLASS = 10;

export interface AuditCheck {
  readonly item: number;
  /** The predicted class, as an index into the prediction's `classes`. */
  readonly guess: number;
  /**
   * The check count from which this check belongs to the simple random sample, if ever. Before that it counts only
   * towards its class's estimates: an extra check must not affect the accuracy until the random draws reach it.
   */
  readonly randomFrom?: number;
}

export type AuditedPrediction = Pick<Prediction, 'classes' | 'classOf' | 'source'>;

/** Whether no annotator has seen the series: its class is a model prediction or a group label. */
export function isUnchecked({ source }: Pick<AuditedPrediction, 'source'>, item: number): boolean {
  return SOURCES[source[item]] === 'model' || SOURCES[source[item]] === 'group';
}

const encodeItemStates = (prediction: AuditedPrediction) =>
  prediction.classOf.map((classIndex, item) => 2 * classIndex + Number(isUnchecked(prediction, item)));

/** Equal for predictions that give every series the same class, and leave the same series unchecked. */
export function computePredictionFingerprint(prediction: AuditedPrediction): string {
  return computeChecksum(JSON.stringify(prediction.classes), encodeItemStates(prediction));
}

/** For each class, the number of unchecked series and the number of individually labeled series. */
export function tallyClasses(prediction: AuditedPrediction): { unchecked: number; labeled: number }[] {
  const counts = prediction.classes.map(() => ({ unchecked: 0, labeled: 0 }));
  for (const [item, classIndex] of prediction.classOf.entries())
    counts[classIndex][isUnchecked(prediction, item) ? 'unchecked' : 'labeled']++;
  return counts;
}

/**
 * Draws checks until `randomCheckCount` of them are random. A shorter list is a prefix of a longer one, and every
 * prefix is an unbiased sample. `seed` depends only on the predictions, so a new project cannot redraw the sample.
 */
export function drawChecks(
  prediction: AuditedPrediction,
  randomCheckCount: number,
  seed = Number.parseInt(computeChecksum(encodeItemStates(prediction)).slice(0, 8), 16),
): AuditCheck[] {
  const random = new Random(seed);
  const unchecked = findIndices(prediction.classOf.length, (item) => isUnchecked(prediction, item));
  const shuffled = random.drawPermutation(unchecked.length).map((index) => unchecked[index]);
  const predictedClasses = shuffled.map((item) => prediction.classOf[item]);
  // Random and extra checks both consume a class's shuffled series in order, so together they sample it at random.
  const classes = groupIndices(predictedClasses).map((positions) => ({ places: positions, taken: 0 }));
  const checks = new Map<number, AuditCheck>();

  function addCheck(position: number, isRandom: boolean): void {
    if (!checks.has(position)) classes[predictedClasses[position]].taken++;
    const count = checks.size + Number(!checks.has(position));
    checks.set(position, {
      item: shuffled[position],
      guess: predictedClasses[position],
      ...(isRandom && { randomFrom: count }),
    });
  }

  let extraCheckPosition = 0;
  for (let randomPosition = 0; randomPosition < Math.min(randomCheckCount, shuffled.length); randomPosition++) {
    // The position is random, or the annotator could infer that a rare class was predicted.
    if (randomPosition % (CHECK_BLOCK_SIZE - 1) === 0)
      extraCheckPosition = randomPosition + random.drawInteger(CHECK_BLOCK_SIZE - 1);
    if (randomPosition === extraCheckPosition) {
      const [leastCheckedClass] = classes
        .filter(({ places: positions, taken }) => taken < Math.min(TARGET_CHECKS_PER_CLASS, positions.length))
        .sort((a, b) => a.taken - b.taken);
      if (leastCheckedClass) addCheck(leastCheckedClass.places[leastCheckedClass.taken], false);
    }
    addCheck(randomPosition, true);
  }
  return [...checks.values()];
}
