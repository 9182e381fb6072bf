import { readFileSync } from 'node:fs';
import { parseCsvRows } from '../test/support/files.ts';
import {
  expect,
  expectLabeled,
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

test.beforeEach(({ page }) => openBatch(page));

const getClassRows = (page) => page.getByRole('complementary', { name: 'Classes' }).getByRole('listitem');
const getCardIds = (page) => getCards(page).evaluateAll((elements) => elements.map((card) => card.title));

test('labels, unsure, a note, undo and redo all survive a reload', async ({ page }) => {
  await pressKeys(page, '1', '2', 'u', 'n');
  await page.getByLabel('Note').pressSequentially('12 clipped?');
  await pressKeys(page, 'Enter', '1', 'Control+z');
  await reloadWhenSaved(page);
  await expectLabeled(page, 2);
  await expect(getCards(page).nth(2)).toContainText('Unsure');
  await expect(page.getByRole('textbox', { name: 'Note' })).toHaveValue('12 clipped?');
  await pressKeys(page, 'Control+Shift+z');
  await expect(getCards(page).nth(3)).toContainText('Class 1');
  await reloadWhenSaved(page);
  await pressKeys(page, ...Array(6).fill('Control+z'));
  await expectLabeled(page, 0);
  await expect(getClassRows(page)).toHaveCount(0);
});

test('a selection is labeled, and undone, as one step', async ({ page }) => {
  await pressKeys(page, 'Shift+ArrowRight', 'Shift+ArrowRight');
  await getCards(page)
    .nth(7)
    .click({ modifiers: ['Control'] });
  await expect(page.getByRole('heading', { name: 'Label 4 series as' })).toBeVisible();
  await pressKeys(page, '3');
  await expectLabeled(page, 4);
  await expect(getCards(page).nth(7)).toContainText('Class 3');
  await getButton(page, 'Undo').click();
  await expectLabeled(page, 0);
});

test('classes are created, renamed, recoloured, merged and deleted', async ({ page }) => {
  await page.getByRole('textbox', { name: 'New class' }).fill('<b>noise</b>');
  await pressKeys(page, 'Enter', '1', '2', '2', '3', '4');

  await getButton(page, 'Edit Class 2').click();
  await page.getByLabel('Name').fill('Class 3');
  await expect(getButton(page, 'Save')).toBeDisabled();
  await page.getByLabel('Name').fill('=SUM(A1)');
  await page.getByRole('radio', { name: 'Teal' }).check();
  await getButton(page, 'Save').click();
  await expect(getClassRows(page).nth(1).locator('.swatch')).toHaveCSS('background-color', 'rgb(68, 170, 153)');

  await getButton(page, 'Edit Class 3').click();
  await page.getByLabel('Merge into').selectOption({ label: '<b>noise</b>' });
  await getButton(page, 'Merge').click();
  await getButton(page, 'Edit Class 4').click();
  await getButton(page, 'Delete the class').click();
  await expect(getClassRows(page)).toHaveText(['1<b>noise</b>2', '2=SUM(A1)2']);

  const labels = parseCsvRows(await exportCsv(page)).flatMap(([, label]) => label || []);
  expect(labels.sort()).toEqual(["'=SUM(A1)", "'=SUM(A1)", '<b>noise</b>', '<b>noise</b>']);
});

test('any series can be found and labeled', async ({ page }) => {
  await page.getByLabel('Show', { exact: true }).selectOption('All series');
  await page.getByLabel('Find by id').fill('37');
  await getCards(page).first().click();
  await pressKeys(page, '1');
  expect(parseCsvRows(await exportCsv(page))[36]).toEqual(['37', 'Class 1', 'person', '1']);
});

test('a later batch excludes labeled and unsure items', async ({ page }) => {
  const firstBatchIds = await getCardIds(page);
  await pressKeys(page, ...'11111122222u');
  await goToScreen(page, 'Select');
  await page.getByLabel('How many will you label?').fill('49');
  await expect(page.getByText('only 48 left')).toBeVisible();
  await pickSeries(page, '10');
  await expect(page.getByRole('listbox', { name: 'Batch 2' })).toBeVisible();
  const secondBatchIds = await getCardIds(page);
  expect(new Set([...firstBatchIds, ...secondBatchIds]).size).toBe(22);
});

test('predictions show their supporting label, and are marked stale when labels change', async ({ page }) => {
  await pressKeys(page, ...'111111222222');
  await getButton(page, 'Label the rest').click();
  await page.getByRole('radio', { name: 'Browse the guesses' }).check();
  await expect(page.getByText('48 guesses')).toBeVisible();
  await expect(page.getByText(/confidence 0\.\d\d, from labeled series \d+/)).toBeVisible();

  const staleWarning = page.getByText('older than your labels');
  await pressKeys(page, '1');
  await reloadWhenSaved(page);
  await expect(staleWarning).toBeVisible();
  await pressKeys(page, 'Control+z');
  await expect(staleWarning).toBeHidden();
  await pressKeys(page, '2');
  expect(parseCsvRows(await exportCsv(page)).filter(([, , source]) => source === 'model')).toEqual([]);
  await getButton(page, 'Update the guesses').click();
  await expect(staleWarning).toBeHidden();
  expect(parseCsvRows(await exportCsv(page)).filter(([, , source]) => source === 'model')).toHaveLength(47);
});

test('the focused plot zooms, and back and forward restore the view state', async ({ page }) => {
  await pressKeys(page, 'ArrowRight', 'ArrowDown');
  const id = await getFocusedId(page).textContent();
  const plot = page.getByRole('img', { name: `Plot of series ${id}` });
  const unzoomedImage = await plot.screenshot();
  await getButton(page, /^Zoom in/).click();
  await expect.poll(async () => (await plot.screenshot()).equals(unzoomedImage)).toBe(false);
  await goToScreen(page, 'Data');
  await page.goBack();
  await expect(getFocusedId(page)).toHaveText(id);
  await page.goForward();
  await expect(page.getByRole('heading', { name: 'Data' })).toBeVisible();
});

test('a note that is still being typed is not reported as saved, and survives going back', async ({ page }) => {
  await pressKeys(page, 'n');
  await page.getByRole('textbox', { name: 'Note' }).fill('half a thou');
  expect(await page.getByTestId('save-state').textContent()).toBe('Saving');
  await page.goBack();
  await page.goForward();
  await reloadWhenSaved(page);
  await expect(page.getByRole('textbox', { name: 'Note' })).toHaveValue('half a thou');
});

test('the typed class name is taken exactly, unless a suggestion is chosen', async ({ page }) => {
  for (const name of ['Noise', 'N', 'A', 'a', 'N', 'noi']) {
    await pressKeys(page, 'c');
    await page.getByLabel('Class name').fill(name);
    await pressKeys(page, ...(name === 'noi' ? ['ArrowDown'] : []), 'Enter');
  }
  await expect(getClassRows(page)).toHaveText(['1Noise2', '2N2', '3A1', '4a1']);
});

test('a key on a selection keeps earlier decisions until the user asks to replace them', async ({ page }) => {
  await pressKeys(page, '1', 'u', 'Control+a', '2');
  await expect(getClassRows(page)).toHaveText(['1Class 11', '2Class 210']);
  await expect(getCards(page).nth(1)).toContainText('Unsure');
  await getButton(page, 'Replace those 2 too').click();
  await expect(getClassRows(page)).toHaveText(['1Class 10', '2Class 212']);
});

test('a key after the last undecided card changes nothing', async ({ page }) => {
  await pressKeys(page, ...'11111111111', '2', '1', 'u', '3');
  await expect(page.getByText('That was the last series')).toBeVisible();
  await expect(getClassRows(page)).toHaveText(['1Class 111', '2Class 21']);
  // The last undecided card need not be the last in the list.
  await pressKeys(page, 'Home', 'Backspace', '1', '2');
  await expect(getClassRows(page)).toHaveText(['1Class 111', '2Class 21']);
  await getCards(page).last().click();
  await pressKeys(page, '1');
  await expect(getClassRows(page)).toHaveText(['1Class 112', '2Class 20']);
});

test('the palette’s CSV command updates stale predictions before it downloads', async ({ page }) => {
  await pressKeys(page, ...'111222');
  await getButton(page, 'Label the rest').click();
  await page.getByRole('radio', { name: 'Browse the guesses' }).check();
  await pressKeys(page, '1', 'Control+k');
  await page.getByLabel('Command', { exact: true }).fill('CSV');
  const [download] = await Promise.all([page.waitForEvent('download'), pressKeys(page, 'Enter')]);
  const sources = parseCsvRows(readFileSync(await download.path(), 'utf8')).map(([, , source]) => source);
  expect(sources.toSorted()).toEqual([...Array(53).fill('model'), ...Array(7).fill('person')]);
});

test('keys in a menu label nothing, and undo shows the card that it changed', async ({ page }) => {
  await page.getByLabel('Show', { exact: true }).focus();
  await pressKeys(page, '2', 'u');
  await expect(page.getByText('0 of 12 done')).toBeVisible();
  await getCards(page).first().click();
  await pressKeys(page, '1', 'm');
  await expect(page.getByText('Batch 1 is not done')).toBeVisible();
  await getButton(page, 'Label more').click();
  await expect(page.getByRole('listbox', { name: 'Batch 2' })).toBeVisible();
  await pressKeys(page, 'Control+z');
  await expect(page.getByText('0 of 12 done')).toBeVisible();
});
