import { getErrorMessage, InputError } from '../common/errors.ts';
import { formatTruncatedList, MAX_LISTED_COUNT } from '../common/text-format.ts';
import type { ReadOptions } from './read-options.ts';

const MAX_EXCERPT_LENGTH = 60;

/** A file's text for a message: quoted, short, and with control characters spelled out. */
export function quoteExcerpt(text: string): string {
  return JSON.stringify(text.length > MAX_EXCERPT_LENGTH ? `${text.slice(0, MAX_EXCERPT_LENGTH)}…` : text);
}

/** `line 3`, or `lines 3, 7`. */
export function formatLineNumbers(lines: readonly number[], lineCount = lines.length): string {
  return `${lineCount === 1 ? 'line' : 'lines'} ${formatTruncatedList(lines, lineCount)}`;
}

/** Counts lines for a message, and keeps only those that it shows. */
export class LineTally {
  count = 0;
  private readonly firstLines: number[] = [];

  addLine(line: number): void {
    if (this.count++ < MAX_LISTED_COUNT) this.firstLines.push(line);
  }

  formatLines(): string {
    return formatLineNumbers(this.firstLines, this.count);
  }
}

/** Input that can be read in more than one way. The preview offers the answers, and the message names their flag. */
export class AmbiguousInputError extends InputError {
  readonly answers: readonly ReadOptionChoice[];

  constructor(message: string, answers: readonly ReadOptionChoice[]) {
    super(message);
    this.answers = answers;
  }
}

export interface ReadOptionChoice {
  readonly name: string;
  readonly options: ReadOptions;
}

/** Returns the result of `read`, or the `InputError` that it throws. Any other error is a bug, and is rethrown. */
export async function catchInputError<T>(read: () => T | Promise<T>): Promise<T | InputError> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Prefixes the message of an `InputError` with the file's `name`. */
export function prefixErrorWithFileName(name: string, error: unknown): unknown {
  if (error instanceof InputError) error.message = `${name}: ${error.message}`;
  return error;
}

/** Runs a third-party parser, and converts anything that it throws to an `InputError`. */
export async function wrapLibraryErrors<T>(formatName: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `This ${formatName} is damaged, or of a kind that cannot be read: ${quoteExcerpt(getErrorMessage(error))}.`,
    );
  }
}
