import { formatPercent } from '../../common/text-format.ts';
import type { Estimate } from './intervals.ts';

/** To a tenth of a percent. NaN, from an audit with no random check, is a dash. */
export function formatProportion(fraction: number): string {
  return Number.isNaN(fraction) ? '–' : formatPercent(fraction, 1);
}

export function formatInterval({ low, high }: Estimate): string {
  return `${formatProportion(low)} to ${formatProportion(high)}`;
}
