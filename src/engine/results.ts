import { SOURCES } from '../data/label.ts';
import { assignRowsToItems } from '../data/spans/span-rows.ts';
import { type Cell, getExportItemColumns, getPredictionCells, PREDICTION_COLUMNS } from '../io/exports/columns.ts';
import type { ExportedPrediction, SeriesDescription } from '../io/exports/format.ts';
import type { PredictionRow } from '../io/label-files/labels.ts';

/** One row of an export. A series with neither a label nor a prediction has those cells blank. */
export type ResultRow = {
  readonly id: string;
  readonly label: string;
  readonly source: string;
  readonly confidence: number | '';
} & Readonly<Record<string, Cell>>;

export function resultColumns(series: SeriesDescription): string[] {
  return ['id', ...PREDICTION_COLUMNS, ...getExportItemColumns(series).map(({ name }) => name)];
}

/** In input order, for the first `count` series. */
export function resultRows(series: SeriesDescription, prediction: ExportedPrediction, count = Infinity): ResultRow[] {
  const extraColumns = getExportItemColumns(series);
  return series.ids.slice(0, count).map((id, item) => {
    const [label, source, confidence] = getPredictionCells(prediction, item);
    return {
      id,
      label,
      source,
      confidence,
      ...Object.fromEntries(extraColumns.map(({ name, cellOf }) => [name, cellOf(item)])),
    };
  });
}

/** Converts rows keyed by id or span to arrays indexed by item. A row's `source` defaults to `person`. */
export function outcomeOf(series: SeriesDescription, givenRows: readonly PredictionRow[]): ExportedPrediction {
  const { ids } = series;
  const itemById = new Map(ids.map((id, item) => [id, item]));
  const { rows } = assignRowsToItems({ series }, givenRows, itemById);
  const items = rows.map(({ id }) => itemById.get(id) as number);
  const classes = [...new Set(rows.map(({ label }) => label))];
  const classIndexByName = new Map(classes.map((name, classIndex) => [name, classIndex]));
  const outcome = {
    classes,
    classOf: new Int32Array(ids.length).fill(-1),
    source: new Uint8Array(ids.length),
    confidence: new Float64Array(ids.length),
  };
  rows.forEach(({ label, source = 'person', confidence = Number.NaN }, row) => {
    outcome.classOf[items[row]] = classIndexByName.get(label) as number;
    outcome.source[items[row]] = SOURCES.indexOf(source);
    outcome.confidence[items[row]] = source === 'model' ? confidence : 1;
  });
  return outcome;
}
