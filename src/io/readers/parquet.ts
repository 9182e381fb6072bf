import { parquetMetadataAsync, parquetRead, parquetSchema, type SchemaElement } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError } from '../../common/errors.ts';
import { formatTruncatedList } from '../../common/text-format.ts';
import type { SeriesMetadata } from '../../data/series/metadata.ts';
import { getValues } from '../../data/series/series-views.ts';
import type { FormatReader, ReadContext } from '../format.ts';
import { checkLimit } from '../limits.ts';
import { quoteExcerpt, wrapLibraryErrors } from '../messages.ts';
import type { ReadOptions } from '../read-options.ts';
import { type ByteSource, readByteRange } from '../source.ts';
import type { TableContents } from '../table/contents.ts';
import { type Cell, convertBigIntToCell, createGridSheet, type Grid } from '../table/grid.ts';
import { isRoleHeader } from '../text/column-names.ts';
import { SECONDS_PER_DAY } from '../text/times.ts';
import { dropEmptySeries } from './empty-series.ts';
import { type PandasMetadata, parsePandasMetadata } from './pandas-metadata.ts';
import { readTable } from './table/table.ts';

interface Field {
  readonly name: string;
  readonly cells: ArrayLike<unknown>;
  readonly dated?: SeriesMetadata['dated'];
  readonly isIndex?: boolean;
}

const INDEX_NAME = 'index';

/** Times become seconds since 1970. A `Date` would lose microseconds, and be slow. */
const parsers = {
  timestampFromMilliseconds: (millis: bigint) => Number(millis) / 1e3,
  timestampFromMicroseconds: (micros: bigint) => Number(micros) / 1e6,
  timestampFromNanoseconds: (nanos: bigint) => Number(nanos) / 1e9,
  dateFromDays: (days: number) => days * SECONDS_PER_DAY,
};

function getTimestampKind({
  type,
  converted_type: converted = 'UTF8',
  logical_type: logical,
}: SchemaElement): SeriesMetadata['dated'] {
  if (logical?.type === 'TIMESTAMP') return logical.isAdjustedToUTC ? 'utc' : 'local';
  return converted.startsWith('TIMESTAMP') ? 'utc' : type === 'INT96' || converted === 'DATE' ? 'local' : undefined;
}

/** The library rounds every decimal to float64. Without the annotation it returns an integer's raw value. */
function removeIntegerDecimalType(element: SchemaElement): boolean {
  const { type, converted_type: converted, logical_type: logical } = element;
  const scale =
    logical?.type === 'DECIMAL' ? logical.scale : converted === 'DECIMAL' ? (element.scale ?? 0) : undefined;
  if (scale !== 0 || (type !== 'INT64' && type !== 'FIXED_LEN_BYTE_ARRAY')) return false;
  element.converted_type = undefined;
  element.logical_type = undefined;
  return true;
}

/** A decimal's bytes are big-endian two's complement. */
const decodeDecimal = (cell: unknown) =>
  cell instanceof Uint8Array ? BigInt.asIntN(8 * cell.length, BigInt(`0x0${cell.toHex()}`)) : cell;

const isScalar = (cell: unknown) => typeof cell !== 'object' || cell === null;
const isNumberList = (cell: unknown) =>
  Array.isArray(cell) && cell.every((element) => isScalar(element) && typeof element !== 'string');

const areAllCells = (cells: ArrayLike<unknown>, predicate: (cell: unknown) => boolean) =>
  Array.isArray(cells) ? cells.every(predicate) : cells.length === 0 || predicate(cells[0]);

function convertToCell(value: unknown): Cell {
  if (typeof value === 'number' || typeof value === 'string') return value;
  if (typeof value === 'bigint') return convertBigIntToCell(value);
  return typeof value === 'boolean' ? Number(value) : undefined;
}

async function readFields(
  source: ByteSource,
  progress: ReadContext['progress'],
): Promise<{ height: number; fields: Field[]; pandas: PandasMetadata }> {
  const file = {
    byteLength: source.size,
    slice: (start: number, end?: number) => readByteRange(source, start, end).slice().buffer as ArrayBuffer,
  };
  const metadata = await wrapLibraryErrors('Parquet file', () => parquetMetadataAsync(file, { parsers }));
  const height = Number(metadata.num_rows);
  const chunks = metadata.row_groups.flatMap(({ columns }) => columns.flatMap(({ meta_data }) => meta_data ?? []));
  const elements = await wrapLibraryErrors('Parquet file', () =>
    parquetSchema(metadata).children.map(({ element }) => element),
  );
  const names = elements.map(({ name }) => name);
  const sumChunkField = (key: 'num_values' | 'total_uncompressed_size') =>
    chunks.reduce((sum, chunk) => sum + Number(chunk[key]), 0);
  checkLimit('values', Math.max(height * names.length, sumChunkField('num_values')));
  checkLimit('bytes in a file that is read whole', sumChunkField('total_uncompressed_size'));

  const isIntegerDecimal = elements.map(removeIntegerDecimalType);
  const parts = new Map(names.map((name) => [name, [] as { rowStart: number; columnData: ArrayLike<unknown> }[]]));
  await wrapLibraryErrors('Parquet file', () =>
    parquetRead({
      file,
      metadata,
      compressors,
      parsers,
      onChunk: (chunk) => void parts.get(chunk.columnName)?.push(chunk),
    }),
  );
  progress(0.5);
  const pandas = parsePandasMetadata(metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value, height);
  const fields = Array.from(parts, ([name, columnChunks], column) => {
    const dated = getTimestampKind(elements[column]);
    if (columnChunks.reduce((count, { columnData }) => count + columnData.length, 0) !== height)
      throw new InputError(`This Parquet file is damaged: ${quoteExcerpt(name)} does not have a cell for each row.`);
    if (isIntegerDecimal[column])
      for (const part of columnChunks) part.columnData = Array.from(part.columnData, decodeDecimal);
    const unit = pandas.ticksPerSecond.get(name);
    if (unit)
      for (const part of columnChunks)
        part.columnData = Array.from(part.columnData, (cell) => (cell === null ? null : Number(cell) / unit));
    if (columnChunks.length === 1) return { name, dated, cells: columnChunks[0].columnData };
    // A list of mixed cells would hold each number as an object.
    const isNumeric = columnChunks.every(({ columnData }) =>
      areAllCells(columnData, (cell) => typeof cell === 'number'),
    );
    const cells: Record<number, unknown> & ArrayLike<unknown> = isNumeric ? new Float64Array(height) : Array(height);
    for (const { rowStart, columnData } of columnChunks)
      for (let index = 0; index < columnData.length; index++) cells[rowStart + index] = columnData[index];
    return { name, dated, cells };
  });
  return { height, fields: fields.map((field) => markIndexField(field, pandas)), pandas };
}

function markIndexField(field: Field, { indexFields, ticksPerSecond }: PandasMetadata): Field {
  // pandas stores an unnamed index level under this name.
  const level = /^__index_level_(\d+)__$/.exec(field.name)?.[1];
  if (level === undefined) return { ...field, isIndex: indexFields.includes(field.name) };
  const name = ticksPerSecond.has(field.name) ? 'time' : level === '0' ? INDEX_NAME : `level_${level}`;
  return { ...field, name, isIndex: true };
}

/** Every data frame has this index unless it was given another, so it does not show that the rows have ids. */
const isDefaultIndex = ({ rangeIndex }: PandasMetadata) =>
  rangeIndex?.name === undefined && rangeIndex?.start === 0n && rangeIndex.step === 1n;

/** Appends a `RangeIndex` as the last field, where pandas stores any other index, so that column numbers stay valid. */
function appendRangeIndex(fields: Field[], height: number, pandas: PandasMetadata, { idColumn }: ReadOptions): Field[] {
  if (!pandas.rangeIndex || (isDefaultIndex(pandas) && idColumn !== INDEX_NAME)) return fields;
  const { name = INDEX_NAME, start, step } = pandas.rangeIndex;
  if (fields.some((field) => field.name === name)) return fields;
  const cells = Array.from({ length: height }, (_, row) => convertBigIntToCell(start + BigInt(row) * step));
  return [...fields, { name, cells, isIndex: true }];
}

function describeFields(fields: readonly Field[]): Pick<Grid, 'instants' | 'indexColumns' | 'isTyped'> {
  return {
    instants: fields.map(({ dated }) => dated),
    indexColumns: fields.flatMap(({ isIndex }, column) => (isIndex ? column : [])),
    isTyped: true,
  };
}

/** Each row is a series, and each list of numbers in it a channel. */
function readLists(
  name: string,
  height: number,
  scalars: Field[],
  lists: Field[],
  context: ReadContext,
): TableContents {
  const lengths = Array.from({ length: height }, (_, row) =>
    Math.max(...lists.map(({ cells }) => (cells[row] as unknown[] | undefined)?.length ?? 0)),
  );
  checkLimit('series', height);
  checkLimit('channels', lists.length);
  // The other columns are read as a table whose one sample is the row's number.
  const names = [...scalars.map((field) => field.name), 't0', 't1'];
  const getCell = (row: number, column: number) =>
    column < scalars.length ? convertToCell(scalars[column].cells[row]) : lengths[row] ? row : undefined;
  const extraColumns = scalars
    .flatMap((field) => (field.isIndex ? [] : field.name))
    .filter((fieldName) => !isRoleHeader(fieldName) && !Object.values(context.options).flat().includes(fieldName));
  const options = { ...context.options, layout: 'rows' as const, header: true, skipLines: 0, extraColumns };
  const { series, classes, notes, hasRowNumberIds } = readTable(
    name,
    createGridSheet({ height, width: names.length, names, ...describeFields(scalars), at: getCell }),
    {
      ...context,
      options,
    },
  );
  context.preview.table = undefined;
  const rows = series.ids.map((_, item) => getValues(series)[series.offsets[item + 1] - 1]);
  const offsets = new Uint32Array(rows.length + 1);
  for (const [item, row] of rows.entries()) offsets[item + 1] = offsets[item] + lengths[row];
  checkLimit('values', offsets[rows.length] * lists.length);
  const values = new Float64Array(offsets[rows.length] * lists.length);
  let writeIndex = 0;
  for (const row of rows) {
    for (const { cells } of lists)
      for (let i = 0; i < lengths[row]; i++)
        values[writeIndex++] = Number((cells[row] as unknown[] | undefined)?.[i] ?? Number.NaN);
  }
  const contents = dropEmptySeries({
    series: { ...series, channels: lists.length, named: lists.map((list) => ({ name: list.name })), offsets, values },
    classes,
    notes,
  });
  return { ...contents, hasRowNumberIds };
}

export const readParquet: FormatReader = async (file, context) => {
  const { height, fields: storedFields, pandas } = await readFields(file, context.progress);
  const fields = appendRangeIndex(storedFields, height, pandas, context.options);
  const scalars = fields.filter((field) => areAllCells(field.cells, isScalar));
  const lists = fields.filter(
    (field) =>
      !scalars.includes(field) &&
      areAllCells(field.cells, (cell) => cell === null || cell === undefined || isNumberList(cell)),
  );
  const getCell = (row: number, column: number) => convertToCell(scalars[column].cells[row]);
  const grid = {
    height,
    width: scalars.length,
    names: scalars.map(({ name }) => name),
    ...describeFields(scalars),
    at: getCell,
  };
  const contents = lists.length
    ? readLists(file.name, height, scalars, lists, context)
    : readTable(file.name, createGridSheet(grid), {
        ...context,
        options: { ...context.options, header: true, skipLines: 0 },
      });
  if (contents.hasRowNumberIds && isDefaultIndex(pandas) && context.options.idColumn === undefined)
    contents.notes.push(
      `The ids are the row numbers, from 1. The default index of pandas starts at 0, and can be chosen instead (--id-column ${INDEX_NAME}).`,
    );
  const nested = fields.filter((field) => !scalars.includes(field) && !lists.includes(field));
  if (nested.length)
    contents.notes.push(
      `Left out ${formatTruncatedList(nested.map(({ name }) => quoteExcerpt(name)))}: it is nested, and not a list of numbers.`,
    );
  return contents;
};
