// Measures the duration and the main-thread blocking of saving, backing up and opening a large project.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { clickButton, importFile, pickBatch, runInWorkbench, waitForText } from './support/browser.ts';
import { createBenchDirectory, generateDataset, writeSeriesCsvFile } from './support/inputs.ts';
import { formatMarkdownTable, formatSeconds, measureTime, printMachine, publishResults } from './support/report.ts';
import { formatBytes, formatTaskDuration, measureLongestTask } from './support/resource-monitoring.ts';

const rows: string[][] = [];
const path = join(createBenchDirectory(), 'large.exemplar');

async function timeStep(page: Page, stepName: string, runStep: () => Promise<unknown>): Promise<void> {
  let seconds = 0;
  const longestTaskMs = await measureLongestTask(page, async () => ({ seconds } = await measureTime(runStep)));
  rows.push([stepName, formatSeconds(seconds), formatTaskDuration(longestTaskMs)]);
}

printMachine();
const file = writeSeriesCsvFile(generateDataset('families', 100_000, 256).series);
await runInWorkbench(async (page) => {
  await importFile(page, file);
  await page.getByLabel('Selector').selectOption('random');
  await page.getByLabel('Compare by').selectOption('raw');
  await pickBatch(page);
  await clickButton(page, /not backed up/);
  await timeStep(page, 'Save the project file', async () => {
    const [download] = await Promise.all([page.waitForEvent('download'), clickButton(page, 'Save the project file')]);
    await download.saveAs(path);
  });
  await page.evaluate(
    `showSaveFilePicker = async () => (await navigator.storage.getDirectory()).getFileHandle('backup', { create: true })`,
  );
  await page.keyboard.press('1');
  await clickButton(page, /not backed up/);
  await timeStep(page, 'Write a backup', () =>
    clickButton(page, 'Choose a backup file').then(() => waitForText(page, 'Backed up')),
  );
});
await runInWorkbench((page) =>
  timeStep(page, 'Open the file in another profile', async () => {
    await page.locator('input[type=file]').first().setInputFiles(path);
    await waitForText(page, 'Remove the label');
  }),
);
const heading = `100,000 x 256, a file of ${formatBytes(statSync(path).size)}`;
publishResults('saving', 'large', `\n${formatMarkdownTable([heading, 'Time', 'Longest task on the page'], rows)}\n`);
