import type { ReadOptions } from '../read-options.ts';
import type { TablePreview } from '../table-preview.ts';
import type { TablePlan } from './plan.ts';
import { getColumnRole } from './roles.ts';

const PREVIEW_LIMITS = { firstColumns: 12, lastColumns: 3, others: 60, rows: 6 };

export function createTablePreview(plan: TablePlan, options: ReadOptions): TablePreview {
  const { sheet, layout, decimal = 'point', head, columns, roles } = plan;
  const shown = columns
    .filter(
      (column) =>
        column.index < PREVIEW_LIMITS.firstColumns ||
        column.index >= columns.length - PREVIEW_LIMITS.lastColumns ||
        getColumnRole(column, roles) !== 'value',
    )
    .slice(0, PREVIEW_LIMITS.others);
  return {
    text: sheet.text,
    layout,
    decimal,
    skipLines: options.skipLines ?? ((head.header ?? head.data[0])?.line ?? 1) - 1,
    header: head.header !== undefined,
    columnCount: columns.length,
    columns: shown.map((column) => ({
      number: column.index + 1,
      name: column.name,
      role: getColumnRole(column, roles),
    })),
    rows: head.data.slice(0, PREVIEW_LIMITS.rows).map((row) => shown.map(({ index }) => row.cells[index] ?? '')),
  };
}
