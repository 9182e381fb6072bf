import { memoizeLast } from '../common/memoize-last.ts';
import { computeSum } from '../numerics/arrays.ts';
import { computePredictionFingerprint, drawChecks, isUnchecked, tallyClasses } from './audit/draw.ts';
import { type Audit, type AuditSnapshot, replayAudits } from './labels/audit-log.ts';
import { LabelReplayer, type LabelState } from './labels/label-state.ts';
import { type Entry, replayLog } from './labels/log.ts';
import { getFreshResult, resolveResultClasses } from './predictions.ts';
import type { TrainingResult } from './project-contents.ts';
import type { ProjectState } from './project-state.ts';
import { matchesTrainingRun } from './settings.ts';

export const getAudits = memoizeLast(replayAudits);

const getResultFingerprint = memoizeLast((result: TrainingResult) => computePredictionFingerprint(result.prediction));

export function getRunningAudit({ log }: ProjectState): Audit | undefined {
  const last = getAudits(log).at(-1);
  return last?.endedAt === undefined ? last : undefined;
}

/** The running or ended audit of the fresh predictions. No other audit describes them. */
export function getCurrentAudit(state: ProjectState): Audit | undefined {
  const audits = getAudits(state.log);
  const result = audits.length ? getFreshResult(state) : undefined;
  const audit = result && audits.find(({ fingerprint }) => fingerprint === getResultFingerprint(result));
  return audit?.checks.every(({ item }) => item < state.itemIds.length) ? audit : undefined;
}

/** Snapshots the predictions, and draws checks until `randomCheckCount` random ones are among them. */
export function createAuditSnapshot(
  result: TrainingResult,
  labels: LabelState,
  randomCheckCount: number,
): AuditSnapshot {
  const { prediction, pipeline, seed } = result;
  const counts = tallyClasses(prediction);
  const classes = resolveResultClasses(result, labels.classes).map(({ id, name, color, slot }, classIndex) => ({
    id,
    name,
    color,
    slot,
    ...counts[classIndex],
  }));
  const checks = drawChecks(prediction, randomCheckCount);
  return { fingerprint: getResultFingerprint(result), pipeline, seed, classes, checks };
}

const findAuditStart = (log: readonly Entry[]) =>
  log.findLastIndex((entry) => entry.kind === 'audit' && entry.event.type === 'start');

/** Whether the step that undo would revert was recorded after the running audit started. */
export function hasStepSinceAuditStart({ log, history }: ProjectState): boolean {
  return log.slice(findAuditStart(log)).some((entry) => entry.kind === 'step' && entry.changes === history.done.at(-1));
}

const labelsAtAuditStart = new WeakMap<Entry, LabelState>();

function haveSameLabels(first: LabelState, second: LabelState): boolean {
  const getClassId = ({ classes, classOf }: LabelState, item: number) => classes[classOf[item]].id;
  return first.source.every(
    (source, item) =>
      source === second.source[item] && (!source || getClassId(first, item) === getClassId(second, item)),
  );
}

/** What has changed since the running audit started, so that it no longer describes the project's predictions. */
export function findAuditInvalidation(state: ProjectState): 'series' | 'methods' | 'labels' | undefined {
  const { log, labels, itemIds, place } = state;
  const audit = getRunningAudit(state);
  if (!audit || audit === getCurrentAudit(state)) return undefined;
  if (computeSum(audit.classes.map(({ labeled, unchecked }) => labeled + unchecked)) !== itemIds.length)
    return 'series';
  if (!matchesTrainingRun(place, audit)) return 'methods';
  // The predictions are a cache that may be absent, so the labels are compared instead.
  const startIndex = findAuditStart(log);
  const auditedLabels = labelsAtAuditStart.getOrInsertComputed(log[startIndex], () =>
    new LabelReplayer(replayLog(log.slice(0, startIndex)), state.spanIndex).getState(),
  );
  return haveSameLabels(auditedLabels, labels) ? undefined : 'labels';
}

/** For each item, when it was last cleared or marked as unsure. */
function findWithdrawalTimes({ log, history }: ProjectState): Map<number, number> {
  const appliedSteps = new Set(history.done);
  const times = new Map<number, number>();
  for (const entry of log) {
    for (const change of entry.kind === 'step' && appliedSteps.has(entry.changes) ? entry.changes : [])
      if (change.type === 'clear' || change.type === 'unsure')
        for (const item of change.items) times.set(item, entry.at);
  }
  return times;
}

/**
 * Maps each key that has an audit answer and no individual label to the answer's index in `labels.classes`.
 * It includes spans of other segmentations.
 */
export function getAuditAnswers(state: ProjectState): Map<number, number> {
  const { log, history, spanIndex } = state;
  const classIndexByItem = new Map<number, number>();
  const audits = getAudits(log);
  if (audits.length === 0) return classIndexByItem;
  const labels = new LabelReplayer(history, spanIndex).getRecordedState();
  const withdrawalTimes = findWithdrawalTimes(state);
  for (const { answers, checks, startedAt } of audits) {
    answers.forEach((answer, checkIndex) => {
      const { item } = checks[checkIndex];
      const classIndex = labels.classIndexById.get(answer ?? '');
      const isValid = isUnchecked(labels, item) && (withdrawalTimes.get(item) ?? 0) < startedAt;
      if (classIndex !== undefined && isValid) classIndexByItem.set(item, classIndex);
    });
  }
  return classIndexByItem;
}
