import { InputError } from '../../common/errors.ts';
import { type Progress, scaleProgress } from '../../common/parallel.ts';
import { detectArchiveKind, gunzipFile, unzipFile } from '../archives.ts';
import { checkLimit } from '../limits.ts';
import { catchInputError } from '../messages.ts';
import { type ByteSource, getBaseName, removeExtension } from '../source.ts';
import type { SkippedFile } from './pool.ts';
import { resolveSidecars, type SidecarContext } from './sidecars.ts';

/** Replaces each archive by what is in it. */
export async function unpackArchives(
  files: readonly ByteSource[],
  skipped: SkippedFile[],
  progress: Progress,
): Promise<ByteSource[]> {
  checkLimit('files', files.length);
  const byteCounter = { bytes: 0 };
  const unpackedFiles: ByteSource[] = [];
  for (const [index, file] of files.entries()) {
    const fileProgress = scaleProgress(progress, index / files.length, (index + 1) / files.length);
    const unpacked = await catchInputError(async () => {
      checkLimit('bytes in a file', file.size);
      const kind = detectArchiveKind(file);
      if (kind) fileProgress(0);
      return kind === 'zip'
        ? unzipFile(file, file.prefixesMembers ?? files.length > 1, byteCounter, fileProgress)
        : [kind ? await gunzipFile(file, byteCounter) : file];
    });
    if (unpacked instanceof InputError) skipped.push({ file: file.name, reason: unpacked.message });
    else for (const member of unpacked) checkLimit('files', unpackedFiles.push(member));
  }
  return unpackedFiles;
}

export const isWfdbHeader = ({ name }: ByteSource) => /\.hea$/i.test(name);

/** Resolves sidecars and gives each file a sibling lookup, which adds the files it finds to `consumedNames`. */
export function linkFiles(
  inputFiles: readonly ByteSource[],
  consumedNames: Set<string>,
  context: SidecarContext = { skipped: [], fileNotes: [] },
): ByteSource[] {
  const files = resolveSidecars(inputFiles, context);
  const byName = new Map(files.map((file) => [file.name.toLowerCase(), file]));
  const getSiblingPath = (file: ByteSource, name: string) => file.name.slice(0, -getBaseName(file.name).length) + name;
  const headers = files.flatMap((file) => {
    // A .dat or .atr file implies its record's header.
    const name = `${removeExtension(getBaseName(file.name))}.hea`;
    const header =
      /\.(dat|atr)$/i.test(file.name) && !byName.has(getSiblingPath(file, name).toLowerCase()) && file.beside?.(name);
    if (!header) return [file];
    byName.set(header.name.toLowerCase(), header);
    return [header, file];
  });
  return headers.map((file) => ({
    ...file,
    beside(name) {
      const found = byName.get(getSiblingPath(file, name).toLowerCase()) ?? file.beside?.(name);
      if (found) consumedNames.add(found.name);
      return found;
    },
  }));
}
