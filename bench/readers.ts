// Benchmarks each format reader against its Python library, and the import of a 200 MB file in the workbench.

import { execFile } from 'node:child_process';
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { loadFiles, readSeries } from 'exemplar';
import { countValues } from '../src/data/series/series-set.ts';
import { Random } from '../src/numerics/random.ts';
import { importFile, runInWorkbench, waitForText } from './support/browser.ts';
import { createBenchDirectory, writeBenchFile } from './support/inputs.ts';
import { runPython } from './support/python.ts';
import { formatMarkdownTable, formatSeconds, measureTime, printMachine, publishResults } from './support/report.ts';
import {
  formatBytes,
  formatTaskDuration,
  measureLongestTask,
  measureMemoryIncrease,
} from './support/resource-monitoring.ts';

const SMALL_VALUE_COUNT = 10_000;
const LARGE_VALUE_COUNT = 5_000_000;

const FILES: [name: string, peer: string, job: string, file: string, values?: number][] = [
  ['CSV, a series a row', 'pandas', 'rows', 'rows.csv'],
  ['CSV, dated samples', 'pandas', 'log', 'log.csv'],
  ['CSV, long form', 'pandas', 'long', 'long.csv'],
  ['CSV in gzip', 'pandas', 'rows', 'rows.csv.gz'],
  ['xlsx', 'pandas', 'xlsx', 'rows.xlsx', 500_000],
  ['Parquet, dated samples', 'pandas', 'parquet', 'log.parquet'],
  ['npy', 'NumPy', 'npy', 'rows.npy'],
  ['npz', 'NumPy', 'npz', 'rows.npz'],
  ['MAT', 'SciPy', 'mat', 'rows.mat'],
  ['.ts', 'sktime', 'ts', 'rows.ts'],
  ['ARFF', 'SciPy', 'weka', 'rows.arff'],
  ['WAV', 'SciPy, soundfile', 'wav', 'sound.wav'],
  ['Zip of clips', 'SciPy', 'clips', 'clips.zip'],
  ['EDF', 'pyEDFlib', 'edf', 'night.edf'],
  ['WFDB 212', 'wfdb', 'record', 'beats.hea'],
];

const runInspect = (path: string) => promisify(execFile)(process.execPath, ['dist/lib/cli.js', 'inspect', path]);

async function benchmarkReaders(namePattern: RegExp): Promise<void> {
  const rows: string[][] = [];
  for (const [name, peer, job, file, largeValueCount = LARGE_VALUE_COUNT] of FILES.filter(([formatName]) =>
    namePattern.test(formatName),
  )) {
    const cells = [name, peer];
    for (const valueCount of [SMALL_VALUE_COUNT, largeValueCount]) {
      const path = join(createBenchDirectory(), file);
      const peerSeconds = runPython<number>('readers.py', { job, path, values: valueCount, runs: 3 }, '-formats');
      const { seconds, result } = await measureTime(async () => readSeries(await loadFiles([path])), 3);
      if (countValues(result.series) !== valueCount)
        throw new Error(
          `${name} was read as ${countValues(result.series)} values, which differs from the number written.`,
        );
      cells.push(`${formatSeconds(seconds)} / ${formatSeconds(peerSeconds)}`);
      if (valueCount === SMALL_VALUE_COUNT) continue;
      const paths = job === 'record' ? [path, path.replace(/hea$/, 'dat')] : path;
      const preview = await runInWorkbench((page) =>
        measureTime(() =>
          page
            .locator('input[type=file]')
            .first()
            .setInputFiles(paths)
            .then(() => waitForText(page, 'Samples each')),
        ),
      );
      cells.push(
        `${(peerSeconds / seconds).toFixed(1)}x`,
        formatSeconds((await measureTime(() => runInspect(path))).seconds),
        formatSeconds(preview.seconds),
      );
    }
    console.log(cells.join(' | '));
    rows.push(cells);
  }
  if (rows.length === FILES.length)
    publishResults(
      'speed',
      'readers',
      formatMarkdownTable(
        ['Format', 'Peer', 'Small, ours / peer', 'Large', 'Ratio', 'Command line', 'Workbench'],
        rows,
      ),
    );
}

function writeLargeCsv(header: string, formatLine: (row: number, generateValue: () => string) => string): string {
  const path = writeBenchFile('large.csv', header);
  const random = new Random(1);
  const generateValue = () => random.drawNormal().toFixed(5);
  for (let row = 0; statSync(path).size < 2e8; )
    appendFileSync(path, Array.from({ length: 2000 }, () => `${formatLine(row++, generateValue)}\n`).join(''));
  return path;
}

async function benchmarkLargeCsv(): Promise<void> {
  const writersByLayout: Record<string, () => string> = {
    'A series a row': () => writeLargeCsv('', (_, generateValue) => Array.from({ length: 256 }, generateValue).join()),
    'One recording': () =>
      writeLargeCsv(
        'time,x,y,z\n',
        (row, generateValue) => `${row / 250},${generateValue()},${generateValue()},${generateValue()}`,
      ),
    'Long form': () =>
      writeLargeCsv(
        'id,time,x,y\n',
        (row, generateValue) => `s${row >> 8},${row % 256},${generateValue()},${generateValue()}`,
      ),
  };
  const rows: string[][] = [];
  for (const [name, writeInput] of Object.entries(writersByLayout)) {
    const path = writeInput();
    const { size } = statSync(path);
    const formatMemory = (bytes: number) => `${formatBytes(bytes)} (${(bytes / size).toFixed(1)}x)`;
    const commandTiming = await measureTime(() => measureMemoryIncrease(() => runInspect(path)));
    await runInWorkbench(async (page) => {
      let [longestTaskMs, seconds] = [0, 0];
      const bytes = await measureMemoryIncrease(async () => {
        longestTaskMs = await measureLongestTask(
          page,
          async () => ({ seconds } = await measureTime(() => importFile(page, path))),
        );
      });
      rows.push([
        name,
        formatSeconds(seconds),
        formatTaskDuration(longestTaskMs),
        formatMemory(bytes),
        formatSeconds(commandTiming.seconds),
        formatMemory(commandTiming.result),
      ]);
    });
  }
  publishResults(
    'speed',
    'large file',
    formatMarkdownTable(['200 MB of CSV', 'Until stored', 'Longest task', 'Memory', 'Command line', 'Memory'], rows),
  );
}

printMachine();
const [part = ''] = process.argv.slice(2);
if (part !== 'large') await benchmarkReaders(new RegExp(part, 'i'));
if (part === '' || part === 'large') await benchmarkLargeCsv();
