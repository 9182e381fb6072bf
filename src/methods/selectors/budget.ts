import { InputError } from '../../common/errors.ts';
import { formatCount, formatCountWithNoun } from '../../common/text-format.ts';

/** A count such as `40`, or a percentage of the whole pool such as `'10%'`. */
export type Budget = number | string;

/** Rounded half up, and at least 1. */
export function convertPercentToCount(percent: number, poolSize: number): number {
  return Math.max(1, Math.floor((percent * poolSize) / 100 + 0.5 + 1e-9));
}

export function resolveBudget(budget: Budget, poolSize: number, openCount: number): number {
  const [, count, percent] = /^(?:(\d+)|(\d*[.,]?\d+)\s*%)$/.exec(String(budget).trim()) ?? [];
  const percentValue = Number(percent?.replace(',', '.'));
  if (!(Number(count) > 0 || (percentValue > 0 && percentValue <= 100))) {
    throw new InputError(`The budget must be a count such as 40 or a share such as 10%, not "${budget}".`);
  }
  const requestedCount = count ? Number(count) : convertPercentToCount(percentValue, poolSize);
  if (requestedCount <= openCount) return requestedCount;
  if (openCount === 0) throw new InputError('No series is left to pick.');
  const availabilityText = openCount < poolSize ? 'left to pick' : 'to pick from';
  const verb = openCount === 1 ? 'is' : 'are';
  throw new InputError(
    `The budget is ${formatCountWithNoun(requestedCount, 'series', 'series')}, but there ${verb} only ${formatCount(openCount)} ${availabilityText}.`,
  );
}
