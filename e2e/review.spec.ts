import { pathToFileURL } from 'node:url';
import { formatCsvRows, parseCsvRows, runCli, writeTempFile } from '../test/support/files.ts';
import { generateRandomWalks } from '../test/support/pools.ts';
import {
  answerChecks,
  chooseFilesViaButton,
  downloadViaButton,
  getStatistic,
  startAudit,
  trainAndWait,
} from './support/labeling-helpers.ts';
import {
  downloadText,
  expect,
  expectAccessible,
  expectLabeled,
  exportCsv,
  getButton,
  getCards,
  getFocusedId,
  goToScreen,
  importFile,
  pickSeries,
  pressKeys,
  reloadWhenSaved,
  test,
} from './support/workbench.ts';

const SERIES_COUNT = 600;
const RARE_IDS = [101, 302, 503];
/** Returns a series' class key: 1 to 3 by its family, or 4 for the rare class. */
const getClassKey = (id) => (RARE_IDS.includes(Number(id)) ? '4' : `${1 + ((id - 1) % 3)}`);
const createWavesCsv = (count, seed) =>
  formatCsvRows(
    generateRandomWalks(count, 48, seed).map((noise, i) =>
      noise.map((value, index) =>
        (
          0.15 * value +
          (RARE_IDS.includes(i + 1) ? 9 * (index % 7 === 0) : 5 * Math.sin((index * ((i % 3) + 1)) / 5))
        ).toFixed(3),
      ),
    ),
  );

/** Creates a project with the first 18 series labeled. The series `mislabeledId` gets a wrong label. */
async function createLabeledProject(page, mislabeledId?) {
  await importFile(page, 'waves.csv', createWavesCsv(SERIES_COUNT, 1));
  await goToScreen(page, 'Data');
  await getButton(page, 'Browse every series').click();
  for (let id = 1; id <= 18; id++) await pressKeys(page, getClassKey(id + (id === mislabeledId)));
  await expectLabeled(page, 18);
}

async function openReviewTab(page, name) {
  await goToScreen(page, 'Review');
  await page.getByRole('radio', { name }).check();
}

const getCardIds = (page) => getCards(page).evaluateAll((elements) => elements.map(({ title }) => title));

/** Returns the count and the bounding box, in page coordinates, of the map's pixels of one colour. */
function findColorBounds(map, [red, green, blue]) {
  return map.evaluate(
    (canvas, expectedColor) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      const { left, top } = canvas.getBoundingClientRect();
      const [xs, ys] = [[], []];
      for (let index = 0; index < data.length / 4; index++) {
        if (expectedColor.some((component, i) => Math.abs(data[4 * index + i] - component) > 12)) continue;
        xs.push(left + (index % canvas.width));
        ys.push(top + Math.floor(index / canvas.width));
      }
      const getRange = (values) => [
        values.reduce((a, b) => Math.min(a, b), 1e9),
        values.reduce((a, b) => Math.max(a, b), 0),
      ];
      return { count: xs.length, x: getRange(xs), y: getRange(ys), first: [xs[0], ys[0]] };
    },
    [red, green, blue],
  );
}

test('the map shows a series on hover, and a lasso opens a family that is labeled as a group', async ({ page }) => {
  await createLabeledProject(page);
  await trainAndWait(page);
  await openReviewTab(page, 'Map');
  const map = page.getByRole('application');
  const GREEN = [0x00, 0x9e, 0x73];
  await page.getByLabel('Colour by').selectOption('label');
  await expect.poll(async () => (await findColorBounds(map, GREEN)).count).toBeGreaterThan(0);
  const labelPixelCount = (await findColorBounds(map, GREEN)).count;
  await page.getByLabel('Colour by').selectOption('confidence');
  await expect.poll(async () => (await findColorBounds(map, GREEN)).count).toBe(0);
  await page.getByLabel('Colour by').selectOption('guess');
  await expect.poll(async () => (await findColorBounds(map, GREEN)).count).toBeGreaterThan(2 * labelPixelCount);
  const { x, y, first } = await findColorBounds(map, GREEN);
  await page.mouse.move(...first);
  await expect(page.locator('.tip')).toContainText('Class 3');
  await expectAccessible(page);

  await page.mouse.move(x[0] - 12, y[0] - 12);
  await page.mouse.down();
  for (const corner of [
    [x[1] + 12, y[0] - 12],
    [x[1] + 12, y[1] + 12],
    [x[0] - 12, y[1] + 12],
  ])
    await page.mouse.move(...corner, { steps: 3 });
  await page.mouse.up();
  await expect(getCards(page).first()).toBeVisible();
  expect(new Set((await getCardIds(page)).map(getClassKey))).toEqual(new Set(['3']));

  await pressKeys(page, 'g');
  const dialog = page.getByRole('dialog', { name: 'Label a whole group' });
  await expect(dialog.getByLabel('Class', { exact: true })).toHaveValue('Class 3');
  await expectAccessible(page);
  const confirmButton = dialog.getByRole('button', { name: /^Label \d+ series$/ });
  const groupSize = Number(/\d+/.exec(await confirmButton.textContent())[0]);
  expect(groupSize).toBeGreaterThan(180);
  await dialog.getByRole('slider').fill('5');
  await dialog
    .getByRole('button', { name: /^Leave out/ })
    .first()
    .click();
  await confirmButton.click();
  await expectLabeled(page, 18 + groupSize - 6);
  await pressKeys(page, 'Control+z');
  await expectLabeled(page, 18);
  await pressKeys(page, 'Control+Shift+z');
  const sources = parseCsvRows(await exportCsv(page)).map(([, , source]) => source);
  expect(
    ['person', 'group'].map((expectedSource) => sources.filter((source) => source === expectedSource).length),
  ).toEqual([18, groupSize - 6]);
});

test('a pick’s group is the series that it represents', async ({ page }) => {
  await importFile(page, 'waves.csv', createWavesCsv(90, 1));
  await pickSeries(page, '3');
  await pressKeys(page, '1', 'Home', 'g');
  await expect(getButton(page, 'Label 29 series')).toBeVisible();
  await pressKeys(page, 'Enter');
  await expectLabeled(page, 30);
});

test('the unusual queue leads to a rare class, and Find similar to the rest of it', async ({ page }) => {
  await createLabeledProject(page);
  await openReviewTab(page, 'Unusual');
  await expect(getFocusedId(page)).toHaveText(new RegExp(`^(${RARE_IDS.join('|')})$`));
  await expectAccessible(page);
  await pressKeys(page, 'f');
  await expect(page.getByRole('listbox', { name: 'Similar' })).toBeVisible();
  expect((await getCardIds(page)).slice(0, 3).sort()).toEqual(RARE_IDS.map(String));
  await pressKeys(page, '4', '4', '4');
  await reloadWhenSaved(page);
  await expect(getCards(page).filter({ hasText: 'Class 4' })).toHaveCount(3);
});

test('a wrong label is a suspect, beside its neighbours, until it is corrected or confirmed', async ({ page }) => {
  await createLabeledProject(page, 7);
  await openReviewTab(page, 'Suspect labels');
  await expect(getFocusedId(page)).toHaveText('7');
  await expect(page.getByRole('region', { name: 'Its nearest labeled series' }).getByText('Class 1')).toHaveCount(6);
  await expectAccessible(page);
  for (const key of ['2', '1']) {
    await pressKeys(page, key);
    await getButton(page, 'Look again').click();
    await expect(page.getByText('No label is contradicted')).toBeVisible();
    await pressKeys(page, 'Control+z');
    await getButton(page, 'Look again').click();
    await expect(getCards(page)).toHaveCount(1);
  }
});

test('an audit is blind, survives a reload, counts unsure answers as errors, and ends in a report', async ({
  page,
  context,
}) => {
  await createLabeledProject(page);
  await trainAndWait(page);
  await expect(getStatistic(page, 'Accuracy')).toHaveCount(0);
  const checkCount = await startAudit(page);
  await expect(page.getByRole('region', { name: 'Focused series' })).not.toContainText(/Class|confidence/);
  await expectAccessible(page);
  const [contradictedId] = await answerChecks(page, 0, 2, (id, index) =>
    pressKeys(page, index ? 'u' : getClassKey(Number(id) + 1)),
  );
  await pressKeys(page, '1', 'Backspace');
  await reloadWhenSaved(page);
  await answerChecks(page, 2, checkCount, (id) => pressKeys(page, getClassKey(id)));
  await expect(page.getByText('%')).toHaveCount(0);
  await getButton(page, 'Show the figures').click();
  const [correctCount, sampledCount] = (await getStatistic(page, 'Random checks right').textContent())
    .match(/\d+/g)
    .map(Number);
  expect([sampledCount - correctCount, await getStatistic(page, 'Unsure').textContent()]).toEqual([2, '1']);
  const interval = await getStatistic(page, '95% interval').textContent();
  await expectLabeled(page, 18);
  await expectAccessible(page);

  const report = await context.newPage();
  await report.goto(pathToFileURL(await downloadViaButton(page, 'Download the report')).href);
  const { checksum } = JSON.parse(
    runCli('inspect', writeTempFile('waves.csv', createWavesCsv(SERIES_COUNT, 1)), '--json').stdout,
  );
  await expect(report.getByText(checksum)).toBeVisible();
  await expect(report.locator('blockquote')).toContainText(`95% interval ${interval}`);
  await expect(report.getByRole('listitem').filter({ hasText: 'Wilson (1927)' })).toBeVisible();
  expect(
    await report.locator('img').evaluateAll((elements) => elements.map(({ naturalWidth }) => naturalWidth > 50)),
  ).toEqual(Array(15).fill(true));
  await report.close();

  expect(parseCsvRows(await exportCsv(page))[contradictedId - 1].slice(1, 3)).toEqual([
    `Class ${getClassKey(Number(contradictedId) + 1)}`,
    'person',
  ]);
  await goToScreen(page, 'Train');
  await expect(getStatistic(page, 'Audited accuracy')).toContainText(interval);
  await goToScreen(page, 'Export');
  expect(await downloadText(page, /^Only my/)).toContain('audit_answer');
  await goToScreen(page, 'Audit');
  await getButton(page, 'Learn from my answers').click();
  await expectLabeled(page, 18 + checkCount - 1);
  await expect(page.getByText('This audit was of earlier guesses')).toBeVisible();
  await goToScreen(page, 'Train');
  await expect(getStatistic(page, 'Audited accuracy')).toHaveCount(0);
});

test('a label change immediately invalidates an open audit, and stopping after Backspace counts only the answers', async ({
  page,
}) => {
  await createLabeledProject(page);
  await trainAndWait(page);
  await startAudit(page);
  await answerChecks(page, 0, 11, (id) => pressKeys(page, getClassKey(id)));
  await goToScreen(page, 'Label');
  await expect(page.getByText('Changing a label or a method voids it')).toBeVisible();
  await pressKeys(page, '1');
  await expect(page.getByRole('alert')).toContainText('the open audit no longer describes the guesses');
  await goToScreen(page, 'Audit');
  await reloadWhenSaved(page);
  await expectAccessible(page);
  await getButton(page, 'Undo the last change').click();
  await expect(page.getByRole('alert')).toBeHidden();
  await pressKeys(page, 'Backspace');
  await getButton(page, /^Stop early/).click();
  await expect(page.getByText('stopped after 10 of')).toContainText('2 series that were shown and not answered');
  await expect(getStatistic(page, 'Unsure')).toHaveCount(0);
  await expect(getStatistic(page, 'Accuracy')).toHaveText('100.0%');
});

test('the saved model predicts identically in the workbench, without the project, and on the command line', async ({
  page,
}) => {
  await createLabeledProject(page);
  const newDataPath = writeTempFile('next week.csv', createWavesCsv(120, 2));
  await goToScreen(page, 'Apply');
  await chooseFilesViaButton(page, 'Choose new files', newDataPath);
  await expect(getStatistic(page, 'Classified')).toHaveText('120');
  await expectAccessible(page);
  const predictionsCsv = await downloadText(page, 'Download the answers');
  const modelPath = await downloadViaButton(page, 'Save the model');
  expect(predictionsCsv).toBe(runCli('apply', modelPath, newDataPath).stdout);
  expect(
    parseCsvRows(predictionsCsv)
      .filter(([id, label]) => label !== `Class ${getClassKey(id)}`)
      .map(([id]) => id),
  ).toEqual(['101']);

  await page.goto('./');
  await page.locator('input[type=file]').first().setInputFiles(modelPath);
  await chooseFilesViaButton(page, 'Choose new files', newDataPath);
  expect(await downloadText(page, 'Download the answers')).toBe(predictionsCsv);
});

test('one key on a large selection preserves individually assigned labels', async ({ page }) => {
  await createLabeledProject(page);
  await pressKeys(page, 'Control+a', '2');
  await expect(page.getByText('Labeled 582 series as a group. Kept 12 earlier decisions')).toBeVisible();
  expect(parseCsvRows(await exportCsv(page)).filter(([, label]) => label !== 'Class 2')).toHaveLength(12);
});
