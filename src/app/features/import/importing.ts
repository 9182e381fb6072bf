import { create } from 'zustand';
import { getErrorMessage } from '../../../common/errors.ts';
import { formatCountWithNoun } from '../../../common/text-format.ts';
import { deriveIdOrigins } from '../../../data/series/id-origins.ts';
import type { SeriesSet } from '../../../data/series/series-set.ts';
import { countValues } from '../../../data/series/series-set.ts';
import { findDefaultJobsRefusal } from '../../../engine/forecast.ts';
import { isHidden } from '../../../io/hidden.ts';
import { pickCutOptions, type ReadOptions, recordAddition, type StoredReadOptions } from '../../../io/read-options.ts';
import { getSegmentationMode, type SegmentationOptions } from '../../../methods/segmentation/options.ts';
import { callEngine, restartEngineWorker } from '../../../platform/browser/workers/bridge.ts';
import type { ChosenFile, ReadOutcome, SegmentationOutcome } from '../../../platform/browser/workers/reading.ts';
import { createImportedLabelChanges } from '../../../project/labels/classes.ts';
import type { ProjectInfo } from '../../../project/project-contents.ts';
import { cancelJob, runJob } from '../../state/job.ts';
import { createRandomId, storeProject } from '../../state/projects.ts';
import { navigateTo } from '../../state/route.ts';
import { useSession } from '../../state/session.ts';
import { appendToProject } from './append-series.ts';

interface ImportState {
  readonly files: readonly ChosenFile[];
  readonly name: string;
  /** The way to cut, and what the user has chosen for these files. A target's other options yield to the files. */
  readonly options: ReadOptions;
  readonly classUse: 'answer-key' | 'labels';
  /** The project that the files are to join, if they are not to start one. */
  readonly target?: { readonly project: ProjectInfo; readonly series: SeriesSet };
  /** The files, with each recording whole. */
  readonly reading?: ReadOutcome & { readonly key: string };
  /** What would be stored. */
  readonly items?: SegmentationOutcome;
  /** Whether `reading` and `items` were made with `options`. */
  readonly current: boolean;
}

const LARGE_IMPORT_VALUE_COUNT = 1e7;
const READ_JOB_KEY = 'import';

const INITIAL_STATE: ImportState = { files: [], name: '', options: {}, classUse: 'answer-key', current: false };

export const useImporting = create<ImportState>(() => INITIAL_STATE);

/** The cache key of the unsegmented recordings. It includes beat segmentation, which drops non-ECG channels. */
function getReadCacheKey({
  cut,
  window: _w,
  step: _s,
  threshold: _t,
  ...rest
}: ReadOptions & SegmentationOptions): string {
  return JSON.stringify([rest, cut === 'beats']);
}

const getStoredOptions = (project: ProjectInfo): StoredReadOptions => project.readOptions ?? {};

/** What the open project did with its last class column. A released project shows that only in its starting labels. */
function getClassUse(project: ProjectInfo): ImportState['classUse'] {
  const hasStartingLabels = useSession.getState().history.start.some(({ type }) => type === 'label');
  return getStoredOptions(project).classUse ?? (hasStartingLabels ? 'labels' : 'answer-key');
}

export async function readWithOptions(options: ReadOptions): Promise<void> {
  const { files, target, classUse, reading: before } = useImporting.getState();
  const appendTarget = target && {
    series: target.series,
    stored: getStoredOptions(target.project),
    isMultiFile: target.project.files.length > 1,
    hasClasses: target.project.hasAnswerKey || classUse === 'labels',
  };
  const withoutSamples = appendTarget && {
    ...appendTarget,
    series: { ...appendTarget.series, views: undefined, values: new Float64Array() },
  };
  const key = getReadCacheKey(options);
  useImporting.setState({ options, current: false });
  const toFailure = (error: unknown) => ({ problem: getErrorMessage(error) });
  const outcome = await runJob(
    'Reading',
    async (call) => {
      const reading: NonNullable<ImportState['reading']> =
        before?.key === key && before.result
          ? before
          : {
              ...(await callEngine(call, (api, progress) =>
                api.read({ files, options, onto: withoutSamples }, progress),
              ).catch(toFailure)),
              key,
            };
      const { result: uncut, addition } = reading;
      if (!uncut) return { reading, items: undefined };
      if (reading !== before && countValues(uncut.series) > LARGE_IMPORT_VALUE_COUNT) restartEngineWorker();
      if (!getSegmentationMode(options) && !target) {
        const problem = findDefaultJobsRefusal(uncut.series);
        return { reading, items: problem ? { problem } : { result: { ...uncut, notes: [] } } };
      }
      // Kept at once, so that a change of the segmentation, which cancels this job, does not read the files again.
      if (!call.signal.aborted) useImporting.setState({ reading, ...(reading !== before && { items: undefined }) });
      const request = { uncut, addition, options, onto: appendTarget };
      return { reading, items: await callEngine(call, (api, progress) => api.cut(request, progress)).catch(toFailure) };
    },
    { supersedeKey: READ_JOB_KEY },
  );
  if (outcome) useImporting.setState({ ...outcome, current: true });
}

/** Reads again with further choices of the user's. */
export function changeOptions(changes: ReadOptions): Promise<void> {
  return readWithOptions({ ...useImporting.getState().options, ...changes });
}

/** The other choices were about another part's columns. Files that join a project are still cut as its own. */
export function choosePart(part: string): Promise<void> {
  const { target, options } = useImporting.getState();
  return readWithOptions({ ...(target && pickCutOptions(options)), part });
}

/** Starts an import. With a target, its stored options apply where the files do not contradict them. */
export function chooseFiles(
  chosenFiles: readonly ChosenFile[],
  { target, folder }: Pick<ImportState, 'target'> & { folder?: string } = {},
): void {
  const files = chosenFiles.filter(({ name }) => !isHidden(name));
  if (files.length === 0) return;
  const stems = [...new Set(files.map(({ name }) => name.replace(/(\.[^./]+)?(\.gz)?$/i, '')))];
  const name =
    folder ?? (stems.length > 1 ? `${stems[0]} and ${formatCountWithNoun(files.length - 1, 'more file')}` : stems[0]);
  const previous = useImporting.getState();
  const inherited = target && {
    options: pickCutOptions(getStoredOptions(target.project)),
    // On the import page, the project is closed already.
    classUse: previous.target === target ? previous.classUse : getClassUse(target.project),
  };
  useImporting.setState({ ...INITIAL_STATE, files, name, target, ...inherited }, true);
  navigateTo({ page: 'import' });
}

export function clearImport(): void {
  cancelJob(READ_JOB_KEY);
  useImporting.setState(INITIAL_STATE, true);
}

export async function finishImport(): Promise<void> {
  const { name, classUse, options, reading, items, target, current } = useImporting.getState();
  if (!current || !reading?.result || !items?.result) return;
  const { files, notes, skipped, series: wholeRecordings } = reading.result;
  const { series, classes, recordings, summary } = items.result;
  const labels = classUse === 'labels' ? classes : undefined;
  const added = {
    files,
    notes: [...notes, ...items.result.notes, ...skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`)],
    summary,
    series: target ? series : deriveIdOrigins(series, files),
    recordings,
    answerKey: labels ? undefined : classes,
  };
  // The worker's handles would keep the decoded files in memory.
  if (countValues(wholeRecordings) > LARGE_IMPORT_VALUE_COUNT) restartEngineWorker();
  const readOptions: StoredReadOptions = {
    ...(target
      ? recordAddition(getStoredOptions(target.project), options, reading.addition?.fileHashes ?? [])
      : { ...options, schema: reading.recorded?.schema, fileHashes: reading.recorded?.fileHashes }),
    ...(classes && { classUse }),
  };
  const projectId = await runJob('Saving the project', (call) => {
    if (target) return appendToProject(target, { ...added, readOptions }, labels, call);
    const start = createImportedLabelChanges(labels ?? [], createRandomId);
    return storeProject({ ...added, name: name.trim() || 'Untitled', synthetic: false, readOptions, start }, call);
  });
  const screen = target ? 'data' : labels && !labels.includes(null) ? 'label' : 'select';
  if (projectId) navigateTo({ page: 'project', projectId, screen }, { replace: true });
}
