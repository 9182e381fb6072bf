import { InputError } from '../../common/errors.ts';
import type { Progress } from '../../common/parallel.ts';
import { createModelInputSpec, selectExpectedChannels } from '../../data/conformance/input-spec.ts';
import { conformChannels } from '../../data/series/channels.ts';
import { assertCompatibleSeries } from '../../data/series/features.ts';
import { listUserExtraNames } from '../../data/series/id-origins.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import type { FileContents } from '../../io/format.ts';
import type { PreviewListener } from '../../io/import/read.ts';
import type { SidecarContext } from '../../io/import/sidecars.ts';
import { isSameCut, pickCutOptions, type ReadOptions, type StoredReadOptions } from '../../io/read-options.ts';
import type { ByteSource } from '../../io/source.ts';
import { computeFileHash } from '../../io/stored-options/schema.ts';
import type { SegmentationOptions } from '../../methods/segmentation/options.ts';
import { type FitTarget, fitFile, resolveCut } from './fit-file.ts';
import { type FileFitter, type FittedPool, fitEachFile, joinFittedFiles } from './fit-files.ts';

/** What added files must fit. */
export interface ProjectDescription {
  /** Its values are not used, and may be left out. */
  readonly series: SeriesSet;
  readonly stored: StoredReadOptions;
  readonly isMultiFile: boolean;
  readonly hasClasses: boolean;
}

function createProjectTarget({ series: earlier, ...description }: ProjectDescription): FitTarget {
  const expects = createModelInputSpec(earlier);
  function selectByName(series: SeriesSet): SeriesSet {
    try {
      return selectExpectedChannels(expects, series);
    } catch (error) {
      // `conformChannels` reports the same mismatch in terms of a project.
      if (error instanceof InputError) return series;
      throw error;
    }
  }
  function convert(contents: FileContents): FileContents {
    const series = conformChannels(earlier, selectByName(contents.series));
    // Only beats that are cut already have a kind of their own.
    assertCompatibleSeries(
      earlier.kind === 'beats' ? { ...earlier, kind: series.kind } : earlier,
      series,
      'The project and these files',
    );
    const isReduced = series.kind !== 'sound' && series.channels < contents.series.channels;
    const notes = isReduced ? ['Left out the channels that the project does not have.'] : [];
    return { ...contents, series, notes: [...contents.notes, ...notes] };
  }
  return { ...description, expects, extraNames: listUserExtraNames(earlier), convert };
}

export interface Addition extends FittedPool {
  /** The explicit and the inherited options of the first file. */
  readonly usedOptions: ReadOptions;
  readonly fileHashes: string[];
}

/** Reads files to add to a project, uncut. `explicitOptions` always apply; stored options only if a file fits. */
export async function readAddition(
  project: ProjectDescription,
  files: readonly ByteSource[],
  explicitOptions: ReadOptions,
  progress: Progress,
  onPreview?: PreviewListener,
): Promise<Addition> {
  const target = createProjectTarget(project);
  const fileHashes: string[] = [];
  const fitter: FileFitter = async (file, context) => {
    const result = await fitFile(target, file, explicitOptions, context);
    if (result?.preview) onPreview?.(file.name, result.preview, 'reason' in result ? result.error : undefined);
    if (result && 'series' in result) fileHashes.push(computeFileHash(file));
    return result;
  };
  const options = { ...project.stored, ...explicitOptions };
  const fileNotes: SidecarContext['fileNotes'] = [];
  const results = await Array.fromAsync(fitEachFile(fitter, files, options, progress, fileNotes));
  const usedOptions = results.find((result) => 'series' in result)?.options ?? explicitOptions;
  return { ...joinFittedFiles(results, fileNotes), usedOptions, fileHashes };
}

/** Returns the cut options in `explicitOptions` or, if they equal the project's, ones that give its durations. */
export function resolveAdditionCut(
  { series, stored }: ProjectDescription,
  uncut: SeriesSet,
  explicitOptions: ReadOptions,
): SegmentationOptions {
  if (!isSameCut(stored, explicitOptions)) return pickCutOptions(explicitOptions);
  return resolveCut({ expects: createModelInputSpec(series), stored }, uncut);
}
