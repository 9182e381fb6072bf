import { expect, it } from 'vitest';
import { getExportItemColumns } from '../src/io/exports/columns.ts';
import { readSeries } from '../src/io/import/read.ts';
import { formatCsvRows } from './support/files.ts';
import { createTextFile } from './support/reading.ts';

it('gives an event the time of its anchor sample on an uneven clock', async () => {
  const months = Array.from({ length: 240 }, (_, index) => new Date(Date.UTC(2001, index)).toISOString().slice(0, 19));
  const rows = months.map((month, index) => [month, index % 60 === 38 ? 50 : Math.sin(index ** 2) / 10]);
  const { series } = await readSeries([createTextFile(formatCsvRows([['date', 'x'], ...rows]))], { cut: 'events' });
  expect(series.ids).toHaveLength(4);
  const timeColumn = getExportItemColumns(series).find(({ name }) => name === 'time');
  expect(series.ids.map((_, item) => timeColumn.cellOf(item))).toEqual(
    series.facts.anchor.map((anchor) => months[anchor]),
  );
});
