import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, formatCsvRows, parseCsvRows, runCli, writeTempFile } from './support/files.ts';
import { generateRandomWalks } from './support/pools.ts';

const writeTable = (name, count, seed) => writeTempFile(name, formatCsvRows(generateRandomWalks(count, 30, seed)));
const labels = writeTempFile('labels.csv', 'id,label\n1,=up\n2,"down, far"\n3,=up\n');
const [pool, first, second] = [writeTable('pool.csv', 50, 1), writeTable('a.csv', 7, 2), writeTable('b.csv', 5, 3)];
const model = join(createTempDirectory(), 'walks.exemplar-model');
const saved = runCli('predict', pool, '--labels', labels, '--save-model', model);

test('saving a model changes no result, and it predicts as predict --apply does', () => {
  expect(saved.stdout).toBe(runCli('predict', pool, '--labels', labels).stdout);
  const applied = runCli('apply', model, first);
  expect(applied.stdout).toMatch(/^id,label,source,confidence,unusual\n1,/);
  expect(applied.stdout).toBe(runCli('predict', pool, '--labels', labels, '--apply', first).stdout);
});

test('a run that is split gives the same predictions, and rows of several tables name their file', () => {
  const applyModel = (...files) => JSON.parse(runCli('apply', model, ...files, '--json').stdout);
  const combinedRows = applyModel(first, second);
  const separateRows = [...applyModel(first), ...applyModel(second)];
  expect(combinedRows.map(({ id, file, ...prediction }) => prediction)).toEqual(
    separateRows.map(({ id, ...prediction }) => prediction),
  );
  expect(combinedRows[7]).toMatchObject({ id: 'b.csv:1', file: 'b.csv' });
});

test('a file that does not fit is named, the others are classified, and the command fails', () => {
  const run = runCli('apply', model, writeTempFile('long.csv', formatCsvRows(generateRandomWalks(3, 900))), second);
  expect(run.stderr).toMatch(/refused long\.csv: Its series are 900 samples long, and the model's were 30 samples/);
  expect(parseCsvRows(run.stdout)).toHaveLength(5);
  expect(run.status).toBe(1);
});

test('a file that is not a model is refused with its name', () => {
  expect(runCli('apply', pool, first)).toEqual({
    status: 1,
    stdout: '',
    stderr: `error: ${pool}: This is not an Exemplar model file.\n`,
  });
});

test('saving replaces an earlier model, and no other file', () => {
  const saveModel = (path) => runCli('predict', pool, '--labels', labels, '--save-model', path);
  expect(saveModel(labels)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is not a model, so it is not replaced'),
  });
  expect(saveModel(model).stdout).toBe(saved.stdout);
});
