import { InputError } from '../../../common/errors.ts';
import { formatCountWithNoun } from '../../../common/text-format.ts';
import type { SeriesSet } from '../../../data/series/series-set.ts';
import { describeStorageFailure } from '../../../platform/browser/storage/database.ts';
import { tryLock } from '../../../platform/browser/storage/lock.ts';
import { extendProject, loadProject } from '../../../platform/browser/storage/projects.ts';
import type { CallContext } from '../../../platform/browser/workers/bridge.ts';
import { type AddedSeries, planAppend } from '../../../project/append.ts';
import { Project } from '../../../project/project.ts';
import type { ProjectInfo } from '../../../project/project-contents.ts';
import { showNotice } from '../../state/notice.ts';
import { createRandomId } from '../../state/projects.ts';
import { waitForRelease } from '../../state/saving.ts';

/** Appends series to a stored project atomically, and returns its id. `previewed` is the project at preview time. */
export async function appendToProject(
  { project: previewed, series }: { project: ProjectInfo; series: SeriesSet },
  added: AddedSeries,
  classes: readonly (string | null)[] | undefined,
  { signal, progress }: CallContext,
): Promise<string> {
  const { id } = previewed;
  if (!(await waitForRelease(id)))
    throw new InputError(`“${previewed.name}” has work that storage has not taken, so no series can be added yet.`);
  const release = await tryLock(id);
  if (!release) throw new InputError(`“${previewed.name}” is open in another tab. Close it there first.`);
  try {
    const contents = await loadProject(id, { series });
    if (contents?.project.summary.items !== previewed.summary.items)
      throw new InputError('The project has changed in another tab. Open it, and add the files again.');
    const host = { getTime: Date.now, createId: createRandomId };
    const writes = planAppend(new Project(contents, host), added, classes, host);
    await extendProject(id, added, writes, (fraction) => {
      signal.throwIfAborted();
      progress(fraction);
    }).catch((error) => {
      throw new Error(describeStorageFailure(error));
    });
    showNotice(`Added ${formatCountWithNoun(added.summary.items, 'series', 'series')}. Every label was kept.`);
    return id;
  } finally {
    release();
  }
}
