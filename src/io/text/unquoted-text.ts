// What text means when it stands outside quotes. The writer and the readers share these rules, so they cannot drift.

/** `#12` is an id and `#N/A` is a gap, so a comment's mark has to be followed by a space. */
export const COMMENT_MARK = /^(#+|%+|\/\/)(\s+|$)/;

/** How R, pandas, databases and spreadsheets write an absent name. `None` and `null` are plausible classes. */
export const ABSENT_NAME = /^(NA|NaN|nan|NULL|#N\/A|<NA>)$/;

export function needsQuoting(text: string): boolean {
  // A spreadsheet in another locale splits at semicolons or tabs, which would start a new cell with no formula guard.
  return text !== text.trim() || /[;\t]/.test(text) || COMMENT_MARK.test(text) || ABSENT_NAME.test(text);
}
