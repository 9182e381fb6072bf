const PLAIN_NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

// Text that already looks guarded is guarded again, or reading it back would take away an apostrophe of its own.
function needsGuard(text: string): boolean {
  return /^'*[=+\-@\t\r]/.test(text) && !PLAIN_NUMBER.test(text);
}

/** Keeps a spreadsheet from running the text as a formula. */
export function guardFormula(text: string): string {
  return needsGuard(text) ? `'${text}` : text;
}

/** The exact inverse of `guardFormula`. */
export function unguardFormula(text: string): string {
  return text.startsWith("'") && needsGuard(text.slice(1)) ? text.slice(1) : text;
}
