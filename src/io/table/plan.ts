import type { ReadContext } from '../format.ts';
import type { Decimal, Layout, ReadOptions } from '../read-options.ts';
import { resolveChosenRoles } from './chosen-roles.ts';
import { type Column, describeColumns } from './column.ts';
import { detectDecimal } from './dialect.ts';
import { addExportedColumnOptions } from './exported-table.ts';
import { type Head, splitHead } from './header.ts';
import { resolveLayoutAndRoles } from './layout.ts';
import { getColumnRole, type Roles } from './roles.ts';
import { readHeadRows } from './sample.ts';
import type { Sheet } from './sheet.ts';

/** How a table is to be read. The preview shows it and the reader follows it, so the two always agree. */
export interface TablePlan {
  sheet: Sheet;
  /** The user's choices, and those that one of our own exports implies. */
  options: ReadOptions;
  layout: Layout;
  /** Undefined if neither an option nor the first rows determine it. A point is then assumed. */
  decimal: Decimal | undefined;
  /** The character code of the decimal mark for the fast path, or -1 if each cell must be checked for ambiguity. */
  decimalCode: number;
  head: Head;
  columns: Column[];
  roles: Roles;
  valueColumns: Column[];
}

export function planTable(fileName: string, sheet: Sheet, context: ReadContext): TablePlan {
  const head = splitHead(readHeadRows(sheet.rows(context.options.skipLines)), context.options);
  const columns = describeColumns(head, sheet.indexColumns);
  const options = addExportedColumnOptions(columns, context.options);
  const roles = resolveChosenRoles(columns, options);
  const layout = resolveLayoutAndRoles({ fileName, sheet, head, columns, roles, options }, context.isMultiFileImport);
  const isNumeric = columns.map((column) => ['value', 'time'].includes(getColumnRole(column, roles)));
  const decimal = options.decimal ?? detectDecimal(head.data, (column) => isNumeric[column]);
  // Semicolons come from decimal-comma locales, where `1.234` is 1234, so even a point is ambiguous there.
  const isAmbiguous = !decimal && sheet.text?.separator === 'semicolon';
  const decimalCode = isAmbiguous ? -1 : (decimal === 'comma' ? ',' : '.').charCodeAt(0);
  const valueColumns = columns.filter((column) => getColumnRole(column, roles) === 'value');
  return { sheet, options, layout, decimal, decimalCode, head, columns, roles, valueColumns };
}
