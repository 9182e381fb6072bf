import type { Decimal } from '../read-options.ts';

const MISSING_VALUE = /^([+-]?nan|na|n\/a|n\.a\.|#n\/a|#na|<na>|null|none|nil|missing|\\n|[?.–—]|-*)$/i;
const INFINITE = /^[+-]?(inf|infinity|∞)$/i;
const PLAIN = {
  point: /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i,
  comma: /^[+-]?(\d+(,\d+)?|,\d+)(e[+-]?\d+)?$/i,
};
const GROUPED = {
  point: /^[+-]?[1-9]\d{0,2}([,'’\s])\d{3}(?:\1\d{3})*(?:\.\d+)?$/,
  comma: /^[+-]?[1-9]\d{0,2}([.'’\s])\d{3}(?:\1\d{3})*(?:,\d+)?$/,
};
const FULL_WIDTH_OFFSET = 0xfee0;

function toAscii(text: string): string {
  return text
    .replace(/−|^–(?=\d)/g, '-')
    .replace(/[＋-９]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET));
}

/** A cell's number, NaN for a gap, or undefined for a word. */
export function parseNumber(cell: string, decimal: Decimal): number | undefined {
  let text = cell;
  if (!PLAIN[decimal].test(text)) {
    text = toAscii(text.trim());
    if (MISSING_VALUE.test(text)) return Number.NaN;
    if (INFINITE.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
    const groupMark = GROUPED[decimal].exec(text)?.[1];
    if (groupMark) text = text.replaceAll(groupMark, '');
    if (!PLAIN[decimal].test(text)) return undefined;
  }
  return Number(decimal === 'comma' ? text.replace(',', '.') : text);
}

export type CellKind = 'number' | 'gap' | 'word';

/** Accepts either decimal mark, because a table's shape is worked out before its mark is. */
export function getCellKind(cell: string): CellKind {
  const value = parseNumberLeniently(cell);
  if (value === undefined) return 'word';
  return Number.isNaN(value) ? 'gap' : 'number';
}

export function parseNumberLeniently(cell: string): number | undefined {
  return parseNumber(cell, 'point') ?? parseNumber(cell, 'comma');
}

/** The canonical digits of an integer that float64 would round, or undefined for any other text. */
export function getUnsafeIntegerText(text: string): string | undefined {
  const digits = text.length > 15 ? /^\s*([+-]?\d+)(?:\.0*)?\s*$/.exec(text)?.[1] : undefined;
  return digits && !Number.isSafeInteger(Number(digits)) ? String(BigInt(digits)) : undefined;
}

const PLUS = 43;
const MINUS = 45;
const ZERO = 48;
const LOWER_E = 101;
const LOWER_CASE_BIT = 32;
/** 10^22 is the last power of ten that float64 holds exactly. */
export const EXACT_POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * The plain number in `text[start..end)`, or NaN for anything else, which is then `parseNumber`'s job. Where digits
 * and power of ten are both exact in float64, one multiplication or division rounds as `Number` does (Clinger's fast
 * path), and no string is made.
 */
export function scanNumber(text: string, start: number, end: number, decimalCode: number): number {
  if (start === end) return Number.NaN;
  const sign = text.charCodeAt(start);
  const first = sign === MINUS || sign === PLUS ? start + 1 : start;
  let index = first;
  let digits = 0;
  let decimalMarkIndex = -1;
  for (; index < end; index++) {
    const digit = text.charCodeAt(index) - ZERO;
    if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
    else if (digit === decimalCode - ZERO && decimalMarkIndex < 0) decimalMarkIndex = index;
    else break;
  }
  if (index === first || decimalMarkIndex === index - 1) return Number.NaN;
  let power = decimalMarkIndex < 0 ? 0 : decimalMarkIndex + 1 - index;
  if (index < end) power += scanExponent(text, index, end);
  if (Number.isNaN(power)) return Number.NaN;
  if (digits > Number.MAX_SAFE_INTEGER || Math.abs(power) >= EXACT_POWERS.length) {
    return Number(text.slice(start, end));
  }
  const magnitude = power < 0 ? digits / EXACT_POWERS[-power] : digits * EXACT_POWERS[power];
  return sign === MINUS ? -magnitude : magnitude;
}

function scanExponent(text: string, start: number, end: number): number {
  if ((text.charCodeAt(start) | LOWER_CASE_BIT) !== LOWER_E) return Number.NaN;
  const sign = text.charCodeAt(start + 1);
  let index = sign === MINUS || sign === PLUS ? start + 2 : start + 1;
  if (index >= end) return Number.NaN;
  let exponent = 0;
  for (; index < end; index++) {
    const digit = text.charCodeAt(index) - ZERO;
    if (digit < 0 || digit > 9) return Number.NaN;
    exponent = exponent * 10 + digit;
  }
  return sign === MINUS ? -exponent : exponent;
}
