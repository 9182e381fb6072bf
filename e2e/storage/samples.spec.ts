// Recordings in the browser's storage. The default test context is private, so it keeps IndexedDB in memory.

import { rmSync, truncateSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeTempFile } from '../../test/support/files.ts';
import { generateRandomWalks } from '../../test/support/pools.ts';
import { encodeWav } from '../../test/support/signals.ts';
import { getProjectLinks, testWithDiskProfile } from '../support/persistence-helpers.ts';
import {
  expect,
  expectLabeled,
  expectSaved,
  getButton,
  pickSeries,
  pressKeys,
  reloadWhenSaved,
  test,
} from '../support/workbench.ts';

const RATE = 8000;

/** Larger than what an import keeps in memory, so that the samples are read from the file itself. */
const PADDING_BYTES = 65_000_000;

/** Five seconds of sound, followed by a sparse chunk that readers skip. */
function writeWav() {
  const [walk] = generateRandomWalks(1, 5 * RATE);
  const bytes = Buffer.concat([encodeWav([walk.map((value) => Math.sin(value) / 2)], RATE), Buffer.from('JUNK....')]);
  bytes.writeUInt32LE(PADDING_BYTES, bytes.length - 4);
  bytes.writeUInt32LE(bytes.length + PADDING_BYTES - 8, 4);
  const path = writeTempFile('night.wav', bytes);
  truncateSync(path, bytes.length + PADDING_BYTES);
  return path;
}

async function previewWindows(page, path) {
  await page.locator('input[type=file]').first().setInputFiles(path);
  await page.getByLabel('Cut into').selectOption('windows');
  await page.getByLabel('Window').fill('2000');
  await page.keyboard.press('Enter');
  await expect(page.locator('.facts > div').filter({ hasText: /^Samples each2,000/ })).toBeVisible();
}

/** The sizes of the stored Blobs, and the number of pending packs. */
function describeStoredSamples(page) {
  return page.evaluate(async () => {
    const getResult = (request) =>
      new Promise((done) => request.addEventListener('success', () => done(request.result)));
    const database = await getResult(indexedDB.open('exemplar'));
    const [blobs, pending] = await Promise.all(
      ['samples', 'pending'].map((name) => getResult(database.transaction(name).objectStore(name).getAll())),
    );
    database.close();
    return { sizes: blobs.map(({ size }) => size), pendingCount: pending.length };
  });
}

async function expectIndependenceOfSource(page) {
  const path = writeWav();
  await previewWindows(page, path);
  await getButton(page, 'Create project').click();
  await expect(page.getByLabel('How many will you label?')).toBeVisible();
  rmSync(path);
  await pickSeries(page, '4');
  await pressKeys(page, '1');
  await reloadWhenSaved(page);
  await expectLabeled(page, 1);
  await pressKeys(page, '2');
  await page.getByRole('link', { name: 'Train' }).click();
  await getButton(page, /^Train on/).click();
  await expect(page.getByText('Guessed')).toBeVisible();
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect(await describeStoredSamples(page)).toEqual({ sizes: [2 * 5 * RATE], pendingCount: 0 });
}

test('in a private context, a project outlives its source file', ({ page }) => expectIndependenceOfSource(page));

testWithDiskProfile('in the single HTML file, a project outlives its source file', async ({ killable }) => {
  const page = await killable.start();
  await page.goto(String(pathToFileURL(resolve('dist/exemplar.html'))));
  await expectIndependenceOfSource(page);
});

test('a file that changes after its preview is refused, and leaves nothing', async ({ page }) => {
  const path = writeWav();
  await previewWindows(page, path);
  writeFileSync(path, 'overwritten');
  await getButton(page, 'Create project').click();
  await expect(page.getByRole('alert')).toContainText('changed or moved');
  expect(await describeStoredSamples(page)).toEqual({ sizes: [], pendingCount: 0 });
});

testWithDiskProfile('when storage is cleared, the tab keeps the labels and says what to do', async ({ killable }) => {
  const page = await killable.start();
  await previewWindows(page, writeWav());
  await getButton(page, 'Create project').click();
  await pickSeries(page, '4');
  await pressKeys(page, '1');
  await expectSaved(page);
  const cdpSession = await page.context().newCDPSession(page);
  const { origin } = new URL(page.url());
  await cdpSession.send('Storage.clearDataForOrigin', { origin, storageTypes: 'indexeddb' });
  await expect(page.getByTestId('save-state')).toHaveText('Not saved');
  await pressKeys(page, '2');
  await expect(page.getByRole('alert').filter({ hasText: 'samples can no longer be read' })).toBeVisible();
  await expectLabeled(page, 2);
  expect(await describeStoredSamples(page)).toEqual({ sizes: [], pendingCount: 0 });
});

testWithDiskProfile('an import that is killed after its samples are stored leaves nothing', async ({ killable }) => {
  let page = await killable.start();
  await previewWindows(page, writeWav());
  // A transaction that keeps issuing requests blocks the import's last one, which writes the log.
  await page.evaluate(async () => {
    const openRequest = indexedDB.open('exemplar');
    await new Promise((done) => openRequest.addEventListener('success', done));
    const log = openRequest.result.transaction('log', 'readwrite').objectStore('log');
    const keepTransactionOpen = () => log.count().addEventListener('success', keepTransactionOpen);
    keepTransactionOpen();
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (names, ...rest) {
      window.isCommitting ||= names.includes('pending') && names.includes('log');
      return transaction.call(this, names, ...rest);
    };
  });
  await getButton(page, 'Create project').click();
  await page.waitForFunction(() => window.isCommitting);
  await killable.kill();
  page = await killable.start();
  await expect(page.getByText('Try a demo')).toBeVisible();
  await expect.poll(() => describeStoredSamples(page)).toEqual({ sizes: [], pendingCount: 0 });
  await expect(getProjectLinks(page)).toHaveCount(0);
});
