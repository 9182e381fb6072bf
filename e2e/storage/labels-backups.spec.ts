import { toByteSource } from '../../src/io/source.ts';
import { readBackupFile } from '../../src/project/file/labels-backup.ts';
import { encodeWav } from '../../test/support/signals.ts';
import {
  downloadProjectFile,
  getBackupButton,
  getProjectLinks,
  goToStartPage,
  openFile,
  parseProjectBytes,
  saveProject,
  testWithDiskProfile,
} from '../support/persistence-helpers.ts';
import {
  expect,
  expectAccessible,
  expectLabeled,
  expectSaved,
  getButton,
  pickSeries,
  pressKeys,
  reloadWhenSaved,
} from '../support/workbench.ts';

const BACKUP_NAME = 'stick.exemplar-labels';

function createWav(name, seed) {
  const samples = Array.from({ length: 8000 }, (_, index) => Math.sin(seed + index * index) / 2);
  return { name, mimeType: '', buffer: Buffer.from(encodeWav([samples], 8000)) };
}

const SOURCE_FILES = [createWav('dawn.wav', 1), createWav('dusk.wav', 2)];

async function openRecordings(page) {
  await page.locator('input[type=file]').first().setInputFiles(SOURCE_FILES);
  await page.getByLabel('Cut into').selectOption('windows');
  await page.getByLabel(/^Window/).fill('800');
  await pressKeys(page, 'Enter');
  await expect(page.locator('.facts')).toContainText('800');
  await getButton(page, 'Create project').click();
  await pickSeries(page, '6');
}

const addSourceFiles = (page, files) => page.locator('input[type=file]').first().setInputFiles(files);

async function readAutomaticBackup(page) {
  const buffer = await page.evaluate(async (name) => {
    const handle = await (await navigator.storage.getDirectory()).getFileHandle(name);
    return (await handle.getFile()).bytes();
  }, BACKUP_NAME);
  return { name: BACKUP_NAME, buffer };
}

testWithDiskProfile(
  'a labels-only backup follows every step, and is restored from renamed source files',
  async ({ killable, browser, baseURL }) => {
    const page = await killable.start();
    await openRecordings(page);
    await page.evaluate((name) => {
      window.showSaveFilePicker = async () =>
        (await navigator.storage.getDirectory()).getFileHandle(name, { create: true });
    }, BACKUP_NAME);
    await getBackupButton(page).click();
    await getButton(page, 'Choose a labels-only file').click();
    await expect(page.getByRole('dialog')).toContainText('It has no samples');
    await getButton(page, 'Close').click();
    await reloadWhenSaved(page);
    await expect(page.getByRole('listbox')).toBeVisible();
    const countEntries = async () =>
      (await readBackupFile(toByteSource({ name: '', bytes: (await readAutomaticBackup(page)).buffer }))).log.length;
    for (const [index, key] of ['1', '2', '1', 'Control+z'].entries()) {
      await pressKeys(page, key);
      await expect.poll(() => countEntries().catch(() => 0)).toBe(index + 2);
    }
    await expect(getBackupButton(page)).toHaveText('Labels backed up');
    const backup = await readAutomaticBackup(page);
    const expected = await parseProjectBytes((await saveProject(page)).buffer);
    await expect(getBackupButton(page)).toHaveText('Backed up');

    await pressKeys(page, '2');
    await goToStartPage(page);
    await openFile(page, backup);
    await expect(page.getByText('opened as a copy')).toBeVisible();
    await expectLabeled(page, 2);

    const otherPage = await browser.newPage({ baseURL });
    await otherPage.goto('./');
    await openFile(otherPage, backup);
    await expect(otherPage.getByRole('list', { name: 'Missing' }).getByRole('listitem')).toHaveText([
      'dawn.wav',
      'dusk.wav',
    ]);
    await addSourceFiles(otherPage, [createWav('dawn.wav', 3), { ...SOURCE_FILES[1], name: 'b.wav' }]);
    await expect(otherPage.getByRole('list', { name: 'With other samples' })).toHaveText('dawn.wav');
    await expect(otherPage.getByRole('list', { name: 'Missing' })).toBeHidden();
    await expectAccessible(otherPage);
    await addSourceFiles(otherPage, [{ ...SOURCE_FILES[0], name: 'c.wav' }]);
    await expect(getBackupButton(otherPage)).toHaveText('Labels backed up');
    await reloadWhenSaved(otherPage);
    const { project: _, ...restored } = await parseProjectBytes((await saveProject(otherPage)).buffer);
    expect({ ...restored, project: expected.project }).toEqual(expected);
    await getButton(otherPage, 'Redo').click();
    await expectLabeled(otherPage, 3);
    await otherPage.close();
  },
);

testWithDiskProfile(
  'the labels are saved after storage is cleared and the samples are unreadable',
  async ({ killable }) => {
    const page = await killable.start();
    await openRecordings(page);
    await pressKeys(page, '1');
    await getBackupButton(page).click();
    await downloadProjectFile(page, 'Save the labels only');
    await reloadWhenSaved(page);
    await expect(page.getByRole('listbox')).toBeVisible();
    await pressKeys(page, '2');
    await expectSaved(page);
    const cdpSession = await page.context().newCDPSession(page);
    await cdpSession.send('Storage.clearDataForOrigin', {
      origin: new URL(page.url()).origin,
      storageTypes: 'indexeddb',
    });
    await expect(page.getByRole('alert')).toContainText('closed or cleared');
    await getButton(page, 'Save the project file').click();
    await expect(page.getByText('Save the labels only, and')).toBeVisible();
    const backup = await downloadProjectFile(page, 'Save the labels only');
    await expect(page.getByText('are in a labels-only file')).toBeVisible();

    await killable.kill();
    const newPage = await killable.start();
    await expect(getProjectLinks(newPage)).toHaveCount(0);
    await addSourceFiles(newPage, [...SOURCE_FILES, { ...backup, mimeType: '' }]);
    await expectLabeled(newPage, 2);
  },
);
