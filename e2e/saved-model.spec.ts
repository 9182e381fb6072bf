import { writeTempFile } from '../test/support/files.ts';
import { chooseFilesViaButton } from './support/labeling-helpers.ts';
import {
  createRandomWalkCsv,
  downloadText,
  expect,
  expectLabeled,
  exportCsv,
  getButton,
  goToScreen,
  importFile,
  pressKeys,
  reloadWhenSaved,
  test,
} from './support/workbench.ts';

const getOutcomes = (csv) =>
  csv
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(',').slice(0, 4));

test('a model says when it holds signal values, and gives its training file the exported answers', async ({ page }) => {
  const csv = createRandomWalkCsv(60, 32);
  const warning = page.getByText('The model file holds');
  await importFile(page, 'walks.csv', csv);
  await goToScreen(page, 'Data');
  await getButton(page, 'Browse every series').click();
  await pressKeys(page, '1', '2', '1', '2', '1', '2');
  await expectLabeled(page, 6);
  await goToScreen(page, 'Apply');
  await expect(getButton(page, 'Save the model')).toBeVisible();
  await expect(warning).toHaveCount(0);

  await goToScreen(page, 'Train');
  await page.getByLabel('Model').selectOption('llgc');
  await page.getByLabel('Compare by').selectOption('raw');
  await getButton(page, /^Train on/).click();
  await expect(page.getByRole('definition').filter({ hasText: 'LLGC' })).toBeVisible();
  await goToScreen(page, 'Apply');
  await expect(warning).toContainText('the signal values of 6 labeled series, and of 54 unlabeled series');
  await reloadWhenSaved(page);
  await chooseFilesViaButton(page, 'Choose new files', writeTempFile('walks.csv', csv));
  const answers = await downloadText(page, 'Download the answers');
  expect(getOutcomes(answers)).toEqual(getOutcomes(await exportCsv(page)));
});
