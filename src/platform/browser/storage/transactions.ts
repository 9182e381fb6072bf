import type { IDBPTransaction, StoreNames } from 'idb';
import { getDatabase, isQuotaError, type Stores } from './database.ts';

export type StoreNameList = readonly StoreNames<Stores>[];
export type Transaction = IDBPTransaction<Stores, StoreNameList, 'readwrite'>;

/** Runs `work` atomically. Resolves only once it is on disk. */
export async function runTransaction(
  stores: StoreNameList,
  work: (transaction: Transaction) => Promise<void>,
): Promise<void> {
  const transaction = (await getDatabase()).transaction(stores, 'readwrite', { durability: 'strict' });
  const workPromise = work(transaction).catch((error) => {
    // A failed request has aborted the transaction already. Any other error would let half of the work commit.
    if (!transaction.error) transaction.abort();
    throw error;
  });
  const [workResult, committed] = await Promise.allSettled([workPromise, transaction.done]);
  if (committed.status === 'rejected')
    throw transaction.error ?? (workResult.status === 'rejected' ? workResult : committed).reason;
}

/** On a quota error, clears every project's caches and retries `work`. */
export async function runWithCacheEviction(
  stores: StoreNameList,
  work: (transaction: Transaction) => Promise<void>,
): Promise<void> {
  try {
    await runTransaction(stores, work);
  } catch (error) {
    if (!isQuotaError(error) || !(await (await getDatabase()).count('caches'))) throw error;
    await runTransaction(['caches'], (transaction) => transaction.objectStore('caches').clear());
    await runTransaction(stores, work);
  }
}
