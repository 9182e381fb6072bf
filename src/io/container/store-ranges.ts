import { type ByteChunk, type ByteRange, type ByteStore, splitByChunk } from '../../data/samples/byte-store.ts';

export const getStoreSize = ({ chunks, chunkOffsets }: ByteStore) => chunkOffsets[chunks.length];

/** The chunks that make up `range`. No byte is read or copied. */
export function sliceStore(range: ByteRange): ByteChunk[] {
  return splitByChunk(range).map(({ chunk, start, end }) => {
    if (chunk instanceof Uint8Array) return chunk.subarray(start, end);
    if (chunk instanceof Blob) return chunk.slice(start, end);
    return { size: end - start, read: (from, to) => chunk.read(start + from, start + to) };
  });
}
