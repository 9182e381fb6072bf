import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

/** Runs a script of `bench/` with JSON in and out. The peers are installed on first use. */
export function runPython<Result>(script: string, request: object, variant: '' | '-formats' | '-aeon' = ''): Result {
  const environmentDirectory = `bench/.peers${variant}`;
  if (!existsSync(environmentDirectory)) {
    execFileSync(
      'micromamba',
      ['create', '-yq', '-p', `./${environmentDirectory}`, '-f', `bench/environment${variant}.yml`],
      {
        stdio: 'inherit',
      },
    );
  }
  // These variables would restrict OpenBLAS to an older processor's kernels.
  const { OPENBLAS_CORETYPE: _core, OPENBLAS_L2_SIZE: _cache, ...env } = process.env;
  const options = { input: JSON.stringify(request), env, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  return JSON.parse(execFileSync(`${environmentDirectory}/bin/python`, ['-W', 'ignore', `bench/${script}`], options));
}
