// Reads a project's results through the interface. The fixture script runs this on the released build, and
// `e2e/storage/released.spec.ts` on the current one.

import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from '@zip.js/zip.js';

export const FIXTURE_DIRECTORY = 'test/fixtures/stored/released';

export interface ResultQuery {
  /** Ids of the export formats to download besides the CSV. */
  formats: string[];
  historyActions: ('Undo' | 'Redo')[];
  hasAnnotators?: boolean;
  audit?: 'running' | 'ended';
}

export const getButton = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });

export const openScreen = (page: Page, name: string) =>
  page.getByRole('navigation').getByRole('link', { name, exact: true }).click();

export async function pressKeys(page: Page, keys: Iterable<string>): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

export async function downloadFile(page: Page, buttonName: string | RegExp): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent('download'), getButton(page, buttonName).click()]);
  return readFileSync(await download.path());
}

export async function uploadFiles(page: Page, buttonName: string, files: Record<string, string | Buffer>) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), getButton(page, buttonName).click()]);
  await chooser.setFiles(
    Object.entries(files).map(([name, contents]) => ({ name, mimeType: '', buffer: Buffer.from(contents) })),
  );
}

export const openProjectFile = (page: Page, file: Buffer) =>
  uploadFiles(page, 'Open a project or model file', { 'project.exemplar': file });

/** Labels an annotator file by pressing `keys`, and returns the file to send back. */
export async function labelAnnotatorFile(page: Page, file: Buffer, keys: string): Promise<Buffer> {
  await openProjectFile(page, file);
  await page.getByRole('listbox').getByRole('option').first().click();
  await pressKeys(page, keys);
  return downloadFile(page, 'Save the file to send back');
}

export async function mergeAnnotatorFile(page: Page, file: Buffer): Promise<void> {
  await openScreen(page, 'Readers');
  await uploadFiles(page, 'Merge a returned file', { 'returned.exemplar': file });
  await page.getByText(/^Merged \d+ label/).waitFor();
}

/** Text by member name. A file that is no zip archive has the one member `file`. */
async function readMembers(file: Buffer): Promise<Record<string, string>> {
  if (file.toString('latin1', 0, 2) !== 'PK') return { file: String(file) };
  const members: Record<string, string> = {};
  for (const entry of await new ZipReader(new Uint8ArrayReader(new Uint8Array(file))).getEntries())
    if (!entry.directory) members[entry.filename] = String(Buffer.from(await entry.getData(new Uint8ArrayWriter())));
  return members;
}

async function readTable(page: Page, name: string): Promise<string[][]> {
  const rows = page.getByRole('table', { name }).or(page.getByRole('region', { name })).locator('tbody tr');
  await rows.first().waitFor();
  return rows.evaluateAll((elements) => elements.map((row) => [...row.children].map((cell) => cell.textContent)));
}

export async function readLabels(page: Page): Promise<string> {
  await openScreen(page, 'Export');
  return String(await downloadFile(page, /^Only my labels/));
}

export async function readAgreement(page: Page) {
  await openScreen(page, 'Readers');
  const kappaTable = await readTable(page, 'Agreement');
  return { kappaTable, disagreements: await getButton(page, /^Settle/).allTextContents() };
}

/** Trains unless the predictions are current, and ends on the Export screen. */
export async function ensurePredictions(page: Page): Promise<void> {
  await openScreen(page, 'Export');
  await page.getByLabel('Format').waitFor();
  const trainButton = getButton(page, /^(Label the rest|Update the guesses)$/);
  // The Audit screen may have started the training, which removes the button at any moment.
  await trainButton.evaluateAll((buttons: HTMLElement[]) => buttons[0]?.click());
  await trainButton.waitFor({ state: 'detached' });
}

/** Answers the remaining checks with the first class, and returns their ids in order. */
async function finishAudit(page: Page): Promise<string[]> {
  const progress = await page.getByText(/^\d+ of \d+ checked/).innerText();
  const [answeredCount, checkCount] = progress.split(' of ').map((text) => Number.parseInt(text, 10));
  const ids = [];
  for (let index = answeredCount; index < checkCount; index++) {
    ids.push(await page.getByTestId('focused-id').innerText());
    await page.keyboard.press('1');
    await page.getByText(`${index + 1} of ${checkCount} checked`).waitFor();
  }
  await getButton(page, 'Show the figures').click();
  return ids;
}

async function readAudit(page: Page, isRunning: boolean) {
  await openScreen(page, 'Audit');
  const remainingIds = isRunning ? await finishAudit(page) : [];
  const rows = await readTable(page, 'The audit by class');
  const readFact = (name: string) => page.locator('.facts > div', { hasText: name }).locator('dd').allTextContents();
  return {
    remainingIds,
    correctChecks: await readFact('Random checks right'),
    unsureCount: await readFact('Unsure'),
    classes: rows.map(([name, count, checkedCount, , , correctedCount]) => ({
      name,
      count,
      checkedCount,
      correctedCount,
    })),
    isOutdated: await page.getByText('This audit was of earlier guesses').isVisible(),
  };
}

export async function applyHistoryAction(page: Page, action: 'Undo' | 'Redo'): Promise<void> {
  await openScreen(page, 'Label');
  await page.getByRole('complementary', { name: 'Classes' }).getByRole('button', { name: action }).click();
}

/** Changes the open project: it finishes a running audit, and applies `historyActions`. */
export async function readResults(page: Page, { formats, historyActions, hasAnnotators, audit }: ResultQuery) {
  const labels = await readLabels(page);
  await ensurePredictions(page);
  const exports: Record<string, Record<string, string>> = {};
  for (const format of ['csv', ...formats]) {
    await page.getByLabel('Format').selectOption(format);
    exports[format] = await readMembers(await downloadFile(page, /^Download /));
  }
  const results = {
    labels,
    exports,
    agreement: hasAnnotators ? await readAgreement(page) : null,
    audit: audit ? await readAudit(page, audit === 'running') : null,
    labelsAfterHistoryActions: [] as string[],
  };
  for (const action of historyActions) {
    await applyHistoryAction(page, action);
    results.labelsAfterHistoryActions.push(await readLabels(page));
  }
  return results;
}

/** Waits for the Lab's run to finish. */
export async function readLabResults(page: Page) {
  await page
    .getByTestId('trials')
    .getByText(/^\d+ trials$/)
    .waitFor();
  return {
    runs: String(await downloadFile(page, 'Results as CSV')),
    setup: String(await downloadFile(page, 'Save the set-up')),
  };
}
