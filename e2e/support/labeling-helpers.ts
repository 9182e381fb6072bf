import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createTempDirectory } from '../../test/support/files.ts';
import { expect, expectLabeled, getButton, getFocusedId, goToScreen, pressKeys } from './workbench.ts';

export function writeTempDirectory(files) {
  const directory = createTempDirectory();
  for (const { name, bytes } of files) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), bytes);
  }
  return directory;
}

export async function typeClass(page, name) {
  await pressKeys(page, 'c');
  await page.getByLabel('Class name').fill(name);
  await pressKeys(page, 'Enter');
}

/** Labels `count` items of the open batch with `getTrueClass`, and returns the [id, class] pairs. */
export async function labelBatch(page, count, getTrueClass) {
  const labels = [];
  for (let index = 0; index < count; index++) {
    const id = await getFocusedId(page).textContent();
    labels.push([id, getTrueClass(id)]);
    await typeClass(page, getTrueClass(id));
    await expectLabeled(page, index + 1);
  }
  return labels;
}

export async function trainAndWait(page) {
  await getButton(page, 'Label the rest').click();
  await expect(page.getByText('Compared by')).toBeVisible();
}

/** Starts an audit with the widest interval, and returns its check count. */
export async function startAudit(page) {
  await goToScreen(page, 'Audit');
  await page.getByLabel('How closely').selectOption('20');
  const startButton = getButton(page, /^Check \d+ series/);
  const count = Number(/\d+/.exec(await startButton.textContent())[0]);
  await startButton.click();
  return count;
}

/** Answers the checks in [`from`, `to`) and returns their item ids. `answerCheck` presses the keys for one check. */
export async function answerChecks(page, from, to, answerCheck) {
  const ids = [];
  for (let index = from; index < to; index++) {
    ids.push(await getFocusedId(page).textContent());
    await answerCheck(ids.at(-1), index);
    await expect(page.getByText(new RegExp(`^${index + 1} of \\d+ checked`))).toBeVisible();
  }
  return ids;
}

export async function completeAudit(page, getTrueClass) {
  await answerChecks(page, 0, await startAudit(page), (id) => typeClass(page, getTrueClass(id)));
  await getButton(page, 'Show the figures').click();
}

export const getStatistic = (page, name) =>
  page.locator('.facts > div', { has: page.getByText(name, { exact: true }) }).locator('dd');

/** Clicks the button `name`, saves the download under its suggested file name, and returns the path. */
export async function downloadViaButton(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), getButton(page, name).click()]);
  const path = join(createTempDirectory(), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export async function chooseFilesViaButton(page, name, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), getButton(page, name).click()]);
  await chooser.setFiles(files);
}
