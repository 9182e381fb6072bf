import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { formatCsvRows } from '../../test/support/files.ts';
import { generateRandomWalks } from '../../test/support/pools.ts';

export { expect };

/** Returns an array that collects uncaught errors, CSP violations, and requests to URLs outside `appUrl`. */
export function collectPageErrors(page, appUrl) {
  const errors = [];
  // CSP tests put `/refused/` in the URLs that they expect to be blocked.
  const recordError = (errorText) => errorText.includes('/refused/') || errors.push(errorText);
  page.on('pageerror', (error) => recordError(error.message));
  page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && recordError(message.text()));
  page.on(
    'request',
    (request) =>
      [appUrl, 'blob:', 'data:'].some((prefix) => request.url().startsWith(prefix)) || recordError(request.url()),
  );
  return errors;
}

/** Opens the start page, and fails the test if `collectPageErrors` records anything. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const errors = collectPageErrors(page, baseURL);
    await page.goto('./');
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const getButton = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });
export const goToScreen = (page, screen) =>
  page.getByRole('navigation').getByRole('link', { name: screen, exact: true }).click();
export const getCards = (page) => page.getByRole('listbox').getByRole('option');
export const getFocusedId = (page) => page.getByTestId('focused-id');
export const expectSaved = (page) => expect(page.getByTestId('save-state')).toHaveText('Saved');
export const expectLabeled = (page, count) =>
  expect(page.locator('.labeled-count')).toHaveText(new RegExp(`^${count} of [\\d,]+ labeled`));

export const createRandomWalkCsv = (count, length) =>
  formatCsvRows(generateRandomWalks(count, length).map((row) => row.map((value) => value.toFixed(3))));

export function chooseFile(page, name, text) {
  return page
    .locator('input[type=file]')
    .first()
    .setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });
}

export async function importFile(page, name, text) {
  await chooseFile(page, name, text);
  await getButton(page, 'Create project').click();
}

export async function pickSeries(page, budget) {
  await page.getByLabel('How many will you label?').fill(budget);
  await getButton(page, /^Pick [\d,]+ series/).click();
  await expect(page.getByRole('listbox')).toBeVisible();
}

/** Creates a project of 60 random walks, and opens a batch of 12. */
export async function openBatch(page) {
  await importFile(page, 'walks.csv', createRandomWalkCsv(60, 40));
  await pickSeries(page, '12');
}

export async function pressKeys(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function reloadWhenSaved(page) {
  await expectSaved(page);
  await page.reload();
  await expectSaved(page);
}

export async function downloadText(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), getButton(page, name).click()]);
  return readFileSync(await download.path(), 'utf8');
}

export async function exportCsv(page) {
  await goToScreen(page, 'Export');
  return downloadText(page, 'Download CSV');
}

/** Asserts that the page has no axe violations and no horizontal overflow. */
export async function expectAccessible(page) {
  // The page has no frames, so axe needs no second page to gather its results in.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
}

/** Waits for the running worker called `name`, which is `engine` or `helper`. */
export async function waitForWorker(page, name) {
  const matchWorker = (worker) =>
    worker
      .evaluate((expectedName) => self.name === expectedName, name)
      .then(
        (isMatch) => isMatch && worker,
        () => false,
      );
  let foundWorker = null;
  await expect(async () => {
    foundWorker = (await Promise.all(page.workers().map(matchWorker))).findLast(Boolean);
    expect(foundWorker, `a worker named ${name}`).toBeTruthy();
  }).toPass({ timeout: 20_000 });
  return foundWorker;
}
