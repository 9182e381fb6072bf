import { readFileSync } from 'node:fs';
import { formatCsvRows, runCli, writeTempFile } from '../test/support/files.ts';
import { generateRandomWalks } from '../test/support/pools.ts';
import { createRandomWalkCsv, downloadText, expect, getButton, importFile, test } from './support/workbench.ts';

const getTrialCounter = (page) => page.getByTestId('trials');
const expectFinished = (page) => expect(getTrialCounter(page)).toHaveText(/^[\d,]+ trials$/, { timeout: 90_000 });
const createLabeledCsv = (count, seed) =>
  formatCsvRows(
    generateRandomWalks(count, 20, seed).map((row) => [row[19] > 0 ? 1 : 2, ...row.map((value) => value.toFixed(3))]),
  );

async function addPipeline(page, selector) {
  await getButton(page, 'Add a pipeline').click();
  await page.getByLabel('Selector').selectOption(selector);
  await getButton(page, 'Save').click();
}

test('one click compares with random, and the command line repeats the saved set-up exactly', async ({ page }) => {
  await page.getByRole('link', { name: 'Compare with random: Heartbeats' }).click();
  await expectFinished(page);
  await expect(page.getByText(/random needs [\d.]+ times as many/).first()).toBeVisible();

  const svg = await downloadText(page, /^Save as SVG/);
  for (const text of ['<svg', 'All labels', 'Share of the pool labeled', '>Labels<', '<polygon'])
    expect(svg).toContain(text);
  const [png] = await Promise.all([page.waitForEvent('download'), getButton(page, /^Save as PNG/).click()]);
  expect(
    readFileSync(await png.path())
      .subarray(1, 4)
      .toString(),
  ).toBe('PNG');

  const setup = writeTempFile('setup.json', await downloadText(page, 'Save the set-up'));
  expect(await downloadText(page, 'Results as CSV')).toBe(
    runCli('simulate', '--setup', setup, '--table', 'runs').stdout,
  );
});

test('files with test splits are compared in a table, in pairs and by rank, and a set-up opens again', async ({
  page,
}) => {
  await page.getByRole('link', { name: 'Lab' }).click();
  const files = ['A_TEST', 'A_TRAIN', '<i>B&amp;_TRAIN'].map((name, seed) => ({
    name: `${name}.csv`,
    mimeType: 'text/csv',
    buffer: Buffer.from(createLabeledCsv(60, seed)),
  }));
  await page.locator('input[type=file]').first().setInputFiles(files);
  await expect(page.getByText('Test split', { exact: true })).toHaveCount(1);
  await addPipeline(page, 'degree');
  await getButton(page, 'Run').click();
  await expectFinished(page);

  await page.getByRole('radio', { name: 'Table' }).check();
  await expect(page.getByRole('rowheader')).toHaveText(['A', '<i>B&amp;', 'Mean', 'Wins against random']);
  const table = await page.getByRole('table').textContent();
  const setup = writeTempFile('setup.json', await downloadText(page, 'Save the set-up'));
  await page.getByRole('radio', { name: 'Pairs' }).check();
  await expect(page.getByText(/Of 2 data sets, .* is ahead on/)).toBeVisible();
  await page.getByRole('radio', { name: 'Ranks' }).check();
  await expect(page.getByText(/Friedman test: χ² = \d/)).toBeVisible();
  expect(await downloadText(page, /^Save as SVG/)).toContain('Critical difference');

  await getButton(page, /^Remove degree/).click();
  await page.getByLabel('Budgets').fill('5');
  await getButton(page, 'Run').click();
  await page.getByRole('radio', { name: 'Table' }).check();
  await expect(page.getByRole('table')).not.toContainText('degree');
  await expectFinished(page);
  page.once('dialog', (dialog) => dialog.accept());
  await page.locator('input[type=file]').last().setInputFiles(setup);
  await expect(page.getByRole('table')).toHaveText(table);
});

test('a run reports partial results, continues after a reload, and can be stopped and resumed', async ({ page }) => {
  await page.getByRole('link', { name: 'Lab' }).click();
  await page.getByLabel('Add a demo or a project').selectOption({ index: 1 });
  // Auto reports a whole curve at a time, which would make the waits below depend on the machine's speed.
  await getButton(page, 'Remove auto').click();
  await page.getByLabel('Seeds').fill('0, 1, ..., 499');
  await getButton(page, 'Run').click();
  const getCompletedCount = async () =>
    Number.parseInt((await getTrialCounter(page).textContent()).replaceAll(',', ''), 10);
  await expect.poll(getCompletedCount).toBeGreaterThan(60);
  await page.reload();
  const countAfterReload = await getCompletedCount();
  expect(countAfterReload).toBeGreaterThan(0);
  await expect.poll(getCompletedCount).toBeGreaterThan(countAfterReload);

  await getButton(page, 'Cancel').click();
  await expect(page.getByText('these results are partial')).toBeVisible();
  await page.reload();
  const countAfterStop = await getCompletedCount();
  await getButton(page, 'Go on').click();
  await expect.poll(getCompletedCount).toBeGreaterThan(countAfterStop);
});

test('the Select screen explains the selection, and disables incompatible methods', async ({ page }) => {
  await importFile(page, 'walks.csv', createRandomWalkCsv(150, 30));
  await page.getByLabel('Compare by').selectOption('raw');
  await page.getByLabel('Selector').selectOption('ward');
  await page.getByLabel('How many will you label?').fill('9');
  await expect(page.getByRole('img', { name: 'Coverage against budget' })).toBeVisible();
  await expect.poll(() => downloadText(page, /^Save as SVG: Ward/)).toContain('Cut into 9 groups');
  await expect(
    page.getByLabel('Distance', { exact: true }).getByRole('option', { name: /ward averages series/ }),
  ).toBeDisabled();
  await page.getByLabel('Selector').selectOption('density-peaks');
  await page.getByLabel('Distance', { exact: true }).selectOption('dtw');
  await expect(page.getByRole('img', { name: 'Decision graph' })).toBeVisible();
  await getButton(page, 'Pick 9 series').click();
  await expect(page.getByText('0 of 9 done')).toBeVisible();
});

test('a method that needs too much memory is rejected before it starts', async ({ page }) => {
  await importFile(page, 'many.csv', createRandomWalkCsv(10_000, 12));
  await page.getByLabel('Compare by').selectOption('raw');
  await page.getByLabel('Selector').selectOption('pagerank');
  await page.getByText('Settings').click();
  await page.getByLabel('Graph', { exact: true }).selectOption('full');
  await expect(page.getByRole('alert')).toContainText(/GB of memory.*pagerank with its default settings/);
  await expect(getButton(page, /^Pick/)).toBeDisabled();
});
