import { groupIndices } from '../../numerics/arrays.ts';

/** How predictions compare with the ground truth, on the unlabeled series. */
export interface GroundTruthScore {
  /** The number of series scored, and the number predicted correctly. */
  readonly scored: number;
  readonly right: number;
  readonly keyClasses: string[];
  /** For each of the user's classes, the index of the matching ground-truth class, or -1. */
  readonly countsAs: number[];
  /** `confusion[ground-truth class][user's class]`. */
  readonly confusion: number[][];
}

/** Digits sort as numbers, so class 10 follows class 9. */
export function compareNames(a: string, b: string): number {
  const padDigits = (name: string) => name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  const [first, second] = padDigits(a) === padDigits(b) ? [a, b] : [padDigits(a), padDigits(b)];
  return Number(a) - Number(b) || (first < second ? -1 : Number(first > second));
}

export function listDistinctClasses(classes: readonly (string | null)[]): string[] {
  return [...new Set(classes)].filter((name) => name !== null).sort(compareNames);
}

/**
 * The user names classes freely, so each is matched to a ground-truth class: by name, or else by majority vote of its
 * labeled series. The match uses only labeled series. The score uses only unlabeled series that share no samples
 * with a labeled one.
 */
export function scoreAgainstGroundTruth(
  groundTruth: readonly (string | null)[],
  classNames: readonly string[],
  classOf: Int32Array,
  isLabeled: (item: number) => boolean,
  overlapsLabel: (item: number) => boolean = () => false,
): GroundTruthScore {
  const trueClasses = listDistinctClasses(groundTruth);
  const indexByName = new Map<string | null, number>(trueClasses.map((name, index) => [name, index]));
  const confusion = trueClasses.map(() => classNames.map(() => 0));
  const matchedTrueClasses = groupIndices(classOf, classNames.length).map((members, classIndex) => {
    const votes = trueClasses.map(() => 0);
    for (const item of members) {
      const trueClass = indexByName.get(groundTruth[item]);
      if (trueClass === undefined) continue;
      if (isLabeled(item)) votes[trueClass]++;
      else if (!overlapsLabel(item)) confusion[trueClass][classIndex]++;
    }
    const maxVotes = votes.reduce((a, b) => Math.max(a, b), 1);
    return indexByName.get(classNames[classIndex]) ?? votes.indexOf(maxVotes);
  });
  const scoredCount = confusion.flat().reduce((a, b) => a + b, 0);
  const correctCount = matchedTrueClasses.reduce(
    (total, trueClass, classIndex) => total + (confusion[trueClass]?.[classIndex] ?? 0),
    0,
  );
  return { scored: scoredCount, right: correctCount, keyClasses: trueClasses, countsAs: matchedTrueClasses, confusion };
}
