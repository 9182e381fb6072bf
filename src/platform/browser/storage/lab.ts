import type { Progress } from '../../../common/parallel.ts';
import type { Dataset } from '../../../data/series/series-set.ts';
import { getDatabase, getKeyRange, type StoredSignals } from './database.ts';
import { loadSignals, storeSignals } from './stored-signals.ts';
import { runTransaction } from './transactions.ts';

export async function loadLab<Value>(key: string): Promise<Value | undefined> {
  return (await (await getDatabase()).get('lab', key)) as Value | undefined;
}

export async function saveLab(key: string, value: unknown): Promise<void> {
  await (await getDatabase()).put('lab', value, key);
}

/** The key of a file that was added to the Lab, which also owns its samples. */
const getLabFileKey = (id: string) => `file ${id}`;

export async function saveLabFile(id: string, { series, classes }: Dataset, progress: Progress): Promise<void> {
  const key = getLabFileKey(id);
  await storeSignals(key, { series, answerKey: classes }, progress, ['lab'], async (transaction, record) => {
    await transaction.objectStore('lab').add(record, key);
  });
}

export async function loadLabFile(id: string): Promise<Dataset | undefined> {
  // Databases 1 and 2 hold the dense data set itself.
  const record = await loadLab<StoredSignals | Dataset>(getLabFileKey(id));
  if (!record || !('packIds' in record)) return record;
  const { series, answerKey } = await loadSignals(getLabFileKey(id), record);
  return { series, classes: answerKey };
}

export function deleteLabFile(id: string): Promise<void> {
  return runTransaction(['lab', 'samples'], async (transaction) => {
    await transaction.objectStore('lab').delete(getLabFileKey(id));
    await transaction.objectStore('samples').delete(getKeyRange(getLabFileKey(id)));
  });
}
