import { InputError } from '../../common/errors.ts';
import { listZipEntries } from '../archives.ts';
import { detectFileFormat } from '../import/format-detection.ts';
import { checkLimit } from '../limits.ts';
import { wrapLibraryErrors } from '../messages.ts';
import { ENCODINGS, type Separator } from '../read-options.ts';
import { type ByteSource, readByteRange } from '../source.ts';
import { type Cell, createGridSheet } from '../table/grid.ts';
import { checkEncoding, decodeText, isLikelyBinary } from '../text/decode.ts';
import { getUnsafeIntegerText } from '../text/numbers.ts';
import { RowScanner } from '../text/row-scanner.ts';
import type { Rows } from '../text/rows.ts';
import { AmbiguousLabelFileError, type LabelFileOptionChoice, type LabelReadOptions, SAVE_AS_HINT } from './options.ts';

/** A text file, a Parquet file, or one sheet of a workbook. */
export interface LabelTable {
  readonly sheetName?: string;
  /** The ways to split it into cells, in order of preference. Text has one for each separator. */
  readonly dialects: readonly { readonly separator?: Separator; openRows(): Rows }[];
  /** The encodings to offer if a cell is garbled. Only text has them. */
  listEncodings?(): LabelFileOptionChoice[];
}

/** Commas and spaces come last, because they also occur inside names. */
const SEPARATORS_TO_TRY: Separator[] = ['tab', 'semicolon', 'pipe', 'comma', 'space'];
const EXCERPT_BYTES = 24;

/** Each ASCII-compatible encoding, named with its decoding of the first non-ASCII line so that the user can recognise it. */
function listEncodings(bytes: Uint8Array): LabelFileOptionChoice[] {
  const index = bytes.findIndex((byte) => byte > 0x7f);
  const start = Math.max(0, index - EXCERPT_BYTES, bytes.lastIndexOf(0x0a, index) + 1);
  const choices = ENCODINGS.filter((encoding) => !encoding.startsWith('utf-16')).map((encoding) => {
    const [excerpt] = decodeText(bytes.subarray(start, index + EXCERPT_BYTES), encoding).split(/[\r\n]/);
    return { name: `${encoding}: ${excerpt}`, value: encoding };
  });
  const isGarbled = ({ name }: LabelFileOptionChoice) => Number(name.includes('\uFFFD'));
  return choices.sort((a, b) => isGarbled(a) - isGarbled(b));
}

export function openTextTable(file: ByteSource, { encoding, fallbackEncoding }: LabelReadOptions): LabelTable {
  checkLimit('bytes in a label file', file.size, 'Is it the right file?');
  checkEncoding(encoding ?? fallbackEncoding);
  const bytes = readByteRange(file);
  let text = decodeText(bytes, encoding);
  // Our own output is UTF-8 whatever the data's encoding is, so valid UTF-8 is never decoded with the fallback.
  if (!encoding && fallbackEncoding && (text.includes('\uFFFD') || isLikelyBinary(text)))
    text = decodeText(bytes, fallbackEncoding);
  const kind = detectFileFormat(file, encoding ?? fallbackEncoding);
  if (kind) throw new InputError(`This is ${kind.what}. ${SAVE_AS_HINT}`);
  if (isLikelyBinary(text))
    throw new AmbiguousLabelFileError(
      'This is binary data, or UTF-16 text without a byte-order mark. Save it as CSV, or choose the encoding',
      'encoding',
      ['utf-16le', 'utf-16be'].map((value) => ({ name: value, value })),
    );
  return {
    dialects: SEPARATORS_TO_TRY.map((separator) => ({
      separator,
      openRows: () => new RowScanner([{ text, share: 1 }], separator),
    })),
    listEncodings: () => listEncodings(bytes),
  };
}

/** Booleans and dates are spelled as in a data file, so that ids and classes match. */
function toCell(value: unknown): Cell {
  if (typeof value === 'boolean') return Number(value);
  if (value instanceof Date) return value.toJSON()?.replace(/(T00:00:00)?\.000Z$|Z$/, '');
  return typeof value === 'bigint' || typeof value === 'string' ? String(value).trim() : (value as Cell);
}

function createGridTable(data: readonly (readonly unknown[])[], names?: string[]): LabelTable {
  const width = data.reduce((max, row) => Math.max(max, row.length), names?.length ?? 0);
  const sheet = createGridSheet({ height: data.length, width, names, at: (row, column) => toCell(data[row][column]) });
  return { dialects: [{ openRows: () => sheet.rows() }] };
}

async function openWorkbook(file: ByteSource): Promise<LabelTable[]> {
  const byteCounter = { bytes: 0 };
  await listZipEntries(file, byteCounter);
  checkLimit('bytes of XML in a workbook', byteCounter.bytes, 'Save the sheet as CSV.');
  const { default: readWorkbook } = await import('read-excel-file/universal');
  const parseNumber = (text: string) => getUnsafeIntegerText(text) ?? Number(text);
  const sheets = await wrapLibraryErrors('workbook', () =>
    readWorkbook(readByteRange(file).slice().buffer as ArrayBuffer, { parseNumber }),
  );
  return sheets.map(({ sheet, data }) => ({ ...createGridTable(data), sheetName: sheet }));
}

async function openParquet(source: ByteSource): Promise<LabelTable[]> {
  const [{ parquetMetadata, parquetReadObjects, parquetSchema }, { compressors }, { parsePandasMetadata }] =
    await Promise.all([import('hyparquet'), import('hyparquet-compressors'), import('../readers/pandas-metadata.ts')]);
  const file = readByteRange(source).slice().buffer as ArrayBuffer;
  return wrapLibraryErrors('Parquet file', async () => {
    const metadata = parquetMetadata(file);
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    checkLimit('series', Number(metadata.num_rows));
    checkLimit('values', Number(metadata.num_rows) * names.length);
    const records = await parquetReadObjects({ file, metadata, compressors });
    const data = records.map((record) => names.map((name) => record[name]));
    // pandas stores an unnamed index under this name.
    const header = names.map((name) => (name === '__index_level_0__' ? 'index' : name));
    const pandasJson = metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value;
    const { name, start = 0n, step = 1n } = parsePandasMetadata(pandasJson, data.length).rangeIndex ?? {};
    // A `RangeIndex` is only in the metadata. As in a data file, the default one is not an id.
    if (name !== undefined || start !== 0n || step !== 1n) {
      header.push(name ?? 'index');
      for (const [index, row] of data.entries()) row.push(start + BigInt(index) * step);
    }
    return [createGridTable(data, header)];
  });
}

/** One table, or one for each sheet of a workbook. */
export async function openTables(file: ByteSource, options: LabelReadOptions): Promise<LabelTable[]> {
  checkLimit('bytes in a label file', file.size, 'Is it the right file?');
  const kind = detectFileFormat(file)?.what;
  if (kind === 'a workbook') return openWorkbook(file);
  return kind === 'a Parquet file' ? openParquet(file) : [openTextTable(file, options)];
}
