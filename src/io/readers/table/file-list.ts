import type { FileContents, ReadContext } from '../../format.ts';
import { forEachRow } from '../../table/body.ts';
import { readClassCell, readTextCell } from '../../table/cell-values.ts';
import { getExtraColumnName } from '../../table/column.ts';
import type { TablePlan } from '../../table/plan.ts';

/** A table that has a row for each of the other files, such as `file,species,site`. Undefined for any other. */
export function readFileList(plan: TablePlan, { isImportedFileName, progress }: ReadContext): FileContents | undefined {
  const { columns, roles, head } = plan;
  const pathColumn = columns.find(
    ({ holds, cells }) => holds === 'text' && cells.filter(isImportedFileName).length > cells.length / 2,
  );
  const hasSamples = plan.valueColumns.filter(({ isNumbered, name }) => isNumbered || !name).length > 2;
  if (!pathColumn || hasSamples || head.data.length === 0) return undefined;
  const label = roles.label === pathColumn ? undefined : roles.label;
  const extraColumns = columns.filter(
    (column) => column !== pathColumn && column !== label && !roles.ignored.has(column),
  );
  const extras = extraColumns.map((column) => ({ name: getExtraColumnName(column), cells: [] as string[] }));
  const [ids, classes]: [string[], (string | null)[]] = [[], []];
  const notes = forEachRow({ ...plan, valueColumns: [pathColumn] }, progress, (row) => {
    ids.push(readTextCell(row, pathColumn));
    if (label) classes.push(readClassCell(row, label, plan) || null);
    for (const [index, column] of extraColumns.entries()) extras[index].cells.push(readTextCell(row, column));
  });
  const series = { ids, channels: 1, offsets: new Uint32Array(ids.length + 1), values: new Float64Array(0), extras };
  return { series, classes: label && classes, notes, describesFiles: true };
}
