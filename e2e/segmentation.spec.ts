import { formatCsvRows, parseCsvRows } from '../test/support/files.ts';
import { chooseFilesViaButton, startAudit, trainAndWait, typeClass } from './support/labeling-helpers.ts';
import { goToStartPage, openFile, saveProject } from './support/persistence-helpers.ts';
import {
  chooseFile,
  downloadText,
  expect,
  expectAccessible,
  expectLabeled,
  expectSaved,
  exportCsv,
  getButton,
  getCards,
  goToScreen,
  pickSeries,
  pressKeys,
  reloadWhenSaved,
  test,
} from './support/workbench.ts';

/** Two minutes at 10 Hz that alternate between a slow and a fast oscillation every 12 s. */
const RECORDING_CSV = formatCsvRows([
  ['time', 'x'],
  ...Array.from({ length: 1200 }, (_, index) => [
    (index / 10).toFixed(1),
    Math.sin(index * (Math.floor(index / 120) % 2 ? 2.1 : 0.4) + index ** 2 / 1e5).toFixed(3),
  ]),
]);

const SPAN_LABELS_CSV = 'file,start,end,label\nwalk.csv,0,120,slow\nwalk.csv,120,240,fast\n';

function parseCsvRecords(csv) {
  const header = csv.split('\n', 1)[0].split(',');
  return parseCsvRows(csv).map((cells) => Object.fromEntries(header.map((name, column) => [name, cells[column]])));
}

async function chooseWindows(page, window, itemCount) {
  await page.getByLabel('Cut into').selectOption('windows');
  await page.getByLabel('Window', { exact: true }).fill(window);
  await pressKeys(page, 'Enter');
  await expect(page.getByRole('definition').first()).toHaveText(`${itemCount}`);
}

async function createWindowProject(page) {
  await chooseFile(page, 'walk.csv', RECORDING_CSV);
  await chooseWindows(page, '2s', 60);
  await getButton(page, 'Create project').click();
}

async function segmentAgain(page, window, itemCount) {
  await goToScreen(page, 'Data');
  await getButton(page, 'Cut again').click();
  await chooseWindows(page, window, itemCount);
  await expectAccessible(page);
  await getButton(page, 'Use this cut').click();
  await expect(page.locator('.labeled-count')).toContainText(`of ${itemCount} labeled`);
}

async function pickBatchFromSelectScreen(page, budget) {
  await goToScreen(page, 'Select');
  await pickSeries(page, budget);
}

async function exportOwnLabels(page) {
  await goToScreen(page, 'Export');
  return downloadText(page, /^Only my labels/);
}

async function importSpanLabels(page) {
  await goToScreen(page, 'Data');
  const file = { name: 'labels.csv', mimeType: 'text/csv', buffer: Buffer.from(SPAN_LABELS_CSV) };
  await chooseFilesViaButton(page, 'Import labels', file);
}

test('another window length keeps every label and note, through undo, reload and a project file', async ({
  page,
  browser,
  baseURL,
}) => {
  await createWindowProject(page);
  await pickSeries(page, '6');
  await pressKeys(page, 'n');
  await page.keyboard.type('a stumble');
  await pressKeys(page, 'Enter', '1', '2', '1', '2', '1', 'u');
  await expectLabeled(page, 5);
  const labelsAtTwoSeconds = await exportOwnLabels(page);
  expect(labelsAtTwoSeconds).toContain('a stumble');

  await segmentAgain(page, '3s', 40);
  await reloadWhenSaved(page);
  const listLabels = (text) =>
    parseCsvRecords(text)
      .map(({ id, label, note }) => [id, label, note])
      .sort();
  expect(listLabels(await exportOwnLabels(page))).toEqual(listLabels(labelsAtTwoSeconds));

  await segmentAgain(page, '1s', 120);
  await expectLabeled(page, 10);
  await goToScreen(page, 'Label');
  await pressKeys(page, 'Control+z', 'Control+z');
  await expectLabeled(page, 8);
  await pressKeys(page, 'Control+Shift+z', 'Control+Shift+z');
  await expectLabeled(page, 10);

  const otherPage = await browser.newPage({ baseURL, serviceWorkers: 'block' });
  await otherPage.goto('./');
  await openFile(otherPage, await saveProject(page));
  await segmentAgain(otherPage, '2s', 60);
  expect(await exportOwnLabels(otherPage)).toBe(labelsAtTwoSeconds);
  await otherPage.close();
});

test('imported spans label the windows that they cover, and a new cut drops predictions and ends the audit', async ({
  page,
}) => {
  await createWindowProject(page);
  await importSpanLabels(page);
  await expectLabeled(page, 12);
  await pickBatchFromSelectScreen(page, '2');
  await trainAndWait(page);
  await startAudit(page);

  await segmentAgain(page, '3s', 40);
  await expectLabeled(page, 8);
  expect(parseCsvRecords(await exportCsv(page)).filter(({ source }) => source === 'model')).toEqual([]);
  await pickBatchFromSelectScreen(page, '2');
  await trainAndWait(page);
  const rows = parseCsvRecords(await exportCsv(page));
  expect(rows.map(({ label }) => label)).toEqual(rows.map((_, item) => (Math.floor(item / 4) % 2 ? 'fast' : 'slow')));
  await goToScreen(page, 'Audit');
  await expect(getButton(page, /^Check \d+ series/)).toBeVisible();
});

test('a recording that was imported whole can be cut later', async ({ page }) => {
  await chooseFile(page, 'walk.csv', RECORDING_CSV);
  await getButton(page, 'Create it uncut').click();
  await goToScreen(page, 'Data');
  await getButton(page, 'Cut into parts').click();
  await chooseWindows(page, '4s', 30);
  await getButton(page, 'Use this cut').click();
  await importSpanLabels(page);
  await expectLabeled(page, 6);
  await expectSaved(page);
  await goToStartPage(page);
  await expect(page.locator('.projects')).toContainText('6 of 30');
});

test('each track has its own classes, labels, batches and predictions', async ({ page }) => {
  await createWindowProject(page);
  await importSpanLabels(page);
  await pickBatchFromSelectScreen(page, '4');
  await trainAndWait(page);
  const firstTrackExport = await exportCsv(page);

  await goToScreen(page, 'Data');
  await getButton(page, 'New track').click();
  await page.getByLabel('Track name').fill('Quality');
  await pressKeys(page, 'Enter');
  await expectLabeled(page, 0);
  await expectAccessible(page);
  await pickBatchFromSelectScreen(page, '3');
  await expect(getCards(page)).toHaveCount(3);
  await typeClass(page, 'clean');
  await typeClass(page, 'noisy');
  await segmentAgain(page, '1s', 120);
  await segmentAgain(page, '2s', 60);
  await reloadWhenSaved(page);
  await expectLabeled(page, 2);
  const labels = parseCsvRecords(await exportCsv(page)).map(({ label }) => label);
  expect(new Set(labels)).toEqual(new Set(['', 'clean', 'noisy']));

  await page.getByRole('combobox', { name: 'Track' }).selectOption({ index: 0 });
  await expectLabeled(page, 12);
  await goToScreen(page, 'Label');
  await expect(getCards(page)).toHaveCount(4);
  await trainAndWait(page);
  expect(await exportCsv(page)).toBe(firstTrackExport);
});
