import type { Progress } from '../../../common/parallel.ts';
import type { Dataset } from '../../../data/series/series-set.ts';
import { writeCsv } from '../../../io/exports/csv-writer.ts';
import { type ExportOptions, exportOf } from '../../../io/exports/export.ts';
import type { ExportedPrediction } from '../../../io/exports/format.ts';
import type { Table } from '../../../lab/tables.ts';
import { createJobProgress } from './job.ts';
import { getEngine } from './open-pool.ts';

export const exportApi = {
  tableFile: ({ columns, rows }: Table) => new Blob([writeCsv(columns, rows)], { type: 'text/csv;charset=utf-8' }),

  /** Of the open pool. Its bytes go straight to the browser's store of blobs, so the worker never holds them all. */
  async exportFile(
    joinedData: Omit<Dataset, 'series'>,
    outcome: ExportedPrediction,
    options: ExportOptions,
    report: Progress,
  ) {
    const { fileName, stream } = exportOf(
      { ...joinedData, series: getEngine().series },
      outcome,
      options,
      createJobProgress(report),
    );
    // With a type of text, a browser adds `.txt` to an extension that it does not know.
    const headers = { 'Content-Type': 'application/octet-stream' };
    return { fileName, blob: await new Response(stream(), { headers }).blob() };
  },
};
