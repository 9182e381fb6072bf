import { formatCount, formatCountWithNoun } from '../../common/text-format.ts';
import type { Prediction } from '../../data/label.ts';

/** Labeling has converged once `rounds` consecutive rounds each changed at most `share` of the predictions. */
const CONVERGENCE_CRITERIA = { rounds: 3, share: 0.01 };

/** What a round of labels changed. */
export interface RoundSummary {
  /** A cache key that identifies the pipeline and every label up to this round. */
  readonly key: string;
  readonly round: number;
  /** Up to and including this round. */
  readonly labels: number;
  readonly classes: number;
  readonly newClasses: string[];
  /** The number of unlabeled series, and the number whose predicted class changed (0 in the first round). */
  readonly guesses: number;
  readonly flipped: number;
  readonly meanConfidence: number;
}

export function summarizeRound(
  current: Prediction,
  previous: Prediction | undefined,
): Omit<RoundSummary, 'key' | 'round'> {
  let [predictionCount, changedCount, confidenceSum] = [0, 0, 0];
  for (let item = 0; item < current.classOf.length; item++) {
    if (current.source[item]) continue;
    predictionCount++;
    confidenceSum += current.confidence[item];
    if (previous && previous.classes[previous.classOf[item]] !== current.classes[current.classOf[item]]) changedCount++;
  }
  const newClasses = current.classes.filter((name) => !previous?.classes.includes(name));
  return {
    labels: current.classOf.length - predictionCount,
    classes: current.classes.length,
    newClasses,
    guesses: predictionCount,
    flipped: changedCount,
    meanConfidence: predictionCount ? confidenceSum / predictionCount : 1,
  };
}

/** With one class no prediction can change, so that never counts as convergence. */
export function hasConverged(rounds: readonly RoundSummary[]): boolean {
  const isStable = ({ flipped, guesses, newClasses, classes }: RoundSummary) =>
    classes > 1 && newClasses.length === 0 && flipped <= CONVERGENCE_CRITERIA.share * guesses;
  return rounds.length > CONVERGENCE_CRITERIA.rounds && rounds.slice(-CONVERGENCE_CRITERIA.rounds).every(isStable);
}

export const CONVERGENCE_TEXT = `Each of the last ${CONVERGENCE_CRITERIA.rounds} rounds found no new class and changed at most ${100 * CONVERGENCE_CRITERIA.share}% of the guesses, so more labels have stopped changing the outcome. That does not prove the guesses right.`;

/** What the last round changed, in a line. */
export function describeRound(rounds: readonly RoundSummary[], getDisplayName = (name: string) => name): string {
  const [current, previous] = rounds.toReversed();
  if (current.classes === 1)
    return 'Only one class is labeled so far, so the next series are picked to cover the data.';
  const confidence = current.meanConfidence.toFixed(2);
  if (!previous)
    return `There are ${current.classes} classes so far. The model’s mean confidence in its guesses is ${confidence}.`;
  const newClassesText = current.newClasses.length
    ? `found ${current.newClasses.map(getDisplayName).join(', ')}`
    : 'found no new class';
  const changedText = `${formatCount(current.flipped)} of ${formatCountWithNoun(current.guesses, 'guess', 'guesses')}`;
  return `This round changed ${changedText} and ${newClassesText}. Mean confidence went from ${previous.meanConfidence.toFixed(2)} to ${confidence}.`;
}
