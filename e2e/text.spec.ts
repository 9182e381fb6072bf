import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { writeTempFile } from '../test/support/files.ts';
import { generateRandomWalks } from '../test/support/pools.ts';
import { chooseFilesViaButton, downloadViaButton, trainAndWait, typeClass } from './support/labeling-helpers.ts';
import {
  downloadText,
  expect,
  expectLabeled,
  exportCsv,
  getButton,
  getFocusedId,
  goToScreen,
  importFile,
  pickSeries,
  pressKeys,
  test,
} from './support/workbench.ts';

const MARKUP = '<img id=run src=x onerror=alert(1)>';
const FILE_NAME = `=${MARKUP} "é"`;
const CLASSES = [`=1+1 ${MARKUP}`, '@"蚊", ‘بعوضة’ {a} $&'];
const NOTE = `+cmd|' /C calc'!A0 ${MARKUP}`;
const CHANNEL = `${MARKUP} {b}`;
const ids = generateRandomWalks(24, 1).map((_, item) => `-${item}${MARKUP},"Ж"`);
const table = Papa.unparse([
  ['id', 'time', CHANNEL, 'other'],
  ...generateRandomWalks(24, 30).flatMap((row, item) =>
    row.map((value, index) => [ids[item], index, value.toFixed(3), (value / 2).toFixed(3)]),
  ),
]);

function expectNoFormula(csv) {
  const cells = Papa.parse(csv.trim()).data.flat();
  expect(cells.filter((cell) => /^[=+\-@\t\r]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([]);
}

test('names stay as typed in pages, tooltips, the report and files, and round-trip unchanged', async ({
  page,
  context,
}) => {
  const expectText = async (text, targetPage = page) => {
    await expect(targetPage.getByText(text).filter({ visible: true }).first()).toBeVisible();
    await expect(targetPage.locator('#run')).toHaveCount(0);
  };
  await importFile(page, `${FILE_NAME}.csv`, table);
  await expectText(FILE_NAME);
  await pickSeries(page, '4');
  const firstId = await getFocusedId(page).textContent();
  expect(ids).toContain(firstId);
  await page.getByLabel('Note').fill(NOTE);
  await pressKeys(page, 'Enter');
  for (const index of [0, 1, 0, 1]) await typeClass(page, CLASSES[index]);
  await expectLabeled(page, 4);
  for (const name of CLASSES) await expectText(name);
  await expect(async () => {
    await page
      .getByRole('img', { name: /^Plot of series/ })
      .hover({ position: { x: 200 + 99 * Math.random(), y: 40 } });
    await expect(page.getByRole('img', { name: /^Plot of series/ })).toContainText(CHANNEL, { timeout: 1000 });
  }).toPass();
  await expectText(CHANNEL);
  await trainAndWait(page);
  await expectText(CLASSES[0]);

  await goToScreen(page, 'Audit');
  const report = await context.newPage();
  await report.goto(pathToFileURL(await downloadViaButton(page, 'Download the report')).href);
  for (const text of [FILE_NAME, ...CLASSES, firstId]) await expectText(text, report);
  expect(await report.title()).toBe(FILE_NAME);
  await report.close();

  await goToScreen(page, 'Apply');
  await chooseFilesViaButton(page, 'Choose new files', writeTempFile('next.csv', table));
  expectNoFormula(await downloadText(page, 'Download the answers'));
  await expectText(CLASSES[1]);
  expectNoFormula(await exportCsv(page));
  const labelsPath = await downloadViaButton(page, 'Only my labels, with rounds and notes');
  expectNoFormula(readFileSync(labelsPath, 'utf8'));
  expect(Papa.parse(readFileSync(labelsPath, 'utf8')).data.flat()).toContain(`'${NOTE}`);
  await page.getByLabel('Include').selectOption('labels');
  const parseLabels = (csv) => Papa.parse(csv).data.map((row) => row.slice(0, 2));
  const labelsBeforeImport = parseLabels(await downloadText(page, 'Download CSV'));

  await page.goto('./');
  await importFile(page, 'again.csv', table);
  await goToScreen(page, 'Data');
  await chooseFilesViaButton(page, 'Import labels', labelsPath);
  await expectLabeled(page, 4);
  await getButton(page, 'Browse every series').click();
  for (const name of CLASSES) await expectText(name);
  expect(parseLabels(await exportCsv(page))).toEqual(labelsBeforeImport);
});
