import { formatInstant, getSampleTime, getSeriesMetadata, isOnWholeSeconds } from '../../data/series/metadata.ts';
import {
  countValues,
  getChannelRange,
  getLengthRange,
  getSeriesLength,
  type SeriesSet,
} from '../../data/series/series-set.ts';
import { createIndexRange } from '../../numerics/arrays.ts';
import { LIMITS } from '../limits.ts';
import {
  createItemColumn,
  deduplicateColumnNames,
  getExtraColumns,
  getPredictionCells,
  type ItemColumn,
  PREDICTION_COLUMNS,
} from './columns.ts';
import { formatCsvCells, formatCsvLine } from './csv-writer.ts';
import { type ExportFormat, type ExportJob, iterateWithProgress } from './format.ts';
import { groupByRecording } from './recordings.ts';
import { BYTES_PER_VALUE, checkExportSize, formatChannel, iterateRanges } from './samples.ts';

/** Bytes of a row apart from its samples: an id, a class, a source, a confidence and a time. */
const ROW_OVERHEAD_BYTES = 50;
const MAX_VALUES_PER_BLOCK = 2 ** 14;
/** With room for the other columns, so that the table can be imported again. */
const MAX_SAMPLES_PER_ROW = LIMITS['cells in a row'] - 1000;

/** The series whose rows are written, and the item that gives each sample its label, or -1. */
interface JoinedTable {
  readonly whole: SeriesSet;
  readonly columns: readonly ItemColumn[];
  /** The result must be called with consecutive ranges. */
  createItemMapper(seriesIndex: number): (start: number, end: number) => Int32Array;
}

function getUserColumns({ series, classes }: ExportJob): ItemColumn[] {
  return [...getExtraColumns(series), ...(classes ? [createItemColumn('original_label', classes)] : [])];
}

/** Where items overlap, a sample goes with the one whose middle, or beat, is nearest, and in a tie with the first of `items`. */
function createNearestItemMapper(series: SeriesSet, items: readonly number[]) {
  const { start = [], end = [], anchor = [] } = series.facts ?? {};
  const [starts, ends] = [start, end] as number[][];
  const getCenter = (item: number) => anchor[item] ?? (starts[item] + ends[item] - 1) / 2;
  const pendingRanks = [...items.keys()].sort((a, b) => starts[items[b]] - starts[items[a]]);
  let activeRanks: number[] = [];
  return (rangeStart: number, rangeEnd: number): Int32Array => {
    while (starts[items[pendingRanks[pendingRanks.length - 1]]] < rangeEnd)
      activeRanks.push(pendingRanks.pop() as number);
    activeRanks = activeRanks.filter((rank) => ends[items[rank]] > rangeStart).sort((a, b) => a - b);
    const itemByOffset = new Int32Array(rangeEnd - rangeStart).fill(-1);
    for (const item of activeRanks.map((rank) => items[rank])) {
      const center = getCenter(item);
      for (let sample = Math.max(rangeStart, starts[item]); sample < Math.min(rangeEnd, ends[item]); sample++) {
        const nearest = itemByOffset[sample - rangeStart];
        if (nearest < 0 || Math.abs(sample - center) < Math.abs(sample - getCenter(nearest)))
          itemByOffset[sample - rangeStart] = item;
      }
    }
    return itemByOffset;
  };
}

function createJoinedTable(job: ExportJob): JoinedTable {
  const { series, recordings } = job;
  const recordingIds = new Set<string | undefined>(recordings?.ids);
  if (!recordings || !series.facts?.recording?.every((id) => recordingIds.has(id)))
    return {
      whole: series,
      columns: getUserColumns(job),
      createItemMapper: (item) => (start, end) => new Int32Array(end - start).fill(item),
    };
  job.note('Each sample has the class of the item that covers it. Where several do, it has that of the nearest.');
  const itemsByRecording = groupByRecording(job, createIndexRange(series.ids.length));
  return {
    whole: recordings,
    columns: getExtraColumns(recordings),
    createItemMapper: (seriesIndex) =>
      createNearestItemMapper(series, itemsByRecording.get(recordings.ids[seriesIndex]) ?? []),
  };
}

/** The reader expects this order: the id, the user's columns, `PREDICTION_COLUMNS`, then only time and samples. */
function formatHeader(columns: readonly ItemColumn[], samples: readonly string[]): string {
  return formatCsvLine([
    'id',
    ...deduplicateColumnNames(columns, samples).map(({ name }) => name),
    ...PREDICTION_COLUMNS,
    ...samples,
  ]);
}

const formatLeadingCells = ({ whole, columns }: JoinedTable, seriesIndex: number) =>
  formatCsvCells([whole.ids[seriesIndex], ...columns.map(({ cellOf }) => cellOf(seriesIndex))]);

function* generateSeriesRows(job: ExportJob, joined: JoinedTable): Iterable<string> {
  const { series } = job;
  const { max } = getLengthRange(series);
  yield formatHeader(
    joined.columns,
    series.features?.names ?? Array.from(createIndexRange(max), (sampleIndex) => `t${sampleIndex}`),
  );
  for (const item of iterateWithProgress(job, createIndexRange(series.ids.length), series.ids.length)) {
    yield `${formatLeadingCells(joined, item)},${formatCsvCells(getPredictionCells(job.outcome, item))},`;
    yield* formatChannel(series, item, 0, ',', '');
    yield `${','.repeat(max - getSeriesLength(series, item))}\n`;
  }
}

/** All in one form: to the second, or else to the microsecond, which tells even a fast recording's samples apart. */
function createInstantFormatter(series: SeriesSet): (time: number) => string {
  const { dated } = getSeriesMetadata(series, 0);
  if (series.ids.every((_, item) => isOnWholeSeconds(getSeriesMetadata(series, item))))
    return (time) => formatInstant(time, dated);
  let last = { second: Number.NaN, text: '' };
  return (time) => {
    const micros = Math.round(time * 1e6);
    const second = Math.floor(micros / 1e6);
    if (second !== last.second) last = { second, text: formatInstant(second, 'local') };
    return `${last.text}.${String(micros - second * 1e6).padStart(6, '0')}${dated === 'utc' ? 'Z' : ''}`;
  };
}

function* generateSampleRows(job: ExportJob, joined: JoinedTable): Iterable<string> {
  const { whole } = joined;
  const { dated } = whole.facts ?? {};
  const isTimed = whole.ids.every(
    (_, item) => getSampleTime(getSeriesMetadata(whole, item), getSeriesLength(whole, item) - 1) !== undefined,
  );
  const isDated = dated?.every((timeKind) => timeKind && timeKind === dated[0]);
  const formatTime = isDated ? createInstantFormatter(whole) : (time: number) => Number(time.toPrecision(14));
  const names = Array.from(createIndexRange(whole.channels), (channel) => {
    const { name, unit } = whole.named?.[channel] ?? {};
    return (name || `channel ${channel + 1}`) + (unit ? ` (${unit})` : '');
  });
  yield formatHeader(joined.columns, [isTimed ? 'time' : 'sample', ...names]);
  const rowsPerBlock = Math.ceil(MAX_VALUES_PER_BLOCK / whole.channels);
  for (const seriesIndex of createIndexRange(whole.ids.length)) {
    const leadingCells = formatLeadingCells(joined, seriesIndex);
    const mapToItems = joined.createItemMapper(seriesIndex);
    const facts = getSeriesMetadata(whole, seriesIndex);
    let last = { item: Number.NaN, cells: '' };
    for (const [start, end] of iterateRanges(getSeriesLength(whole, seriesIndex), rowsPerBlock)) {
      const channels = names.map((_, channel) => getChannelRange(whole, seriesIndex, channel, start, end));
      const items = mapToItems(start, end);
      let text = '';
      for (let offset = 0; offset < items.length; offset++) {
        const [item, sampleIndex] = [items[offset], start + offset];
        if (item !== last.item)
          last = { item, cells: `${leadingCells},${formatCsvCells(getPredictionCells(job.outcome, item))},` };
        text += last.cells + (isTimed ? formatTime(getSampleTime(facts, sampleIndex) as number) : sampleIndex);
        for (const values of channels) text += Number.isNaN(values[offset]) ? ',' : `,${values[offset]}`;
        text += '\n';
      }
      yield text;
      job.advance((end - start) / whole.offsets[whole.ids.length]);
    }
  }
}

/** A row cannot hold several channels, their names or the samples' times. */
function hasRowShape(series: SeriesSet): boolean {
  const { channels, named, facts } = series;
  return channels === 1 && !named && !facts?.time && getLengthRange(series).max <= MAX_SAMPLES_PER_ROW;
}

/** In a row, a gap at the end would be read back as a shorter series. */
function hasTrailingGap(series: SeriesSet): boolean {
  return series.ids.some((_, item) => {
    const length = getSeriesLength(series, item);
    return Number.isNaN(getChannelRange(series, item, 0, length - 1, length)[0]);
  });
}

export const table: ExportFormat = {
  id: 'table',
  name: 'Table with labels',
  about: 'Your data as CSV, with the columns label, source and confidence added.',
  joins: true,
  obstacle: ({ kind }) => (kind === 'sound' ? 'not for sound' : undefined),
  files(job) {
    const joined = createJoinedTable(job);
    const { series } = job;
    const { whole } = joined;
    const mayUseRows = whole === series && Boolean(series.features || hasRowShape(series));
    const usesRows = () => mayUseRows && Boolean(series.features || !hasTrailingGap(series));
    const rowCount = mayUseRows ? whole.ids.length : whole.offsets[whole.ids.length];
    checkExportSize(job, rowCount * ROW_OVERHEAD_BYTES + countValues(whole) * BYTES_PER_VALUE.text);
    if (series.features) job.note('To import it again, read it as a feature table (--layout features).');
    else if (mayUseRows && !series.values)
      job.note('It has a series a row, with its samples named t0, t1…, or a sample a row if any series ends in a gap.');
    else job.note(usesRows() ? 'It has a series a row, with its samples named t0, t1…' : 'It has a sample a row.');
    const generateParts = () => (usesRows() ? generateSeriesRows : generateSampleRows)(job, joined);
    return [{ path: `${job.name} table.csv`, parts: generateParts }];
  },
};
