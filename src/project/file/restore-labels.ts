import { InputError } from '../../common/errors.ts';
import { ignoreProgress, type Progress, scaleProgress } from '../../common/parallel.ts';
import { conformChannels } from '../../data/series/channels.ts';
import { toFeatureTable } from '../../data/series/features.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import { convertUnits } from '../../data/series/units.ts';
import { readAddition } from '../../engine/inference/fit-to-project.ts';
import { parseBundleSignature, SIGNATURE_BYTES } from '../../io/container/bundle-signature.ts';
import { isHidden } from '../../io/hidden.ts';
import { linkFiles, unpackArchives } from '../../io/import/directory.ts';
import { readFile } from '../../io/import/read-file.ts';
import { catchInputError } from '../../io/messages.ts';
import type { ReadOptions, StoredReadOptions } from '../../io/read-options.ts';
import { type ByteSource, getBaseName, readByteRange, type SourceFile, toByteSource } from '../../io/source.ts';
import { toReadOptions } from '../../io/stored-options/schema.ts';
import type { ProjectContents } from '../project-contents.ts';
import { compareProjectVersions } from '../project-versions.ts';
import { listSources } from './item-manifest.ts';
import { type LabelsBackup, readBackupFile } from './labels-backup.ts';
import { describeMissingSources, type FileSearch, MissingSourcesError } from './missing-sources.ts';
import { SourceMatcher } from './source-matcher.ts';

interface RestoreOptions {
  /** Projects that may hold the samples. They are searched before the files, and only until all samples are found. */
  readonly projects?: AsyncIterable<ProjectContents>;
  readonly progress?: Progress;
}

type SeriesReader = (file: ByteSource, progress: Progress) => Promise<SeriesSet>;

/** The ways in which the project may have read a file. The checksums decide, so a wrong one does no harm. */
function listReaders({ project, manifest: { series } }: LabelsBackup, explicitOptions: ReadOptions): SeriesReader[] {
  const stored: StoredReadOptions = project.readOptions ?? {};
  const isMultiFile = project.files.length > 1;
  const createReader =
    (options: ReadOptions, isMultiFileImport: boolean): SeriesReader =>
    async (file, progress) => {
      const context = { options, isMultiFileImport, isImportedFileName: () => false, preview: {}, progress };
      return (await readFile(file, context, !isMultiFileImport)).series;
    };
  const readAsAddition: SeriesReader = async (file, progress) => {
    const target = { series, stored, isMultiFile, hasClasses: project.hasAnswerKey };
    return (await readAddition(target, [file], explicitOptions, progress)).series;
  };
  const options = { ...toReadOptions(stored), ...explicitOptions };
  // Only the ECG channels are read for beats, and a later segmentation may have replaced the first `cut`.
  const otherCut = options.cut === 'beats' ? undefined : 'beats';
  return [
    createReader(options, isMultiFile),
    readAsAddition,
    createReader({ ...options, cut: otherCut }, isMultiFile),
    createReader(options, !isMultiFile),
  ];
}

/** `series` in the project's units, with its channels matched by name and then by position, or with the project's features. */
async function listConformedSeries(projectSeries: SeriesSet, series: SeriesSet): Promise<SeriesSet[]> {
  const { features, named } = projectSeries;
  const featureCount = series.features?.names.length ?? Infinity;
  if (features) return [featureCount < features.names.length ? toFeatureTable(series, features) : series];
  const byName = await catchInputError(() => conformChannels(projectSeries, series));
  const byPosition = await catchInputError(() =>
    named?.length === series.channels ? convertUnits(series, named, '') : series,
  );
  return [...new Set([byName, byPosition].map((result) => (result instanceof InputError ? series : result)))];
}

async function searchFiles(
  backup: LabelsBackup,
  matcher: SourceMatcher,
  given: ByteSource[],
  progress: Progress,
): Promise<FileSearch> {
  const { project, manifest } = backup;
  const baseNames = new Set(project.files.map(getBaseName));
  const hasKnownName = ({ name }: ByteSource) => Number(baseNames.has(getBaseName(name)));
  const unpacked = await unpackArchives(given, [], scaleProgress(progress, 0, 0.1));
  const files = linkFiles(unpacked, new Set()).sort((a, b) => hasKnownName(b) - hasKnownName(a));
  const stored: StoredReadOptions = project.readOptions ?? {};
  // One file, such as a workbook, may have been added several times with different options.
  const optionSets = [{}, ...(stored.additions ?? []).map(toReadOptions)];
  const passes = [...new Map(optionSets.map((options) => [JSON.stringify(options), options])).values()];
  const [usedNames, readNames, errorByName] = [new Set<string>(), new Set<string>(), new Map<string, string>()];
  for (const [passIndex, options] of passes.entries()) {
    const readers = listReaders(backup, options);
    for (const [fileIndex, file] of files.entries()) {
      const getFraction = (index: number) => 0.1 + (0.9 * (passIndex + index / files.length)) / passes.length;
      const fileProgress = scaleProgress(progress, getFraction(fileIndex), getFraction(fileIndex + 1));
      for (const read of matcher.isComplete ? [] : readers) {
        const series = await catchInputError(() => read(file, scaleProgress(fileProgress, 0, 0.7)));
        if (series instanceof InputError) {
          errorByName.getOrInsert(getBaseName(file.name), series.message);
          continue;
        }
        readNames.add(file.name);
        const addSeries = (candidates: SeriesSet) =>
          matcher.addCandidates(listSources({ series: candidates }).sources, () => fileProgress(0.7));
        if (!(await listConformedSeries(manifest.series, series)).some(addSeries)) continue;
        usedNames.add(file.name);
        break;
      }
    }
  }
  return { readNames, usedNames, errorByName };
}

const isProjectFile = async (file: ByteSource) =>
  (await catchInputError(() => parseBundleSignature(readByteRange(file, 0, SIGNATURE_BYTES)))) === 'project';

/**
 * The whole project of a labels-only backup. Its samples are found by checksum in `sourceFiles`, which may be renamed,
 * in any order and among other files, and may include project files. The result's views refer to those files.
 * Throws a `MissingSourcesError` unless every sample is found.
 */
export async function restoreLabelsBackup(
  backup: LabelsBackup,
  sourceFiles: readonly SourceFile[],
  { projects, progress = ignoreProgress }: RestoreOptions = {},
): Promise<ProjectContents> {
  const { manifest, ...records } = backup;
  const matcher = new SourceMatcher(manifest);
  function searchProject(other: ProjectContents): void {
    const isRelated = [compareProjectVersions(backup, other), compareProjectVersions(other, backup)].some(
      (order) => order !== 'apart',
    );
    if (manifest.checksums || isRelated) matcher.addCandidates(listSources(other).sources, () => progress(0));
  }
  for await (const other of projects ?? []) {
    searchProject(other);
    if (matcher.isComplete) break;
  }
  const signalFiles: ByteSource[] = [];
  for (const file of matcher.isComplete ? [] : sourceFiles.filter(({ name }) => !isHidden(name)).map(toByteSource)) {
    const other = (await isProjectFile(file)) && (await catchInputError(() => readBackupFile(file, () => progress(0))));
    if (!other) signalFiles.push(file);
    else if ('series' in other) searchProject(other);
  }
  if (!matcher.isComplete && !manifest.checksums && signalFiles.length > 0)
    throw new InputError(
      'This backup has no checksums, because its samples could not be read when it was written. Give a project file of the same project instead of the source files.',
    );
  const search = await searchFiles(backup, matcher, signalFiles, progress);
  if (!matcher.isComplete) throw new MissingSourcesError(describeMissingSources(matcher, backup.project.files, search));
  return { ...records, ...matcher.createSignals() };
}
