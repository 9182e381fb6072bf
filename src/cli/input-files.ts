import { statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { InputError } from '../common/errors.ts';
import type { SeriesSet } from '../data/series/series-set.ts';
import { listRecordingIds } from '../data/spans/recording-spans.ts';
import { detectArchiveKind, listZipEntries } from '../io/archives.ts';
import { catchInputError } from '../io/messages.ts';
import { type ByteSource, getBaseName, removeExtension } from '../io/source.ts';
import { loadFiles } from '../platform/node/files.ts';

export interface InputFile extends ByteSource {
  readonly path: string;
  /** Whether its own path was given, and not that of its directory. */
  readonly isArgument: boolean;
  /** The names that it or its members were given because another file has theirs. */
  readonly substituteNames?: readonly string[];
}

const toSlashes = (path: string) => path.replaceAll(sep, '/');

function renameFile<File extends ByteSource>(file: File, name: string): File {
  const beside = (siblingName: string) => {
    const sibling = file.beside?.(siblingName);
    return sibling && renameFile(sibling, name.slice(0, -getBaseName(name).length) + siblingName);
  };
  return { ...file, name, beside };
}

async function loadArgument(path: string): Promise<InputFile[]> {
  const files = await loadFiles([path]);
  const isArgument = !statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const directory = isArgument ? dirname(path) : path;
  return files.map((file) => ({
    ...file,
    path: toSlashes(join(directory, file.name)),
    isArgument,
    prefixesMembers: !isArgument,
  }));
}

/** The paths inside a zip that is given by itself. Undefined for any other file. */
async function listMemberNames(file: InputFile): Promise<string[] | undefined> {
  if (!file.isArgument || detectArchiveKind(file) !== 'zip') return undefined;
  const entries = await catchInputError(() => listZipEntries(file, { bytes: 0 }));
  const prefix = `${removeExtension(file.name)}/`;
  if (entries instanceof InputError) return undefined;
  return entries.map(({ name }) => (name.startsWith(prefix) ? name.slice(prefix.length) : name));
}

/**
 * Lists the files of `paths`, each named by its own name or its path inside the given directory or zip, or with
 * `fullPaths` by the path as given. Files that share a name get longer ones, which `createRecordingIdCheck` refuses.
 */
export async function loadInputFiles(paths: readonly string[], { fullPaths = false }): Promise<InputFile[]> {
  const filesByPath = await Array.fromAsync(paths, loadArgument);
  const files = filesByPath.flat();
  if (fullPaths) return files.map((file) => ({ ...renameFile(file, file.path), prefixesMembers: true }));
  if (paths.length === 1) return files;

  const removeGzipSuffix = (name: string) => name.replace(/\.gz$/i, '');
  const memberNames = new Map(
    await Array.fromAsync(files, async (file) => [file, await listMemberNames(file)] as const),
  );
  const listNames = (file: InputFile) => memberNames.get(file) ?? [removeGzipSuffix(file.name)];
  const filesByName = Map.groupBy(files.flatMap(listNames), (name) => name);
  const basenamesDiffer = new Set(paths.map((path) => basename(path))).size === paths.length;
  return filesByPath.flatMap((pathFiles, index) =>
    pathFiles.map((file) => {
      if (listNames(file).every((name) => filesByName.get(name)?.length === 1)) return file;
      const shortName = file.isArgument ? file.name : `${basename(paths[index])}/${file.name}`;
      const name = basenamesDiffer ? shortName : file.path;
      const members = memberNames.get(file)?.map((member) => `${removeExtension(name)}/${member}`);
      const substituteNames = members ?? (name === file.name ? [] : [removeGzipSuffix(name)]);
      return { ...renameFile(file, name), prefixesMembers: true, substituteNames };
    }),
  );
}

/** The check throws an `InputError` for a recording whose id would be another without the other files of the run. */
export function createRecordingIdCheck(files: readonly InputFile[]): (series: SeriesSet) => void {
  const names = new Set(files.flatMap(({ substituteNames = [] }) => substituteNames));
  return (series) => {
    const id = names.size > 0 ? listRecordingIds({ series }).find((recordingId) => names.has(recordingId)) : undefined;
    if (id !== undefined)
      throw new InputError(
        `Files in the given paths have the same name, so "${id}" has no id of its own. Give a directory that holds them all, or use each path as its id (--full-paths).`,
      );
  };
}
