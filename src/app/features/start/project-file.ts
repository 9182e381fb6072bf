import { create } from 'zustand';
import { getErrorMessage, InputError } from '../../../common/errors.ts';
import { scaleProgress } from '../../../common/parallel.ts';
import { hasProject, listAllProjects, loadProject } from '../../../platform/browser/storage/projects.ts';
import type { CallContext } from '../../../platform/browser/workers/bridge.ts';
import { detectBlobBundleKind, restoreBackup, unpackBackup } from '../../../platform/browser/workers/file-bridge.ts';
import type { ChosenFile } from '../../../platform/browser/workers/reading.ts';
import type { MissingSources } from '../../../project/file/missing-sources.ts';
import type { ProjectContents, ProjectInfo } from '../../../project/project-contents.ts';
import { compareProjectVersions, createBackupMark, type ProjectVersion } from '../../../project/project-versions.ts';
import { runJob } from '../../state/job.ts';
import { showError, showNotice } from '../../state/notice.ts';
import { LABELS_EXTENSION, MODEL_EXTENSION, PROJECT_EXTENSION } from '../../state/project-download.ts';
import { changeProject, createRandomId, persistNewProject } from '../../state/projects.ts';
import { navigateTo, useRoute } from '../../state/route.ts';
import { getHeldContents } from '../../state/saving.ts';
import { useOpening } from '../../state/session.ts';
import { chooseFiles } from '../import/importing.ts';

interface OpenResult {
  readonly projectId: string;
  readonly news?: string;
  /** Whether the file is an annotator's submission for that project. */
  readonly isReturned?: boolean;
}

/** A labels-only backup that waits for its source files. */
export interface PendingRestore {
  readonly file: ChosenFile;
  readonly project: ProjectInfo;
  /** All that were given so far. */
  readonly sourceFiles: readonly ChosenFile[];
  readonly sources: MissingSources;
}

export const useRestoring = create<{ pending?: PendingRestore }>(() => ({}));

export const cancelRestoring = () => useRestoring.setState({ pending: undefined });

useRoute.subscribe(({ page }) => page === 'start' || cancelRestoring());

const loadLocalProject = async (id: string) => getHeldContents(id) ?? loadProject(id).catch(() => undefined);

/** Opens the project in this browser, if it has the same work as `fileVersion`. */
async function reuseLocalProject(fileVersion: ProjectVersion, local?: ProjectVersion): Promise<OpenResult | undefined> {
  if (!local || compareProjectVersions(local, fileVersion) !== 'same') return undefined;
  const { id, deletedAt } = local.project;
  if (deletedAt) await changeProject(id, { deletedAt: undefined });
  return { projectId: id, news: 'This project was here already, with the same work as the file.' };
}

/** Never overwrites a local project: a file that differs from it is imported as a copy. */
async function importProject(contents: ProjectContents, hasSamples: boolean, call: CallContext): Promise<OpenResult> {
  const { id, name } = contents.project;
  const mark = createBackupMark(contents, Date.now());
  const project = {
    ...contents.project,
    backedUp: hasSamples ? mark : undefined,
    labelsBackedUp: hasSamples ? undefined : mark,
    deletedAt: undefined,
  };
  if (!getHeldContents(id) && !(await hasProject(id).catch(() => false)))
    return { projectId: await persistNewProject({ ...contents, project }, call) };
  const localContents = await loadLocalProject(id);
  const reused = await reuseLocalProject(contents, localContents);
  if (reused) return reused;
  return {
    projectId: await persistNewProject(
      { ...contents, project: { ...project, id: createRandomId(), name: `${name} (from file)` } },
      call,
    ),
    news: `The file differs from “${localContents?.project.name ?? name}” in this browser, so it is opened as a copy. Both are kept.`,
  };
}

/** The notice that offers the merge can outlast the project that it was shown for. */
async function mergeFileIntoProject(projectId: string, file: ChosenFile): Promise<void> {
  const { mergeFiles } = await import('../annotators/annotators.ts');
  const opening = useOpening.getState();
  if (opening.status === 'open' && opening.projectId === projectId) await mergeFiles([file]);
  else showError(`${file.name} was not merged, because its project is not open. Open the file again.`);
}

/** The projects in this browser that may hold the samples of `project`, the likeliest first. */
async function* iterateSimilarProjects({
  id,
  files,
  summary,
}: ProjectInfo): AsyncGenerator<ProjectContents, undefined> {
  const getRank = (other: ProjectInfo) => (other.id === id ? 0 : other.files.includes(files[0]) ? 1 : 2);
  const similarIds = (await listAllProjects().catch(() => []))
    .filter((other) => other.summary.channels === summary.channels && other.summary.table === summary.table)
    .sort((a, b) => getRank(a) - getRank(b))
    .map((other) => other.id);
  for (const otherId of new Set([id, ...similarIds])) {
    const other = await loadLocalProject(otherId);
    if (other) yield other;
  }
}

/** Returns undefined, and asks for the source files, unless all samples are found. */
async function restoreLabels(request: Omit<PendingRestore, 'sources'>, call: CallContext) {
  const { file, project, sourceFiles } = request;
  const result = await restoreBackup(file, sourceFiles, iterateSimilarProjects(project), {
    ...call,
    progress: scaleProgress(call.progress, 0, 0.6),
  });
  if ('series' in result)
    return importProject(result, false, { ...call, progress: scaleProgress(call.progress, 0.6, 1) });
  useRestoring.setState({ pending: { ...request, sources: result } });
  return undefined;
}

export async function addSourceFiles(files: readonly ChosenFile[]): Promise<void> {
  const { pending } = useRestoring.getState();
  if (!pending) return;
  const sourceFiles = [...pending.sourceFiles, ...files];
  const opened = await runJob('Looking for the samples', (call) => restoreLabels({ ...pending, sourceFiles }, call));
  if (opened) navigateTo({ page: 'project', projectId: opened.projectId });
  if (opened?.news) showNotice(opened.news);
}

/** Returns whether it was opened. If it is a labels-only backup, its samples are also looked for in `sourceFiles`. */
async function openProjectFile(file: ChosenFile, sourceFiles: readonly ChosenFile[]): Promise<boolean> {
  cancelRestoring();
  const opened = await runJob<OpenResult | undefined>('Opening the project file', async (call) => {
    const contents = await unpackBackup(file, { ...call, progress: scaleProgress(call.progress, 0, 0.5) }).catch(
      (error) => {
        throw new InputError(`${file.name}: ${getErrorMessage(error)}`);
      },
    );
    const { project } = contents;
    const importCall = { ...call, progress: scaleProgress(call.progress, 0.5, 1) };
    if (!('series' in contents))
      return (
        (await reuseLocalProject(contents, await loadLocalProject(project.id))) ??
        restoreLabels({ file, project, sourceFiles }, importCall)
      );
    const { sentFrom, labeledCount } = project;
    const sender =
      sentFrom &&
      labeledCount > 0 &&
      (await listAllProjects().catch(() => [])).find((candidate) => candidate.id === sentFrom && !candidate.deletedAt);
    if (sender) return { projectId: sender.id, isReturned: true };
    return importProject(contents, true, importCall);
  });
  if (useRestoring.getState().pending) navigateTo({ page: 'start' });
  if (opened)
    navigateTo({ page: 'project', projectId: opened.projectId, screen: opened.isReturned ? 'readers' : undefined });
  if (opened?.isReturned)
    showNotice('That file has a colleague’s labels for this project.', {
      name: 'Merge them',
      run: () => mergeFileIntoProject(opened.projectId, file),
    });
  if (opened?.news) showNotice(opened.news);
  return opened !== undefined;
}

const hasLabelsExtension = ({ name }: ChosenFile) => name.toLowerCase().endsWith(LABELS_EXTENSION);

/** A model file opens on a page of its own. Files that come with one labels-only backup are its source files. */
export async function openProjectFiles(files: readonly ChosenFile[]): Promise<void> {
  const labelsFiles = files.filter(hasLabelsExtension);
  if (labelsFiles.length === 1)
    return void (await openProjectFile(
      labelsFiles[0],
      files.filter((file) => !hasLabelsExtension(file)),
    ));
  for (const file of files) {
    const isModel = (await detectBlobBundleKind(file.blob).catch(() => undefined)) === 'model';
    if (isModel || file.name.toLowerCase().endsWith(MODEL_EXTENSION))
      return (await import('../apply/inference.ts')).openModel(file);
    if (!(await openProjectFile(file, []))) return;
  }
}

export async function areProjectFiles(files: readonly ChosenFile[]): Promise<boolean> {
  for (const { name, blob } of files)
    if (!name.toLowerCase().endsWith(PROJECT_EXTENSION) && !(await detectBlobBundleKind(blob).catch(() => false)))
      return false;
  return files.length > 0;
}

/** Project files are opened, and anything else starts an import. */
export async function openOrImport(files: readonly ChosenFile[], directoryName?: string): Promise<void> {
  const isOnlyLabels = files.length === 1 && hasLabelsExtension(files[0]);
  if (useRestoring.getState().pending && !isOnlyLabels) await addSourceFiles(files);
  else if ((!directoryName && files.filter(hasLabelsExtension).length === 1) || (await areProjectFiles(files)))
    await openProjectFiles(files);
  else chooseFiles(files, { folder: directoryName });
}
