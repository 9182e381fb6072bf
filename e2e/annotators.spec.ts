import { readFileSync } from 'node:fs';
import { parseCsvRows } from '../test/support/files.ts';
import { chooseFilesViaButton, downloadViaButton, getStatistic } from './support/labeling-helpers.ts';
import { parseProjectBytes } from './support/persistence-helpers.ts';
import {
  chooseFile,
  downloadText,
  expect,
  expectAccessible,
  expectLabeled,
  exportCsv,
  getButton,
  getCards,
  getFocusedId,
  goToScreen,
  openBatch,
  pickSeries,
  pressKeys,
  reloadWhenSaved,
  test,
} from './support/workbench.ts';

/** Opens `file` in a new browser context, presses `keys`, and returns the path of the submission file. */
async function labelAsAnnotator(browser, baseURL, file, keys) {
  const page = await (await browser.newContext({ baseURL, serviceWorkers: 'block' })).newPage();
  await page.goto('./');
  await chooseFilesViaButton(page, 'Open a project or model file', file);
  await expectLabeled(page, 0);
  await expect(getCards(page).filter({ hasText: 'Class' })).toHaveCount(0);
  await pressKeys(page, ...keys);
  await expectLabeled(page, keys.length);
  return downloadViaButton(page, 'Save the file to send back').finally(() => page.context().close());
}

test('annotators label a batch blind, and the merge shows kappa and the disagreements', async ({
  page,
  browser,
  baseURL,
}) => {
  await openBatch(page);
  const ids = await getCards(page).evaluateAll((elements) => elements.map(({ title }) => title));
  await pressKeys(page, 'n');
  await page.keyboard.type('a private note');
  await pressKeys(page, 'Enter', ...'1111122222');
  await goToScreen(page, 'Readers');
  await page.getByLabel('Your colleague’s name').fill('Second reader');
  const assignmentPath = await downloadViaButton(page, 'Save 12 series to send');
  const { log } = await parseProjectBytes(readFileSync(assignmentPath));
  expect(log.flatMap(({ changes }) => changes.map(({ type }) => type))).toEqual(['create-class', 'create-class']);
  const firstSubmissionPath = await labelAsAnnotator(browser, baseURL, assignmentPath, '111122222133');

  await page.getByRole('link', { name: 'Exemplar' }).click();
  await chooseFilesViaButton(page, 'Open a project or model file', firstSubmissionPath);
  await expect(page.getByRole('heading', { name: 'Readers' })).toBeVisible();
  await getButton(page, 'Merge them').click();
  const agreement = page
    .getByRole('row', { name: /^You and Second reader/ })
    .first()
    .getByRole('cell');
  await expect(agreement).toHaveText(['You and Second reader', '10', '80.0%', '0.60']);
  await expectLabeled(page, 12);
  await expectAccessible(page);
  await chooseFilesViaButton(page, 'Merge a returned file', firstSubmissionPath);
  await expect(page.getByText('These labels were merged already')).toBeVisible();

  await getButton(page, 'Settle 2 disagreements').click();
  await expect(getFocusedId(page)).toHaveText(new RegExp(`^(${ids[4]}|${ids[9]})$`));
  await expectAccessible(page);
  await pressKeys(page, '2');
  await reloadWhenSaved(page);
  await pressKeys(page, '2');
  await expect(page.getByText('Nothing is left to settle')).toBeVisible();
  await getButton(page, 'Back to the agreement').click();
  await expect(agreement.last()).toHaveText('0.60');
  const rows = parseCsvRows(await exportCsv(page));
  expect(ids.map((id) => rows[id - 1][1].charAt(6)).join('')).toBe('111122222233');

  // A second annotator's submission from the same assignment must not replace the first annotator's labels.
  await goToScreen(page, 'Readers');
  await chooseFilesViaButton(
    page,
    'Merge a returned file',
    await labelAsAnnotator(browser, baseURL, assignmentPath, '21'),
  );
  await expect(page.getByText(/12 labels from Second reader/)).toContainText('2 labels from Second reader');
  await expect(getButton(page, 'Settle 1 disagreement')).toBeVisible();
});

test('an annotator gets only a short context, and their notes and disagreements are merged', async ({
  page,
  browser,
  baseURL,
}) => {
  const rows = Array.from({ length: 6000 }, (_, index) => `${index / 50},${index + Math.sin(index * index) / 4}\n`);
  await chooseFile(page, 'pump.csv', `time,flow\n${rows.join('')}`);
  await page.getByLabel('Cut into').selectOption('windows');
  await page.getByLabel('Window').fill('20');
  await pressKeys(page, 'Enter');
  await expect(getStatistic(page, 'Samples each')).toHaveText('20');
  await getButton(page, 'Create project').click();
  await pickSeries(page, '3');
  await pressKeys(page, 'u', '1');
  await goToScreen(page, 'Readers');
  await expect(page.getByText(/The file holds the values of 3 series.* makes [23]% of the recordings/)).toBeVisible();
  await page.getByLabel('Your colleague’s name').fill('Second reader');
  const assignmentPath = await downloadViaButton(page, 'Save 3 series to send');
  expect((await parseProjectBytes(readFileSync(assignmentPath))).recordings.values.length).toBeLessThanOrEqual(
    3 * 3 * 20,
  );

  const annotatorPage = await (await browser.newContext({ baseURL, serviceWorkers: 'block' })).newPage();
  await annotatorPage.goto('./');
  await chooseFilesViaButton(annotatorPage, 'Open a project or model file', assignmentPath);
  await expect(annotatorPage.getByRole('img', { name: 'Plot of the recording pump.csv' })).toBeVisible();
  await pressKeys(annotatorPage, 'n');
  await annotatorPage.getByRole('textbox', { name: 'Note' }).fill('valve <b>stuck</b>');
  await pressKeys(annotatorPage, 'Enter', '1', '1', '1');
  await chooseFilesViaButton(
    page,
    'Merge a returned file',
    await downloadViaButton(annotatorPage, 'Save the file to send back'),
  );
  await annotatorPage.context().close();

  await expect(page.getByText('Merged 3 labels and 1 note')).toBeVisible();
  await expectLabeled(page, 2);
  await getButton(page, 'Settle 1 disagreement').click();
  await expect(page.getByRole('region', { name: 'Focused series' })).toContainText(
    /You:Unsure.*Second reader:Class 1.*Second reader: valve <b>stuck<\/b>/,
  );
  await goToScreen(page, 'Export');
  expect(await downloadText(page, /^Only my labels/)).toContain('Second reader: valve <b>stuck</b>');
});
