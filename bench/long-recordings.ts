// Measures long recordings from the file to a first batch, on the command line and in the workbench.

import { execFile } from 'node:child_process';
import { existsSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import type { Page } from '@playwright/test';
import { formatCount } from '../src/common/text-format.ts';
import { clickButton, pickBatch, runInWorkbench, waitForText } from './support/browser.ts';
import { createBenchDirectory } from './support/inputs.ts';
import { writeLongCsv, writeLongEdf, writeLongFlac, writeLongWav } from './support/long-inputs.ts';
import { formatMarkdownTable, formatSeconds, measureTime, printMachine, publishResults } from './support/report.ts';
import { formatBytes, measureMemoryIncrease } from './support/resource-monitoring.ts';
import { measureKeyLatency } from './support/responsiveness.ts';

const HOUR_SECONDS = 3600;
const BATCH_SIZE = 30;
const LOG_LABEL_COUNT = 20_000;

const INPUTS = [
  { type: 'wav', title: '3 h of 48 kHz WAV', hours: 3, windowSeconds: 3, write: writeLongWav },
  { type: 'edf', title: '8 h of 20-channel EDF', hours: 8, windowSeconds: 30, write: writeLongEdf },
  { type: 'csv', title: 'A week of 3-axis CSV', hours: 168, windowSeconds: 2, write: writeLongCsv },
  { type: 'flac', title: '10 h of 48 kHz FLAC', hours: 10, windowSeconds: 3, write: writeLongFlac },
];
type Input = (typeof INPUTS)[number];

const { values: flags, positionals: chosenTypes } = parseArgs({
  allowPositionals: true,
  options: { directory: { type: 'string', default: createBenchDirectory() } },
});

/** A file that is in `--directory` already is used again. */
async function getInputPath({ type, write }: Input, durationSeconds: number): Promise<string> {
  const path = join(flags.directory, `${durationSeconds}s.${type}`);
  if (!existsSync(path))
    await write(`${path}.partial`, durationSeconds).then(() => renameSync(`${path}.partial`, path));
  return path;
}

/** The memory is the kernel's own peak of the resident set, with every thread, so no short peak is missed. */
async function measureCommandLine(path: string, { windowSeconds }: Input) {
  const reportPeak = `data:text/javascript,import{isMainThread}from'node:worker_threads';isMainThread&&process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`;
  const command = ['dist/lib/cli.js', 'select', path, '--window', `${windowSeconds}s`, '--budget', `${BATCH_SIZE}`];
  const { seconds, result } = await measureTime(() =>
    promisify(execFile)(process.execPath, ['--import', reportPeak, ...command]),
  );
  const rowCount = result.stdout.trim().split('\n').length - 1;
  if (rowCount !== BATCH_SIZE) throw new Error(`select printed ${rowCount} rows for ${path}.`);
  return { seconds, bytes: 1024 * Number(/peak (\d+)/.exec(result.stderr)?.[1]) };
}

async function openFirstBatch(page: Page, path: string, { windowSeconds }: Input, itemCount: number): Promise<void> {
  await page.locator('input[type=file]').first().setInputFiles(path);
  await waitForText(page, 'Cut into');
  await page.getByLabel('Cut into').selectOption('windows');
  await page.getByLabel('Window', { exact: true }).fill(`${windowSeconds}s`);
  await page.keyboard.press('Enter');
  await page.waitForFunction(
    (count) => document.querySelector('dd')?.textContent === count && !document.querySelector('.job'),
    formatCount(itemCount),
  );
  await clickButton(page, 'Create project');
  await waitForText(page, 'How many will you label?');
  await page.getByLabel('How many will you label?').fill(`${BATCH_SIZE}`);
  await pickBatch(page);
  await waitForText(page, 'Saved');
}

const measureReopening = async (page: Page) =>
  (await measureTime(() => page.reload().then(() => waitForText(page, 'Remove the label')))).seconds;

/** Labels by key in the view of all series, so that each label is a step of its own in the log. */
async function fillLog(page: Page, labelCount: number): Promise<void> {
  await page.evaluate(async (count) => {
    for (let index = 0; index < count; index++) {
      const digit = 1 + (index % 4);
      document.body.dispatchEvent(
        new KeyboardEvent('keydown', { key: `${digit}`, code: `Digit${digit}`, bubbles: true }),
      );
      if (index % 50 === 0) await new Promise(requestAnimationFrame);
    }
  }, labelCount);
  await waitForText(page, 'Saved');
  const labeledCount = Number.parseInt((await page.locator('.labeled-count').innerText()).replaceAll(',', ''), 10);
  if (labeledCount < labelCount) throw new Error(`${labeledCount} series are labeled after ${labelCount} keys.`);
}

function measureWorkbench(path: string, input: Input, itemCount: number, isFullLength: boolean) {
  return runInWorkbench(async (page) => {
    const { seconds, result: bytes } = await measureTime(() =>
      measureMemoryIncrease(() => openFirstBatch(page, path, input, itemCount)),
    );
    if (!isFullLength) return { seconds, bytes, useRows: [] };
    const measureUse = async (title: string) => {
      const reopenSeconds = await measureReopening(page);
      await page.waitForTimeout(2000);
      return [title, formatSeconds(reopenSeconds), `${Math.round(await measureKeyLatency(page, 100))} ms`];
    };
    await page.getByLabel('Show', { exact: true }).selectOption('0');
    await page.getByRole('listbox').getByRole('option').first().click();
    await page.waitForTimeout(1000);
    const useRows = [await measureUse(input.title)];
    if (itemCount > 2 * LOG_LABEL_COUNT) {
      await fillLog(page, LOG_LABEL_COUNT);
      useRows.push(await measureUse(`The same, with ${formatCount(LOG_LABEL_COUNT)} labels in the log`));
    }
    return { seconds, bytes, useRows };
  });
}

printMachine();
const [firstBatchRows, useRows]: string[][][] = [[], []];
for (const input of INPUTS.filter(({ type }) => chosenTypes.length === 0 || chosenTypes.includes(type))) {
  const timings: number[][] = [];
  for (const isFullLength of [false, true]) {
    const durationSeconds = (input.hours * HOUR_SECONDS) / (isFullLength ? 1 : 10);
    const itemCount = durationSeconds / input.windowSeconds;
    const path = await getInputPath(input, durationSeconds);
    const commandLine = await measureCommandLine(path, input);
    const workbench = await measureWorkbench(path, input, itemCount, isFullLength);
    timings.push([commandLine.seconds, workbench.seconds]);
    firstBatchRows.push([
      isFullLength ? `**${input.title}**, ${input.windowSeconds} s windows` : `${input.title}, a tenth`,
      formatBytes(statSync(path).size),
      formatCount(itemCount),
      ...[commandLine, workbench].flatMap(({ seconds, bytes }, column) => [
        `${formatSeconds(seconds)}${isFullLength ? ` (${(seconds / timings[0][column]).toFixed(1)}x)` : ''}`,
        formatBytes(bytes),
      ]),
    ]);
    useRows.push(...workbench.useRows);
    console.log(firstBatchRows.at(-1)?.join(' | '), workbench.useRows.join(' | '));
  }
}
if (chosenTypes.length === 0) {
  const header = ['Input', 'File', 'Items', 'Command line', 'Peak memory', 'Chromium', 'Rise in memory'];
  publishResults('speed', 'long recordings', formatMarkdownTable(header, firstBatchRows));
}
console.log(formatMarkdownTable(['Project', 'Reopen', 'Key press to paint'], useRows));
