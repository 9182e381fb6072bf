import { toFeatureTable } from '../../../data/series/features.ts';
import { type Features, getLengthRange, type SeriesSet } from '../../../data/series/series-set.ts';
import type { ReadContext } from '../../format.ts';
import type { TableContents } from '../../table/contents.ts';
import { listPlanNotes } from '../../table/notes.ts';
import { planTable, type TablePlan } from '../../table/plan.ts';
import { createTablePreview } from '../../table/preview.ts';
import type { Sheet } from '../../table/sheet.ts';
import { checkPlan } from '../../table/validation.ts';
import { readFileList } from './file-list.ts';
import { readRows } from './read-rows.ts';
import { readSamples } from './read-samples.ts';

function getFeatures({ valueColumns }: TablePlan, series: SeriesSet): Features {
  const length = Math.max(valueColumns.length, getLengthRange(series).max);
  return { names: Array.from({ length }, (_, index) => valueColumns[index]?.name || String(index + 1)), sparse: false };
}

/** Reads any table, whatever its format and layout. */
export function readTable(fileName: string, sheet: Sheet, context: ReadContext): TableContents {
  const { options, progress } = context;
  const plan = planTable(fileName, sheet, context);
  const list = context.isMultiFileImport && readFileList(plan, context);
  if (list) return list;
  context.preview.table = createTablePreview(plan, options);
  checkPlan(plan, options);
  const isRowLayout = plan.layout === 'rows' || plan.layout === 'features';
  const contents = isRowLayout ? readRows(plan, progress) : readSamples(fileName, plan, context);
  const series =
    plan.layout === 'features' ? toFeatureTable(contents.series, getFeatures(plan, contents.series)) : contents.series;
  return { ...contents, series, notes: [...listPlanNotes(plan, plan.options), ...contents.notes] };
}
