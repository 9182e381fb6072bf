import { InputError } from '../../common/errors.ts';
import { unguardFormula } from '../formula-guard.ts';
import { checkLimit } from '../limits.ts';
import { quoteExcerpt } from '../messages.ts';
import type { Separator } from '../read-options.ts';
import type { TextChunk } from './decode.ts';
import { EXACT_POWERS, scanNumber } from './numbers.ts';
import type { Rows } from './rows.ts';
import { ABSENT_NAME, COMMENT_MARK } from './unquoted-text.ts';

export const SEPARATOR_CHARACTERS: Record<Separator, string> = {
  comma: ',',
  semicolon: ';',
  tab: '\t',
  space: ' ',
  pipe: '|',
};

/** A quoted cell may span several lines, so this many characters of lookahead are buffered. */
const MAX_QUOTED_CELL_LENGTH = 1 << 16;

const TAB = 9;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const NINE = 57;
/** Float64 holds any number of this many digits. */
const EXACT_DIGITS = 15;

/**
 * Steps through the rows of delimited text, keeping only where each cell lies, so that numbers need no string.
 * Unlike papaparse it counts physical lines, tells quoted cells from bare ones, and takes runs of spaces and mixed
 * line ends.
 */
export class RowScanner implements Rows {
  line = 0;
  width = 0;
  isBlankLine = false;

  private position = 0;
  private nextLine = 1;
  private unmatchedQuoteIndex = -1;
  private text = '';
  /** The fractions of the file at which `text` starts and ends. */
  private fractionRange = { from: 0, to: 0 };
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  /** NaN where the cell is not a short decimal with a point. */
  private readonly numbers: number[] = [Number.NaN];
  private readonly inQuotes: boolean[] = [];
  private readonly chunks: Iterator<TextChunk, void>;
  private readonly separator: number;

  constructor(chunks: Iterable<TextChunk, void>, separator: Separator, skipLines = 0) {
    this.chunks = chunks[Symbol.iterator]();
    this.separator = SEPARATOR_CHARACTERS[separator].charCodeAt(0);
    const lineEnd = /\r\n?|\n/g;
    for (; this.nextLine <= skipLines && this.hasText(); this.nextLine++) {
      lineEnd.lastIndex = this.position;
      this.position = lineEnd.test(this.text) ? lineEnd.lastIndex : this.text.length;
    }
  }

  get share(): number {
    const { from, to } = this.fractionRange;
    return from + (to - from) * Math.min(1, this.position / this.text.length || 0);
  }

  next(includeEmpty = false): boolean {
    while (this.hasText()) {
      this.scanRow();
      if (this.width > 0 || includeEmpty) return true;
    }
    return false;
  }

  /** A bare cell is trimmed, and a quoted one is exact. */
  cell(column: number): string {
    if (column >= this.width) return '';
    const text = this.text.slice(this.starts[column], this.ends[column]);
    return this.inQuotes[column] ? text.replaceAll('""', '"') : text.trim();
  }

  cells(limit = this.width): string[] {
    return Array.from({ length: Math.min(limit, this.width) }, (_, column) => this.cell(column));
  }

  isQuoted(column: number): boolean {
    return column < this.width && this.inQuotes[column];
  }

  plainNumber(column: number, decimalCode: number): number {
    if (column >= this.width) return Number.NaN;
    if (decimalCode === POINT && !Number.isNaN(this.numbers[column])) return this.numbers[column];
    return scanNumber(this.text, this.starts[column], this.ends[column], decimalCode);
  }

  id(column: number): string {
    return unguardFormula(this.cell(column));
  }

  className(column: number): string {
    const text = this.id(column);
    return !this.isQuoted(column) && ABSENT_NAME.test(text) ? '' : text;
  }

  isComment(): boolean {
    // No comment starts with a digit or a letter.
    return !this.inQuotes[0] && this.text.charCodeAt(this.starts[0]) < ZERO && COMMENT_MARK.test(this.cell(0));
  }

  /** Scanning treats an unmatched quote as a literal, which is harmless in a title. In data it is an error. */
  checkQuotes(): void {
    if (this.unmatchedQuoteIndex < 0) return;
    const excerpt = this.text.slice(this.unmatchedQuoteIndex + 1, this.position).trimEnd();
    throw new InputError(
      `On line ${this.line}, the quote before ${quoteExcerpt(excerpt)} is not closed at the end of its cell. Close or remove it.`,
    );
  }

  private hasText(): boolean {
    if (this.fractionRange.to < 1 && this.text.length - this.position < MAX_QUOTED_CELL_LENGTH) {
      const next = this.chunks.next().value ?? { text: '', share: 1 };
      this.fractionRange = { from: this.share, to: next.share };
      // Joining gives one flat string, which is quicker to index than what `+` gives.
      this.text = [this.text.slice(this.position), next.text].join('');
      this.position = 0;
    }
    return this.position < this.text.length;
  }

  private scanRow(): void {
    const { text, separator, starts, ends, inQuotes, numbers } = this;
    this.line = this.nextLine;
    this.unmatchedQuoteIndex = -1;
    let index = this.position;
    let count = 0;
    let width = 0;
    for (;;) {
      // Most cells are short decimals, and are parsed in the same pass that finds their end.
      let start = index;
      const isNegative = text.charCodeAt(index) === MINUS;
      const first = isNegative ? index + 1 : index;
      let digits = 0;
      let decimalMarkIndex = -1;
      let code = 0;
      for (index = first; index < text.length; index++) {
        code = text.charCodeAt(index);
        if (code >= ZERO && code <= NINE) digits = digits * 10 + (code - ZERO);
        else if (code === POINT && decimalMarkIndex < 0) decimalMarkIndex = index;
        else break;
      }
      let end = index;
      const isCellEnd = code === separator || code === LINE_FEED || code === RETURN;
      if (isCellEnd && index > first && index - first <= EXACT_DIGITS && decimalMarkIndex !== index - 1) {
        const magnitude = decimalMarkIndex < 0 ? digits : digits / EXACT_POWERS[index - 1 - decimalMarkIndex];
        numbers[count] = isNegative ? -magnitude : magnitude;
        inQuotes[count] = false;
      } else {
        numbers[count] = Number.NaN;
        start = this.skipPadding(start);
        end = text.charCodeAt(start) === QUOTE ? this.findClosingQuote(start) : -1;
        inQuotes[count] = end >= 0;
        if (end >= 0) {
          start++;
          index = this.skipPadding(end + 1);
        } else {
          index = this.findUnquotedCellEnd(Math.max(start, index));
          end = index;
          while (end > start && text.charCodeAt(end - 1) === SPACE) end--;
        }
        code = index < text.length ? text.charCodeAt(index) : LINE_FEED;
      }
      starts[count] = start;
      ends[count++] = end;
      if (end > start) width = count;
      if (count % 1024 === 0) checkLimit('cells in a row', count);
      if (code === LINE_FEED || code === RETURN) break;
      if (separator !== SPACE) index++;
    }
    // pandas writes a lone gap as a pair of quotes.
    this.width = count === 1 && inQuotes[0] ? 1 : width;
    this.isBlankLine = count === 1 && this.width === 0;
    this.position =
      text.charCodeAt(index) === RETURN && text.charCodeAt(index + 1) === LINE_FEED ? index + 2 : index + 1;
    this.nextLine++;
  }

  private findUnquotedCellEnd(start: number): number {
    const { text, separator } = this;
    const otherSeparator = separator === SPACE ? TAB : separator;
    for (let index = start; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code === separator) return index;
      if (code <= RETURN && (code === LINE_FEED || code === RETURN || code === otherSeparator)) return index;
    }
    return text.length;
  }

  /** Returns the index of the closing quote, or -1 if the quote at `opening` is unmatched. */
  private findClosingQuote(opening: number): number {
    const { text, separator } = this;
    let closing = text.indexOf('"', opening + 1);
    while (closing >= 0 && text.charCodeAt(closing + 1) === QUOTE) closing = text.indexOf('"', closing + 2);
    const after = this.skipPadding(closing + 1);
    const isSeparated = separator === SPACE ? after > closing + 1 : text.charCodeAt(after) === separator;
    if (closing < 0 || !(isSeparated || this.isLineEnd(after))) {
      if (this.unmatchedQuoteIndex < 0) this.unmatchedQuoteIndex = opening;
      return -1;
    }
    for (let index = opening; index < closing; index++) {
      if (this.isLineEnd(index) && !text.startsWith('\r\n', index)) this.nextLine++;
    }
    return closing;
  }

  private skipPadding(start: number): number {
    for (let index = start; index < this.text.length; index++) {
      const code = this.text.charCodeAt(index);
      if (code !== SPACE && (code !== TAB || this.separator === TAB)) return index;
    }
    return this.text.length;
  }

  private isLineEnd(index: number): boolean {
    if (index >= this.text.length) return true;
    const code = this.text.charCodeAt(index);
    return code === LINE_FEED || code === RETURN;
  }
}
