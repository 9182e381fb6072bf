import { getDatabase } from './database.ts';

/** A note that is being typed, and is not in the stored log yet. */
export interface NoteDraft {
  readonly item: number;
  readonly text: string;
  /** The log's length during typing. A longer stored log makes the draft obsolete. */
  readonly logLength: number;
  readonly typedAt: number;
}

const CACHE_KEY = 'note draft';

const getLocalKey = (projectId: string) => `exemplar-note-draft ${projectId}`;

/** Drafts are best-effort, so a failure of either storage is ignored. Each operation starts synchronously. */
async function tryEach<Result>(...operations: (() => Result | Promise<Result>)[]): Promise<Awaited<Result>[]> {
  const results = await Promise.allSettled(operations.map((operation) => Promise.try(operation)));
  return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
}

/** `localStorage` is synchronous, so it survives a reload. IndexedDB flushes sooner, so it survives a killed browser. */
export async function saveNoteDraft(projectId: string, draft: NoteDraft): Promise<void> {
  await tryEach<unknown>(
    () => localStorage.setItem(getLocalKey(projectId), JSON.stringify(draft)),
    async () => (await getDatabase()).put('caches', draft, [projectId, CACHE_KEY]),
  );
}

export async function loadNoteDraft(projectId: string): Promise<NoteDraft | undefined> {
  const drafts = await tryEach<NoteDraft | null | undefined>(
    () => JSON.parse(localStorage.getItem(getLocalKey(projectId)) ?? 'null'),
    async () => (await (await getDatabase()).get('caches', [projectId, CACHE_KEY])) as NoteDraft | undefined,
  );
  return drafts.flatMap((draft) => draft ?? []).sort((a, b) => b.typedAt - a.typedAt)[0];
}

export async function deleteNoteDraft(projectId: string): Promise<void> {
  await tryEach(
    () => localStorage.removeItem(getLocalKey(projectId)),
    async () => (await getDatabase()).delete('caches', [projectId, CACHE_KEY]),
  );
}
