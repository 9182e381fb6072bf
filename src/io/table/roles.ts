import type { InputError } from '../../common/errors.ts';
import type { ReadOptions } from '../read-options.ts';
import type { Role } from '../table-preview.ts';
import {
  isChannelHeader,
  isClassHeader,
  isCounterHeader,
  isIdHeader,
  isIndexHeader,
  isLabelHeader,
  isNameHeader,
} from '../text/column-names.ts';
import { type Column, countDistinctCells, hasOnlyIntegers, isLikelyClassCodes, isMeasured } from './column.ts';
import { getLeftMargin, type Head } from './header.ts';
import { isConsecutiveIndex } from './sample.ts';
import type { Sheet } from './sheet.ts';

export type IgnoreReason = 'chosen' | 'index' | 'empty' | 'time';

/** What each column is for. A column that is not mentioned holds samples. */
export interface Roles {
  id?: Column;
  label?: Column;
  /** One column, or a date and then a clock. */
  time: Column[];
  channel?: Column;
  extras: Set<Column>;
  ignored: Map<Column, IgnoreReason>;
  /** Columns that are named as times, but whose values are not in order. */
  unorderedTimes?: ReadonlySet<Column>;
  /** A choice that names no column. It is not thrown at once, so that the preview can still be drawn. */
  problem?: InputError;
}

/** A table whose roles are being worked out. */
export interface DraftPlan {
  readonly fileName: string;
  readonly sheet: Sheet;
  readonly head: Head;
  readonly columns: Column[];
  readonly roles: Roles;
  readonly options: ReadOptions;
}

const UCR_NAME = /[^/\\]_(train|test)(\.(tsv|txt|csv|npy))?$/i;
/** Text that is mostly distinct is meant as ids, so a repeat in it is reported and not taken for a class. */
const MAX_DISTINCT_CLASS_FRACTION = 0.8;

export function getColumnRole(column: Column, roles: Roles): Role {
  if (column === roles.id) return 'id';
  if (column === roles.label) return 'class';
  if (column === roles.channel) return 'channel';
  if (roles.time.includes(column)) return 'time';
  if (roles.extras.has(column)) return 'extra';
  return roles.ignored.has(column) ? 'ignored' : 'value';
}

export function getUnassignedColumns({ columns, roles }: Pick<DraftPlan, 'columns' | 'roles'>): Column[] {
  return columns.filter((column) => getColumnRole(column, roles) === 'value');
}

/** The unassigned columns whose names may indicate a role. */
export function getNamedColumns(draft: DraftPlan): Column[] {
  return getUnassignedColumns(draft).filter((column) => column.name && !column.isNumbered);
}

export function assignNamedClassColumn(draft: DraftPlan, isTimed: boolean): void {
  if (draft.options.labelColumn !== undefined) return;
  const named = getNamedColumns(draft).filter((column) => !(isTimed && isMeasured(column)));
  draft.roles.label = named.find(({ name }) => isLabelHeader(name)) ?? named.find(({ name }) => isClassHeader(name));
}

/** The id and the class, where each row is an item. */
export function assignRowRoles(draft: DraftPlan): void {
  const { fileName, head, columns, roles, options } = draft;
  const getUnnamedTextColumns = () => getTextColumns(draft).filter(({ name, holds }) => !name && holds === 'text');
  if (options.idColumn === undefined) roles.id = getNamedColumns(draft).find(({ name }) => isIdHeader(name));
  if (options.labelColumn === undefined) {
    const first = getUnassignedColumns(draft).find((column) => !column.isIndex);
    if (first && UCR_NAME.test(fileName) && hasUcrClasses(first, head, columns)) roles.label ??= first;
    roles.label ??= getUnnamedTextColumns().find((column) => !column.isIndex && hasRepeatedCells(column));
  }
  if (options.idColumn !== undefined) return;
  const isUniquePerRow = (column: Column) => countDistinctCells(column) === head.data.length;
  roles.id ??= getNamedColumns(draft).find((column) => isNameHeader(column.name) && isUniquePerRow(column));
  const uniqueIndices = getUnassignedColumns(draft).filter((column) => column.isIndex && isUniquePerRow(column));
  roles.id ??= uniqueIndices.find((column) => !isConsecutiveIndex(column.cells));
  roles.id ??= getUnnamedTextColumns().find((column) => !hasRepeatedCells(column));
  // Label files refer to rows by this index, and pandas starts it at 0, so row numbers cannot replace it.
  roles.id ??= uniqueIndices[0];
}

/** Marks each unassigned column that holds no samples as extra or ignored. */
export function assignNonSampleRoles(draft: DraftPlan): void {
  const { head, columns, roles } = draft;
  const textual = new Set(getTextColumns(draft));
  const hasNumberedRun = columns.some((column) => column.isNumbered);
  const margin = draft.sheet.isTyped ? 0 : getLeftMargin(head);
  for (const column of getUnassignedColumns(draft)) {
    const isDeclaredIndex = draft.sheet.indexColumns?.includes(column.index);
    if (column.isNumbered || (roles.time.length && isMeasured(column) && !isDeclaredIndex)) continue;
    const { name, holds } = column;
    // Any other empty column is a gap in every series.
    const isSpacer = head.header ? (hasNumberedRun && !roles.time.length) || !name : column.index < margin;
    if (isDeclaredIndex && !isIndexHeader(name) && !isCounterHeader(name)) roles.extras.add(column);
    else if (column.isIndex || (roles.time.length && isCounterHeader(name))) roles.ignored.set(column, 'index');
    else if (textual.has(column) || [isClassHeader, isIdHeader, isNameHeader].some((matchesName) => matchesName(name)))
      roles.extras.add(column);
    else if (roles.time.length && isChannelHeader(name)) roles.extras.add(column);
    else if (holds === 'nothing' && isSpacer) roles.ignored.set(column, 'empty');
  }
}

/** Excludes text in a sample's position, so that reading that cell reports an error with its location. */
function getTextColumns(draft: DraftPlan): Column[] {
  const { head, columns } = draft;
  const first = columns.findIndex((column) => column.holds === 'numbers');
  const last = columns.findLastIndex((column) => column.holds === 'numbers');
  return getUnassignedColumns(draft).filter((column) => {
    if ((column.holds !== 'text' && column.holds !== 'times') || column.isNumbered) return false;
    const isLoneWordAmongNumbers = column.cells.length === 1 && column.index > first && column.index < last;
    if (isLoneWordAmongNumbers && column.holds === 'text') return false;
    return head.header !== undefined || column.index < first || column.cells.length > head.data.length / 2;
  });
}

function hasRepeatedCells(column: Column): boolean {
  return countDistinctCells(column) <= column.cells.length * MAX_DISTINCT_CLASS_FRACTION;
}

/** `X_train.csv` is named as UCR's files are, but starts with a sample, so the cells have to agree with the name. */
function hasUcrClasses(column: Column, head: Head, columns: Column[]): boolean {
  if (head.header) return isLikelyClassCodes(column, columns) && !isNameHeader(column.name);
  return hasOnlyIntegers(column) || (column.holds === 'text' && hasRepeatedCells(column));
}
