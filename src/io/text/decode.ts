import { getBOMEncoding, legacyHookDecode, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';
import { InputError } from '../../common/errors.ts';
import type { Progress } from '../../common/parallel.ts';
import { checkLimit } from '../limits.ts';
import { quoteExcerpt } from '../messages.ts';
import { ENCODINGS } from '../read-options.ts';
import { type ByteSource, readByteRange } from '../source.ts';

export function decodeText(bytes: Uint8Array, encoding = 'utf-8'): string {
  return legacyHookDecode(bytes, encoding);
}

const CHUNK_BYTES = 1 << 22;

export interface TextChunk {
  readonly text: string;
  /** How much of the file has been read by its end, from 0 to 1. */
  readonly share: number;
}

/** Decodes the file in chunks of whole lines, so that it is never held in memory at once. */
export function* readTextChunks(file: ByteSource, encoding?: string): Generator<TextChunk, void> {
  const decoder = new TextDecoder(resolveTextEncoding(readByteRange(file, 0, 3), encoding));
  let partialLine = '';
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    const stream = start + CHUNK_BYTES < file.size;
    const text = decoder.decode(readByteRange(file, start, start + CHUNK_BYTES), { stream });
    // A trailing CR may be the first half of a CRLF.
    const end = stream ? text.lastIndexOf('\n') + 1 || text.lastIndexOf('\r', text.length - 2) + 1 : text.length;
    if (end > 0 || !stream) {
      yield { text: partialLine + text.slice(0, end), share: Math.min(1, (start + CHUNK_BYTES) / file.size) };
      partialLine = '';
    }
    partialLine += text.slice(end);
    checkLimit('characters in a line', partialLine.length);
  }
}

/** Each line that is not blank, trimmed, with its number from 1. */
export function* readTextLines(
  file: ByteSource,
  encoding: string | undefined,
  progress: Progress,
): Generator<[text: string, line: number]> {
  let line = 0;
  for (const { text, share } of readTextChunks(file, encoding)) {
    const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
    if (lines.at(-1) === '') lines.pop();
    for (const rawLine of lines) {
      const trimmed = rawLine.trim();
      line++;
      if (trimmed) yield [trimmed, line];
    }
    progress(share);
  }
}

/** The encoding that `decodeText` uses: a byte-order mark overrides `encoding`. */
export function resolveTextEncoding(bytes: Uint8Array, encoding = 'utf-8'): string {
  return getBOMEncoding(bytes) ?? normalizeEncoding(encoding) ?? encoding;
}

export function checkEncoding(encoding: string | undefined): void {
  if (encoding === undefined || normalizeEncoding(encoding)) return;
  throw new InputError(
    `${quoteExcerpt(encoding)} is not an encoding (--encoding). Usual ones: ${ENCODINGS.join(', ')}.`,
  );
}

export function isLikelyBinary(text: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells binary data from text
  return /[\x00-\x08\x0e-\x19]/.test(text.slice(0, 1024));
}

/** Returns `text`, or throws if it contains U+FFFD, the decoder's replacement for invalid bytes. */
export function checkDecodedText(text: string, line?: number, remedy = 'Choose the encoding (--encoding).'): string {
  if (!text.includes('\uFFFD')) return text;
  const location = line === undefined ? 'The name' : `On line ${line},`;
  throw new InputError(
    `${location} ${quoteExcerpt(text)} is garbled, because the file has another encoding. ${remedy}`,
  );
}
