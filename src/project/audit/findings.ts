import { computeSum } from '../../numerics/arrays.ts';
import type { AuditCheck } from './draw.ts';
import { type Estimate, estimateProportion, estimateSum } from './intervals.ts';

/** `answer` is a class index, or undefined for "unsure". */
export type AnsweredCheck = AuditCheck & { readonly answer: number | undefined };

export interface ClassFinding {
  readonly checked: number;
  /** The fraction of the class's unchecked series that truly belong to it. NaN if none was drawn. */
  readonly precision: Estimate;
  /** How many series of the whole set belong to it. */
  readonly count: Estimate;
}

export interface AuditFindings {
  /** Counts over the random checks only. */
  readonly random: { readonly drawn: number; readonly hits: number; readonly unsure: number };
  readonly accuracy: Estimate;
  readonly classes: readonly ClassFinding[];
}

function tallyChecks(checks: readonly AnsweredCheck[], isHit: (check: AnsweredCheck) => boolean) {
  const unsure = checks.filter(({ answer }) => answer === undefined).length;
  return { drawn: checks.length, hits: checks.filter(isHit).length, unsure };
}

/** Continuing after seeing an estimate is repeated testing, so the level is stricter for each `lookNumber`. */
export function getSignificanceLevel(lookNumber: number): number {
  return 0.05 / lookNumber;
}

/** `checks` must be a prefix of the list from `drawChecks`. */
export function computeAuditFindings(
  checks: readonly AnsweredCheck[],
  classSizes: readonly { unchecked: number; labeled: number }[],
  lookNumber = 1,
): AuditFindings {
  const alpha = getSignificanceLevel(lookNumber);
  const population = computeSum(classSizes.map(({ unchecked }) => unchecked));
  const random = tallyChecks(
    checks.filter(({ randomFrom = Infinity }) => randomFrom <= checks.length),
    ({ guess, answer }) => guess === answer,
  );
  const accuracy = estimateProportion({ ...random, population }, alpha);
  const checksByPredictedClass = classSizes.map((_, classIndex) => checks.filter(({ guess }) => guess === classIndex));

  /** The fraction of the other classes' series that belong to `classIndex`. Checks have inverse sampling weights. */
  function estimateMissedFraction(classIndex: number, otherClassesSize: number): Estimate {
    let [total, squaredWeightSum, hits, unsure] = [0, 0, 0, 0];
    for (const { guess, answer } of checks) {
      const weight = guess === classIndex ? 0 : classSizes[guess].unchecked / checksByPredictedClass[guess].length;
      total += weight;
      squaredWeightSum += weight * weight;
      if (answer === classIndex) hits += weight;
      else if (answer === undefined) unsure += weight;
    }
    if (total === 0) return { value: 0, low: 0, high: 1 };
    // Unequal weights reduce the effective sample size (Kish 1965).
    const effectiveSizeFactor = total / squaredWeightSum;
    return estimateProportion(
      {
        hits: hits * effectiveSizeFactor,
        unsure: unsure * effectiveSizeFactor,
        drawn: total * effectiveSizeFactor,
        population: otherClassesSize,
      },
      alpha,
    );
  }

  const classes = classSizes.map(({ unchecked, labeled }, classIndex): ClassFinding => {
    const sample = tallyChecks(checksByPredictedClass[classIndex], ({ answer }) => answer === classIndex);
    const precision = estimateProportion({ ...sample, population: unchecked }, alpha);
    const otherClassesSize = population - unchecked;
    const { value, low, high } = estimateSum([
      [unchecked, sample.drawn ? precision : { ...precision, value: accuracy.value || 0 }],
      [otherClassesSize, estimateMissedFraction(classIndex, otherClassesSize)],
    ]);
    const confirmedCount = checks.filter(({ answer }) => answer === classIndex).length;
    const computeTotalCount = (estimate: number) => labeled + Math.max(confirmedCount, estimate);
    return {
      checked: sample.drawn,
      precision,
      // The tolerance keeps a count that is known exactly from being rounded outwards.
      count: {
        value: computeTotalCount(Math.round(value)),
        low: computeTotalCount(Math.floor(low + 1e-6)),
        high: computeTotalCount(Math.ceil(high - 1e-6)),
      },
    };
  });
  return { random, accuracy, classes };
}

/**
 * Findings from the first `answeredCount` of `shownChecks`. The rest were shown and not answered. They may have been the hard
 * ones, so the intervals also cover the case that they are all wrong, but they change no estimate.
 */
export function estimateAfterStop(
  shownChecks: readonly AnsweredCheck[],
  answeredCount: number,
  classSizes: Parameters<typeof computeAuditFindings>[1],
  lookNumber = 1,
): AuditFindings {
  const answered = computeAuditFindings(shownChecks.slice(0, answeredCount), classSizes, lookNumber);
  if (answeredCount === shownChecks.length) return answered;
  const shown = computeAuditFindings(shownChecks, classSizes, lookNumber);
  const widenEstimate = ({ value, low, high }: Estimate, other: Estimate) => ({
    value,
    low: Math.min(low, other.low),
    high: Math.max(high, other.high),
  });
  return {
    random: answered.random,
    accuracy: widenEstimate(answered.accuracy, shown.accuracy),
    classes: answered.classes.map(({ checked, precision, count }, classIndex) => ({
      checked,
      precision: widenEstimate(precision, shown.classes[classIndex].precision),
      count: widenEstimate(count, shown.classes[classIndex].count),
    })),
  };
}
