import type { BackupMark, ProjectContents, ProjectInfo } from './project-contents.ts';
import { hasSameNameAndSettings } from './settings.ts';

/** A project without its signals. Every change to those also adds to `project.files` or to the log. */
export type ProjectVersion = Pick<ProjectContents, 'project' | 'log' | 'batches'>;

const isJsonEqual = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

function isContinuationOf(later: ProjectVersion, earlier: ProjectVersion): boolean {
  const hasPrefix = (list: readonly unknown[], prefix: readonly unknown[]) =>
    prefix.every((element, index) => isJsonEqual(element, list[index]));
  return (
    later.project.id === earlier.project.id &&
    later.batches.length >= earlier.batches.length &&
    hasPrefix(later.project.files, earlier.project.files) &&
    hasPrefix(later.log, earlier.log)
  );
}

/** `ahead` if the project has every step and file of the copy, and more. `apart` if it lacks any, or a later edit. */
export function compareProjectVersions(project: ProjectVersion, copy: ProjectVersion): 'same' | 'ahead' | 'apart' {
  if (!isContinuationOf(project, copy)) return 'apart';
  if (!isContinuationOf(copy, project)) return 'ahead';
  if (isJsonEqual(project.batches, copy.batches) && hasSameNameAndSettings(project.project, copy.project))
    return 'same';
  // The logs are equal, so only `changedAt` orders a rename, a setting or a replaced batch.
  return copy.project.changedAt > project.project.changedAt ? 'apart' : 'ahead';
}

export function createBackupMark({ project, log, batches }: ProjectVersion, timestamp: number): BackupMark {
  return { at: timestamp, changedAt: project.changedAt, entries: log.length, batches: batches.length };
}

/** The later of the project file and the labels-only backup. The project file wins if it has the same work. */
export function getLatestBackup({ backedUp, labelsBackedUp }: ProjectInfo) {
  if (
    labelsBackedUp &&
    (!backedUp || labelsBackedUp.changedAt > backedUp.changedAt || labelsBackedUp.entries > backedUp.entries)
  )
    return { mark: labelsBackedUp, hasSamples: false };
  return backedUp && { mark: backedUp, hasSamples: true };
}

/** Counts the steps and batches that no backup has. The first log entry is the import, so it is not counted. */
export function countChangesSinceBackup({ project, log, batches }: ProjectVersion): number {
  const mark = getLatestBackup(project)?.mark ?? { changedAt: project.changedAt, entries: 1, batches: 0 };
  const changes = log.length - mark.entries + batches.length - mark.batches;
  // Added files, a rename, a setting and a replaced batch change only `changedAt`.
  return Math.max(changes, Number(project.changedAt !== mark.changedAt));
}
