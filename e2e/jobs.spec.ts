import { readFileSync } from 'node:fs';
import { formatCsvRows } from '../test/support/files.ts';
import { generateRandomWalks } from '../test/support/pools.ts';
import { getProjectLinks, goToStartPage, parseProjectBytes, saveProject } from './support/persistence-helpers.ts';
import {
  chooseFile,
  createRandomWalkCsv,
  expect,
  expectAccessible,
  getButton,
  goToScreen,
  importFile,
  openBatch,
  pickSeries,
  pressKeys,
  test,
} from './support/workbench.ts';
import { blockCalls, getJobRow, releaseCalls, waitForBlockedCalls } from './support/worker-calls.ts';

const SAVE_TITLE = 'Writing the project file';

async function openTrainScreen(page) {
  await openBatch(page);
  await pressKeys(page, '1', '2');
  await goToScreen(page, 'Train');
}

test('saves and training run side by side, and each has its own Cancel', async ({ page }) => {
  const downloads = [];
  page.on('download', (download) => downloads.push(download));
  await openTrainScreen(page);
  await blockCalls(page, 'writeProjectFile', 'train');
  await pressKeys(page, 'Control+s');
  await getButton(page, /^Train on/).click();
  await pressKeys(page, 'Control+s', 'Control+s');
  await waitForBlockedCalls(page, 4);
  await expect(getJobRow(page, SAVE_TITLE)).toHaveCount(3);
  await expect(getJobRow(page, 'Training')).toBeVisible();
  await expectAccessible(page);
  await getButton(getJobRow(page, SAVE_TITLE).first(), 'Cancel').dblclick({ delay: 50 });
  await expect(getJobRow(page, SAVE_TITLE)).toHaveCount(2);
  await releaseCalls(page);
  await expect(page.getByRole('progressbar', { name: /Training|Writing/ })).toHaveCount(0);
  await expect(page.getByText('Guessed', { exact: true })).toBeVisible();
  await expect.poll(() => downloads.length).toBe(2);
});

test('a save outlives its project, and training is cancelled with a notice', async ({ page }) => {
  await importFile(page, 'other.csv', createRandomWalkCsv(60, 30));
  await expect(page.getByLabel('How many will you label?')).toBeVisible();
  await goToStartPage(page);
  await openTrainScreen(page);
  await blockCalls(page, 'writeProjectFile', 'train');
  await getButton(page, /^Train on/).click();
  await pressKeys(page, 'Control+s');
  await waitForBlockedCalls(page, 2);
  await goToStartPage(page);
  await expect(page.getByText('Training was cancelled')).toBeVisible();
  await getProjectLinks(page).filter({ hasText: 'other' }).click();
  await goToScreen(page, 'Train');
  const [download] = await Promise.all([page.waitForEvent('download'), releaseCalls(page)]);
  expect((await parseProjectBytes(readFileSync(await download.path()))).project).toMatchObject({
    name: 'walks',
    labeledCount: 2,
  });
  await expect(page.getByText('There are no labels to learn from yet')).toBeVisible();
  await goToStartPage(page);
  await expect(getProjectLinks(page)).toHaveText([/^walks.*Backed up/, /^other.*No backup/]);
});

test('terminating the worker of a cancelled job does not fail the job queued behind it', async ({ page }) => {
  await openTrainScreen(page);
  await blockCalls(page, 'train');
  await getButton(page, /^Train on/).click();
  await waitForBlockedCalls(page, 1);
  await goToScreen(page, 'Review');
  await expect(getJobRow(page, 'Drawing the map')).toBeVisible();
  await getButton(getJobRow(page, 'Training'), 'Cancel').click();
  await expect(getJobRow(page, 'Drawing the map')).toBeHidden();
  await expect(page.locator('.found')).toBeVisible();
  await expect(page.getByRole('alert')).toBeHidden();
});

test('after an append, Label more uses the appended series', async ({ page }) => {
  await importFile(page, 'first.csv', createRandomWalkCsv(30, 40));
  await pickSeries(page, '4');
  await pressKeys(page, '1', '2', '1', '2');
  // The report replaces this text once the next round's model is computed.
  await expect(page.getByText('4 of 4 done')).toBeVisible();
  await expect(page.getByText('Batch 1 is done')).toBeHidden();
  await goToScreen(page, 'Data');
  await chooseFile(page, 'second.csv', formatCsvRows(generateRandomWalks(30, 40, 7)));
  await getButton(page, /^Add /).click();
  await goToScreen(page, 'Label');
  await getButton(page, 'Label more').click();
  await expect(page.getByRole('listbox', { name: 'Batch 2' })).toBeVisible();
  await goToScreen(page, 'Train');
  await expect(page.getByText('Guessed', { exact: true })).toBeVisible();
  await expect(page.getByText('older than your labels')).toBeHidden();
  const { batches } = await parseProjectBytes((await saveProject(page)).buffer);
  expect(batches[1].spans.recording).toContainEqual(expect.stringMatching(/^second\.csv:/));
});

test('a group that is computed after its screen has closed does not open in another project', async ({ page }) => {
  await importFile(page, 'other.csv', createRandomWalkCsv(60, 30));
  await pickSeries(page, '5');
  await goToStartPage(page);
  await openBatch(page);
  await blockCalls(page, 'group');
  await pressKeys(page, 'g');
  await waitForBlockedCalls(page, 1);
  await goToScreen(page, 'Data');
  await releaseCalls(page);
  await expect(page.getByRole('progressbar', { name: 'Gathering the group', includeHidden: true })).toHaveCount(0);
  await goToStartPage(page);
  await getProjectLinks(page).filter({ hasText: 'other' }).click();
  await expect(page.getByText('0 of 5 done')).toBeVisible();
  await expect(page.getByRole('dialog')).toBeHidden();
});
