import { formatCsvRows, parseCsvRows } from '../test/support/files.ts';
import { generateRandomWalks } from '../test/support/pools.ts';
import {
  chooseFile,
  downloadText,
  expect,
  expectSaved,
  exportCsv,
  getButton,
  goToScreen,
  pickSeries,
  pressKeys,
  reloadWhenSaved,
  test,
} from './support/workbench.ts';

const sampleNames = Array.from({ length: 20 }, (_, index) => `t${index}`);

async function typeChoice(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.getByLabel(label).press('Enter');
}

async function addFile(page, name, text) {
  await goToScreen(page, 'Data');
  await chooseFile(page, name, text);
  await getButton(page, 'Add to the project').click();
  await expect(page.getByText(/^Added \d+ series/)).toBeVisible();
}

/** Leaves the stored project with only the options that the released version wrote. */
function removeNewOptionFields(page) {
  return page.evaluate(async () => {
    const getResult = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await getResult(indexedDB.open('exemplar'));
    const store = database.transaction('projects', 'readwrite').objectStore('projects');
    const [project] = await getResult(store.getAll());
    const { schema, fileHashes, classUse, ...readOptions } = project.readOptions;
    store.put({ ...project, readOptions });
    await new Promise((resolve) => store.transaction.addEventListener('complete', resolve));
    database.close();
  });
}

for (const isReleased of [false, true])
  test(`tables added to a ${isReleased ? 'released' : 'new'} project keep their rows, ids and starting labels`, async ({
    page,
  }) => {
    const createRows = (seed, firstId) =>
      generateRandomWalks(4, 20, seed).map((row, index) => [`0${firstId + index}`, ['good', 'bad'][index % 2], ...row]);
    const header = ['Probe', 'label', ...sampleNames];
    await chooseFile(page, 'march.csv', `March\n${formatCsvRows([header, ...createRows(1, 10)])}`);
    await typeChoice(page, 'Lines to skip', '0');
    await typeChoice(page, 'Lines to skip', '1');
    await page.getByLabel('Id column').selectOption('1');
    await page.getByLabel('Use the classes as').selectOption('labels');
    await getButton(page, 'Create project').click();
    await expectSaved(page);
    if (isReleased) await removeNewOptionFields(page);
    await reloadWhenSaved(page);

    await addFile(page, 'bare.csv', formatCsvRows(createRows(2, 20)));
    const dated = createRows(3, 10).map((row, index) => [`2026-04-1${index}`, ...row]);
    await addFile(page, 'restart.csv', formatCsvRows([['Datum', ...header], ...dated]));

    const csv = await exportCsv(page);
    const columns = csv.split(/\r?\n/)[0].replace('\uFEFF', '').split(',');
    const rows = parseCsvRows(csv.replaceAll('\r', '')).map((row) =>
      Object.fromEntries(row.map((cell, index) => [columns[index], cell])),
    );
    expect(rows.map(({ source }) => source)).toEqual(Array(12).fill('imported'));
    expect(rows[4]).toMatchObject({ id: '020', label: 'good' });
    expect(rows[0]).toMatchObject({ id: '010', original_id: '010' });
    expect(rows[9]).toMatchObject({ id: 'restart.csv:011', label: 'bad', file: 'restart.csv', original_id: '011' });
  });

test('a typed rate yields to the next file’s time column, on Add files and on Apply', async ({ page }) => {
  const writeLog = (seed, rate?) =>
    formatCsvRows([
      rate ? ['time', 'x'] : ['x'],
      ...generateRandomWalks(1, 1200, seed)[0].map((value, index) => (rate ? [index / rate, value] : [value])),
    ]);
  await chooseFile(page, 'first.csv', writeLog(1));
  await page.getByLabel('Cut into').selectOption('windows');
  await typeChoice(page, 'Window', '100');
  await typeChoice(page, 'Samples a second', '50');
  await expect(page.locator('.preview')).toContainText('50 Hz');
  await getButton(page, 'Create project').click();
  await addFile(page, 'second.csv', writeLog(2, 100));
  await expect(page.getByText(/^Added 6 series/)).toBeVisible();

  await goToScreen(page, 'Select');
  await pickSeries(page, '4');
  await pressKeys(page, '1', '2', '1', '2');
  await goToScreen(page, 'Apply');
  const getFirstId = async () => parseCsvRows(await downloadText(page, 'Download the answers'))[0][0];
  await expect(getButton(page, 'Choose new files')).toBeVisible();
  await chooseFile(page, 'third.csv', writeLog(3));
  await page.getByText('If the new files differ').click();
  await typeChoice(page, 'Their rate, in Hz', '25');
  await expect(page.getByText(/Converted from 25 Hz/)).toBeVisible();
  expect(await getFirstId()).toBe('third.csv:0-50');
  await chooseFile(page, 'fourth.csv', writeLog(4, 100));
  await expect(page.getByText(/fourth.csv: It gives its rate as 100 Hz/)).toBeVisible();
  expect(await getFirstId()).toBe('fourth.csv:0-200');
  await expect(page.getByLabel('Their rate, in Hz')).toHaveValue('');
});
