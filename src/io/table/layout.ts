import type { Layout } from '../read-options.ts';
import {
  DATE_PART_MATCHERS,
  isCounterHeader,
  isIdHeader,
  isNameHeader,
  isSeriesHeader,
  isTimeHeader,
} from '../text/column-names.ts';
import { parseNumberLeniently } from '../text/numbers.ts';
import { isDateOrClock, splitTimestamp } from '../text/times.ts';
import {
  type Column,
  countDistinctCells,
  hasOnlyIntegers,
  isEvenlyIncreasing,
  isMeasured,
  isRangeIndex,
} from './column.ts';
import {
  assignNamedClassColumn,
  assignNonSampleRoles,
  assignRowRoles,
  type DraftPlan,
  getNamedColumns,
  getUnassignedColumns,
  type Roles,
} from './roles.ts';
import { isConsecutiveIndex } from './sample.ts';
import { findUnorderedTimes } from './unordered-times.ts';

const TALL_TABLE_LIMITS = { maxColumnCount: 8, minRowCount: 20, rowsPerColumn: 5 };
/** Fewer columns named `T1, T2…` may be thermometers. */
const MIN_SAMPLE_COLUMN_COUNT = 16;
const SAMPLE_NAME = /^([a-z]?|time|sample|value|point|step|att)[-_. ]?[\d.,]+$/i;

/** Whether an id shows that each row is an item. A range index does not, as recordings have one too. */
function hasItemIds({ id }: Roles): boolean {
  return id !== undefined && (isIdHeader(id.name) || isNameHeader(id.name) || !isRangeIndex(id));
}

export function isTall(draft: Pick<DraftPlan, 'head' | 'columns' | 'roles'>): boolean {
  const { length } = getUnassignedColumns(draft);
  if (hasItemIds(draft.roles) || draft.roles.label || length > TALL_TABLE_LIMITS.maxColumnCount) return false;
  return draft.head.data.length >= Math.max(TALL_TABLE_LIMITS.minRowCount, length * TALL_TABLE_LIMITS.rowsPerColumn);
}

export function isUnnamed(draft: Pick<DraftPlan, 'head' | 'columns' | 'roles'>): boolean {
  const names = getUnassignedColumns(draft).map(({ name }) => name.replace(/^(V|Var|X|Column ?)(?=\d)/, ''));
  return !draft.head.header || isConsecutiveIndex(names);
}

function isMonotonicColumn({ cells }: Column): boolean {
  const values = cells.map((cell) => parseNumberLeniently(cell) ?? 0);
  const signs = new Set(values.slice(1).map((value, index) => Math.sign(value - values[index])));
  return signs.has(1) !== signs.has(-1);
}

/** `t0, t1…` are the samples of one series. */
function hasSampleColumnNames(draft: DraftPlan): boolean {
  const run = getUnassignedColumns(draft).filter(
    ({ name, isNumbered }) => isNumbered && /^(t|time|sample)[_ ]?\d+$/i.test(name),
  );
  return run.length >= MIN_SAMPLE_COLUMN_COUNT || /\D0$/.test(run[0]?.name ?? '');
}

/** The columns `year,month,day…`, up to the first that is missing. */
function findDatePartColumns(draft: DraftPlan): Column[] {
  const named = getNamedColumns(draft).filter(({ holds }) => holds === 'numbers');
  const parts = DATE_PART_MATCHERS.map((matchesName) => named.find(({ name }) => matchesName(name)));
  return parts.slice(0, parts.includes(undefined) ? parts.indexOf(undefined) : undefined) as Column[];
}

/** Returns the candidate time columns, the likeliest first. */
function findTimeColumns(draft: DraftPlan): Column[] {
  const unassigned = getUnassignedColumns(draft);
  const named = getNamedColumns(draft);
  const stamps = unassigned.filter(({ holds }) => holds === 'times');
  // `T` is as often a temperature.
  const numbers = named.filter(
    (column) =>
      column.holds !== 'times' &&
      isTimeHeader(column.name) &&
      (!/^T\b/.test(column.name) || isEvenlyIncreasing(column)),
  );
  // pandas leaves an index without a name, and fractions there are times.
  const isNarrow =
    unassigned.length <= TALL_TABLE_LIMITS.maxColumnCount + 1 &&
    draft.head.data.length >= TALL_TABLE_LIMITS.minRowCount;
  const indexTime = unassigned.find(
    (column) =>
      column.isIndex &&
      column.holds === 'numbers' &&
      !hasOnlyIntegers(column) &&
      column.cells.length > 2 &&
      (isEvenlyIncreasing(column) || (isNarrow && isMonotonicColumn(column))),
  );
  if (indexTime && !numbers.includes(indexTime)) numbers.push(indexTime);
  const counters = named.filter((column) => isNarrow && isCounterHeader(column.name) && column.holds === 'numbers');
  const parts = findDatePartColumns(draft);
  if (
    parts.length > 2 ||
    (parts.length > 0 && isNarrow && stamps.length + numbers.length === 0 && isEvenlyIncreasing(parts[0])) ||
    (parts.length === 2 && isNarrow && isMonotonicColumn(parts[0]))
  )
    return [...parts, ...stamps];
  const scoreUniqueness = (column: Column) => Number(countDistinctCells(column) === column.cells.length);
  return [
    ...[...stamps, ...numbers].sort((a, b) => scoreUniqueness(b) - scoreUniqueness(a)),
    ...counters.filter(isMonotonicColumn),
  ];
}

function assignTime(draft: DraftPlan, candidates: Column[]): void {
  const { roles } = draft;
  const parts = findDatePartColumns(draft);
  if (roles.time.length === 0 && parts.length && candidates[0] === parts[0]) roles.time = parts;
  const splitTimestamps = (column: Column) =>
    column.holds === 'times' ? column.cells.map(splitTimestamp) : [undefined];
  const date = candidates.find((column) =>
    splitTimestamps(column).every((stamp) => stamp?.date && stamp.seconds === 0),
  );
  const clock = candidates.find((column) => splitTimestamps(column).every((stamp) => stamp?.date === ''));
  if (roles.time.length === 0) roles.time = date && clock ? [date, clock] : candidates.slice(0, 1);
  // A second time is no channel, but `rise_time` may be one.
  for (const column of candidates)
    if (!roles.time.includes(column) && (column.holds !== 'numbers' || isMonotonicColumn(column)))
      roles.ignored.set(column, 'time');
}

/** The outer level of a pandas `MultiIndex` names the series, and the inner one counts their samples. */
function findOuterIndexLevel(draft: DraftPlan): Column | undefined {
  const levels = draft.sheet.indexColumns?.map((index) => draft.columns[index]) ?? [];
  const unassigned = getUnassignedColumns(draft);
  const isKey = (level: Column) => level.holds !== 'times' && !isTimeHeader(level.name) && !isMeasured(level);
  return levels.slice(0, -1).find((level) => unassigned.includes(level) && isKey(level));
}

function findSeriesIdColumn(draft: DraftPlan): Column | undefined {
  if (draft.options.idColumn !== undefined) return draft.roles.id;
  const named = getNamedColumns(draft).filter(
    (column) => column.cells.length > draft.head.data.length / 2 && !isMeasured(column),
  );
  return (
    [isIdHeader, isSeriesHeader, isNameHeader]
      .map((matchesName) => named.find(({ name }) => matchesName(name)))
      .find(Boolean) ?? findOuterIndexLevel(draft)
  );
}

function detectLayout(draft: DraftPlan, times: Column[]): Layout {
  const { head, roles } = draft;
  const id = findSeriesIdColumn(draft);
  const values = getUnassignedColumns(draft).filter(
    (column) =>
      column !== id &&
      column.holds === 'numbers' &&
      !times.includes(column) &&
      !draft.sheet.indexColumns?.includes(column.index),
  );
  const distinctIdCount = id ? countDistinctCells(id) : 0;
  if (roles.time.length + times.length === 0) {
    // Names such as `DE_time` belong to channels, not to the samples of a row.
    const timeNameCount = roles.unorderedTimes?.size ?? 0;
    const isNarrow =
      values.length <= TALL_TABLE_LIMITS.maxColumnCount && head.data.length >= TALL_TABLE_LIMITS.minRowCount;
    if (timeNameCount > 0 && id && distinctIdCount <= head.data.length / 3) return 'long';
    if (timeNameCount > 0 && !id && (isNarrow || timeNameCount > values.length / 2)) return 'recording';
    if (head.rate && !id && values.length <= TALL_TABLE_LIMITS.maxColumnCount) return 'recording';
    const hasSampleRows =
      values.length === 1 ||
      (id && (isSeriesHeader(id.name) || id.isIndex) && values.length <= TALL_TABLE_LIMITS.maxColumnCount);
    return id && distinctIdCount <= head.data.length / 3 && hasSampleRows && !hasSampleColumnNames(draft)
      ? 'long'
      : 'rows';
  }
  if (roles.time.length === 0) {
    if (hasSampleColumnNames(draft)) return 'rows';
    // One name and one date a row, as in a list of patients. Rows that share a time are series side by side.
    const isList =
      id?.holds === 'text' &&
      distinctIdCount === head.data.length &&
      countDistinctCells(times[0]) > distinctIdCount / 2;
    if (isList && values.length > 1) return 'rows';
  }
  return id ? 'long' : 'recording';
}

function assignItemRoles(draft: DraftPlan, times: Column[], layout: Layout): void {
  const { roles } = draft;
  for (const column of [...roles.time.splice(0), ...times])
    if (layout === 'rows' || column.holds === 'times') roles.extras.add(column);
  assignRowRoles(draft);
  assignNonSampleRoles(draft);
  // In `id,age,t0,t1,t2`, the age is no sample.
  const nonSampleColumns = getNamedColumns(draft);
  const samples = getUnassignedColumns(draft).filter(
    ({ name, isNumbered }) => isNumbered && (SAMPLE_NAME.test(name) || isDateOrClock(name)),
  );
  for (const column of layout === 'rows' && nonSampleColumns.length < samples.length ? nonSampleColumns : [])
    roles.extras.add(column);
}

function assignSampleRoles(draft: DraftPlan, times: Column[], layout: Layout): void {
  assignTime(draft, times);
  // An oscilloscope lists its settings in columns of their own, and counts its samples under `X`.
  for (const column of draft.head.rate ? getUnassignedColumns(draft) : []) {
    if (column.holds === 'nothing') draft.roles.ignored.set(column, 'empty');
    else if (column.index === 0 && isConsecutiveIndex(column.cells)) draft.roles.ignored.set(column, 'index');
  }
  if (layout === 'long') draft.roles.id = findSeriesIdColumn(draft);
  assignNonSampleRoles(draft);
}

function cloneRoles(roles: Roles): Roles {
  return { ...roles, time: [...roles.time], extras: new Set(roles.extras), ignored: new Map(roles.ignored) };
}

/** Determines the layout, and assigns every column its role. */
export function resolveLayoutAndRoles(draft: DraftPlan, isMultiFileImport: boolean): Layout {
  const { options, head } = draft;
  const namedTimes = options.timeColumn === 'none' ? [] : findTimeColumns(draft);
  const isRowLayout = options.layout ? ['rows', 'features'].includes(options.layout) : hasSampleColumnNames(draft);
  draft.roles.unorderedTimes = isRowLayout ? undefined : findUnorderedTimes(draft, namedTimes);
  const times = namedTimes.filter((column) => !draft.roles.unorderedTimes?.has(column));
  assignNamedClassColumn(draft, times.length + draft.roles.time.length > 0);
  let layout = options.layout ?? detectLayout(draft, times);
  if (!options.layout && layout === 'rows') {
    const asRows = { ...draft, roles: cloneRoles(draft.roles) };
    assignItemRoles(asRows, namedTimes, layout);
    // No series has one sample, and a directory of tall tables has a series in each file.
    const isOneColumn = getUnassignedColumns(asRows).length === 1 && head.data.length > 1 && !hasItemIds(asRows.roles);
    if (
      isOneColumn
        ? !asRows.roles.label && !asRows.roles.extras.size
        : isMultiFileImport && isTall(asRows) && !isUnnamed(asRows)
    )
      layout = 'recording';
  }
  if (layout === 'rows' || layout === 'features') assignItemRoles(draft, namedTimes, layout);
  else assignSampleRoles(draft, times, layout);
  return layout;
}
