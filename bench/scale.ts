// Benchmarks Auto on large pools: time, memory, the accuracy lost by sampling, and the workbench's responsiveness.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Engine, threads } from 'exemplar';
import type { StoredView } from '../src/engine/views.ts';
import { computeMean } from '../src/numerics/arrays.ts';
import { generateDataset, loadUcrSet, writeBenchFile, writeSeriesCsvFile } from './support/inputs.ts';
import { formatMarkdownTable, formatSeconds, measureTime, printMachine, publishResults } from './support/report.ts';
import { formatBytes, measureMemoryIncrease } from './support/resource-monitoring.ts';
import { benchmarkResponsiveness } from './support/responsiveness.ts';

const runExemplar = async (...args: string[]) =>
  (await promisify(execFile)(process.execPath, ['dist/lib/cli.js', ...args], { maxBuffer: 2 ** 30 })).stdout;

async function benchmarkGrowth(): Promise<void> {
  const rows: string[][] = [];
  for (const [count, length] of [
    [100_000, 256],
    [100_000, 24],
    [1_000_000, 24],
  ]) {
    const { series, classes } = generateDataset('families', count, length);
    const file = writeSeriesCsvFile(series, 3);
    const cells = [`${count.toLocaleString('en')} x ${length}`];
    const measureCommand = async (...args: string[]) => {
      let output = '';
      const { seconds, result } = await measureTime(() =>
        measureMemoryIncrease(async () => (output = await runExemplar(...args))),
      );
      cells.push(formatSeconds(seconds), formatBytes(result));
      return output
        .trim()
        .split('\n')
        .slice(1)
        .map((line) => line.split(','));
    };
    const picks = await measureCommand('select', file, '--budget', '500');
    const labels = writeBenchFile(
      'labels.csv',
      `id,label\n${picks.map(([id]) => `${id},${classes[Number(id) - 1]}\n`).join('')}`,
    );
    const predictions = await measureCommand('predict', file, '--labels', labels);
    rows.push([...cells, computeMean(predictions.map(([, label], row) => Number(label === classes[row]))).toFixed(3)]);
  }
  publishResults(
    'speed',
    'growth',
    formatMarkdownTable(['Command line', '`select`', 'Memory', '`predict`', 'Memory', 'Accuracy'], rows),
  );
}

async function benchmarkSamplingLoss(): Promise<void> {
  const rows: string[][] = [];
  for (const [name, budget] of [
    ['Crop', 500],
    ['ECG5000', 100],
  ] as const) {
    const { series, classes } = await loadUcrSet(name, 'TRAIN', 'TEST');
    const count = series.ids.length;
    const sizes = [count, Math.round(count / 2), Math.round(count / 5)];
    const scores: number[][] = sizes.map(() => []);
    for (const seed of [0, 1, 2]) {
      let storedView: StoredView | undefined;
      const engine = new Engine(series, threads(), {
        load: async () => storedView,
        save: (view) => (storedView = view),
      });
      for (const [sizeIndex, sampleSize] of sizes.entries()) {
        const { items } = await engine.select({ budget, seed, sampleSize });
        const labels = items.map((item) => ({ id: series.ids[item], label: classes[item] }));
        const prediction = await engine.predict({ labels, seed, sampleSize });
        const correctCount = classes.filter(
          (trueClass, item) => trueClass === prediction.classes[prediction.classOf[item]],
        ).length;
        scores[sizeIndex].push((correctCount - budget) / (count - budget));
      }
      engine.close();
    }
    rows.push([
      name,
      count.toLocaleString('en'),
      `${budget}`,
      ...scores.map((sizeScores) => computeMean(sizeScores).toFixed(3)),
    ]);
  }
  publishResults(
    'speed',
    'loss',
    formatMarkdownTable(['Set', 'Series', 'Labels', 'Whole pool', 'A sample of half', 'Of a fifth'], rows),
  );
}

printMachine();
const parts = { feel: benchmarkResponsiveness, growth: benchmarkGrowth, loss: benchmarkSamplingLoss };
const requestedParts = process.argv.slice(2).filter((argument) => argument in parts);
for (const [name, runPart] of Object.entries(parts))
  if (!requestedParts.length || requestedParts.includes(name)) await runPart();
