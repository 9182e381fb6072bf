import { InputError } from '../../common/errors.ts';
import type { SeriesMetadata } from '../../data/series/metadata.ts';
import { computeSum } from '../../numerics/arrays.ts';
import { AmbiguousInputError, quoteExcerpt } from '../messages.ts';
import type { DateOrder } from '../read-options.ts';
import { DATE_PART_MATCHERS, isCounterHeader, splitNameAndUnit } from '../text/column-names.ts';
import { getCellKind, parseNumberLeniently } from '../text/numbers.ts';
import type { Rows } from '../text/rows.ts';
import {
  isDateOrClock,
  parseDate,
  parsePlainClock,
  SECONDS_PER_DAY,
  splitTimestamp,
  type TimestampParts,
} from '../text/times.ts';
import { readNumberCell } from './cell-values.ts';
import { type Column, formatColumnReference } from './column.ts';
import { createNumberColumn, NumberColumn } from './number-column.ts';
import type { TablePlan } from './plan.ts';
import { RowList } from './row-list.ts';

const UNITS: readonly [RegExp, seconds: number][] = [
  [/(^|[^a-z])(ms|msec|millis|milliseconds?)$/i, 1e-3],
  [/(^|[^a-z])([uµμ]s|usec|micros|microseconds?)$/i, 1e-6],
  [/(^|[^a-z])(ns|nanos|nanoseconds?)$/i, 1e-9],
  [/(^|[^a-z])(mins?|minutes?)$/i, 60],
  [/(^|[^a-z])(h|hrs?|hours?)$/i, 3600],
  [/(^|[^a-z])(d|days?)$/i, SECONDS_PER_DAY],
];
/** Epoch values from 1989 to 2096 are recognised by their magnitude, in any of these units. */
export const EPOCH_RANGE = { least: 6e8, most: 4e9, units: [1, 1e-3, 1e-6, 1e-9] };
/** A spreadsheet's numbers for the days from 1954 to 2119. */
const SERIAL_DATE_RANGE = { least: 20_000, most: 80_000, in1970: 25_569 };
const ORDER_NAMES = { dmy: 'Day first', mdy: 'Month first', ymd: 'Year first' };

/** Every row's time. */
export interface Timeline {
  readonly times: NumberColumn;
  /** Seconds in one unit of `times`, or undefined where they only count samples. */
  readonly unit?: number;
  readonly dated?: SeriesMetadata['dated'];
  /** A clock with no date starts again after this many seconds. */
  readonly period?: number;
}

/** One of a column's distinct dates. */
interface DateEntry {
  readonly index: number;
  readonly date: string;
  /** Where it first occurs. */
  readonly line: number;
  /** The day's start under each of the possible date orders. */
  readonly dayStarts: readonly (number | undefined)[];
  /** The day's start where the orders agree on it, and otherwise 0. It is added to the times as they are read. */
  readonly addedSeconds: number;
}

/** Collects a time column, or a date column and a clock column. The date order is resolved in `createTimeline`. */
export class TimeReader {
  private readonly plan: TablePlan;
  private readonly columns: readonly Column[];
  private readonly isNumeric: boolean;
  private readonly hasDateParts: boolean;
  private readonly declaredTimeKind: SeriesMetadata['dated'];
  private readonly times: NumberColumn;
  private readonly dateOrders: readonly DateOrder[];
  private readonly entryByDate = new Map<string, DateEntry>();
  /** For each run of consecutive rows that share a date, its first row and the index of its `DateEntry`. */
  private readonly runs: { count: number; firstRows: NumberColumn; dateIndices: NumberColumn };
  /** For each date order, whether every change of date is a step of less than a day. */
  private readonly isContinuous: boolean[];
  private lastDate: DateEntry | undefined;
  private lastClock = 0;
  /** The prefix and suffix around the last plain clock time, and its zone offset in seconds. */
  private lastFormat = { before: '', after: '', shift: 0, zoned: 0 };
  private zonedCount = 0;
  private period: number | undefined;

  constructor(plan: TablePlan, maxRowCount: number) {
    this.plan = plan;
    this.columns = plan.roles.time;
    const [{ holds, cells, index, name }] = this.columns;
    const isCompactDate = (cell: string) => cell.length === 8 && parseDate(cell, 'ymd') !== undefined;
    this.hasDateParts = holds === 'numbers' && DATE_PART_MATCHERS[0](name);
    this.declaredTimeKind = this.hasDateParts
      ? 'local'
      : this.columns.length === 1
        ? plan.sheet.instants?.[index]
        : undefined;
    this.isNumeric =
      Boolean(this.declaredTimeKind) ||
      (this.columns.length === 1 && holds === 'numbers' && !cells.every(isCompactDate));
    this.dateOrders = plan.options.dateOrder ? [plan.options.dateOrder] : ['dmy', 'mdy'];
    this.isContinuous = this.dateOrders.map(() => true);
    this.times = new NumberColumn(maxRowCount);
    const maxRunCount = this.isNumeric ? 0 : maxRowCount;
    this.runs = { count: 0, firstRows: new NumberColumn(maxRunCount), dateIndices: new NumberColumn(maxRunCount) };
  }

  hasTime(row: Rows): boolean {
    const cell = row.cell(this.columns[0].index);
    return getCellKind(cell) === 'number' || isDateOrClock(cell);
  }

  /** False where the row has no time. */
  readTime(row: Rows, index: number): boolean {
    const time = this.hasDateParts
      ? this.readDateParts(row)
      : this.isNumeric
        ? readNumberCell(row, this.columns[0].index, this.plan)
        : this.readClock(row, index) + (this.lastDate?.addedSeconds ?? 0);
    this.times.set(index, time);
    return !Number.isNaN(time);
  }

  /** The times of the first `count` rows. More rows may be read afterwards. */
  createTimeline(count: number): Timeline {
    const { times, runs } = this;
    if (this.declaredTimeKind) return { times, unit: 1, dated: this.declaredTimeKind };
    if (this.isNumeric) return this.decodeNumbers(count) ?? { times, ...this.detectNumericUnit() };
    if (runs.count === 1 && !this.lastDate?.date) return { times, unit: 1, period: this.period };
    if (this.zonedCount > 0 && this.zonedCount < count)
      throw new InputError(
        `Only some times in ${formatColumnReference(this.columns[0])} have a zone. Give all one, or none.`,
      );
    const dated = this.zonedCount ? 'utc' : 'local';
    const dates = [...this.entryByDate.values()];
    const missingSeconds = this.resolveDayStarts(dates).map((dayStart, index) => dayStart - dates[index].addedSeconds);
    if (missingSeconds.every((seconds) => seconds === 0)) return { times, unit: 1, dated };
    let run = 0;
    const addDayStart = (index: number) => {
      if (run + 1 < runs.count && index === runs.firstRows.get(run + 1)) run++;
      return times.get(index) + missingSeconds[runs.dateIndices.get(run)];
    };
    return { times: createNumberColumn(count, addDayStart), unit: 1, dated };
  }

  private readDateParts(row: Rows): number {
    const [year, month = 1, day = 1, ...clock] = this.columns.map(({ index }) => readNumberCell(row, index, this.plan));
    return (
      Date.UTC(year, month - 1, day) / 1000 + computeSum(clock.map((part, partIndex) => part * 60 ** (2 - partIndex)))
    );
  }

  /** The row's time of day, or NaN for a gap. Starts a run if the row has a new date. */
  private readClock(row: Rows, index: number): number {
    const [first, second] = this.columns;
    const cell = second
      ? `${row.cell(first.index).replace(/[T ]00:00:00[.0]*$/, '')} ${row.cell(second.index)}`
      : row.cell(first.index);
    // Most rows differ from the last only in their clock.
    const { before, after, zoned } = this.lastFormat;
    const hasSameFormat = this.runs.count > 0 && cell.startsWith(before) && cell.endsWith(after);
    const plainClock = hasSameFormat
      ? parsePlainClock(cell, before.length, cell.length - after.length) + this.lastFormat.shift
      : Number.NaN;
    if (!Number.isNaN(plainClock)) {
      this.zonedCount += zoned;
      this.lastClock = plainClock;
      return plainClock;
    }
    const stamp = splitTimestamp(cell);
    if (!stamp?.period && getCellKind(cell) === 'gap') return Number.NaN;
    if (!stamp) throw this.createTimeError(row.line, cell);
    if (stamp.date !== this.lastDate?.date) this.startRun(stamp, index, row.line);
    this.lastClock = stamp.seconds;
    this.zonedCount += Number(stamp.zoned ?? 0);
    this.period ??= stamp.period;
    const [, head = '\0', clock = '', tail = ''] =
      /^(.*?)(?<![\d:])(\d\d:\d\d:\d\d(?:\.\d+)?)( ?Z| UTC| ?[+-]\d\d:?\d\d)?$/.exec(cell) ?? [];
    const shift = Math.round(stamp.seconds - parsePlainClock(clock, 0, clock.length));
    this.lastFormat = { before: head, after: tail, shift, zoned: Number(stamp.zoned ?? 0) };
    return stamp.seconds;
  }

  private startRun({ date, seconds }: TimestampParts, firstRow: number, line: number): void {
    const { entryByDate, runs, lastDate, lastClock } = this;
    const entry = entryByDate.getOrInsertComputed(date, () => {
      const dayStarts = this.dateOrders.map((order) => parseDate(date, order));
      const addedSeconds = dayStarts[0] === dayStarts.at(-1) ? (dayStarts[0] ?? 0) : 0;
      return { index: entryByDate.size, date, line, dayStarts, addedSeconds };
    });
    lastDate?.dayStarts.forEach((lastDayStart = Number.NaN, order) => {
      const step = (entry.dayStarts[order] ?? Number.NaN) + seconds - lastDayStart - lastClock;
      this.isContinuous[order] &&= Math.abs(step) < SECONDS_PER_DAY;
    });
    runs.firstRows.set(runs.count, firstRow);
    runs.dateIndices.set(runs.count++, entry.index);
    this.lastDate = entry;
  }

  /** Turns a spreadsheet's day numbers, or clocks such as `235959`, into seconds. */
  private decodeNumbers(count: number): Timeline | undefined {
    const [{ name, cells }] = this.columns;
    const rows = new RowList(count);
    const getTime = (row: number) => (row < 0 ? Number.NaN : this.times.get(row));
    const convertTimes = (convert: (time: number) => number) =>
      createNumberColumn(count, (row) => convert(getTime(row)));
    const isSerialDate = (row: number) =>
      getTime(row) > SERIAL_DATE_RANGE.least && getTime(row) < SERIAL_DATE_RANGE.most;
    if (/date|datum/i.test(name) && rows.every(isSerialDate)) {
      // Day numbers are saved with few digits, so they come a little off whole seconds.
      const isCoarse = rows.every((row) => !(Math.abs(getTime(row) - getTime(row - 1)) * SECONDS_PER_DAY < 0.9));
      const toSeconds = (day: number) => (day - SERIAL_DATE_RANGE.in1970) * SECONDS_PER_DAY;
      const times = convertTimes(isCoarse ? (day) => Math.round(toSeconds(day)) : toSeconds);
      return { times, unit: 1, dated: 'local' };
    }
    const isClock = (time: number) => time < 240_000 && time % 10_000 < 6000 && time % 100 < 60;
    const isMinuteRollover = (row: number) =>
      getTime(row) % 100 < getTime(row - 1) % 100 &&
      Math.abs(getTime(row) - getTime(row - 1)) > 40 &&
      Math.abs(getTime(row - 1) - getTime(row - 2)) < 20;
    if (
      !cells.every((cell) => /^\d{6}(\.\d+)?$/.test(cell)) ||
      !rows.every((row) => isClock(getTime(row))) ||
      rows.every((row) => !isMinuteRollover(row))
    )
      return undefined;
    const times = convertTimes(
      (time) => Math.floor(time / 10_000) * 3600 + Math.floor((time % 10_000) / 100) * 60 + (time % 100),
    );
    return { times, unit: 1, period: SECONDS_PER_DAY };
  }

  private detectNumericUnit(): Pick<Timeline, 'unit' | 'dated'> {
    const [{ name, index, cells }] = this.columns;
    if (isCounterHeader(name)) return {};
    const magnitude = parseNumberLeniently(cells[0]) ?? 0;
    const words = (splitNameAndUnit(name).unit ?? this.plan.head.units?.[index] ?? name).replace(
      /(?<=[a-z])(?=[A-Z][a-z])/g,
      ' ',
    );
    const declaredUnit = UNITS.find(([pattern]) => pattern.test(words))?.[1];
    const epoch = (declaredUnit ? [declaredUnit] : EPOCH_RANGE.units).find(
      (unit) => magnitude * unit > EPOCH_RANGE.least && magnitude * unit < EPOCH_RANGE.most,
    );
    return epoch ? { unit: epoch, dated: 'utc' } : { unit: declaredUnit ?? 1 };
  }

  /** The start of each date's day. */
  private resolveDayStarts(dates: readonly DateEntry[]): number[] {
    const { dateOrders } = this;
    const candidates = dateOrders.map((_, order) => dates.map(({ dayStarts }) => dayStarts[order]));
    const validCandidates = candidates.filter((days): days is number[] => !days.includes(undefined));
    if (validCandidates.length === 0) {
      const { line, date } = dates[Math.max(...candidates.map((days) => days.indexOf(undefined)))];
      throw this.createTimeError(line, date);
    }
    const [days, otherDays = days] = validCandidates;
    const ambiguousIndex = days.findIndex((day, index) => day !== otherDays[index]);
    if (ambiguousIndex < 0) return days;

    // A log that continues through midnight shows which number is the day.
    const continuous = validCandidates.filter((_, order) => this.isContinuous[order]);
    if (continuous.length === 1) return continuous[0];
    const { date } = dates[ambiguousIndex];
    throw new AmbiguousInputError(
      `In ${formatColumnReference(this.columns[0])}, ${quoteExcerpt(date)} may have the day or the month first. Choose the order (--date-order dmy or --date-order mdy).`,
      dateOrders.map((dateOrder) => ({ name: ORDER_NAMES[dateOrder], options: { dateOrder } })),
    );
  }

  private createTimeError(line: number, cell: string): InputError {
    return new InputError(
      `On line ${line}, ${formatColumnReference(this.columns[0])}, ${quoteExcerpt(cell)} is not a time that can be read. Write it as 2024-02-13 21:05:07, or choose the order of dates (--date-order) or another time column (--time-column).`,
    );
  }
}
