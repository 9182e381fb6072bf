// Reads each export back with its target tool's library, and times large exports in the browser.

import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { channelsOf, type Dataset, loadFiles, type ReadOptions, readSeries, type SeriesSet } from 'exemplar';
import { formatCount } from '../src/common/text-format.ts';
import { writeCsv } from '../src/io/exports/csv-writer.ts';
import { exportOf } from '../src/io/exports/export.ts';
import type { ExportedPrediction } from '../src/io/exports/format.ts';
import { exportFormats } from '../src/io/exports/index.ts';
import { computeSum } from '../src/numerics/arrays.ts';
import { clickButton, importFile, runInWorkbench, waitForText } from './support/browser.ts';
import {
  createBenchDirectory,
  generateDataset,
  PUBLIC_DATA,
  writeBenchFile,
  writeSeriesCsvFile,
} from './support/inputs.ts';
import { runPython } from './support/python.ts';
import { formatMarkdownTable, formatSeconds, measureTime, printMachine, publishResults } from './support/report.ts';
import { formatBytes } from './support/resource-monitoring.ts';

const SETS: [path: string, options?: ReadOptions][] = [
  ['ucr/PLAID/PLAID_TRAIN.tsv'],
  ['formats/ts/DodgerLoopDay_TRAIN.ts'],
  ['formats/ts/BasicMotions_TRAIN.ts'],
  ['formats/ts/JapaneseVowels_TRAIN.ts'],
  ['libsvm/heart'],
  ['formats/wfdb/100', { cut: 'annotations', channels: ['1'] }],
  ['audio/wingbeats'],
  ['audio/wingbeats', { window: '0.25s' }],
];
const EDGE_CASE_NAMES = ['=1+1', '<b>"x", y</b>', '蚊 комар', 'malignant', 'A', 'a', 'tab\tand\nline', 'NA', 'PVC'];

/** The library `format` parses the documented format. `mayRenameClasses` is set if class names may be altered. */
const CHECKS = [
  { format: 'csv', library: 'pandas' },
  { format: 'table', library: 'pandas' },
  { format: 'counts', library: 'pandas' },
  { format: 'ucr', library: 'aeon' },
  { format: 'ucr', library: 'numpy' },
  { format: 'ts', library: 'aeon', mayRenameClasses: true },
  { format: 'ts', library: 'sktime', mayRenameClasses: true },
  { format: 'npz', library: 'numpy' },
  { format: 'label-studio', library: 'format' },
  { format: 'raven', library: 'format', mayRenameClasses: true },
  { format: 'audacity', library: 'format', mayRenameClasses: true },
  { format: 'wfdb', library: 'wfdb' },
];

type Item = Record<string, unknown> & { label: string };

/** Marks the even-indexed items as model predictions. */
function createMockPrediction(names: readonly string[]): ExportedPrediction {
  const classes = [...new Set(names)];
  return {
    classes,
    classOf: Int32Array.from(names, (name) => classes.indexOf(name)),
    source: Uint8Array.from(names, (_, item) => item % 2),
    confidence: Float64Array.from(names, (_, item) => (item % 2 ? 1 : 0.75)),
  };
}

function buildExpectedItem(series: SeriesSet, label: string, item: number): Item {
  const { recording, start, end, anchor, rate } = series.facts ?? {};
  const values = channelsOf(series, item).map((channel) =>
    Array.from(channel, (value) => (Number.isNaN(value) ? null : value)),
  );
  return {
    id: series.ids[item],
    label,
    values,
    file: (recording?.[item] ?? series.ids[item]).replace(/\.wav$/, ''),
    seconds: [start?.[item] ?? 0, end?.[item] ?? values[0].length].map((sample) => sample / (rate?.[item] ?? 1)),
    sample: anchor?.[item],
    rate: rate?.[item],
    guess: item % 2 === 0,
  };
}

/** Compares with a relative tolerance of 1e-14, because pandas' fast float parser is inexact. */
function isApproximatelyEqual(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((value, index) => isApproximatelyEqual(value, b[index]));
  return typeof a === 'number' && typeof b === 'number' ? Math.abs(a - b) <= 1e-14 * Math.abs(b) : a === b;
}

/** Counts the items whose fields all round-trip, among the fields that the format stores. */
function countMatchingItems(actual: Item[], expected: Item[], mayRenameClasses: boolean): number {
  if (actual.length !== expected.length) return 0;
  const fields = Object.keys(actual[0]);
  const getSortKey = ({ file, seconds, label }: Item) =>
    fields.includes('file') ? `${file} ${fields.includes('seconds') && seconds}` : fields.length === 1 ? label : '';
  const [sortedExpected, sortedActual] = [expected, actual].map((items) =>
    items.toSorted((a, b) => getSortKey(a).localeCompare(getSortKey(b))),
  );
  // Renaming must be one-to-one. Names outside `EDGE_CASE_NAMES` may change only in case or by a space becoming `_`.
  const exportedNames = new Map(sortedExpected.map(({ label }, index) => [label, sortedActual[index].label]));
  const isRenamingAllowed = mayRenameClasses && new Set(exportedNames.values()).size === exportedNames.size;
  const isSameClass = (expectedName: string, actualName: string) =>
    isRenamingAllowed
      ? exportedNames.get(expectedName) === actualName &&
        (EDGE_CASE_NAMES.includes(expectedName) ||
          expectedName.replace(' ', '_').toLowerCase() === actualName.replace(' ', '_').toLowerCase())
      : expectedName === actualName;
  return sortedExpected.filter((expectedItem, index) =>
    fields.every((field) =>
      field === 'label'
        ? isSameClass(expectedItem.label, sortedActual[index].label)
        : isApproximatelyEqual(sortedActual[index][field], expectedItem[field]),
    ),
  ).length;
}

async function benchmarkRoundTrip(): Promise<void> {
  const cases: { series: SeriesSet; names: string[] }[] = [];
  for (const [path, options] of SETS) {
    const { series, classes }: Dataset = await readSeries(await loadFiles([join(PUBLIC_DATA, path)]), options);
    cases.push({ series, names: classes as string[] });
    cases.push({ series, names: series.ids.map((_, item) => EDGE_CASE_NAMES[item % EDGE_CASE_NAMES.length]) });
  }
  const rows: string[][] = [];
  for (const { format, library, mayRenameClasses = false } of CHECKS) {
    const { obstacle } = exportFormats.find(({ id }) => id === format) ?? {};
    const supportedCases = cases.filter(({ series }) => !obstacle?.(series));
    const paths: string[] = [];
    for (const { series, names } of supportedCases) {
      const { fileName, stream } = exportOf({ series }, createMockPrediction(names), { format });
      paths.push(join(createBenchDirectory(), fileName));
      await writeFile(paths[paths.length - 1], stream());
    }
    const variant = library === 'aeon' ? '-aeon' : '-formats';
    const { version, sets } = runPython<{ version: string; sets: Item[][] }>(
      'exports.py',
      { format, library, paths },
      variant,
    );
    const matchCount = computeSum(
      supportedCases.map(({ series, names }, index) =>
        countMatchingItems(
          sets[index],
          names.map((name, item) => buildExpectedItem(series, name, item)),
          mayRenameClasses,
        ),
      ),
    );
    const totalCount = computeSum(supportedCases.map(({ names }) => names.length));
    if (matchCount < totalCount) process.exitCode = 1;
    const reader = version ? `${library} ${version}` : 'The documented format';
    rows.push([
      `\`${format}\``,
      reader,
      `${supportedCases.length}`,
      `${formatCount(matchCount)} of ${formatCount(totalCount)}`,
    ]);
  }
  publishResults(
    'exports',
    'read back',
    formatMarkdownTable(['Format', 'Read with', 'Exports', 'Items that agree'], rows),
  );
}

async function benchmarkBrowserExport(): Promise<void> {
  const { series, classes } = generateDataset('families', 100_000, 256);
  const file = writeSeriesCsvFile(series);
  const labels = writeBenchFile(
    'labels.csv',
    writeCsv(
      ['id', 'label'],
      series.ids.map((id, item) => [id, classes[item]]),
    ),
  );
  const rows: string[][] = [];
  await runInWorkbench(async (page) => {
    await importFile(page, file);
    await page.getByRole('link', { name: 'Data', exact: true }).click();
    await page.locator('input[type=file]').last().setInputFiles(labels);
    await waitForText(page, '100,000 of 100,000 labeled');
    await page.getByRole('link', { name: 'Export' }).click();
    for (const { id } of exportFormats.filter(({ obstacle }) => !obstacle?.(series))) {
      await page.getByLabel('Format').selectOption(id);
      const { seconds, result: download } = await measureTime(async () => {
        const [pendingDownload] = await Promise.all([page.waitForEvent('download'), clickButton(page, /^Download /)]);
        await pendingDownload.path();
        return pendingDownload;
      });
      rows.push([`\`${id}\``, formatSeconds(seconds), formatBytes(statSync(await download.path()).size)]);
      await download.delete();
    }
  });
  publishResults('exports', 'times', formatMarkdownTable(['100,000 x 256', 'Time', 'File'], rows));
}

printMachine();
const parts = { readBack: benchmarkRoundTrip, inTab: benchmarkBrowserExport };
const requestedParts = process.argv.slice(2).filter((argument) => argument in parts);
for (const [name, runPart] of Object.entries(parts))
  if (!requestedParts.length || requestedParts.includes(name)) await runPart();
