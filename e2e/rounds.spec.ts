import { formatCsvRows, parseCsvRows, runCli, writeTempFile } from '../test/support/files.ts';
import { generateRandomWalks } from '../test/support/pools.ts';
import {
  createRandomWalkCsv,
  downloadText,
  expect,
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

const rows = generateRandomWalks(200, 6);
const trueClasses = rows.map((row) => (row[1] + row[4] > 0 ? '1' : '2'));
const libsvm = rows
  .map(
    (row, item) => `${trueClasses[item]} ${row.map((value, index) => `${index + 1}:${value.toFixed(3)}`).join(' ')}\n`,
  )
  .join('');
const file = writeTempFile('table', libsvm);

async function labelBatch(page, batchNumber, batchSize) {
  await expect(page.getByRole('listbox', { name: `Batch ${batchNumber}` })).toBeVisible();
  for (let i = 0; i < batchSize; i++)
    await pressKeys(page, trueClasses[Number(await getFocusedId(page).textContent()) - 1]);
}

test('a feature table is labeled in rounds, and the command line gets the same rounds and model from the labels', async ({
  page,
}) => {
  const methodFlags = ['--model', 'svm-lrt'];
  await page.locator('input[type=file]').first().setInputFiles(file);
  await expect(page.getByText('Features', { exact: true })).toBeVisible();
  await getButton(page, 'Create project').click();
  await expect(page.getByLabel('Compare by').getByRole('option', { name: /shape is only for series/ })).toBeDisabled();
  await pickSeries(page, '12');
  await labelBatch(page, 1, 12);
  await goToScreen(page, 'Select');
  await page.getByLabel('Selector').selectOption('margin');
  await page.getByLabel('Model').selectOption('svm-lrt');
  await goToScreen(page, 'Label');
  await page.getByLabel('How many more').selectOption('5');
  await getButton(page, 'Label more').click();
  await labelBatch(page, 2, 5);
  await expect(page.getByText(/This round changed \d+ of 183 guesses and found no new class/)).toBeVisible();

  await goToScreen(page, 'Export');
  const labels = writeTempFile('labels.csv', await downloadText(page, /^Only my labels/));
  await goToScreen(page, 'Label');
  await pressKeys(page, 'm');
  await expect(page.getByRole('listbox', { name: 'Batch 3' })).toBeVisible();
  const nextSelection = runCli(
    'select',
    file,
    '--budget',
    5,
    '--selector',
    'margin',
    '--labels',
    labels,
    ...methodFlags,
  );
  expect(await getCards(page).evaluateAll((elements) => elements.map((card) => card.title))).toEqual(
    parseCsvRows(nextSelection.stdout).map(([id]) => id),
  );
  expect(nextSelection.stderr).toContain('This round changed');

  await pressKeys(page, '1', 'Control+z');
  await reloadWhenSaved(page);
  await goToScreen(page, 'Train');
  await getButton(page, /^Train on/).click();
  await expect(page.getByRole('img', { name: 'What each round changed' })).toBeVisible();
  await page.getByRole('radio', { name: 'Values' }).check();
  expect(await downloadText(page, /^Save as SVG: The labeled series/)).toContain('After P');
  expect(await exportCsv(page)).toBe(runCli('predict', file, '--labels', labels, ...methodFlags).stdout);
});

test('the next round is precomputed, and with one class it reports falling back to coverage', async ({ page }) => {
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.path?.[0] === 'select') window.selections = (window.selections ?? 0) + 1;
      return postMessage.call(this, message, ...rest);
    };
  });
  await page.reload();
  await openBatch(page);
  await pressKeys(page, 'Control+a', '1');
  await expect(page.getByText('Only one class is labeled so far')).toBeVisible();
  await expect.poll(() => page.evaluate(() => window.selections)).toBe(2);
  await getButton(page, 'Label more').click();
  await expect(page.getByText('0 of 10 done')).toBeVisible();
  await expect(page.getByText(/Only one class is labeled.*cover the data/)).toBeVisible();
  expect(await page.evaluate(() => window.selections)).toBe(2);
});

test('the Lab shows error against round for the four methods, with statistics over the runs', async ({ page }) => {
  await page.getByRole('link', { name: 'Lab', exact: true }).click();
  await page.locator('input[type=file]').first().setInputFiles(file);
  await page.getByLabel('Use a preset').selectOption({ label: 'The SVM paper’s four methods' });
  await page.getByLabel('Budgets').fill('10, 15, ..., 30');
  await getButton(page, 'Run').click();
  await expect(page.getByTestId('trials')).toHaveText('120 trials');
  const statistics = page.getByRole('region', { name: 'Error with 30 labels, over 5 runs' });
  await expect(statistics.getByRole('row')).toHaveText([
    /MeanStandard deviationMaximumMinimum/,
    ...Array(4).fill(/(0\.\d{4}){4}/),
  ]);
  const svg = await downloadText(page, /^Save as SVG/);
  for (const text of ['>Round<', '>Error<']) expect(svg).toContain(text);
  const setup = writeTempFile('setup.json', await downloadText(page, 'Save the set-up'));
  expect(await downloadText(page, 'Results as CSV')).toBe(
    runCli('simulate', file, '--setup', setup, '--table', 'runs').stdout,
  );
});

test('Auto is the default, the paper’s advice is one click away, and features are not recomputed after a reload', async ({
  page,
}) => {
  await openBatch(page);
  const labeledIds = await getCards(page).evaluateAll((elements) => elements.map((card) => card.title));
  await pressKeys(page, ...'111111222222');
  const countCachedFeatures = () =>
    page.evaluate(async () => {
      const waitForRequest = (request) =>
        new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
      const keys = await waitForRequest(
        (await waitForRequest(indexedDB.open('exemplar'))).transaction('caches').objectStore('caches').getAllKeys(),
      );
      return keys.filter(([, name]) => name === 'features').length;
    });
  await expect.poll(countCachedFeatures).toBe(1);
  await page.addInitScript(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      window.wasRecomputed ||= key?.[1] === 'features';
      return put.call(this, value, key);
    };
  });
  await reloadWhenSaved(page);
  await getButton(page, 'Label the rest').click();
  await expect(page.getByText('Compared by')).toBeVisible();
  expect(await page.evaluate(() => window.wasRecomputed)).toBe(false);

  const series = writeTempFile('walks.csv', createRandomWalkCsv(60, 40));
  const labels = writeTempFile(
    'labels.csv',
    formatCsvRows([['id', 'label'], ...labeledIds.map((id, i) => [id, `Class ${i < 6 ? 1 : 2}`])]),
  );
  expect(await exportCsv(page)).toBe(runCli('predict', series, '--labels', labels).stdout);
  await goToScreen(page, 'Train');
  await page.getByRole('radio', { name: 'The paper’s advice' }).check();
  await expect(page.getByLabel('Model')).toHaveValue('1nn');
  await expect(page.getByText('other methods, settings or seed')).toBeVisible();
  await goToScreen(page, 'Select');
  await expect(page.getByLabel('Selector')).toHaveValue('ward');
});
