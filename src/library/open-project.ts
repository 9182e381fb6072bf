import { InputError } from '../common/errors.ts';
import type { Executor, Progress } from '../common/parallel.ts';
import { formatTruncatedList } from '../common/text-format.ts';
import { prefixErrorWithFileName } from '../io/messages.ts';
import { type SourceFile, toByteSource } from '../io/source.ts';
import { readBackupFile } from '../project/file/labels-backup.ts';
import { restoreLabelsBackup } from '../project/file/restore-labels.ts';
import { ProjectSession } from '../project/session/project-session.ts';

export interface OpenProjectOptions {
  /** The name of a track. By default, the one that was open when the file was saved. */
  readonly track?: string;
  readonly executor?: Executor;
  readonly progress?: Progress;
}

/** `crypto.randomUUID` is missing on pages without HTTPS. */
const createId = () => crypto.getRandomValues(new Uint8Array(8)).toHex();

export async function openProjectSession(
  files: SourceFile | readonly SourceFile[],
  { track, executor, progress }: OpenProjectOptions = {},
): Promise<ProjectSession> {
  const [file, ...sourceFiles] = [files].flat().map(toByteSource);
  if (!file) throw new InputError('There is no project file to open.');
  const backup = await readBackupFile(file, progress).catch((error) => {
    throw prefixErrorWithFileName(file.name, error);
  });
  if ('series' in backup && sourceFiles.length > 0)
    throw new InputError(`${file.name} is a project file with its own signals, so give it without other files.`);
  if (!('series' in backup) && sourceFiles.length === 0)
    throw new InputError(
      `${file.name} holds only labels, so give it together with its source files: ${formatTruncatedList(backup.project.files)}.`,
    );
  const contents = 'series' in backup ? backup : await restoreLabelsBackup(backup, sourceFiles, { progress });
  const session = new ProjectSession(contents, { getTime: Date.now, createId }, executor);
  if (track !== undefined) session.selectTrack(track);
  return session;
}

export type OpenProject = Omit<ProjectSession, 'project'>;

/**
 * Opens a project file, or a labels-only backup that is followed by its source files. They are read on demand, so
 * they must not change while the project is in use.
 */
export function openProject(
  files: SourceFile | readonly SourceFile[],
  options?: OpenProjectOptions,
): Promise<OpenProject> {
  return openProjectSession(files, options);
}
