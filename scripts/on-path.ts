import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Returns the path of the first program in `names` that is on the PATH. */
export function findOnPath(names: readonly string[]): string | undefined {
  const directories = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => directories.map((directory) => join(directory, name)))
    .find((path) => existsSync(path));
}
