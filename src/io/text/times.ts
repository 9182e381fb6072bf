import type { DateOrder } from '../read-options.ts';
import { scanNumber } from './numbers.ts';

export const SECONDS_PER_DAY = 86_400;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = `(${MONTHS.join('|')})[a-z]*\\.?`;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const NUMERIC_DATE = /^(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)$/;
const YEAR_FIRST = /^((?:19|20)\d\d)(?:-(\d\d)|(\d\d)(\d\d)|年(\d\d?)月(\d\d?)日)$/;
const DAY_THEN_MONTH = new RegExp(`^(\\d\\d?)(?:st|nd|rd|th|\\.)?[- /]?${MONTH}[- /,]*(\\d{4}|\\d\\d)$`, 'i');
const MONTH_THEN_DAY = new RegExp(`^${MONTH}[- ](\\d\\d?)(?:st|nd|rd|th)?[-, ]+(\\d{4})$`, 'i');
const YEAR_THEN_MONTH = new RegExp(`^(\\d{4})[- ]${MONTH}[- ](\\d\\d?)$`, 'i');
const CLOCK =
  /(\d+):(\d\d)(?::(\d\d))?(?:[.,:](\d+))?(?:\s?([ap])\.?m\.?)?\s?(z|utc|gmt)?\s?(?:([+-])(\d\d?):?(\d\d)?)?$/iy;

/** Seconds since 1970 at the day's start, or undefined where there is no such day. No zone takes part. */
function getDayStart(year: string, month: number, day: number): number | undefined {
  const fullYear = year.length > 2 ? Number(year) : Number(year) + (Number(year) < 69 ? 2000 : 1900);
  const start = Date.UTC(fullYear, month - 1, day);
  return month >= 1 && month <= 12 && day >= 1 && start < Date.UTC(fullYear, month, 1) ? start / 1000 : undefined;
}

/** `order` applies only if the format is ambiguous. */
export function parseDate(cell: string, order: DateOrder): number | undefined {
  const text = cell.replace(WEEKDAY, '');
  const parseMonth = (name: string) => MONTHS.indexOf(name.toLowerCase()) + 1;
  const [, first, delimiter, second, third] = NUMERIC_DATE.exec(text) ?? [];
  if (first) {
    if (first.length === 4 || (order === 'ymd' && third.length === 2)) return getDayStart(first, +second, +third);
    if (third.length < 2 || order === 'ymd') return undefined;
    // Nobody writes the month first between dots.
    return order === 'dmy' || delimiter === '.'
      ? getDayStart(third, +second, +first)
      : getDayStart(third, +first, +second);
  }
  let match = YEAR_FIRST.exec(text);
  if (match) return getDayStart(match[1], +(match[2] ?? match[3] ?? match[5]), +(match[4] ?? match[6] ?? 1));
  match = DAY_THEN_MONTH.exec(text);
  if (match) return getDayStart(match[3], parseMonth(match[2]), +match[1]);
  match = MONTH_THEN_DAY.exec(text);
  if (match) return getDayStart(match[3], parseMonth(match[1]), +match[2]);
  match = YEAR_THEN_MONTH.exec(text);
  return match ? getDayStart(match[1], parseMonth(match[2]), +match[3]) : undefined;
}

/** A cell's timestamp, split into its date and its time of day. */
export interface TimestampParts {
  /** As written, and blank without one. */
  readonly date: string;
  /** From the day's start, and in UTC if the cell has a zone. */
  readonly seconds: number;
  readonly zoned?: boolean;
  /** The seconds after which this clock starts again, if there is a clock. */
  readonly period?: number;
}

/** UTC offsets in hours, for the zones whose abbreviations are unambiguous. */
const ZONE_OFFSET_HOURS: Record<string, number> = {
  WET: 0,
  WEST: 1,
  BST: 1,
  CET: 1,
  CEST: 2,
  EET: 2,
  EEST: 3,
  JST: 9,
  AEST: 10,
  AEDT: 11,
  NZST: 12,
  NZDT: 13,
  EDT: -4,
  EST: -5,
  CDT: -5,
  MDT: -6,
  MST: -7,
  PDT: -7,
  PST: -8,
};
const SECONDS_PER_UNIT: Record<string, number> = {
  ms: 1e-3,
  s: 1,
  sec: 1,
  min: 60,
  h: 3600,
  hr: 3600,
  day: SECONDS_PER_DAY,
  days: SECONDS_PER_DAY,
};

/** Puts the year of C's `Tue Feb 13 10:00:00 2024` before the clock, and spells a zone's letters as an offset. */
function normalizeTimestamp(text: string): string {
  if (!/ (\d{4}|[A-Z]{3,4})$/.test(text)) return text;
  return text
    .replace(/^(\w{3} \w{3}) +(\d\d?) (\d\d:\d\d:\d\d(?: \w+)?) (\d{4})$/, '$1 $2 $4 $3')
    .replace(/ ([A-Z]{3,4})$/, (matchedText, zone: string) =>
      Object.hasOwn(ZONE_OFFSET_HOURS, zone)
        ? ` ${ZONE_OFFSET_HOURS[zone] < 0 ? '' : '+'}${ZONE_OFFSET_HOURS[zone]}:00`
        : /^[CI]ST$/.test(zone)
          ? ''
          : matchedText,
    );
}

/** MATLAB's `0.5 sec`, and pandas's `1 days 00:00:01`. */
function parseDuration(text: string): number | undefined {
  const [, amount, unit, clock] = /^(-?[\d.]+(?:e[+-]?\d+)?) ?([a-z]+)(?:,? \+?(\d+:\d\d:[\d.]+))?$/.exec(text) ?? [];
  const seconds = Number(amount) * (Object.hasOwn(SECONDS_PER_UNIT, unit) ? SECONDS_PER_UNIT[unit] : Number.NaN);
  return Number.isNaN(seconds)
    ? undefined
    : seconds + (clock?.split(':').reduce((total, part) => 60 * total + Number(part), 0) ?? 0);
}

/** Undefined if the time of day is invalid. The date is left for `parseDate`, as most rows repeat it. */
export function splitTimestamp(cell: string): TimestampParts | undefined {
  const text = cell[0] === "'" || cell[0] === '[' ? cell.replace(/^['[]+|['\]]+$/g, '') : cell;
  const normalized = normalizeTimestamp(text);
  if (normalized !== text) return splitTimestamp(normalized);
  const duration = parseDuration(text);
  if (duration !== undefined) return { date: '', seconds: duration };
  let start = text.indexOf(':');
  if (start < 0) {
    const [, date, ...clock] = /^(\d{8})[T_ -](\d\d)(\d\d)(\d\d.*)$/i.exec(text) ?? [];
    return date ? splitTimestamp(`${date} ${clock.join(':')}`) : { date: text, seconds: 0 };
  }
  while (start > 0 && text[start - 1] >= '0' && text[start - 1] <= '9') start--;
  CLOCK.lastIndex = start;
  const match = CLOCK.exec(text);
  if (!match) return undefined;
  const [, first, second, third, fraction, meridiem, utc, sign, zoneHours, zoneMinutes] = match;
  if (+second > 59 || +third > 60 || ((meridiem || start > 0) && +first > (meridiem ? 12 : 24))) return undefined;
  const fractionalSeconds = fraction ? +fraction / 10 ** fraction.length : 0;
  // A fraction after two fields makes them minutes and seconds, as stopwatches and spreadsheets write them.
  if (fraction && !third)
    return start > 0 ? undefined : { date: '', seconds: +first * 60 + +second + fractionalSeconds, period: 3600 };
  const hours = meridiem ? (+first % 12) + (meridiem === 'p' || meridiem === 'P' ? 12 : 0) : +first;
  const offset = sign ? (sign === '-' ? -60 : 60) * (+zoneHours * 60 + +(zoneMinutes ?? 0)) : 0;
  let end = start;
  while (end > 0 && ' ,Tt_-'.includes(text[end - 1])) end--;
  return {
    date: text.slice(0, end),
    seconds: hours * 3600 + +second * 60 + +(third ?? 0) + fractionalSeconds - offset,
    zoned: Boolean(utc ?? sign),
    period: SECONDS_PER_DAY,
  };
}

export function isDateOrClock(cell: string): boolean {
  const stamp = cell.length <= 60 ? splitTimestamp(cell) : undefined;
  if (!stamp?.date) return stamp !== undefined && cell.includes(':');
  return (parseDate(stamp.date, 'dmy') ?? parseDate(stamp.date, 'mdy') ?? parseDate(stamp.date, 'ymd')) !== undefined;
}

/** Recorders name a clip by its start, as in `20240131_201403.wav` or `F240131_201403_7.wav`. */
export function parseTimeFromFileName(name: string): number | undefined {
  const [, year, month, day, hours, minutes, seconds] =
    /(?<!\d)((?:19|20)?\d\d)-?(\d\d)-?(\d\d)[T_ -]([01]\d|2[0-3])[-_.]?([0-5]\d)[-_.]?([0-5]\d)(?!\d)/.exec(name) ?? [];
  const start = year && getDayStart(year, +month, +day);
  return start ? start + +hours * 3600 + +minutes * 60 + +seconds : undefined;
}

function parseTwoDigits(text: string, index: number): number {
  const [tens, ones] = [text.charCodeAt(index) - 48, text.charCodeAt(index + 1) - 48];
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? 10 * tens + ones : Number.NaN;
}

/** The seconds of a plain `hh:mm:ss` or `hh:mm:ss.fff` from `start` up to `end`, or NaN. It needs no pattern. */
export function parsePlainClock(text: string, start: number, end: number): number {
  if (end < start + 8 || text[start + 2] !== ':' || text[start + 5] !== ':') return Number.NaN;
  const [hours, minutes, seconds] = [
    parseTwoDigits(text, start),
    parseTwoDigits(text, start + 3),
    parseTwoDigits(text, start + 6),
  ];
  const fractionalSeconds =
    end === start + 8 ? 0 : text[start + 8] === '.' ? scanNumber(text, start + 8, end, 46) : Number.NaN;
  return hours < 24 && minutes < 60 && seconds < 60 && fractionalSeconds < 1
    ? hours * 3600 + minutes * 60 + seconds + fractionalSeconds
    : Number.NaN;
}
