import { formatRate } from '../../common/text-format.ts';
import { getRateQuantile, type SeriesSet } from '../../data/series/series-set.ts';
import { AmbiguousInputError } from '../messages.ts';
import type { StoredReadOptions } from '../read-options.ts';

const RATE_TOLERANCE = 0.01;

export function isSameRate(first: number | undefined, second: number | undefined): boolean {
  return first !== undefined && second !== undefined && Math.abs(first / second - 1) < RATE_TOLERANCE;
}

function createRateQuestion(cause: string, rates: readonly number[]): AmbiguousInputError {
  const choices = rates.map((rate) => ({ name: formatRate(rate), options: { rate } }));
  return new AmbiguousInputError(`${cause} Say which this one has (--rate).`, choices);
}

/** Gives the stored rate to a file that states none. A file's own rate is never replaced. Adds to `notes`. */
export function applyStoredRate(series: SeriesSet, stored: StoredReadOptions, notes: string[]): SeriesSet {
  const { rate, schema, additions = [] } = stored;
  if (rate === undefined || series.features) return series;
  const statedRate = getRateQuantile(series);
  if (statedRate === undefined) {
    const typedRates = [...new Set([rate, ...additions.flatMap((options) => options.rate ?? [])])];
    if (typedRates.length > 1)
      throw createRateQuestion(
        `It does not give its rate, and the earlier files were read at ${typedRates.map(formatRate).join(' and ')}.`,
        typedRates,
      );
    notes.push(`It does not give its rate, so it was read at ${formatRate(rate)}, as the earlier files were (--rate).`);
    const rates = series.ids.map((_, index) => series.facts?.rate?.[index] ?? rate);
    return { ...series, facts: { ...series.facts, rate: rates } };
  }
  if (isSameRate(statedRate, rate)) return series;
  if (isSameRate(statedRate, schema?.statedRate))
    throw createRateQuestion(
      `It gives its rate as ${formatRate(statedRate)}. So did the earlier files, for which that was corrected to ${formatRate(rate)}.`,
      [rate, statedRate],
    );
  notes.push(
    `It gives its rate as ${formatRate(statedRate)}, so the ${formatRate(rate)} that was chosen for the earlier files was not applied (--rate).`,
  );
  return series;
}
