import { create } from 'zustand';
import { getErrorMessage, InputError } from '../../../common/errors.ts';
import { pickCutOptions } from '../../../io/read-options.ts';
import type { SegmentationOptions } from '../../../methods/segmentation/options.ts';
import { describeStorageFailure } from '../../../platform/browser/storage/database.ts';
import { tryLock } from '../../../platform/browser/storage/lock.ts';
import { loadProject, loadProjectInfo, replaceProjectItems } from '../../../platform/browser/storage/projects.ts';
import { callEngine } from '../../../platform/browser/workers/bridge.ts';
import type { ProjectContents } from '../../../project/project-contents.ts';
import {
  applySegmentation,
  describeLabelTransfer,
  findResegmentationObstacle,
} from '../../../project/resegmentation.ts';
import { cancelJob, runJob } from '../../state/job.ts';
import { showNotice } from '../../state/notice.ts';
import { createRandomId } from '../../state/projects.ts';
import { navigateTo } from '../../state/route.ts';
import { waitForRelease } from '../../state/saving.ts';

interface Resegmenting {
  /** As it is stored. */
  readonly contents?: ProjectContents;
  readonly options: SegmentationOptions;
  /** The project as `options` would make it. It is undefined while that is being computed. */
  readonly preview?: {
    readonly contents: ProjectContents;
    readonly notes: readonly string[];
    readonly transfer: string;
  };
  readonly problem?: string;
}

const JOB_KEY = 'segmentation';
const HOST = { getTime: Date.now, createId: createRandomId };

export const useResegmenting = create<Resegmenting>(() => ({ options: {} }));

/** Loads the project once this tab has committed and released it. Returns the function that discards the state. */
export function openResegmentation(projectId: string): () => void {
  let isClosed = false;
  async function loadContents() {
    if (!(await waitForRelease(projectId)))
      throw new InputError('The project has work that storage has not taken, so it cannot be cut again yet.');
    const contents = await loadProject(projectId);
    if (!contents || contents.project.deletedAt) throw new InputError('This project is not in this browser.');
    const obstacle = findResegmentationObstacle(contents);
    if (obstacle) throw new InputError(obstacle);
    if (!isClosed) useResegmenting.setState({ contents, options: pickCutOptions(contents.project.readOptions ?? {}) });
  }
  loadContents().catch((error) => isClosed || useResegmenting.setState({ problem: getErrorMessage(error) }));
  return () => {
    isClosed = true;
    cancelJob(JOB_KEY);
    useResegmenting.setState({ options: {} }, true);
  };
}

export async function previewSegmentation(changes: SegmentationOptions): Promise<void> {
  const { contents, options: previousOptions } = useResegmenting.getState();
  if (!contents) return;
  const options = { ...previousOptions, ...changes };
  useResegmenting.setState({ options, preview: undefined, problem: undefined });
  const { series, recordings, answerKey } = contents;
  const outcome = await runJob(
    'Cutting',
    async (call): Promise<Partial<Resegmenting>> => {
      try {
        const { notes, ...segmented } = await callEngine(call, (api, progress) =>
          api.segmentProject({ series, recordings, answerKey }, options, progress),
        );
        const resegmented = applySegmentation(contents, segmented, options, HOST);
        return { preview: { contents: resegmented, notes, transfer: describeLabelTransfer(resegmented, HOST) } };
      } catch (error) {
        return { problem: getErrorMessage(error) };
      }
    },
    { supersedeKey: JOB_KEY },
  );
  if (outcome) useResegmenting.setState(outcome);
}

export async function commitSegmentation(): Promise<void> {
  const { contents, preview } = useResegmenting.getState();
  if (!contents || !preview) return;
  const { id, name, changedAt } = contents.project;
  const isStored = await runJob('Saving the project', async () => {
    const release = await tryLock(id);
    if (!release) throw new InputError(`“${name}” is open in another tab. Close it there first.`);
    try {
      const stored = await loadProjectInfo(id);
      if (stored?.changedAt !== changedAt || stored.deletedAt)
        throw new InputError('The project has changed in another tab. Open it, and cut it again.');
      // The last automatic backup may have ended after the project was loaded.
      const project = { ...preview.contents.project, backedUp: stored.backedUp };
      await replaceProjectItems({ ...preview.contents, project }).catch((error) => {
        throw new Error(describeStorageFailure(error));
      });
      return true;
    } finally {
      release();
    }
  });
  if (!isStored) return;
  navigateTo({ page: 'project', projectId: id, screen: 'data' }, { replace: true });
  showNotice(preview.transfer);
}
