import type { LabelSource } from '../../data/label.ts';
import type { AuditEvent } from './audit-log.ts';

export interface LabelClass {
  readonly id: string;
  readonly name: string;
  readonly color: string;
  /** Determines the class's shortcut key. It is immutable, so editing another class never reassigns a key. */
  readonly slot: number;
  readonly hint?: string;
}

/** All of an annotator's labels in one file. */
export interface AnnotatorSubmission {
  readonly name: string;
  /** The timestamps of the annotator's log entries. A submission supersedes those whose `trail` is a prefix. */
  readonly trail: readonly number[];
  readonly items: readonly number[];
  readonly classIds: readonly string[];
  /** The items that have group labels. */
  readonly grouped: readonly number[];
  /** Pairs of the annotator's class id and the matching class id in this project. */
  readonly matches: readonly (readonly [theirs: string, ours: string])[];
  readonly round: number;
  readonly notes?: readonly (readonly [item: number, text: string])[];
  /** If absent, the submission replaces imported labels, group labels and "unsure" marks, as stored logs rely on. */
  readonly keepsDecisions?: true;
}

/** Items are keys of the project's `SpanIndex`. A stored entry has its own table of spans instead. */
export type Change = {
  /** Set when the log is decoded, and never stored. Such a decision also passes to the items that its span covers. */
  readonly isFromOtherSegmentation?: true;
} & (
  | { readonly type: 'create-class'; readonly class: LabelClass }
  | { readonly type: 'edit-class'; readonly classId: string; readonly name: string; readonly color: string }
  | { readonly type: 'merge-class'; readonly classId: string; readonly into: string }
  | { readonly type: 'delete-class'; readonly classId: string }
  | {
      readonly type: 'label';
      readonly items: readonly number[];
      readonly classId: string;
      readonly source: LabelSource;
      readonly round: number;
    }
  | ({ readonly type: 'reading' } & AnnotatorSubmission)
  | {
      /** Classes from a label file that differ from the project's labels. They are disagreements until the user settles them. */
      readonly type: 'import-conflict';
      readonly fileName: string;
      readonly items: readonly number[];
      readonly classIds: readonly string[];
    }
  | { readonly type: 'unsure'; readonly items: readonly number[] }
  | { readonly type: 'clear'; readonly items: readonly number[] }
  | { readonly type: 'note'; readonly item: number; readonly text: string }
);

/** `start` holds changes that cannot be undone, such as the initial labels. Audit events cannot be undone either. */
export type Action =
  | { readonly kind: 'start' | 'step'; readonly changes: readonly Change[] }
  | { readonly kind: 'undo' | 'redo' }
  | { readonly kind: 'audit'; readonly event: AuditEvent }
  /** The recordings were segmented again, on every track. `from` and `to` identify the segmentations. */
  | { readonly kind: 'segment'; readonly from: string; readonly to: string }
  | { readonly kind: 'track'; readonly name: string };

/** The log is append-only, so an undo is an entry too. `at` is in milliseconds since 1970; `by` is an annotator id. */
export type Entry = Action & { readonly at: number; readonly by: string };

export interface History {
  readonly start: readonly Change[];
  /** The applied steps, oldest first. */
  readonly done: readonly (readonly Change[])[];
  /** The steps that can be redone, the next one last. */
  readonly undone: readonly (readonly Change[])[];
}

export function replayLog(log: readonly Action[]): History {
  let start: Change[] = [];
  const done: (readonly Change[])[] = [];
  const undone: (readonly Change[])[] = [];
  for (const entry of log) {
    if (entry.kind === 'start') start = start.concat(entry.changes);
    else if (entry.kind === 'step') {
      done.push(entry.changes);
      undone.length = 0;
    } else if (entry.kind === 'undo') undone.push(...done.splice(-1));
    else if (entry.kind === 'redo') done.push(...undone.splice(-1));
  }
  return { start, done, undone };
}
