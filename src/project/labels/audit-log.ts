import type { Pipeline } from '../../methods/pipeline/pipeline.ts';
import type { AuditCheck } from '../audit/draw.ts';
import { type AuditFindings, estimateAfterStop } from '../audit/findings.ts';
import type { Entry, LabelClass } from './log.ts';

/** The model outputs that an audit needs, copied so that later changes cannot affect its results. */
export interface AuditSnapshot {
  readonly fingerprint: string;
  readonly pipeline: Pipeline;
  readonly seed: number;
  readonly classes: readonly (LabelClass & { readonly unchecked: number; readonly labeled: number })[];
  readonly checks: readonly AuditCheck[];
}

/** `start` on predictions that were audited before resumes that audit. An answer with no `classId` is "unsure". */
export type AuditEvent =
  | { readonly type: 'start'; readonly frozen: AuditSnapshot }
  | { readonly type: 'answer'; readonly classId?: string }
  | { readonly type: 'back' }
  /** Without `excludesUnanswered`, a check that was shown and not answered is "unsure", so stored audits keep their figures. */
  | { readonly type: 'end'; readonly excludesUnanswered?: true };

export interface Audit extends AuditSnapshot {
  /** The answers to the first checks, in order. */
  readonly answers: readonly (string | undefined)[];
  /** How many answers had been given each time that the figures were shown. Those can no longer be changed. */
  readonly looks: readonly number[];
  /** How many checks have been on the screen, including any whose answers were taken back. */
  readonly seen: number;
  readonly startedAt: number;
  /** When it was ended, unless it is running. */
  readonly endedAt?: number;
  readonly excludesUnanswered?: boolean;
}

export function hasFreshAnswers({ answers, looks }: Audit): boolean {
  return answers.length > (looks.at(-1) ?? 0);
}

/** Returns each audit once, the most recently active last. A start with no answer has no effect. */
export function replayAudits(log: readonly Entry[]): Audit[] {
  let ended: Audit[] = [];
  let running: (Audit & { answers: (string | undefined)[]; seen: number }) | undefined;
  const appendAudit = (last: Audit) => [...ended.filter(({ fingerprint }) => fingerprint !== last.fingerprint), last];
  for (const entry of log) {
    if (entry.kind !== 'audit') continue;
    const { event, at } = entry;
    if (event.type === 'start') {
      const earlier = ended.find(({ fingerprint }) => fingerprint === event.frozen.fingerprint);
      const { answers = [], looks = [], seen = 1, startedAt = at } = earlier ?? {};
      running = { ...event.frozen, answers: [...answers], looks, seen, startedAt };
    } else if (running && event.type === 'answer' && running.answers.length < running.checks.length) {
      running.seen = Math.max(running.seen, running.answers.push(event.classId) + 1);
    } else if (running && event.type === 'back' && hasFreshAnswers(running)) {
      running.answers.pop();
    } else if (running && event.type === 'end') {
      if (hasFreshAnswers(running))
        ended = appendAudit({
          ...running,
          looks: [...running.looks, running.answers.length],
          endedAt: at,
          excludesUnanswered: event.excludesUnanswered,
        });
      running = undefined;
    }
  }
  return running ? appendAudit(running) : ended;
}

export interface AuditResult extends AuditFindings {
  /** The audited classes, then those that first occur in the answers. `classes` has the estimates for each. */
  readonly sizes: AuditSnapshot['classes'];
  readonly checked: number;
  /** How many checks were shown and not answered, and so only widen the intervals. */
  readonly unansweredCount: number;
}

/** The figures of an audit that has ended. Classes have their current names, but merging two does not correct their errors. */
export function computeAuditResult(audit: Audit, currentClasses: readonly LabelClass[]): AuditResult {
  const findCurrentClass = (id: string) => currentClasses.find((labelClass) => labelClass.id === id);
  const audited = audit.classes.map((snapshotClass) => ({ ...snapshotClass, ...findCurrentClass(snapshotClass.id) }));
  const newClasses = [...new Set(audit.answers)].flatMap((id) =>
    id === undefined || audited.some((labelClass) => labelClass.id === id)
      ? []
      : {
          id,
          name: 'A class that is gone',
          color: 'gray',
          slot: Infinity,
          ...findCurrentClass(id),
          unchecked: 0,
          labeled: 0,
        },
  );
  const sizes = [...audited, ...newClasses];
  const classIndexById = new Map<string | undefined, number>(sizes.map(({ id }, classIndex) => [id, classIndex]));
  const checks = audit.checks
    .slice(0, audit.seen)
    .map((check, checkIndex) => ({ ...check, answer: classIndexById.get(audit.answers[checkIndex]) }));
  const checked = audit.excludesUnanswered ? audit.answers.length : checks.length;
  const findings = estimateAfterStop(checks, checked, sizes, audit.looks.length);
  return { ...findings, sizes, checked, unansweredCount: checks.length - checked };
}
