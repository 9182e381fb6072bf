import { parseCsvRows, runCli, writeTempFile } from '../test/support/files.ts';
import { generateRandomWalks } from '../test/support/pools.ts';
import {
  chooseFile,
  expect,
  getButton,
  getFocusedId,
  goToScreen,
  pickSeries,
  reloadWhenSaved,
  test,
} from './support/workbench.ts';

function createRecordingCsv(header, frequency) {
  const rows = Array.from({ length: 60 }, (_, index) => [index / 10, Math.sin(index * frequency), index * frequency]);
  return [`time,${header}`, ...rows].join('\n');
}

test('channels of different names are pooled or added only as the user chooses', async ({ page }) => {
  const files = Object.entries({ 'a.csv': 'MLII,V1', 'b.csv': 'V5,MLII' }).map(([name, header], index) => ({
    name,
    mimeType: 'text/csv',
    buffer: Buffer.from(createRecordingCsv(header, 1 + index)),
  }));
  await page.locator('input[type=file]').first().setInputFiles(files);
  await expect(page.getByText('The files have different channels')).toBeVisible();
  await getButton(page, 'Keep only MLII').click();
  await getButton(page, 'Create project').click();

  await goToScreen(page, 'Data');
  await chooseFile(page, 'c.csv', createRecordingCsv('V5,V2', 3));
  await page.getByLabel('Channels to keep').fill('V5');
  await page.getByLabel('Channels to keep').press('Enter');
  await expect(page.getByText('give "MLII|V5" as the channels to keep')).toBeVisible();
  await page.getByLabel('Channels to keep').fill('MLII|V5');
  await page.getByLabel('Channels to keep').press('Enter');
  await getButton(page, 'Add to the project').click();
  await expect(page.getByText(/^Added 1 series/)).toBeVisible();
});

test('the model’s channels are chosen beside the representation, and survive a preset and a reload', async ({
  page,
}) => {
  const walks = generateRandomWalks(60, 24);
  const rows = Array.from({ length: 20 }, (_, item) => walks.slice(3 * item, 3 * item + 3).join(':'));
  const text = `@classLabel false\n@data\n${rows.join('\n')}\n`;
  await chooseFile(page, 'pool.ts', text);
  await getButton(page, 'Create project').click();
  await goToScreen(page, 'Select');
  await page.getByText('Model’s channels: all').click();
  await page.getByRole('checkbox', { name: 'Channel 1' }).uncheck();
  await page.getByRole('checkbox', { name: 'Channel 3' }).uncheck();
  await expect(page.getByRole('checkbox', { name: 'Channel 2' })).toBeDisabled();
  await page.getByRole('radio', { name: 'The paper’s advice' }).check();
  await reloadWhenSaved(page);
  await expect(page.getByText('Model’s channels: 1 of 3')).toBeVisible();

  await pickSeries(page, '1');
  const flags = ['--budget', 1, '--selector', 'ward', '--representation', 'raw', '--model-channels', 2];
  const [[id]] = parseCsvRows(runCli('select', writeTempFile('pool.ts', text), ...flags).stdout);
  await expect(getFocusedId(page)).toHaveText(id);
});

test('windows that Auto could not take are refused in the preview, and a longer step is accepted', async ({ page }) => {
  const channelCount = 512;
  const sampleCount = 65_000;
  const header = `{'descr': '|i1', 'fortran_order': False, 'shape': (2, ${channelCount}, ${sampleCount}), }`;
  const prefix = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, 'latin1');
  const path = writeTempFile(
    'wide.npy',
    Buffer.concat([prefix, Buffer.alloc(2 * channelCount * sampleCount, 'signal')]),
  );
  await page.locator('input[type=file]').first().setInputFiles(path);
  await page.getByLabel('Cut into').selectOption('windows');
  async function enterText(label, text) {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.getByLabel(label, { exact: true }).press('Enter');
  }
  await enterText('Window', '64');
  await enterText('Step', '1');
  await expect(page.getByText(/Auto would need about .* take a longer step/)).toBeVisible();
  await expect(getButton(page, 'Create project')).toBeDisabled();
  await enterText('Step', '30000');
  await expect(getButton(page, 'Create project')).toBeEnabled();
});
