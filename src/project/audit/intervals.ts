import jStat from 'jstat';

export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** Up to this hit count, Wilson's limit is too tight, so Poisson's is used (Brown, Cai and DasGupta 2001). */
const MAX_POISSON_HIT_COUNT = 3;

function computeLowerLimit(hits: number, drawn: number, population: number, alpha: number): number {
  if (hits <= 0) return 0;
  const fraction = hits / drawn;
  if (drawn >= population) return fraction;
  // Finite population correction: sampling without replacement increases the effective sample size.
  const effectiveSampleSize = (drawn * (population - 1)) / (population - drawn);
  const z = jStat.normal.inv(1 - alpha / 2, 0, 1);
  const wilson =
    (fraction +
      (z * z) / (2 * effectiveSampleSize) -
      z * Math.sqrt((fraction * (1 - fraction) + (z * z) / (4 * effectiveSampleSize)) / effectiveSampleSize)) /
    (1 + (z * z) / effectiveSampleSize);
  const poisson = hits <= MAX_POISSON_HIT_COUNT ? jStat.chisquare.inv(alpha, 2 * hits) / (2 * drawn) : 1;
  return Math.max(Math.min(wilson, poisson), hits / population);
}

export interface Sample {
  readonly hits: number;
  /** Draws that may or may not be hits. They count as misses, except in the upper limit. */
  readonly unsure?: number;
  readonly drawn: number;
  readonly population: number;
}

/** The population's proportion of hits, with Wilson's interval at a confidence level of about `1 - alpha`. */
export function estimateProportion({ hits, unsure = 0, drawn, population }: Sample, alpha = 0.05): Estimate {
  if (drawn === 0) return { value: Number.NaN, low: 0, high: 1 };
  return {
    value: hits / drawn,
    low: computeLowerLimit(hits, drawn, population, alpha),
    high: 1 - computeLowerLimit(drawn - hits - unsure, drawn, population, alpha),
  };
}

/** For a weighted sum of independent estimates, by Zou and Donner's method (2008). */
export function estimateSum(terms: readonly (readonly [weight: number, estimate: Estimate])[]): Estimate {
  const value = terms.reduce((total, [weight, estimate]) => total + weight * estimate.value, 0);
  const computeMargin = (limit: 'low' | 'high') =>
    Math.hypot(...terms.map(([weight, estimate]) => weight * (estimate[limit] - estimate.value)));
  return { value, low: value - computeMargin('low'), high: value + computeMargin('high') };
}

/** The minimum number of random checks whose interval is at most `2 * halfWidth` wide, if `fraction` are correct. */
export function computeRequiredCheckCount(
  halfWidth: number,
  fraction: number,
  population: number,
  alpha = 0.05,
): number {
  let [low, high] = [1, population];
  while (low < high) {
    const drawn = (low + high) >> 1;
    const interval = estimateProportion({ hits: fraction * drawn, drawn, population }, alpha);
    if (interval.high - interval.low <= 2 * halfWidth) high = drawn;
    else low = drawn + 1;
  }
  return high;
}
