import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../common/errors.ts';
import type { RawSettings } from '../common/method.ts';
import type { LabData } from '../lab/data.ts';
import {
  FAMILIES,
  type Family,
  listPipelineMethods,
  type Pipeline,
  replacePipelineMethod,
} from '../methods/pipeline/pipeline.ts';
import { getStepPipeline } from '../project/settings.ts';
import { type InputFile, loadInputFiles } from './input-files.ts';
import { findProjectFile, loadProject } from './project-input.ts';

/** A project as a data set, with its own choices. */
export interface ProjectLabData extends LabData {
  readonly defaults?: { readonly pipeline: Pipeline; readonly seed: number };
}

/** The answer key is the project's ground truth or, without one, its labels. Undefined if `files` hold no project. */
export async function loadProjectLabData(
  files: readonly InputFile[],
  command: Command,
): Promise<ProjectLabData | undefined> {
  const session = await loadProject(files, command);
  if (!session) return undefined;
  const { place, labels } = session.project.state;
  const { series, classes: groundTruth } = session.data;
  if (!groundTruth && labels.labeledCount === 0)
    throw new InputError(`The project "${session.name}" has no answer key and no labels to play the expert from.`);
  const classes = groundTruth ?? Array.from(labels.classOf, (classIndex) => labels.classes[classIndex]?.name ?? null);
  const [selecting, training] = [getStepPipeline(place, 'selecting'), getStepPipeline(place, 'training')];
  const pipeline = { ...selecting, ...training, settings: { ...selecting.settings, ...training.settings } };
  return { name: session.name, train: { series, classes }, defaults: { pipeline, seed: Number(place.seed) } };
}

/** Whether the first of `paths` is a labels-only backup, so that the others are its source files and no data sets. */
export async function startsWithLabelsBackup(paths: readonly string[]): Promise<boolean> {
  const isRegularFile = paths.length > 1 && statSync(paths[0], { throwIfNoEntry: false })?.isFile();
  const file = isRegularFile && findProjectFile(await loadInputFiles([paths[0]], {}));
  if (!file) return false;
  const { readBackupFile } = await import('../project/file/labels-backup.ts');
  return !('series' in (await readBackupFile(file)));
}

/** `pipeline` without the methods and settings that flags give. */
export function omitGivenChoices(
  pipeline: Pipeline,
  flags: Partial<Record<Family, unknown>> & { set?: RawSettings },
): Pipeline {
  const { settings = {}, ...methods } = (Object.keys(FAMILIES) as Family[])
    .filter((family) => flags[family])
    .reduce(
      (kept, family) => ({ ...replacePipelineMethod(kept, family, FAMILIES[family][0].id), [family]: undefined }),
      pipeline,
    );
  return { ...methods, settings: Object.fromEntries(Object.entries(settings).filter(([key]) => !flags.set?.[key])) };
}

/** Drops a baseline that has the methods of the first pipeline. */
export function omitRepeatedBaselines([first, ...baselines]: readonly Pipeline[]): Pipeline[] {
  const formatMethods = (pipeline: Pipeline) =>
    listPipelineMethods(pipeline)
      .map(({ id }) => id)
      .join();
  return [first, ...baselines.filter((baseline) => formatMethods(baseline) !== formatMethods(first))];
}
