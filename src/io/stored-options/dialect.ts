import { type ByteSource, readByteRange } from '../source.ts';
import type { TablePreview } from '../table-preview.ts';
import { resolveTextEncoding } from '../text/decode.ts';
import { getCellKind, parseNumber } from '../text/numbers.ts';
import { isDateOrClock } from '../text/times.ts';
import { listColumns, type Resolver } from './probe.ts';

const CHUNK_BYTES = 1 << 22;

/** Text in a legacy encoding is almost never valid UTF-8 by chance, unless it is ASCII. */
function detectUtf8(file: ByteSource): 'ascii' | 'utf-8' | undefined {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let characterCount = 0;
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    const bytes = readByteRange(file, start, start + CHUNK_BYTES);
    if (bytes.includes(0)) return undefined;
    try {
      characterCount += decoder.decode(bytes, { stream: start + CHUNK_BYTES < file.size }).length;
    } catch {
      return undefined;
    }
  }
  return characterCount === file.size ? 'ascii' : 'utf-8';
}

export const resolveEncoding: Resolver = ({ file, stored: { encoding } }) => {
  if (!encoding) return [{}];
  const storedName = resolveTextEncoding(new Uint8Array(), encoding);
  const detected = storedName === 'utf-8' ? undefined : detectUtf8(file);
  return [detected === 'utf-8' || (detected && storedName.startsWith('utf-16')) ? {} : { encoding }];
};

function getParsedFraction(table: TablePreview | undefined): number {
  const cells = table?.rows.flat().filter((cell) => getCellKind(cell) !== 'gap') ?? [];
  return cells.filter((cell) => getCellKind(cell) === 'number' || isDateOrClock(cell)).length / (cells.length || 1);
}

/** The stored separator holds unless the detected one splits more of the file into numbers and times. */
export const resolveSeparator: Resolver = async ({ probe, stored: { separator } }, options) => {
  if (!separator) return [{}];
  const { table } = await probe(options);
  if (!table?.text || table.text.separator === separator) return [{ separator }];
  const withStored = await probe({ ...options, separator });
  return getParsedFraction(withStored.table) < getParsedFraction(table) ? [{}] : [{ separator }, {}];
};

/** The stored mark holds where the numbers can be read with either, as `1.234` can. */
export const resolveDecimal: Resolver = async ({ probe, stored: { decimal } }, options) => {
  if (!decimal) return [{}];
  const { table } = await probe(options);
  if (!table) return [{ decimal }];
  const cells = listColumns(table).flatMap(({ role, cells }) => (role === 'value' || role === 'time' ? cells : []));
  // Between commas, a decimal comma would have to be quoted.
  const hasPoints =
    (!table.text || table.text.separator === 'comma') &&
    cells.some((cell) => cell.includes('.')) &&
    !cells.some((cell) => cell.includes(','));
  const isContradicted =
    (decimal === 'comma' && hasPoints) ||
    cells.some((cell) => getCellKind(cell) === 'number' && parseNumber(cell, decimal) === undefined);
  return isContradicted ? [{}] : [{ decimal }, {}];
};

/** Detection fails where the day and the month are ambiguous, and never tries a two-digit year first. */
export const resolveDateOrder: Resolver = ({ stored: { dateOrder } }) => {
  if (!dateOrder) return [{}];
  return dateOrder === 'ymd' ? [{ dateOrder }, {}] : [{}, { dateOrder }];
};
