import { readFileSync } from 'node:fs';
import { parseCsvRows, writeTempFile } from '../test/support/files.ts';
import {
  createRandomWalkCsv,
  expect,
  expectLabeled,
  getButton,
  getCards,
  getFocusedId,
  openBatch,
  pressKeys,
  test,
} from './support/workbench.ts';

/** Presses Tab until `control` has the focus, then presses `key`. */
async function tabToControl(page, control, key = 'Enter') {
  await expect(control).toBeEnabled();
  for (
    let pressCount = 0;
    pressCount < 80 && !(await control.evaluate((element) => element === document.activeElement));
    pressCount++
  )
    await pressKeys(page, 'Tab');
  await expect(control).toBeFocused();
  await pressKeys(page, key);
}

async function runCommand(page, text) {
  await pressKeys(page, 'Control+k');
  await page.keyboard.type(text);
  await pressKeys(page, 'Enter');
}

test('the whole workflow works by keyboard alone', async ({ page }) => {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    tabToControl(page, getButton(page, 'Choose files')),
  ]);
  await chooser.setFiles(writeTempFile('walks.csv', createRandomWalkCsv(80, 30)));
  await tabToControl(page, getButton(page, 'Create project'));
  await tabToControl(page, getButton(page, 'Pick 20 series'));
  await expect(getCards(page).first()).toBeVisible();
  await pressKeys(page, ...'1212121212121212121');
  await runCommand(page, 'as class 2');
  await expectLabeled(page, 20);
  await pressKeys(page, '?');
  await expect(page.getByRole('dialog', { name: 'Keys' })).toContainText('Find a command');
  await pressKeys(page, 'Escape');
  await runCommand(page, 'rest');
  await expect(page.getByText('Compared by')).toBeVisible();

  await runCommand(page, 'review');
  await tabToControl(page, page.getByRole('application'), 'ArrowUp');
  for (let stepCount = 0; stepCount < 40 && !(await page.locator('.tip').count()); stepCount++)
    await pressKeys(page, ['ArrowUp', 'ArrowLeft', 'ArrowLeft'][stepCount % 3]);
  await pressKeys(page, 'Enter');
  await expect(getFocusedId(page)).toBeVisible();

  await runCommand(page, 'audit');
  await tabToControl(page, getButton(page, /^Check \d+ series/));
  await expect(getFocusedId(page)).toBeVisible();
  await pressKeys(page, ...'12u');
  await tabToControl(page, getButton(page, /^Stop early/));
  await expect(page.getByText('Random checks right')).toBeVisible();
  const [csv] = await Promise.all([page.waitForEvent('download'), runCommand(page, 'csv')]);
  expect(
    parseCsvRows(readFileSync(await csv.path(), 'utf8')).filter(([, , source]) => source === 'person'),
  ).toHaveLength(22);
  const [file] = await Promise.all([page.waitForEvent('download'), pressKeys(page, 'Control+s')]);
  expect(file.suggestedFilename()).toBe('walks.exemplar');
});

test('on AZERTY, digit-row keys label with or without Shift, and letter shortcuts match by character', async ({
  page,
  context,
}) => {
  await openBatch(page);
  const devtools = await context.newCDPSession(page);
  const [CONTROL, SHIFT] = [2, 8];
  for (const [key, code, modifiers] of [
    ['&', 'Digit1'],
    ['1', 'Digit1', SHIFT],
    ['é', 'Digit2'],
    ['2', 'Digit2', SHIFT],
    ['"', 'Digit3'],
    ['z', 'KeyW', CONTROL],
    ['?', 'KeyM', SHIFT],
  ])
    for (const type of ['rawKeyDown', 'keyUp'])
      await devtools.send('Input.dispatchKeyEvent', { type, key, code, modifiers });
  await expect(page.getByRole('dialog', { name: 'Keys' })).toBeVisible();
  await expect(page.locator('.card .class-tag')).toHaveText(['Class 1', 'Class 1', 'Class 2', 'Class 2']);
});

test.describe('on a tablet', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 1024, height: 700 } });

  test('the workflow works by touch', async ({ page, context }) => {
    const tapButton = (name) => getButton(page, name).tap();
    const openScreen = (name) => page.getByRole('navigation').getByRole('link', { name, exact: true }).tap();
    await tapButton('Label it: Heartbeats');
    await tapButton(/^Pick \d+ series/);
    const choices = page.getByRole('complementary', { name: 'Classes' }).locator('li .choice');
    for (const index of [1, 4, 8]) {
      await getCards(page).nth(index).tap();
      await choices.nth(index % 3).tap();
      await expect(getCards(page).nth(index)).toHaveClass(/labeled/);
    }
    expect((await choices.first().boundingBox()).height).toBeGreaterThanOrEqual(40);
    await tapButton('Undo');
    await expectLabeled(page, 2);
    await tapButton('Label the rest');
    await expect(page.getByText('Compared by')).toBeVisible();

    await openScreen('Review');
    const { x, y, width, height } = await page.getByRole('application').boundingBox();
    const devtools = await context.newCDPSession(page);
    const corners = [
      [0.05, 0.05],
      [0.85, 0.05],
      [0.85, 0.95],
      [0.05, 0.95],
    ];
    for (const [index, [xFraction, yFraction]] of corners.entries())
      await devtools.send('Input.dispatchTouchEvent', {
        type: index ? 'touchMove' : 'touchStart',
        touchPoints: [{ x: x + xFraction * width, y: y + yFraction * height }],
      });
    await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await expect(getCards(page).nth(3)).toBeVisible();

    // The browser may treat a tap immediately after a swipe as the end of that gesture, so the tap is retried.
    await expect(async () => {
      await openScreen('Export');
      await expect(getButton(page, 'Download CSV')).toBeVisible({ timeout: 1000 });
    }).toPass();
    const [download] = await Promise.all([page.waitForEvent('download'), tapButton('Download CSV')]);
    expect(
      parseCsvRows(readFileSync(await download.path(), 'utf8')).filter(([, , source]) => source === 'person'),
    ).toHaveLength(2);
  });
});
