import { readFileSync } from 'node:fs';
import { KillableBrowser } from '../../bench/soak/killable-browser.ts';
import { materializeContents, readProjectBytes } from '../../test/support/project-files.ts';
import { expect, getButton, test } from './workbench.ts';

/** A `test` whose browser has a persistent on-disk profile, as a user's does. */
export const testWithDiskProfile = test.extend({
  killable: async ({ baseURL }, use) => {
    const killable = new KillableBrowser(baseURL);
    await use(killable);
    await killable.kill();
  },
});

export const goToStartPage = (page) => page.getByRole('link', { name: 'Exemplar' }).click();
export const getProjectLinks = (page) => page.locator('.projects a');
export const getBackupButton = (page) => page.locator('.top-bar .backup');
export const parseProjectBytes = async (bytes) => materializeContents(await readProjectBytes(bytes));

/** Clicks the button `name`, and returns the downloaded project file. */
export async function downloadProjectFile(page, name = 'Save the project file') {
  const [download] = await Promise.all([page.waitForEvent('download'), getButton(page, name).click()]);
  return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
}

export async function saveProject(page) {
  await getBackupButton(page).click();
  return downloadProjectFile(page);
}

export async function openFile(page, { name = 'walks.exemplar', buffer }) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    getButton(page, 'Open a project or model file').click(),
  ]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(buffer) });
}

/** Scripts cannot operate the native file dialog, so it is stubbed with a real origin-private file system handle. */
export async function chooseBackup(page) {
  await page.evaluate(() => {
    window.showSaveFilePicker = async () =>
      (await navigator.storage.getDirectory()).getFileHandle('stick.exemplar', { create: true });
  });
  await getBackupButton(page).click();
  await getButton(page, 'Choose a backup file').click();
  await getButton(page, 'Close').click();
  await expect(getBackupButton(page)).toHaveText('Backed up');
}

export function readBackupBytes(page) {
  return page.evaluate(async () => {
    const handle = await (await navigator.storage.getDirectory()).getFileHandle('stick.exemplar');
    return new Uint8Array(await (await handle.getFile()).arrayBuffer());
  });
}

export const countLogSteps = async (bytes) => (await parseProjectBytes(bytes)).log.length - 1;

/** Every write also retries the failed ones, so the button may already have disappeared when storage recovers. */
export const clickRetry = (page) => getButton(page, 'Try again').evaluateAll((buttons) => buttons[0]?.click());
