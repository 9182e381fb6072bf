import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../common/errors.ts';
import { hasSubjectOption, pickSubjectOption } from '../data/series/subjects.ts';
import { parseBundleSignature, SIGNATURE_BYTES } from '../io/container/bundle-signature.ts';
import { pickCutOptions } from '../io/read-options.ts';
import { type ByteSource, readByteRange } from '../io/source.ts';
import { describeSegmentation } from '../methods/segmentation/options.ts';
import { threads } from '../platform/node/threads.ts';
import type { ProjectSession } from '../project/session/project-session.ts';
import { overrideSegmentation } from '../project/session/setting-overrides.ts';
import { type InputFile, loadInputFiles } from './input-files.ts';
import { type FileFlags, getPipelineFromFlags, getReadOptionsFromFlags, type MethodFlags } from './options.ts';
import { printDiagnostic, withProgress } from './terminal.ts';

export const FILE_ARGUMENT_HELP = 'files, folders or a project file';
export const TRACK_OPTION = ['--track <name>', "a project file's track (default: the one that was open)"] as const;

const isProjectFile = (file: ByteSource) => parseBundleSignature(readByteRange(file, 0, SIGNATURE_BYTES)) === 'project';

/** A backup that merely lies in a directory of data is not opened. */
export function findProjectFile(files: readonly InputFile[]): InputFile | undefined {
  return files.find((file) => file.isArgument && isProjectFile(file));
}

/** The flags that the user typed, without the defaults that would replace a project's settings. */
export function getGivenFlags<Flags extends FileFlags>(command: Command): Partial<Flags> {
  const given = Object.entries(command.opts()).filter(([name]) => command.getOptionValueSource(name) !== 'default');
  return Object.fromEntries(given) as Partial<Flags>;
}

function rejectReadFlags(file: ByteSource, flags: FileFlags, command: Command): void {
  const readOptions = getReadOptionsFromFlags(flags);
  const accepted = { ...pickCutOptions(flags), ...pickSubjectOption(flags) };
  const option = command.options.find((candidate) => {
    const name = candidate.attributeName();
    return name in readOptions && !(name in accepted) && name !== flags.cut;
  });
  if (option)
    throw new InputError(
      `${file.name} is a project file, whose signals are read already, so ${option.long} does not apply.`,
    );
}

/** Opens the project file among `files` with the track and segmentation of the flags. Undefined if there is none. */
export async function loadProject(files: readonly InputFile[], command: Command): Promise<ProjectSession | undefined> {
  const flags = command.opts<FileFlags>();
  const file = findProjectFile(files);
  if (!file) return undefined;
  rejectReadFlags(file, flags, command);
  const { openProjectSession } = await import('../library/open-project.ts');
  const session = await withProgress('Reading', (progress) =>
    openProjectSession([file, ...files.filter((other) => other !== file)], {
      track: flags.track,
      executor: threads(),
      progress,
    }),
  );
  if (hasSubjectOption(flags)) session.assignSubjects(flags);
  const { readOptions = {} } = session.project.state.project;
  const segmentation = overrideSegmentation(readOptions, flags);
  if (segmentation) {
    const notes = await withProgress('Cutting', (progress) => session.segmentRecordings(segmentation, progress));
    const summary = `Cut the project's recordings into ${describeSegmentation(segmentation)}. Items with a label: ${session.project.state.labels.labeledCount}.`;
    for (const text of [summary, ...notes]) printDiagnostic(`note: ${text}`);
  }
  return session;
}

export function applyMethodFlags(session: ProjectSession, command: Command): void {
  const given = getGivenFlags<MethodFlags & { budget: string }>(command);
  session.updateSettings({ ...getPipelineFromFlags(given), seed: given.seed, budget: given.budget });
}

export function rejectTrackFlag({ track }: FileFlags): void {
  if (track !== undefined) throw new InputError('--track chooses a track of a project file, and none is given.');
}

/** For an output that replaces any other earlier file. */
export async function checkNotProjectFile(path: string): Promise<void> {
  if (statSync(path, { throwIfNoEntry: false })?.isFile() && findProjectFile(await loadInputFiles([path], {})))
    throw new InputError(`${path} is a project file, so it is not replaced. Choose another name.`);
}
