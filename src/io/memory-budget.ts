import { type ByteStore, createByteStore } from '../data/samples/byte-store.ts';
import { type ByteSource, createSourceStore, readByteRange } from './source.ts';

const BUDGET_BYTES = 64_000_000;

/** Recordings are kept in memory up to a total size, so that a small import does not depend on its files afterwards. */
export class MemoryBudget {
  private remainingBytes: number;

  constructor(byteCount = BUDGET_BYTES) {
    this.remainingBytes = byteCount;
  }

  /** Returns false, and reserves nothing, if `byteCount` exceeds the rest of the budget. */
  reserveBytes(byteCount: number): boolean {
    if (byteCount > this.remainingBytes) return false;
    this.remainingBytes -= byteCount;
    return true;
  }
}

/** The whole file as a store: in memory if `budget` allows, and else read by range on demand. */
export function openSampleStore(file: ByteSource, budget = new MemoryBudget()): ByteStore {
  if (!budget.reserveBytes(file.size)) return createSourceStore(file);
  // The caller may reuse bytes that it passed in.
  return createByteStore([file.chunk instanceof Uint8Array ? file.chunk.slice() : readByteRange(file)]);
}
