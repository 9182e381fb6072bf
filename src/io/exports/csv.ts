import { createIndexRange } from '../../numerics/arrays.ts';
import { getExportItemColumns, getPredictionCells, PREDICTION_COLUMNS } from './columns.ts';
import { formatCsvLine } from './csv-writer.ts';
import { type ExportFormat, iterateWithProgress } from './format.ts';

export const csv: ExportFormat = {
  id: 'csv',
  name: 'CSV',
  about: 'A row for each series, with your own ids, in the order that they came in.',
  files: (job) => [
    {
      path: `${job.name} labels.csv`,
      *parts() {
        const { ids } = job.series;
        const additionalColumns = getExportItemColumns(job.series);
        yield formatCsvLine(['id', ...PREDICTION_COLUMNS, ...additionalColumns.map(({ name }) => name)]);
        for (const item of iterateWithProgress(job, createIndexRange(ids.length), ids.length))
          yield formatCsvLine([
            ids[item],
            ...getPredictionCells(job.outcome, item),
            ...additionalColumns.map(({ cellOf }) => cellOf(item)),
          ]);
      },
    },
  ],
};
