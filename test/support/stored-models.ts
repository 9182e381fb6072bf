import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Random } from '../../src/numerics/random.ts';
import { createTempDirectory, formatCsvRows } from './files.ts';
import { generateRandomWalks } from './pools.ts';
import { createWfdbFiles, generateClips, generateEcg } from './signals.ts';

export const FIXTURE_DIRECTORY = resolve('test/fixtures/stored/models');

const createCsvFile = (rows) => [{ name: 'data.csv', bytes: formatCsvRows(rows) }];

/** Row `i` has class `i % 3`. */
const createShapeRows = (count, seed) =>
  generateRandomWalks(count, 12, seed).map((noise, row) =>
    noise.map((value, index) => (value + 3 * Math.sin((index * ((row % 3) + 1)) / 2)).toFixed(3)),
  );

/** By name, functions from a series count and a seed to files. */
const GENERATORS = {
  rows: (count, seed) => createCsvFile(createShapeRows(count, seed)),
  // Only the level separates the classes, so Auto stores level terms.
  levels: (count, seed) =>
    createCsvFile(
      generateRandomWalks(count, 8, seed).map((values, row) => values.map((value) => value + 40 * (row % 3))),
    ),
  // The last row has a gap and an outlier, which use each column's stored mean and fence.
  features(count, seed) {
    const rows = createShapeRows(count, seed).map((row) => row.slice(1, 5));
    return createCsvFile([['age', 'mass', 'height', 'pulse'], ...rows.with(-1, [9999, '', 1, 2])]);
  },
  recording(count, seed) {
    const random = new Random(seed);
    const rows = Array.from({ length: 16 * count }, (_, index) => {
      const value = Math.sin((index * ((Math.floor(index / 16) % 3) + 1)) / 2) + random.drawNormal(0, 0.2);
      return [index / 16, value.toFixed(3), random.drawNormal().toFixed(3)];
    });
    return createCsvFile([['time', 'x', 'y'], ...rows]);
  },
  ecg: (count, seed) => createWfdbFiles('record', generateEcg({ count, seed, rate: 100 })),
  clips: generateClips,
};

/** Each is stored as `NAME.exemplar-model.gz`, with the released `apply` output as `NAME.csv`. */
export const STORED_MODELS = [
  ['auto', 'levels', 9, ''],
  ['auto-table', 'features', 24, '--layout features'],
  ['auto-dtw', 'rows', 18, '--distance dtw'],
  ['1nn-raw', 'rows', 18, '--model 1nn --representation raw'],
  ['self-training-shape', 'rows', 18, '--model self-training --representation shape'],
  ['gfhf-pca', 'rows', 18, '--model gfhf --representation pca'],
  ['llgc-spectrum', 'rows', 18, '--model llgc --representation spectrum'],
  ['svm-scaled', 'features', 24, '--layout features --model svm --representation scaled'],
  ['svm-linear-pca', 'features', 24, '--layout features --model svm --set kernel=linear --representation pca'],
  ['svm-lrt-raw', 'rows', 18, '--model svm-lrt --representation raw'],
  ['svm-lrt-kernel', 'rows', 18, '--model svm-lrt --set space=kernel --representation shape'],
  ['windows', 'recording', 12, '--window 16 --step 50% --representation raw'],
  ['beats', 'ecg', 6, '--beats'],
  ['sound', 'clips', 3, ''],
  ['sound-mfcc', 'clips', 12, '--model svm --representation mfcc --set coefficients=8 --set slices=2'],
  // Those above are of version 1.
  ['version-2', 'recording', 12, '--window 16 --representation raw --model-channels x'],
].map(([name, generator, seriesCount, flags]) => ({ name, generator, seriesCount, flags: flags.match(/\S+/g) ?? [] }));

function writeInputDirectory(files) {
  const directory = createTempDirectory();
  for (const { name, bytes } of files) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), bytes);
  }
  return directory;
}

export const writeUnseenFiles = ({ generator }) => writeInputDirectory(GENERATORS[generator](9, 2));

/** Trains on all but the last quarter of the series. `runCommand` returns a command's standard output. */
export function trainStoredModel({ generator, seriesCount, flags }, runCommand) {
  const input = writeInputDirectory(GENERATORS[generator](seriesCount, 1));
  const methodFlagIndex = flags.findIndex((flag) => /^--(model|representation|distance)$/.test(flag));
  const readFlags = methodFlagIndex < 0 ? flags : flags.slice(0, methodFlagIndex);
  const { series } = JSON.parse(runCommand('inspect', input, ...readFlags, '--values'));
  const labels = series.slice(0, Math.ceil(0.75 * series.length)).map(({ id }, index) => [id, 'abc'[index % 3]]);
  const labelPath = join(writeInputDirectory(createCsvFile([['id', 'label'], ...labels])), 'data.csv');
  const modelPath = join(createTempDirectory(), 'trained.exemplar-model');
  runCommand('predict', input, ...flags, '--labels', labelPath, '--save-model', modelPath);
  return modelPath;
}
