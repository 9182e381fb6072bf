import { deleteNoteDraft, loadNoteDraft, saveNoteDraft } from '../../platform/browser/storage/note-drafts.ts';
import { useSaving } from './saving.ts';
import { getOpenProject, useSession } from './session.ts';

/** A note is one step to undo, so it enters the log after a pause and not with each letter. */
const DEBOUNCE_MS = 1000;

let draft: { item: number; text: string; timer: ReturnType<typeof setTimeout> } | undefined;

const projectIdsWithStoredDraft = new Set<string>();

export function commitNote(): void {
  if (!draft) return;
  const { item, text, timer } = draft;
  draft = undefined;
  clearTimeout(timer);
  getOpenProject().setNote(item, text);
  useSaving.setState({ drafting: false });
}

export function typeNote(item: number, text: string): void {
  if (draft?.item !== item) commitNote();
  clearTimeout(draft?.timer);
  draft = { item, text: text.trim(), timer: setTimeout(commitNote, DEBOUNCE_MS) };
  useSaving.setState({ drafting: true });
  const { project, log } = useSession.getState();
  projectIdsWithStoredDraft.add(project.id);
  void saveNoteDraft(project.id, { item, text: draft.text, logLength: log.length, typedAt: Date.now() });
}

/** Records the note that was being typed when the open project's tab was reloaded or killed. `signal` aborts on close. */
export async function recoverNote(signal: AbortSignal): Promise<void> {
  const { project, logAtOpening } = useSession.getState();
  const stored = await loadNoteDraft(project.id);
  if (!stored || signal.aborted || draft) return;
  if (logAtOpening > stored.logLength || stored.item >= project.summary.items) return deleteNoteDraft(project.id);
  typeNote(stored.item, stored.text);
  commitNote();
}

// A stored draft is deleted only after its log entry has committed.
useSaving.subscribe(({ drafting, waiting }) => {
  for (const projectId of drafting ? [] : projectIdsWithStoredDraft) {
    if (waiting.some(({ project }) => project.id === projectId)) continue;
    projectIdsWithStoredDraft.delete(projectId);
    void deleteNoteDraft(projectId);
  }
});

// Captured, to come before the check for unsaved work and before the backup.
addEventListener('beforeunload', commitNote, true);
addEventListener('visibilitychange', commitNote, true);
