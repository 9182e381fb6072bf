import { randomUUID } from 'node:crypto';
import { constants, rmSync, writeFileSync } from 'node:fs';
import { access, chmod, link, lstat, readlink, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../common/errors.ts';
import { describeSystemError } from './system-error.ts';

type Contents = string | AsyncIterable<string | Uint8Array>;

const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

/** An empty file that is deleted on disposal, on exit and on a termination signal. */
function createTemporaryFile(directory: string, mode: number): { path: string } & AsyncDisposable {
  const path = join(directory, `.exemplar-${randomUUID()}.tmp`);
  const deleteFile = () => rmSync(path, { force: true });
  function removeListeners(): void {
    process.off('exit', deleteFile);
    for (const signal of TERMINATION_SIGNALS) process.off(signal, handleSignal);
  }
  function handleSignal(signal: NodeJS.Signals): void {
    deleteFile();
    removeListeners();
    // The shell must see that the signal ended the process, or a script's loop continues.
    process.kill(process.pid, signal);
  }
  process.on('exit', deleteFile);
  for (const signal of TERMINATION_SIGNALS) process.on(signal, handleSignal);
  try {
    // Synchronous, so that `handleSignal` cannot run while the file is being created.
    writeFileSync(path, '', { flag: 'wx', mode });
  } catch (error) {
    removeListeners();
    throw error;
  }
  return { path, [Symbol.asyncDispose]: () => rm(path, { force: true }).finally(removeListeners) };
}

async function checkAbsent(path: string): Promise<void> {
  if (await lstat(path).catch(() => undefined))
    throw new InputError(`${path} exists. Delete it, or choose another --output.`);
}

/** Unlike `realpath`, it also follows a link whose target does not exist yet. */
async function resolveLinks(path: string): Promise<string> {
  const target = await readlink(path).catch(() => undefined);
  return target === undefined ? path : resolveLinks(resolve(await realpath(dirname(path)), target));
}

async function createFile(path: string, contents: Contents): Promise<void> {
  await checkAbsent(path);
  await using temporary = createTemporaryFile(dirname(path), 0o666);
  await writeFile(temporary.path, contents, { flag: 'r+', flush: true });
  // Unlike `rename`, `link` fails if the path has appeared since. FAT and some network file systems have no links.
  await link(temporary.path, path).catch(async () => {
    await checkAbsent(path);
    await rename(temporary.path, path);
  });
}

async function replaceFile(path: string, contents: Contents): Promise<void> {
  const existing = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  // A pipe or a device has no earlier contents to protect, and a rename would destroy it.
  if (existing && !existing.isFile()) return writeFile(path, contents);
  if (existing) await access(path, constants.W_OK);
  const target = await resolveLinks(path);
  await using temporary = createTemporaryFile(dirname(target), existing ? 0o600 : 0o666);
  await writeFile(temporary.path, contents, { flag: 'r+', flush: true });
  // FAT has no permissions to keep.
  if (existing) await chmod(temporary.path, existing.mode).catch(() => {});
  await rename(temporary.path, target);
}

/** After an error or a signal, `path` is unchanged. Without `replace`, an existing `path` is an error. */
export async function writeFileAtomically(
  path: string,
  contents: Contents,
  { replace }: { replace: boolean },
): Promise<void> {
  try {
    await (replace ? replaceFile : createFile)(path, contents);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Cannot write ${path}: ${describeSystemError(error)}.`);
  }
}
