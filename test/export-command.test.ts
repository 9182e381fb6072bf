import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli, writeTempFile } from './support/files.ts';

const pool = writeTempFile('pool.csv', 'id,t0,t1,t2\n=z,0,0,0.5\n007,9,9,9\nb,1,,1\na,10,10,10\n');
const predictionsPath = writeTempFile(
  'all.csv',
  "id,label,source,confidence\n'=z,low one,person,1\n007,high,model,0.97\nb,low one,model,0.6\na,high,group,1\n",
);
const runExport = (...flags) => runCli('export', pool, '--labels', predictionsPath, ...flags);

test('prints the output of predict unchanged, and joins it to the table', () => {
  const { stdout } = runCli('predict', pool, '--labels', predictionsPath, '--model', '1nn');
  const labels = writeTempFile('predicted.csv', stdout);
  expect(runCli('export', pool, '--labels', labels).stdout).toBe(stdout);
  const table = runExport('--format', 'table', '--min-confidence', 0.9);
  expect(table.stdout).toBe(
    "id,label,source,confidence,t0,t1,t2\n'=z,low one,person,1,0,0,0.5\n007,high,model,0.97,9,9,9\nb,,,,1,,1\na,high,group,1,10,10,10\n",
  );
  expect(table.stderr).toContain('1 series has no class');
});

test.each(['ucr', 'ts', 'npz'])('writes %s into a directory, and reads it again', (format) => {
  const directory = createTempDirectory();
  const { file, count } = JSON.parse(
    runExport('--format', format, '--include', 'labels', '--output', directory, '--json').stdout,
  );
  expect(count).toBe(2);
  expect(JSON.parse(runCli('inspect', file, '--values').stdout).series).toEqual([
    { id: '=z', class: 'low one', source_2: 'person', values: [[0, 0, 0.5]] },
    { id: 'a', class: 'high', source_2: 'group', values: [[10, 10, 10]] },
  ]);
});

test('refuses with the cause, and replaces no file', () => {
  const directory = createTempDirectory();
  const existingPath = join(directory, 'taken.csv');
  writeFileSync(existingPath, 'precious');
  const cases = [
    [['--output', existingPath], 'exists'],
    [['--format', 'npz'], '--output'],
    [['--format', 'ucr', '--output', join(directory, 'a.tsv')], 'is a .zip file'],
    [['--format', 'raven'], 'only for sound'],
    [['--min-confidence', 90], 'from 0 to 1'],
    [['--labels', writeTempFile('other.csv', 'id,label\nq,x\n')], 'no series for 1 id'],
  ];
  for (const [flags, cause] of cases)
    expect(runExport(...flags)).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(cause) });
  expect(readdirSync(directory)).toEqual(['taken.csv']);
  expect(readFileSync(existingPath, 'utf8')).toBe('precious');
});
