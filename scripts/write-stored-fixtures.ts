// Labels a small project in the built workbench, and writes its database and project file to `test/fixtures/stored`.
// Existing fixtures are never overwritten, because they represent data that users already have.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { clickButton, pickBatch, runInWorkbench, waitForText } from '../bench/support/browser.ts';
import { writeBenchFile } from '../bench/support/inputs.ts';
import { PROJECT_FORMAT } from '../src/project/file/project-file.ts';
import { dumpDatabase } from './stored/database-dump.ts';

async function writeFixtureIfMissing(name: string, createContents: () => Promise<string | Uint8Array>): Promise<void> {
  const path = `test/fixtures/stored/${name}`;
  if (!existsSync(path)) writeFileSync(path, await createContents());
}

async function labelProject(page: Page): Promise<void> {
  const rows = Array.from(
    { length: 96 },
    (_, index) => `${index / 4},${(index * index) % 17},${index < 48 ? 'calm' : 'busy'}\n`,
  );
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles(writeBenchFile('pump.csv', `time,flow,label\n${rows.join('')}`));
  await page.getByLabel('Cut into').selectOption('windows');
  await page.getByLabel('Window').fill('8');
  await page.keyboard.press('Enter');
  await page
    .locator('.facts > div')
    .filter({ hasText: /^Samples each8$/ })
    .waitFor();
  await clickButton(page, 'Create project');
  await page.getByLabel('Seed').fill('7');
  await page.getByLabel('How many will you label?').fill('6');
  await pickBatch(page);
  await page.getByLabel('Show', { exact: true }).selectOption('0');
  await page.getByRole('listbox').getByRole('option').first().click();
  for (const key of ['1', '2', 'u', 'n']) await page.keyboard.press(key);
  await page.keyboard.type('leak?');
  for (const key of ['Enter', '1', '2', 'Control+z']) await page.keyboard.press(key);
  await waitForText(page, 'Saved');
}

async function captureDownload(page: Page, startDownload: () => Promise<void>): Promise<Buffer> {
  const [file] = await Promise.all([page.waitForEvent('download'), startDownload()]);
  return readFileSync(await file.path());
}

const saveProject = (page: Page) => captureDownload(page, () => page.keyboard.press('Control+s'));

const uploadProjectFile = (page: Page, buffer: Buffer) =>
  page.locator('input[type=file]').first().setInputFiles({ name: 'batch.exemplar', mimeType: '', buffer });

/** Adds an annotator's labels and an audit that was stopped early. */
async function addReviewData(page: Page): Promise<void> {
  await page.getByRole('link', { name: 'Readers' }).click();
  await page.getByLabel('Which series?').selectOption('0');
  await page.getByLabel('Your colleague’s name').fill('Second reader');
  const assignment = await captureDownload(page, () => page.keyboard.press('Enter'));
  const submission = await runInWorkbench(async (annotatorPage) => {
    await uploadProjectFile(annotatorPage, assignment);
    await waitForText(annotatorPage, 'Remove the label');
    for (const key of '122') await annotatorPage.keyboard.press(key);
    return saveProject(annotatorPage);
  });
  await uploadProjectFile(page, submission);
  await waitForText(page, 'Settle 1 disagreement');
  await page.getByRole('link', { name: 'Audit' }).click();
  await clickButton(page, 'Label the rest');
  await clickButton(page, /^Check/);
  await waitForText(page, 'Which class is this?');
  for (const key of '12u') await page.keyboard.press(key);
  await clickButton(page, /^Stop early/);
}

await runInWorkbench(async (page) => {
  await labelProject(page);
  // The caches are large, and may be dropped at any time.
  const { version, jsonLines } = await dumpDatabase(page, 0);
  await writeFixtureIfMissing(`database-${version}.jsonl`, async () => jsonLines);
  const name = `project-${PROJECT_FORMAT.migrations.length + 1}`;
  await writeFixtureIfMissing(`${name}.exemplar`, () => saveProject(page));
  await writeFixtureIfMissing(`${name}.exemplar-labels`, async () => {
    await page.locator('.top-bar .backup').click();
    return captureDownload(page, () => clickButton(page, 'Save the labels only'));
  });
  await writeFixtureIfMissing(`${name}-reviewed.exemplar`, () => addReviewData(page).then(() => saveProject(page)));
});
