import type { ExportFile } from './format.ts';

const CHUNK_BYTES = 1 << 20;
const MAX_PENDING_TEXT_LENGTH = 1 << 14;

/** Encoding each short string by itself is slow, so adjacent ones are joined first. */
function* encodeParts(file: ExportFile): Generator<Uint8Array, void> {
  const encoder = new TextEncoder();
  let text = '';
  for (const part of file.parts()) {
    if (typeof part === 'string') text += part;
    if (text && (typeof part !== 'string' || text.length >= MAX_PENDING_TEXT_LENGTH)) {
      yield encoder.encode(text);
      text = '';
    }
    if (typeof part !== 'string') yield part;
  }
  yield encoder.encode(text);
}

/** Many small parts make a stream slow, so they are gathered into chunks. */
function* generateChunks(file: ExportFile): Generator<Uint8Array, void> {
  let [pendingParts, size]: [Uint8Array[], number] = [[], 0];
  const flushParts = () => {
    const chunk = new Uint8Array(size);
    let offset = 0;
    for (const bytes of pendingParts) {
      chunk.set(bytes, offset);
      offset += bytes.length;
    }
    [pendingParts, size] = [[], 0];
    return chunk;
  };
  for (const bytes of encodeParts(file)) {
    pendingParts.push(bytes);
    size += bytes.length;
    if (size >= CHUNK_BYTES) yield flushParts();
  }
  if (size > 0) yield flushParts();
}

export function createFileStream(file: ExportFile): ReadableStream<Uint8Array> {
  const chunks = generateChunks(file);
  return new ReadableStream({
    pull(controller) {
      const { value } = chunks.next();
      if (value) controller.enqueue(value);
      else controller.close();
    },
  });
}

/** Stored, as compressing would take several times as long as writing. */
export function createZipStream(files: readonly ExportFile[]): ReadableStream<Uint8Array> {
  let abortStream: (error: unknown) => void = () => {};
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      abortStream = (error) => controller.error(error);
    },
  });
  const writeZip = async () => {
    const { ZipWriter } = await import('@zip.js/zip.js/lib/zip-core-custom.js');
    const zip = new ZipWriter(writable, { level: 0, useWebWorkers: false });
    for (const file of files) await zip.add(file.path, createFileStream(file));
    await zip.close();
  };
  writeZip().catch(abortStream);
  return readable;
}
