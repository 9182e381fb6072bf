// A pack is the browser's own copy of the samples of one import: a sequence of Blobs in the `samples` store.
// Its Blobs are committed one by one, for progress and bounded memory, and it stays pending until a record names it.

import { InputError } from '../../../common/errors.ts';
import type { Progress } from '../../../common/parallel.ts';
import { type ByteStore, createByteStore } from '../../../data/samples/byte-store.ts';
import { getStoreSize, sliceStore } from '../../../io/container/store-ranges.ts';
import { getDatabase, getKeyRange } from './database.ts';
import { tryLock } from './lock.ts';
import { runTransaction, runWithCacheEviction, type StoreNameList, type Transaction } from './transactions.ts';

/** `packId` survives posting to a worker and back, which the identity of a Blob does not. */
export interface SamplePack extends ByteStore {
  readonly packId: string;
}

/** A multiple of the alignment of reads, so that few of them cross two Blobs. */
const BLOB_BYTES = 2 ** 24;

const getLockName = (packId: string) => `samples ${packId}`;

export const getPackId = (store: ByteStore) => (store as Partial<SamplePack>).packId;

export async function loadPack(ownerId: string, packId: string): Promise<SamplePack> {
  const blobs = await (await getDatabase()).getAll('samples', getKeyRange(ownerId, packId));
  return { ...createByteStore(blobs), packId };
}

export async function hasPack(ownerId: string, packId: string): Promise<boolean> {
  return (await (await getDatabase()).count('samples', [ownerId, packId, 0])) > 0;
}

function deletePendingPack(packId: string): Promise<void> {
  return runTransaction(['samples', 'pending'], async (transaction) => {
    const ownerId = await transaction.objectStore('pending').get(packId);
    if (ownerId === undefined) return;
    await transaction.objectStore('samples').delete(getKeyRange(ownerId, packId));
    await transaction.objectStore('pending').delete(packId);
  });
}

/** Deletes what imports in closed or killed tabs have left. A running import holds its pack's lock. */
export async function deleteAbandonedPacks(): Promise<void> {
  for (const packId of await (await getDatabase()).getAllKeys('pending')) {
    const release = await tryLock(getLockName(packId));
    if (release) await deletePendingPack(packId).finally(release);
  }
}

/**
 * An in-memory IndexedDB may keep only a reference to the user's file, so the bytes are copied first. Streaming them
 * keeps memory flat in Chromium, where copies through array buffers stay uncollected.
 */
async function copyRange(store: ByteStore, start: number, end: number): Promise<Blob> {
  try {
    const copy = await new Response(new Blob(sliceStore({ store, start, end }) as BlobPart[]).stream()).blob();
    if (copy.size < end - start) throw new RangeError(`Only ${copy.size} of ${end - start} bytes were read.`);
    return copy;
  } catch (cause) {
    throw new UnreadableSamplesError('A file has changed or moved since it was chosen. Choose it again.', { cause });
  }
}

/** The Blobs that samples were to be copied from can no longer be read. */
export class UnreadableSamplesError extends InputError {}

async function writeBlobs(ownerId: string, packId: string, source: ByteStore, progress: Progress): Promise<void> {
  const size = getStoreSize(source);
  for (let start = 0; start < size; start += BLOB_BYTES) {
    progress(start / size);
    const blob = await copyRange(source, start, Math.min(size, start + BLOB_BYTES));
    await runWithCacheEviction(['samples', 'pending'], async (transaction) => {
      if (start === 0) await transaction.objectStore('pending').add(ownerId, packId);
      else await assertPending(transaction, packId);
      await transaction.objectStore('samples').add(blob, [ownerId, packId, start]);
    });
  }
  progress(1);
}

/** Where the browser has no locks, another tab may delete a pack that is being written. So may clearing the storage. */
async function assertPending(transaction: Transaction, packId: string): Promise<void> {
  if (!(await transaction.objectStore('pending').count(packId)))
    throw new Error('the samples were deleted while they were being stored.');
}

/**
 * Copies `source` into a new pack, then commits the pack together with `work`, which must store a record that names it.
 * If either fails, or `progress` throws to cancel, nothing remains.
 */
export async function commitWithPack(
  ownerId: string,
  source: ByteStore,
  progress: Progress,
  stores: StoreNameList,
  work: (transaction: Transaction, packId: string) => Promise<void>,
): Promise<SamplePack> {
  await deleteAbandonedPacks();
  const packId = crypto.getRandomValues(new Uint8Array(8)).toHex();
  const release = await tryLock(getLockName(packId));
  try {
    await writeBlobs(ownerId, packId, source, progress);
    const pack = await loadPack(ownerId, packId);
    await runWithCacheEviction([...stores, 'pending'], async (transaction) => {
      if (getStoreSize(source)) await assertPending(transaction, packId);
      await transaction.objectStore('pending').delete(packId);
      await work(transaction, packId);
    });
    return pack;
  } catch (error) {
    await deletePendingPack(packId).catch(() => {});
    throw error;
  } finally {
    release?.();
  }
}

/** Deletes the owner's packs other than `keptPackIds`. */
export async function deleteOtherPacks(transaction: Transaction, ownerId: string, keptPackIds: readonly string[]) {
  const samples = transaction.objectStore('samples');
  for (const key of await samples.getAllKeys(getKeyRange(ownerId)))
    if (!keptPackIds.includes(key[1])) await samples.delete(key);
}
