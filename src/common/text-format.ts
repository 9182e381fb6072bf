/** `12,345`, whatever the machine's locale. Written out because loading `Intl` costs a short command 20 ms. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 label`, `1,200 labels`. */
export function formatCountWithNoun(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

export const MAX_LISTED_COUNT = 5;

/** `3, 4, 5, 6, 7 and 12 more`. Pass `itemCount` where `items` has only the first ones. */
export function formatTruncatedList(
  items: readonly (string | number)[],
  itemCount = items.length,
  maxShownCount = MAX_LISTED_COUNT,
): string {
  const shown = items.slice(0, maxShownCount).join(', ');
  return itemCount > maxShownCount ? `${shown} and ${formatCount(itemCount - maxShownCount)} more` : shown;
}

/** A `fraction` above 0 is never shown as 0%, and one below 1 never as 100%. */
export function formatPercent(fraction: number, digits = 0): string {
  // `toPrecision` removes the binary error that would round an exact half, such as 29/200, down.
  const rounded = Math.round(Number((fraction * 10 ** (digits + 2)).toPrecision(12))) / 10 ** digits;
  const [text, minPercent] = [rounded.toFixed(digits), 10 ** -digits];
  if (fraction > 0 && Number(text) === 0) return `<${minPercent.toFixed(digits)}%`;
  return fraction < 1 && Number(text) === 100 ? `>${(100 - minPercent).toFixed(digits)}%` : `${text}%`;
}

/** Formats an estimated duration with one significant digit, as estimates are no more precise. */
export function formatDuration(seconds: number): string {
  const [unitSeconds, unit] =
    seconds < 90 ? [1, 'second'] : seconds < 5400 ? [60, 'minute'] : seconds < 2e5 ? [3600, 'hour'] : [86_400, 'day'];
  return formatCountWithNoun(Math.max(1, Math.round(Number((seconds / unitSeconds).toPrecision(1)))), unit);
}

export function formatRate(rate: number): string {
  return rate < 0.5 ? `one sample in ${formatSpan(1 / rate)}` : `${Number(rate.toPrecision(6))} Hz`;
}

/** A measured length of time: `0.65 s`, `30.1 min`. */
export function formatSpan(seconds: number): string {
  const [unitSeconds, unit] =
    seconds < 120 ? [1, 's'] : seconds < 3600 ? [60, 'min'] : seconds < 2e5 ? [3600, 'h'] : [86_400, 'days'];
  return `${Number((seconds / unitSeconds).toPrecision(3))} ${unit}`;
}

/** Removes `(--flag)` hints from `message` for the workbench, which shows a control for each flag instead. */
export function stripFlagHints(message: string): string {
  return message.replace(/ \(--[a-z][^()]*\)/g, '');
}
