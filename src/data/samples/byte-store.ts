/** Bytes in memory, in a browser's blob storage, or in a file that is read synchronously. Only the first two can be posted to a worker. */
export type ByteChunk = Uint8Array | Blob | { readonly size: number; read(start: number, end: number): Uint8Array };

/** An immutable sequence of bytes that is read by range. */
export interface ByteStore {
  readonly chunks: readonly ByteChunk[];
  /** Where each chunk starts, followed by the total size. */
  readonly chunkOffsets: readonly number[];
}

export interface ByteRange {
  readonly store: ByteStore;
  readonly start: number;
  /** Exclusive. */
  readonly end: number;
}

/** Reads are widened to multiples of this, so that adjacent items and interleaved channels share one read. */
const READ_ALIGNMENT_BYTES = 2 ** 18;
const MAX_CACHED_READ_COUNT = 16;

const READ_FAILURE_MESSAGE =
  'The samples cannot be read. Their file was moved or changed, or the browser’s storage was cleared. Choose the file again, or open a backup.';

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export function createByteStore(chunks: readonly ByteChunk[]): ByteStore {
  const chunkOffsets = [0];
  for (const chunk of chunks) chunkOffsets.push(chunkOffsets[chunkOffsets.length - 1] + getChunkSize(chunk));
  return { chunks, chunkOffsets };
}

/** Whether the page must read `store` asynchronously. */
export const hasBlobChunks = ({ chunks }: ByteStore) => chunks.some((chunk) => chunk instanceof Blob);

const getChunkSize = (chunk: ByteChunk) => (chunk instanceof Uint8Array ? chunk.length : chunk.size);

interface ChunkRange<Chunk = ByteChunk> {
  readonly chunk: Chunk;
  readonly start: number;
  readonly end: number;
}

export function splitByChunk({ store: { chunks, chunkOffsets }, start, end }: ByteRange): ChunkRange[] {
  let [index, high] = [0, chunks.length];
  while (high - index > 1) {
    const middle = (index + high) >> 1;
    if (chunkOffsets[middle] <= start) index = middle;
    else high = middle;
  }
  const ranges: ChunkRange[] = [];
  for (; index < chunks.length && chunkOffsets[index] < end; index++) {
    const offset = chunkOffsets[index];
    const chunkEnd = Math.min(end, chunkOffsets[index + 1]);
    ranges.push({ chunk: chunks[index], start: Math.max(0, start - offset), end: chunkEnd - offset });
  }
  return ranges;
}

export function concatenateBytes(parts: readonly Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0];
  const bytes = new Uint8Array(parts.reduce((total, { length }) => total + length, 0));
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

/** Keeps the latest reads. `Bytes` is a promise for asynchronous reads, so that concurrent ones are shared too. */
class ReadCache<Bytes> {
  private entries: (ChunkRange & { bytes: Bytes })[] = [];

  /** The bytes of an aligned range that contains `range`, and where that starts. */
  getOrRead({ chunk, start, end }: ChunkRange, read: (start: number, end: number) => Bytes) {
    const cached = this.entries.find((entry) => entry.chunk === chunk && entry.start <= start && entry.end >= end);
    if (cached) return cached;
    const alignedStart = start - (start % READ_ALIGNMENT_BYTES);
    const alignedEnd = Math.min(getChunkSize(chunk), Math.ceil(end / READ_ALIGNMENT_BYTES) * READ_ALIGNMENT_BYTES);
    const entry = { chunk, start: alignedStart, end: alignedEnd, bytes: read(alignedStart, alignedEnd) };
    this.entries = [entry, ...this.entries.slice(0, MAX_CACHED_READ_COUNT - 1)];
    return entry;
  }

  clear(): void {
    this.entries = [];
  }
}

const [syncCache, asyncCache] = [new ReadCache<Uint8Array>(), new ReadCache<Promise<ArrayBuffer>>()];

function readChunkRange(range: ChunkRange): Uint8Array {
  const { chunk, start, end } = range;
  if (chunk instanceof Uint8Array) return chunk.subarray(start, end);
  const cached = syncCache.getOrRead(range, (from, to) =>
    chunk instanceof Blob
      ? new Uint8Array(new FileReaderSync().readAsArrayBuffer(chunk.slice(from, to)))
      : chunk.read(from, to),
  );
  return cached.bytes.subarray(start - cached.start, end - cached.start);
}

async function loadChunkRange(range: ChunkRange): Promise<Uint8Array> {
  const { chunk, start, end } = range;
  if (!(chunk instanceof Blob)) return readChunkRange(range);
  const cached = asyncCache.getOrRead(range, (from, to) => chunk.slice(from, to).arrayBuffer());
  const buffer = await cached.bytes.catch((cause) => {
    asyncCache.clear();
    throw new Error(READ_FAILURE_MESSAGE, { cause });
  });
  // A browser may report a removed file as empty.
  if (buffer.byteLength < end - cached.start) throw new Error(READ_FAILURE_MESSAGE);
  return new Uint8Array(buffer, start - cached.start, end - start);
}

/** The result may share memory with the store. Only a worker can read a `Blob` this way: the page uses `loadBytes`. */
export function readBytes(range: ByteRange): Uint8Array {
  return concatenateBytes(splitByChunk(range).map(readChunkRange));
}

export async function loadBytes(range: ByteRange): Promise<Uint8Array> {
  return concatenateBytes(await Promise.all(splitByChunk(range).map(loadChunkRange)));
}

/** A computation that yields each range that it needs, and is resumed with its bytes. It can run synchronously or not. */
export type ByteRequests<Result = void> = Generator<ByteRange, Result, Uint8Array>;

export function runRequests<Result>(requests: ByteRequests<Result>): Result {
  let step = requests.next();
  while (!step.done) step = requests.next(readBytes(step.value));
  return step.value;
}

export async function runRequestsAsync<Result>(requests: ByteRequests<Result>): Promise<Result> {
  let step = requests.next();
  while (!step.done) step = requests.next(await loadBytes(step.value));
  return step.value;
}
