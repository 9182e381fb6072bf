import { SOURCES } from '../../data/label.ts';
import { formatInstant, getSampleTime, getSeriesMetadata } from '../../data/series/metadata.ts';
import type { ExportedPrediction, SeriesDescription } from './format.ts';
import { createNameDeduplicator } from './names.ts';

export type Cell = string | number;

export interface ItemColumn {
  readonly name: string;
  cellOf(item: number): Cell;
}

export const PREDICTION_COLUMNS = ['label', 'source', 'confidence'];
/** A label file is read by these names too, so none of the user's columns may take one. */
const RESERVED_COLUMN_NAMES = ['id', ...PREDICTION_COLUMNS, 'round', 'unsure', 'note', 'stands_for', 'unusual'];

/** Blank for a series with neither a label nor a prediction. */
export function getPredictionCells(
  { classes, classOf, source, confidence }: ExportedPrediction,
  item: number,
): [label: string, source: string, confidence: number | ''] {
  if (!(classOf[item] >= 0)) return ['', '', ''];
  const rounded = Math.round(confidence[item] * 1e4) / 1e4;
  return [classes[classOf[item]], SOURCES[source[item]], Number.isNaN(rounded) ? '' : rounded];
}

/** A date and a clock where the file had them, and else seconds. */
function formatItemTime(series: SeriesDescription, item: number): Cell {
  const facts = getSeriesMetadata(series, item);
  const { start = 0, anchor = start, dated } = facts;
  const time = getSampleTime(facts, anchor - start) ?? facts.time;
  if (time === undefined || (facts.time === undefined && facts.recording === undefined)) return '';
  return dated ? formatInstant(time, dated) : Number(time.toPrecision(12));
}

export function createItemColumn(name: string, cells: readonly (Cell | null | undefined)[]): ItemColumn {
  return { name, cellOf: (item) => cells[item] ?? '' };
}

export function getExtraColumns({ extras = [] }: SeriesDescription): ItemColumn[] {
  return extras.map(({ name, cells }) => createItemColumn(name, cells));
}

/** Renames the columns that collide with `RESERVED_COLUMN_NAMES`, `otherNames` or each other. */
export function deduplicateColumnNames(
  columns: readonly ItemColumn[],
  otherNames: readonly string[] = [],
): ItemColumn[] {
  const getUniqueName = createNameDeduplicator([...RESERVED_COLUMN_NAMES, ...otherNames]);
  return columns.map(({ name, cellOf }) => ({ name: getUniqueName(name), cellOf }));
}

/** Where each item came from, and then the user's own columns. */
export function getExportItemColumns(series: SeriesDescription): ItemColumn[] {
  const { recording, start, end, anchor, time, dated } = series.facts ?? {};
  const starts = start?.map((first) => first && Math.max(0, first));
  const positionColumns = [
    recording && createItemColumn('file', recording),
    starts && createItemColumn('start', starts),
    end && createItemColumn('end', end),
    anchor && createItemColumn('sample', anchor),
    time && (recording || dated) && { name: 'time', cellOf: (item: number) => formatItemTime(series, item) },
  ].filter((column) => column !== undefined);
  return deduplicateColumnNames([...positionColumns, ...getExtraColumns(series)]);
}
