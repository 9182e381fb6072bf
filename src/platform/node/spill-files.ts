import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { getErrorMessage, InputError } from '../../common/errors.ts';
import type { ByteChunk } from '../../data/samples/byte-store.ts';

/** Chunks share files of about this size, so that many clips need few descriptors. */
const SPILL_FILE_BYTES = 2 ** 27;

interface SpillFile {
  readonly descriptor: number;
  size: number;
}

/** A file is unlinked when it is opened, so closing it, or the end of the process, frees its space. */
const finalizer = new FinalizationRegistry(closeSync);
let currentFile: WeakRef<SpillFile> | undefined;

/** The collector does not know what a chunk costs on disk, and may not run for many gigabytes unless it is asked to. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}

function openSpillFile(): SpillFile {
  if (currentFile) collectGarbage();
  const path = join(tmpdir(), `exemplar-${randomUUID()}`);
  const file = { descriptor: openSync(path, 'wx+', 0o600), size: 0 };
  unlinkSync(path);
  finalizer.register(file, file.descriptor);
  currentFile = new WeakRef(file);
  return file;
}

function appendBytes(bytes: Uint8Array): { file: SpillFile; offset: number } {
  try {
    const current = currentFile?.deref();
    const file = current && current.size < SPILL_FILE_BYTES ? current : openSpillFile();
    writeFileSync(file.descriptor, bytes);
    file.size += bytes.length;
    return { file, offset: file.size - bytes.length };
  } catch (error) {
    currentFile = undefined;
    throw new InputError(
      `Cannot write decoded samples to ${tmpdir()}: ${getErrorMessage(error)}. Set TMPDIR to a directory with more free space.`,
    );
  }
}

export function spillToTemporaryFile(bytes: Uint8Array): ByteChunk {
  const { file, offset } = appendBytes(bytes);
  return {
    size: bytes.length,
    read(start, end) {
      const range = new Uint8Array(end - start);
      readSync(file.descriptor, range, 0, range.length, offset + start);
      return range;
    },
  };
}
