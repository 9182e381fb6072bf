import {
  chooseBackup,
  getBackupButton,
  getProjectLinks,
  goToStartPage,
  parseProjectBytes,
  readBackupBytes,
  saveProject,
  testWithDiskProfile,
} from '../support/persistence-helpers.ts';
import {
  createRandomWalkCsv,
  expect,
  expectSaved,
  getButton,
  goToScreen,
  importFile,
  openBatch,
  pressKeys,
  reloadWhenSaved,
  test,
} from '../support/workbench.ts';

const getNoteInput = (page) => page.getByRole('textbox', { name: 'Note' });

/** Disables the timer that commits a note, as continuous typing does. */
async function typeUncommittedNote(page, text) {
  await page.evaluate(() => {
    const { setTimeout } = window;
    window.setTimeout = (callback, delay, ...args) => (delay === 1000 ? 0 : setTimeout(callback, delay, ...args));
  });
  await getNoteInput(page).fill(text);
}

test('a note that is being typed survives a reload as one undo step', async ({ page }) => {
  page.on('dialog', (dialog) => dialog.accept());
  await openBatch(page);
  await expectSaved(page);
  await typeUncommittedNote(page, 'clipped at 3 s');
  // The page may unload before any IndexedDB write commits.
  await page.evaluate(() => {
    IDBDatabase.prototype.transaction = () => {
      throw new Error('The page is unloading.');
    };
  });
  await getNoteInput(page).fill('clipped at 3 s and 5 s');
  await page.reload();
  await expect(getNoteInput(page)).toHaveValue('clipped at 3 s and 5 s');
  await pressKeys(page, 'Control+z');
  await reloadWhenSaved(page);
  await expect(getNoteInput(page)).toHaveValue('');
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual([]);
});

testWithDiskProfile('a note that is being typed survives a killed browser', async ({ killable }) => {
  let page = await killable.start();
  await openBatch(page);
  await expectSaved(page);
  await typeUncommittedNote(page, 'clipped at 3 s');
  // A read resolves only after the earlier writes to its store have committed.
  await page.evaluate(async () => {
    const waitForRequest = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await waitForRequest(indexedDB.open('exemplar'));
    await waitForRequest(database.transaction('caches').objectStore('caches').count());
  });
  await killable.kill();
  page = await killable.start();
  await getProjectLinks(page).click();
  await expect(getNoteInput(page)).toHaveValue('clipped at 3 s');
});

test('a double click deletes one project, and a stale Erase dialog erases none', async ({ page, context }) => {
  for (const name of ['first', 'second']) {
    await importFile(page, `${name}.csv`, createRandomWalkCsv(20, 10));
    await expectSaved(page);
    await goToStartPage(page);
  }
  await getButton(page, 'Delete second').click();
  await expect(getProjectLinks(page)).toHaveCount(1);
  await getButton(page, 'Undo').click();
  await expect(getProjectLinks(page)).toHaveCount(2);
  await getButton(page, 'Delete second').hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await expect(getButton(page, 'Delete second')).toBeHidden();
  }
  await page.reload();
  await expect(getProjectLinks(page)).toHaveText([/^first/]);

  await page.getByText('1 deleted project').click();
  await getButton(page, 'Erase second').click();
  const otherTab = await context.newPage();
  await otherTab.goto('./');
  await otherTab.getByText('1 deleted project').click();
  await getButton(otherTab, 'Restore second').click();
  await expect(getProjectLinks(otherTab)).toHaveCount(2);
  await getButton(page, 'Erase for good').click();
  await expect(page.getByRole('alert')).toContainText('so it was not erased');
  await expect(getProjectLinks(page)).toHaveCount(2);
});

test('a setting, a new or replaced batch and a rename each outdate a backup, and navigation does not', async ({
  page,
}) => {
  const saveBackup = async () => {
    await saveProject(page);
    await expect(getBackupButton(page)).toHaveText('Backed up');
  };
  const expectOutdatedBackup = async () => {
    await expect(getBackupButton(page)).toHaveText('1 change not backed up');
    await goToStartPage(page);
    await expect(getProjectLinks(page)).toContainText('Backup is older');
    await getProjectLinks(page).click();
    await saveBackup();
  };
  await importFile(page, 'walks.csv', createRandomWalkCsv(60, 40));
  await saveBackup();
  await page.getByLabel('Selector').selectOption('random');
  await expectOutdatedBackup();
  // The second pick replaces the first, which has no labels.
  for (let pickCount = 0; pickCount < 2; pickCount++) {
    await getButton(page, /^Pick \d+ series/).click();
    await expect(page.getByRole('listbox', { name: 'Batch 1' })).toBeVisible();
    await expectOutdatedBackup();
    await pressKeys(page, 'ArrowRight');
    await goToScreen(page, 'Select');
    await expect(getBackupButton(page)).toHaveText('Backed up');
  }
  await goToStartPage(page);
  await renameProject(page, 'renamed');
  await expect(getProjectLinks(page)).toContainText('Backup is older');
});

async function renameProject(page, name) {
  await getButton(page, /^Rename /).click();
  await page.getByLabel('Name', { exact: true }).fill(name);
  await pressKeys(page, 'Enter');
}

testWithDiskProfile('the automatic backup gets a rename and a setting', async ({ killable }) => {
  const page = await killable.start();
  const readBackedUpProject = async () => (await parseProjectBytes(await readBackupBytes(page))).project;
  await importFile(page, 'walks.csv', createRandomWalkCsv(60, 40));
  await chooseBackup(page);
  await page.getByLabel('Selector').selectOption('random');
  await goToStartPage(page);
  await expect(getProjectLinks(page)).toContainText('Backed up');
  expect((await readBackedUpProject()).place.selecting.selector).toBe('random');
  await renameProject(page, 'renamed');
  await page.getByRole('link', { name: /^renamed/ }).click();
  await expect(getBackupButton(page)).toHaveText('Backed up');
  expect((await readBackedUpProject()).name).toBe('renamed');
});
