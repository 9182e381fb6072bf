import CodecParser, { type CodecFrame, type MimeType, type OggPage } from 'codec-parser';
import type { Progress } from '../../../../common/parallel.ts';
import { createDataView, readAscii } from '../../../binary.ts';
import { type ByteSource, readByteRange } from '../../../source.ts';

/** A Blob is read slowly in small ranges, and the parser copies its input whenever it gets more. */
const READ_BYTES = 2 ** 20;
const PARSE_BYTES = 2 ** 16;
const TAG_BYTES = { id3v2Header: 10, id3v1: 128, apeFooter: 32 };

export interface AudioRange {
  readonly start: number;
  /** Exclusive. */
  readonly end: number;
}

/** The part of a file between its ID3v2 tags, and its APE and ID3v1 tags. */
export function findAudioRange(file: ByteSource): AudioRange {
  let [start, end] = [0, file.size];
  for (;;) {
    const header = readByteRange(file, start, start + TAG_BYTES.id3v2Header);
    if (header.length < TAG_BYTES.id3v2Header || readAscii(header, 0, 3) !== 'ID3') break;
    const size = header.subarray(6).reduce((total, byte) => total * 128 + (byte & 127), 0);
    start += size + TAG_BYTES.id3v2Header * (header[5] & 16 ? 2 : 1);
  }
  const readTail = (length: number) => readByteRange(file, Math.max(0, end - length), end);
  if (readAscii(readTail(TAG_BYTES.id3v1), 0, 3) === 'TAG') end -= TAG_BYTES.id3v1;
  const footer = readTail(TAG_BYTES.apeFooter);
  if (footer.length === TAG_BYTES.apeFooter && readAscii(footer, 0, 8) === 'APETAGEX')
    end -= createDataView(footer).getUint32(12, true) + (footer[23] & 128 ? TAG_BYTES.apeFooter : 0);
  return { start, end };
}

/**
 * Yields the complete frames or pages in `range`, in batches. The parser looks past the end of a frame, so `terminator`
 * is parsed last. Flushing it instead would yield a truncated frame, or join short ones.
 */
export function* iterateFrameBatches<Frame extends CodecFrame | OggPage>(
  file: ByteSource,
  { start, end }: AudioRange,
  mimeType: MimeType,
  progress: Progress,
  terminator: Uint8Array,
): Generator<Frame[]> {
  const parser = new CodecParser<Frame>(mimeType, { enableFrameCRC32: false });
  for (let blockStart = start; blockStart < end; blockStart += READ_BYTES) {
    const block = readByteRange(file, blockStart, Math.min(end, blockStart + READ_BYTES));
    for (let offset = 0; offset < block.length; offset += PARSE_BYTES)
      yield Iterator.from(parser.parseChunk(block.subarray(offset, offset + PARSE_BYTES))).toArray();
    progress((blockStart + block.length) / file.size);
  }
  yield Iterator.from(parser.parseChunk(terminator)).toArray();
}
