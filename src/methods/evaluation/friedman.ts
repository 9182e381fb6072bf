import jStat from 'jstat';
import { computeMean, computeSum } from '../../numerics/arrays.ts';

/** The tolerance within which means of the same accuracies, summed in a different order, still tie. */
export const SCORE_TIE_TOLERANCE = 1e-12;
/** Enough degrees of freedom for jStat to use the limit at infinity. */
const LARGE_DEGREES_OF_FREEDOM = 1e6;

export interface Ranking {
  /** For each method. 1 is the best. */
  readonly meanRanks: number[];
  readonly statistic: number;
  /** The p-value under the null hypothesis that all methods perform equally. */
  readonly p: number;
  /** Nemenyi's: mean ranks at least this far apart differ, with 95% confidence. */
  readonly criticalDifference: number;
  /** The maximal runs of methods, best first, that do not differ significantly. */
  readonly groups: number[][];
}

/** The Friedman test, corrected for ties, and Nemenyi's post-hoc test (Demšar 2006) on `scores[block][method]`. */
export function rankMethods(scores: readonly (readonly number[])[]): Ranking {
  const [blockCount, methodCount] = [scores.length, scores[0].length];
  const ranks = scores.map((block) =>
    block.map(
      (score) =>
        0.5 +
        computeSum(
          block.map((other) => (Math.abs(other - score) <= SCORE_TIE_TOLERANCE ? 0.5 : Number(other > score))),
        ),
    ),
  );
  const meanRanks = scores[0].map((_, method) => computeMean(ranks.map((block) => block[method])));
  const sumSquaredDeviations = (values: number[]) =>
    computeSum(values.map((rank) => (rank - (methodCount + 1) / 2) ** 2));
  const statistic =
    ((methodCount - 1) * blockCount * blockCount * sumSquaredDeviations(meanRanks)) /
      sumSquaredDeviations(ranks.flat()) || 0;
  const p = 1 - jStat.chisquare.cdf(statistic, methodCount - 1);
  const criticalDifference =
    jStat.tukey.inv(0.95, methodCount, LARGE_DEGREES_OF_FREEDOM) *
    Math.sqrt((methodCount * (methodCount + 1)) / (12 * blockCount));

  const bestFirst = [...meanRanks.keys()].sort((a, b) => meanRanks[a] - meanRanks[b]);
  // The post-hoc test applies only once Friedman's has found some difference.
  const minRankDifference = p < 0.05 ? criticalDifference : Infinity;
  const runs = bestFirst.map((first, index) =>
    bestFirst.slice(index).filter((other) => meanRanks[other] - meanRanks[first] < minRankDifference),
  );
  const groups = runs.filter((run, index) => run.length > 1 && run.at(-1) !== runs[index - 1]?.at(-1));
  return { meanRanks, statistic, p, criticalDifference, groups };
}
