import {
  clickRetry,
  countLogSteps,
  downloadProjectFile,
  getProjectLinks,
  goToStartPage,
  openFile,
  testWithDiskProfile,
} from '../support/persistence-helpers.ts';
import {
  createRandomWalkCsv,
  expect,
  expectAccessible,
  expectLabeled,
  expectSaved,
  getButton,
  goToScreen,
  importFile,
  openBatch,
  pressKeys,
  reloadWhenSaved,
  test,
} from '../support/workbench.ts';

const expectUnsaved = (page) => expect(page.getByTestId('save-state')).toHaveText('Not saved');

/** Returns a quota setter. The browser rereads the quota only after a page has used the space last reported free. */
async function createQuotaSetter(page) {
  const cdpSession = await page.context().newCDPSession(page);
  const { origin } = new URL(page.url());
  return (quotaSize?) => cdpSession.send('Storage.overrideQuotaForOrigin', { origin, quotaSize });
}

/** Writes random records to `store` until even a 16-byte record exceeds the quota. */
function fillStorage(page, store) {
  return page.evaluate(async (name) => {
    const openRequest = indexedDB.open('exemplar');
    await new Promise((resolve) => openRequest.addEventListener('success', resolve));
    let key = 0;
    for (let size = 65_536; size >= 16; ) {
      const transaction = openRequest.result.transaction(name, 'readwrite');
      transaction.objectStore(name).put(crypto.getRandomValues(new Uint8Array(size)), ['filler', `${key++}`]);
      await new Promise((resolve) => Object.assign(transaction, { oncomplete: resolve, onabort: resolve }));
      if (transaction.error) size /= 4;
    }
    openRequest.result.close();
  }, store);
}

async function openProjectWithSmallQuota(page) {
  const setQuota = await createQuotaSetter(page);
  await setQuota(1_500_000);
  await openBatch(page);
  await pressKeys(page, '1');
  await expectSaved(page);
  return setQuota;
}

testWithDiskProfile('when storage is full, caches are evicted to store labels', async ({ killable }) => {
  const page = await killable.start();
  await openProjectWithSmallQuota(page);
  await fillStorage(page, 'caches');
  await pressKeys(page, '2', '1');
  await reloadWhenSaved(page);
  await expectLabeled(page, 3);
});

test('full storage is reported immediately, and the work is kept, offered as a file, and saved later', async ({
  page,
}) => {
  const setQuota = await openProjectWithSmallQuota(page);
  await fillStorage(page, 'lab');
  // The first label evicts the project's cache, if there is one, so storage is filled again.
  await pressKeys(page, '2');
  await fillStorage(page, 'lab');
  await pressKeys(page, '1');
  await expect(page.getByRole('alert')).toContainText('storage is full');
  await expectUnsaved(page);
  await expectAccessible(page);
  await goToStartPage(page);
  await page.getByRole('link', { name: /walks.*3 of 60/ }).click();
  await expectLabeled(page, 3);
  await pressKeys(page, '1');
  expect(await countLogSteps((await downloadProjectFile(page)).buffer)).toBe(4);
  await setQuota();
  await clickRetry(page);
  await reloadWhenSaved(page);
  await expectLabeled(page, 4);
});

testWithDiskProfile(
  'a project that does not fit is kept in memory, and stored once another is erased',
  async ({ killable }) => {
    const page = await killable.start();
    await (await createQuotaSetter(page))(1_750_000);
    await importFile(page, 'first.csv', createRandomWalkCsv(2000, 100));
    await expectSaved(page);
    await goToStartPage(page);
    await importFile(page, 'second.csv', createRandomWalkCsv(2000, 101));
    await expectUnsaved(page);
    await goToStartPage(page);
    await getButton(page, 'Delete first').click();
    await page.getByText('1 deleted project').click();
    await getButton(page, 'Erase first').click();
    await getButton(page, 'Erase for good').click();
    await expect(page.getByText('1 deleted project')).toBeHidden();
    // The browser may free the space some time after the erasing has committed.
    await expect(async () => {
      await clickRetry(page);
      await expect(page.getByRole('alert')).toBeHidden({ timeout: 1000 });
    }).toPass({ timeout: 60_000 });
    await page.reload();
    await expect(getProjectLinks(page)).toHaveText([/^second/]);
  },
);

test('with storage denied from the start, the workflow completes and saves a project file', async ({ page }) => {
  await page.addInitScript(() => {
    const createSecurityError = () => new DOMException('Access is denied.', 'SecurityError');
    IDBFactory.prototype.open = () => {
      throw createSecurityError();
    };
    LockManager.prototype.request = () => Promise.reject(createSecurityError());
  });
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('refuses to store');
  await openBatch(page);
  await pressKeys(page, '1', '2');
  await expectUnsaved(page);
  await goToScreen(page, 'Train');
  await getButton(page, /^Train on/).click();
  await expect(page.getByText('Guessed')).toBeVisible();
  const file = await downloadProjectFile(page);
  await expect(page.getByRole('alert')).toContainText('are in a project file');
  const dialogType = page.waitForEvent('dialog').then((dialog) => dialog.accept().then(() => dialog.type()));
  await page.reload();
  expect(await dialogType).toBe('beforeunload');
  await goToStartPage(page);
  await openFile(page, file);
  await expectLabeled(page, 2);
});

test('storage that is cleared while a project is open is reported immediately, and fully rewritten', async ({
  page,
}) => {
  await openBatch(page);
  await pressKeys(page, '1', '2');
  await expectSaved(page);
  const cdpSession = await page.context().newCDPSession(page);
  await cdpSession.send('Storage.clearDataForOrigin', {
    origin: new URL(page.url()).origin,
    storageTypes: 'indexeddb',
  });
  await expect(page.getByRole('alert')).toContainText('closed or cleared');
  await expectUnsaved(page);
  await pressKeys(page, '1');
  await reloadWhenSaved(page);
  await expectLabeled(page, 3);
});

test('a screen that fails to render still saves the project', async ({ page }) => {
  await openBatch(page);
  await pressKeys(page, '1', '2');
  await goToScreen(page, 'Export');
  await page.evaluate(() => {
    HTMLCanvasElement.prototype.getContext = () => {
      throw new Error('No canvas');
    };
    window.ResizeObserver = undefined;
  });
  await goToScreen(page, 'Label');
  await expect(page.getByText('This screen could not be drawn')).toBeVisible();
  expect(await countLogSteps((await downloadProjectFile(page)).buffer)).toBe(2);
});

test('where the browser has no locks, a second tab is refused and keeps its own labels', async ({ page, context }) => {
  await context.addInitScript(() => delete Navigator.prototype.locks);
  await page.reload();
  await openBatch(page);
  await expectSaved(page);
  const secondPage = await context.newPage();
  await secondPage.goto(page.url());
  await expect(secondPage.getByRole('listbox')).toBeVisible();
  await pressKeys(page, '1');
  await expectSaved(page);
  await pressKeys(secondPage, '2', '2');
  await expect(secondPage.getByRole('alert')).toContainText('Another tab has changed');
  expect(await countLogSteps((await downloadProjectFile(secondPage)).buffer)).toBe(2);
  await reloadWhenSaved(page);
  await expectLabeled(page, 1);
});

test('deleting can be undone, immediately or after a reload, and is rejected while another tab has the project open', async ({
  page,
  context,
}) => {
  await openBatch(page);
  await pressKeys(page, '1', '2');
  await expectSaved(page);
  const secondPage = await context.newPage();
  await secondPage.goto('./');
  await getButton(secondPage, 'Delete walks').click();
  await expect(secondPage.getByRole('alert')).toContainText('open in another tab');
  await secondPage.close();
  await goToStartPage(page);
  await getButton(page, 'Delete walks').click();
  await expect(getProjectLinks(page)).toHaveCount(0);
  await getButton(page, 'Undo').click();
  await getButton(page, 'Delete walks').click();
  await expect(getProjectLinks(page)).toHaveCount(0);
  await page.reload();
  await page.getByText('1 deleted project').click();
  await expectAccessible(page);
  await getButton(page, 'Restore walks').click();
  await getProjectLinks(page).click();
  await expectLabeled(page, 2);
});
