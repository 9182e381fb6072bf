import { InputError } from '../../../common/errors.ts';
import type { FormatReader } from '../../format.ts';
import { type ByteSource, readByteRange, spillBytes } from '../../source.ts';
import { DETECTION_BYTES, detectSeparator } from '../../table/dialect.ts';
import { decodeText, isLikelyBinary, readTextChunks, resolveTextEncoding } from '../../text/decode.ts';
import { RowScanner } from '../../text/row-scanner.ts';
import { readTable } from './table.ts';

const [LINE_FEED, RETURN] = [10, 13];
const CHUNK_BYTES = 1 << 22;

function countLines(file: ByteSource, countLimit: number): number {
  let count = 1;
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    if (count > countLimit) return Infinity;
    const bytes = readByteRange(file, start, start + CHUNK_BYTES);
    for (let offset = bytes.indexOf(LINE_FEED); offset >= 0; offset = bytes.indexOf(LINE_FEED, offset + 1)) count++;
    for (let offset = bytes.indexOf(RETURN); offset >= 0; offset = bytes.indexOf(RETURN, offset + 1))
      if (bytes[offset + 1] !== LINE_FEED) count++;
  }
  return count;
}

export const readDelimited: FormatReader = (file, context) => {
  const { options } = context;
  const bytes = readByteRange(file, 0, DETECTION_BYTES);
  const headText = decodeText(bytes, options.encoding);
  context.preview.hasText = true;
  if (isLikelyBinary(headText)) {
    throw new InputError(
      'This is binary data, or UTF-16 text without a byte-order mark. Save it as CSV, or choose the encoding (--encoding).',
    );
  }
  const separator = options.separator ?? detectSeparator(headText, options.skipLines);
  const openChunks = () =>
    file.size > DETECTION_BYTES ? readTextChunks(file, options.encoding) : [{ text: headText, share: 1 }];
  return readTable(
    file.name,
    {
      text: { separator, encoding: resolveTextEncoding(bytes, options.encoding) },
      rows: (skipLines) => new RowScanner(openChunks(), separator, skipLines),
      maxRowCount: (countLimit) => countLines(file, countLimit),
      spill: (values) => spillBytes(file, values),
    },
    context,
  );
};
