import type { Progress } from '../../common/parallel.ts';
import {
  type ByteChunk,
  type ByteStore,
  createByteStore,
  loadBytes,
  readBytes,
} from '../../data/samples/byte-store.ts';
import { getStoreSize } from './store-ranges.ts';

const BLOCK_BYTES = 2 ** 22;
/** Dated 1 January 1980, so that the same contents give the same bytes anywhere. */
const ZIP_WRITER_OPTIONS = { rawLastModDate: 0x0021_0000, extendedTimestamp: false, useWebWorkers: false };
/** A zip's local header has a fixed part, in which two fields give the lengths of the rest. */
const LOCAL_HEADER = { fixedBytes: 30, nameLengthOffset: 26, extraLengthOffset: 28 };

export const loadZipLibrary = () => import('@zip.js/zip.js/lib/zip-core-custom.js');

export async function createZipReader(size: number, read: (start: number, end: number) => Promise<Uint8Array>) {
  const { Reader } = await loadZipLibrary();
  return Object.assign(new Reader(undefined), {
    size,
    // A copy, as the library may transfer it.
    readUint8Array: async (start: number, length: number) =>
      new Uint8Array(await read(Math.min(start, size), Math.min(start + length, size))),
  });
}

function getLocalHeaderSize({ buffer, byteOffset }: Uint8Array): number {
  const view = new DataView(buffer, byteOffset);
  const { fixedBytes, nameLengthOffset, extraLengthOffset } = LOCAL_HEADER;
  return fixedBytes + view.getUint16(nameLengthOffset, true) + view.getUint16(extraLengthOffset, true);
}

/**
 * A zip of `entries`. Each is read once for its checksum. Unless `isCompressed`, the result refers to the entries'
 * own chunks and holds only the headers, so its memory does not grow with their size.
 */
export async function createZipStore(
  entries: readonly (readonly [name: string, data: ByteStore])[],
  isCompressed: boolean,
  progress: Progress,
): Promise<ByteStore> {
  const { ZipWriter } = await loadZipLibrary();
  const totalBytes = entries.reduce((sum, [, data]) => sum + getStoreSize(data), 0);
  const chunks: ByteChunk[] = [];
  /** The entry whose header comes next, and how many bytes of the current entry's data are still to come. */
  let nextData: ByteStore | undefined;
  let [remainingDataBytes, writtenBytes] = [0, 0];
  function writeChunk(bytes: Uint8Array): void {
    let offset = 0;
    if (nextData) {
      offset = getLocalHeaderSize(bytes);
      chunks.push(bytes.slice(0, offset));
      for (const chunk of nextData.chunks) chunks.push(chunk);
      [remainingDataBytes, nextData] = [getStoreSize(nextData), undefined];
    }
    const dataBytes = Math.min(remainingDataBytes, bytes.length - offset);
    remainingDataBytes -= dataBytes;
    if (offset + dataBytes < bytes.length) chunks.push(bytes.slice(offset + dataBytes));
    writtenBytes += bytes.length;
    progress(Math.min(1, writtenBytes / totalBytes));
  }
  const zip = new ZipWriter(new WritableStream({ write: writeChunk }), {
    ...ZIP_WRITER_OPTIONS,
    ...(!isCompressed && { level: 0 }),
  });
  for (const [name, store] of entries) {
    nextData = isCompressed ? undefined : store;
    await zip.add(name, await createZipReader(getStoreSize(store), (start, end) => loadBytes({ store, start, end })));
  }
  await zip.close();
  return createByteStore(chunks);
}

/** Chunks that are blobs are not read or copied. The others are copied block by block. */
export function convertStoreToBlob(store: ByteStore): Blob {
  const parts: Blob[] = [];
  for (const [index, chunk] of store.chunks.entries()) {
    const end = store.chunkOffsets[index + 1];
    if (chunk instanceof Blob) parts.push(chunk);
    else
      for (let start = store.chunkOffsets[index]; start < end; start += BLOCK_BYTES)
        parts.push(new Blob([readBytes({ store, start, end: Math.min(end, start + BLOCK_BYTES) }) as BlobPart]));
  }
  return new Blob(parts, { type: 'application/octet-stream' });
}
