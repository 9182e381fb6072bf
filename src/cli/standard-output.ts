import { once } from 'node:events';
import { writeFileSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { describeSystemError } from './system-error.ts';

function exitOnWriteError(error: unknown): never {
  // A reader such as `head` may stop early, which is no failure.
  if ((error as NodeJS.ErrnoException).code === 'EPIPE') process.exit();
  writeSync(process.stderr.fd, `error: Cannot write to standard output: ${describeSystemError(error)}.\n`);
  process.exit(1);
}

process.stdout.on('error', exitOnWriteError);

/** Writes all of `chunk`, or exits with the cause. Returns false if the caller should wait for `drain`. */
export function writeOutput(chunk: string | Uint8Array): boolean {
  const { fd } = process.stdout;
  if (process.stdout instanceof Socket) return process.stdout.write(chunk);
  // For a file, `process.stdout` ignores a partial write. `writeFileSync` retries the rest, and so gets the error.
  try {
    writeFileSync(fd, chunk);
  } catch (error) {
    exitOnWriteError(error);
  }
  return true;
}

/** As `writeOutput`, and waits for a slow reader. */
export async function writeOutputAndDrain(chunk: string | Uint8Array): Promise<void> {
  if (!writeOutput(chunk)) await once(process.stdout, 'drain');
}
