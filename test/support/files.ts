import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** Public data sets are not part of the project. Tests that need them skip where this directory is absent. */
export const PUBLIC_DATA = resolve('../shared/data');
export const hasPublicData = existsSync(PUBLIC_DATA);

const temporaryRoot = mkdtempSync(join(tmpdir(), 'exemplar-'));
process.on('exit', () => rmSync(temporaryRoot, { recursive: true, force: true }));

export const createTempDirectory = () => mkdtempSync(join(temporaryRoot, 'case-'));

export function writeTempFile(name, text) {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, text);
  return path;
}

export const formatCsvRows = (rows) => `${rows.map((row) => row.join(',')).join('\n')}\n`;

/** The rows under the header of a CSV that has no quoted cells. */
export const parseCsvRows = (csv) =>
  csv
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));

/** Runs the built command line. */
export function runCli(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [resolve('dist/lib/cli.js'), ...args.map(String)], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout: 60_000,
  });
  return { status, stdout, stderr };
}
