import { ensurePredictions } from '../scripts/stored/workbench-results.ts';
import { formatCsvRows, parseCsvRows, runCli, writeTempFile } from '../test/support/files.ts';
import { generateRandomWalks } from '../test/support/pools.ts';
import { chooseFilesViaButton } from './support/labeling-helpers.ts';
import { saveProject } from './support/persistence-helpers.ts';
import {
  chooseFile,
  expect,
  expectLabeled,
  exportCsv,
  getButton,
  getFocusedId,
  goToScreen,
  pickSeries,
  pressKeys,
  test,
} from './support/workbench.ts';

function createRecording(seed) {
  const [values] = generateRandomWalks(1, 600, seed);
  return formatCsvRows([['time', 'x'], ...values.map((value, index) => [index / 10, value.toFixed(3)])]);
}

const createFile = (name, text) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });

async function commitField(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

test('a project with subjects and span labels gives the same results on the command line', async ({ page }) => {
  await chooseFile(page, 'ann-1.csv', createRecording(1));
  await page.getByLabel('Cut into').selectOption('windows');
  await commitField(page, 'Window', '20');
  await commitField(page, 'Subject pattern in the path', '^(\\w+)-');
  await getButton(page, 'Create project').click();
  await goToScreen(page, 'Data');
  await chooseFilesViaButton(page, 'Add files', [
    createFile('ann-2.csv', createRecording(2)),
    createFile('bob-1.csv', createRecording(3)),
  ]);
  await getButton(page, 'Add to the project').click();
  await expect(page.locator('.facts > div', { hasText: 'Subjects' }).locator('dd')).toHaveText('2');
  const spans = 'file,start,end,label\nann-1.csv,5,70,rest\nbob-1.csv,100,135,walk\n';
  await chooseFilesViaButton(page, 'Import labels', createFile('spans.csv', spans));
  await expectLabeled(page, 5);
  await goToScreen(page, 'Select');
  await pickSeries(page, '4');
  await pressKeys(page, '2', '1', 'u', '3');
  await ensurePredictions(page);
  const exported = await exportCsv(page);
  const path = writeTempFile('project.exemplar', (await saveProject(page)).buffer);

  expect(exported).toMatch(/^bob-1.csv:120-140,walk,imported,.*,bob$/m);
  expect(runCli('export', path).stdout).toBe(exported);
  await goToScreen(page, 'Select');
  await pickSeries(page, '4');
  await expect(getFocusedId(page)).toHaveText(parseCsvRows(runCli('select', path).stdout)[0][0]);
});
