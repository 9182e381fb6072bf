import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, formatCsvRows, parseCsvRows, runCli, writeTempFile } from './support/files.ts';
import { generateRandomWalks } from './support/pools.ts';

function writeLog(name, seed, rate) {
  const rows = generateRandomWalks(1, 800, seed)[0].map((value, index) => [index / rate, value]);
  return writeTempFile(name, formatCsvRows([['time', 'x'], ...rows]));
}

test('a training rate holds for the training file, and yields to another file’s time column', () => {
  const [training, other] = [writeLog('a.csv', 1, 0.05), writeLog('b.csv', 2, 100)];
  const labels = writeTempFile('labels.csv', 'id,label\na.csv:0-100,up\na.csv:100-200,down\n');
  const model = join(createTempDirectory(), 'm.exemplar-model');
  const flags = ['--labels', labels, '--rate', 50, '--window', '2s', '--model', '1nn'];
  const predicted = runCli('predict', training, ...flags, '--save-model', model, '--apply', other);
  expect(parseCsvRows(predicted.stdout)[0][0]).toBe('b.csv:0-200');
  expect(runCli('apply', model, other).stdout).toBe(predicted.stdout);
  expect(parseCsvRows(runCli('apply', model, training).stdout)[1].slice(0, 2)).toEqual(['a.csv:100-200', 'down']);
});

test('a model reads a training file without labels at the typed rate', () => {
  const files = [writeLog('a.csv', 1, 0.05), writeLog('b.csv', 2, 0.05)];
  const labels = writeTempFile('labels.csv', 'id,label\na.csv:0-100,up\na.csv:100-200,down\n');
  const model = join(createTempDirectory(), 'm.exemplar-model');
  runCli(
    'predict',
    ...files,
    '--labels',
    labels,
    '--rate',
    50,
    '--window',
    100,
    '--model',
    '1nn',
    '--save-model',
    model,
  );
  expect(parseCsvRows(runCli('apply', model, files[1]).stdout).map(([id]) => id)).toContain('b.csv:700-800');
});
