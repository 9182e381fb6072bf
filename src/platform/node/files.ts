import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { getErrorMessage, InputError } from '../../common/errors.ts';
import { isHidden } from '../../io/hidden.ts';
import { type ByteSource, toByteSource } from '../../io/source.ts';
import { spillToTemporaryFile } from './spill-files.ts';

const ERROR_REASONS: Record<string, string> = { ENOENT: 'there is no such file', EACCES: 'permission was refused' };

function createReadError(path: string, error: unknown): InputError {
  return new InputError(
    `Cannot read ${path}: ${ERROR_REASONS[(error as NodeJS.ErrnoException).code ?? ''] ?? getErrorMessage(error)}.`,
  );
}

function readByteRange(path: string, start: number, end: number): Uint8Array {
  const bytes = new Uint8Array(Math.max(0, end - start));
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    for (let offset = 0, bytesRead = 0; offset < bytes.length; offset += bytesRead) {
      bytesRead = readSync(descriptor, bytes, offset, bytes.length - offset, start + offset);
      if (bytesRead === 0) throw new Error('it has become shorter');
    }
    return bytes;
  } catch (error) {
    throw createReadError(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Undefined unless the path is a plain file. */
function createFileSource(path: string, name: string): ByteSource | undefined {
  const info = existsSync(path) ? statSync(path) : undefined;
  if (!info?.isFile()) return undefined;
  return {
    name,
    size: info.size,
    read: (start, end) => readByteRange(path, start, end),
    spill: spillToTemporaryFile,
    beside: (siblingName) =>
      createFileSource(join(dirname(path), siblingName), name.slice(0, -basename(name).length) + siblingName),
  };
}

/** A link to a missing file is listed, and fails when it is read, so that it is reported as skipped. */
function getBrokenLink(path: string, name: string): ByteSource | undefined {
  return existsSync(path) ? undefined : { name, size: 1, read: (start, end) => readByteRange(path, start, end) };
}

async function loadPath(path: string, name: string): Promise<ByteSource[]> {
  const file = createFileSource(path, name);
  if (file) return [file];
  // WFDB's tools name a record without an extension.
  const record = existsSync(path) ? undefined : createFileSource(`${path}.hea`, `${name}.hea`);
  if (record) return [record];
  // A pipe can be read only once.
  if (!(await stat(path)).isDirectory())
    return [{ ...toByteSource({ name, bytes: await readFile(path) }), spill: spillToTemporaryFile }];
  const entries = (await readdir(path, { recursive: true })).map((entry) => entry.replaceAll(sep, '/')).sort();
  const files = entries.flatMap((entry) =>
    isHidden(entry)
      ? []
      : (createFileSource(join(path, entry), entry) ?? getBrokenLink(join(path, entry), entry) ?? []),
  );
  if (files.length === 0) throw new InputError(`The folder ${path} holds no files.`);
  return files;
}

/** Lists files and directories, whose bytes are read lazily. A file in a directory is named by its relative path, so
 * ids do not depend on the directory's location, unless two directories contain the same relative path. */
export async function loadFiles(paths: readonly string[]): Promise<ByteSource[]> {
  const namesDiffer = new Set(paths.map((path) => basename(path))).size === paths.length;
  const getDisplayName = (path: string) => (namesDiffer ? basename(path) : path);
  const filesByPath: ByteSource[][] = [];
  for (const path of paths) {
    try {
      filesByPath.push(await loadPath(path, getDisplayName(path)));
    } catch (error) {
      throw error instanceof InputError ? error : createReadError(path, error);
    }
  }
  const files = filesByPath.flat();
  if (new Set(files.map(({ name }) => name)).size === files.length) return files;
  return paths.flatMap((path, index) =>
    filesByPath[index].flatMap(
      (file) =>
        createFileSource(join(path, file.name), join(getDisplayName(path), file.name).replaceAll(sep, '/')) ?? file,
    ),
  );
}
