import { writeTempFile } from '../test/support/files.ts';
import { goToStartPage } from './support/persistence-helpers.ts';
import { downloadText, expect, getButton, test } from './support/workbench.ts';

const getTrialCount = (page) => page.getByTestId('trials');

/** Starts two cheap pipelines at two budgets on a demo, which is 6 trials per seed. */
async function startRun(page, seeds) {
  await getButton(page, 'Remove auto').click();
  await page.getByLabel('Budgets').fill('5, 10');
  await page.getByLabel('Seeds').fill(seeds);
  await getButton(page, 'Run').click();
}

test.beforeEach(async ({ page }) => {
  await page.getByRole('link', { name: 'Lab' }).click();
  await page.getByLabel('Add a demo or a project').selectOption({ index: 1 });
});

test('the saved set-up of a demo opens, and replaces another run only after confirmation', async ({ page }) => {
  await startRun(page, '0');
  const setupPath = writeTempFile('setup.json', await downloadText(page, 'Save the set-up'));
  await page.getByLabel('Seeds').fill('0, 1');
  await getButton(page, 'Run').click();
  await expect(getTrialCount(page)).toHaveText('12 trials');
  const [dialog] = await Promise.all([
    page.waitForEvent('dialog', { timeout: 20_000 }),
    page.locator('input[type=file]').last().setInputFiles(setupPath),
  ]);
  await dialog.accept();
  await expect(getTrialCount(page)).toHaveText('6 trials');
});

test('a run is not replaced by a demo or by a second tab without confirmation', async ({ page, context }) => {
  const otherTab = await context.newPage();
  await otherTab.goto('./#/lab');
  await expect(otherTab.getByText('The Lab is open in another tab')).toBeVisible();
  await startRun(page, '0');
  await expect(getTrialCount(page)).toHaveText('6 trials');
  await goToStartPage(page);
  await expect(getTrialCount(otherTab)).toHaveText('6 trials');
  await otherTab.close();

  const questions = [];
  page.on('dialog', (dialog) => questions.push(dialog.message()) && dialog.dismiss());
  await page.getByRole('link', { name: 'Compare with random: Heartbeats' }).click();
  await expect(getTrialCount(page)).toHaveText('6 trials');
  expect(questions).toEqual([expect.stringContaining('the results of another run')]);
});

test('a cancelled run reports the seeds that it has run', async ({ page }) => {
  await startRun(page, '0, 1, ..., 499');
  await expect(getTrialCount(page)).toHaveText(/^\d{2,} of/);
  await getButton(page, 'Cancel').click();
  await expect(page.getByText(/kept apart, over [\d to]+ of 500 seeds/)).toBeVisible();
  await expect(page.getByRole('heading', { name: /over [\d to]+ of 500 runs/ })).toBeVisible();
  await page.getByRole('radio', { name: 'Table' }).check();
  await expect(page.getByRole('heading', { name: /over [\d to]+ of 500 seeds/ })).toBeVisible();
});
