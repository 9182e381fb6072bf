import { parseCsvRows } from '../../test/support/files.ts';
import { clickRetry, goToStartPage } from '../support/persistence-helpers.ts';
import {
  chooseFile,
  createRandomWalkCsv,
  expect,
  expectLabeled,
  expectSaved,
  exportCsv,
  getButton,
  importFile,
  openBatch,
  pickSeries,
  pressKeys,
  reloadWhenSaved,
  test,
} from '../support/workbench.ts';

const findStatistic = (page, name) => page.locator('.facts > div').filter({ hasText: name }).getByRole('definition');

test('an invalid file is reported with its cell, and creates no project', async ({ page }) => {
  await chooseFile(page, 'bad.csv', 'id,t0,t1\na,1,2\nb,3,oops\nc,5,6\n');
  await expect(page.getByRole('alert')).toContainText(/line 3.*oops|oops.*line 3/i);
  await expect(getButton(page, 'Create project')).toBeDisabled();
  await getButton(page, 'Cancel').click();
  await page.reload();
  await expect(page.getByText('Try a demo')).toBeVisible();
  await expect(page.getByText('Your projects')).toBeHidden();
});

test('a dropped file is previewed, corrected, and starts with its own labels', async ({ page }) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['id;grade;t0;t1;t2\nx;1;1,5;2;3\ny;;4;;6\nz;2;7;8\n'], 'graded.csv'));
    return transfer;
  });
  await page.getByText('Drop files or a folder here').dispatchEvent('drop', { dataTransfer });
  await expect(page.getByLabel('Separator')).toHaveValue('semicolon');
  await expect(page.getByRole('img', { name: 'Plot of the first series' })).toBeVisible();
  await page.getByLabel('Class column').selectOption('2');
  await expect(findStatistic(page, 'Samples each')).toHaveText('2 to 3');
  await expect(findStatistic(page, 'Missing samples')).toHaveText('1');
  await page.getByLabel('Use the classes as').selectOption('labels');
  await getButton(page, 'Create project').click();
  await expectLabeled(page, 2);
  expect(await exportCsv(page)).toBe('id,label,source,confidence\nx,1,imported,1\ny,,,\nz,2,imported,1\n');
});

test('projects are listed, renamed, reopened where they were left, and deleted', async ({ page }) => {
  await openBatch(page);
  await pressKeys(page, '1');
  await goToStartPage(page);
  await getButton(page, 'Rename walks').click();
  await page.getByLabel('Name', { exact: true }).fill('<i>Trap 4</i>');
  await pressKeys(page, 'Enter');
  await page.getByRole('link', { name: /<i>Trap 4<\/i>.*1 of 60 labeled/ }).click();
  await expect(page.getByRole('listbox', { name: 'Batch 1' })).toBeVisible();
  const url = page.url();
  await goToStartPage(page);
  await getButton(page, /^Delete <i>/).click();
  await expect(page.getByText('Your projects')).toBeHidden();
  await page.goto(url);
  await expect(page.getByText('not in this browser')).toBeVisible();
});

test('"Saved" waits for the commit', async ({ page }) => {
  await openBatch(page);
  await expectSaved(page);
  // A transaction that keeps issuing requests blocks all later transactions on the `log` store.
  await page.evaluate(async () => {
    const openRequest = indexedDB.open('exemplar');
    await new Promise((resolve) => openRequest.addEventListener('success', resolve));
    const log = openRequest.result.transaction('log', 'readwrite').objectStore('log');
    const keepTransactionOpen = () => window.released || log.count().addEventListener('success', keepTransactionOpen);
    keepTransactionOpen();
  });
  await pressKeys(page, '1', '2');
  await expectLabeled(page, 2);
  await page.waitForTimeout(300);
  await expect(page.getByTestId('save-state')).toHaveText('Saving');
  await page.evaluate(() => Object.assign(window, { released: true }).released);
  await reloadWhenSaved(page);
  await expectLabeled(page, 2);
});

test('labels that cannot be written are kept, and saved once storage works again', async ({ page }) => {
  await openBatch(page);
  await page.evaluate(() => {
    const { add } = IDBObjectStore.prototype;
    window.restoreStorage = () => Object.assign(IDBObjectStore.prototype, { add }) && true;
    IDBObjectStore.prototype.add = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  });
  await pressKeys(page, '1', '2', '1');
  await expect(page.getByRole('alert')).toContainText('storage is full');
  await expect(page.getByTestId('save-state')).toHaveText('Not saved');
  expect(parseCsvRows(await exportCsv(page)).filter(([, label]) => label)).toHaveLength(3);
  await page.evaluate(() => window.restoreStorage());
  await clickRetry(page);
  await reloadWhenSaved(page);
  await expectLabeled(page, 3);
});

test('a second tab waits for the first, then has its labels', async ({ page, context }) => {
  await openBatch(page);
  const secondPage = await context.newPage();
  await secondPage.goto(page.url());
  await expect(secondPage.getByText('open in another tab')).toBeVisible();
  await pressKeys(page, '1', '1');
  await expectSaved(page);
  await page.close();
  await expectLabeled(secondPage, 2);
});

test('a long job shows progress, can be cancelled, and runs again', async ({ page }) => {
  await importFile(page, 'many.csv', createRandomWalkCsv(60_000, 48));
  await page.getByLabel('Selector').selectOption('ward');
  await page.getByLabel('Compare by').selectOption('raw');
  await getButton(page, /^Pick [\d,]+ series/).click();
  await expect(page.getByRole('progressbar', { name: 'Picking' })).not.toHaveAttribute('value', '0');
  await getButton(page, 'Cancel').click();
  await page.getByLabel('Selector').selectOption('random');
  await pickSeries(page, '10');
  await pressKeys(page, '1', '2');

  await page.getByRole('link', { name: 'Train' }).click();
  await page.getByLabel('Model').selectOption('self-training');
  await getButton(page, /^Train on/).click();
  await expect(page.getByRole('progressbar', { name: 'Training' })).not.toHaveAttribute('value', '0');
  await getButton(page, 'Cancel').click();
  await page.getByLabel('Model').selectOption('1nn');
  await getButton(page, /^Train on/).click();
  await expect(findStatistic(page, 'Guessed')).toHaveText('59,998');
});
