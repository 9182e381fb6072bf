/** Formats `epochMs` in the user's locale and time zone. */
export function formatLocalTimestamp(epochMs: number): string {
  return new Date(epochMs).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}
