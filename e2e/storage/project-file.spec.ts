import { pathToFileURL } from 'node:url';
import { writeBundle } from '../../src/io/container/bundle.ts';
import { writeProjectFile } from '../../src/project/file/project-file.ts';
import { createTestZip } from '../../test/support/zipped.ts';
import { answerChecks, startAudit, trainAndWait } from '../support/labeling-helpers.ts';
import {
  getBackupButton,
  getProjectLinks,
  goToStartPage,
  openFile,
  parseProjectBytes,
  saveProject,
} from '../support/persistence-helpers.ts';
import {
  chooseFile,
  createRandomWalkCsv,
  expect,
  expectAccessible,
  expectLabeled,
  exportCsv,
  getButton,
  getFocusedId,
  openBatch,
  pickSeries,
  pressKeys,
  reloadWhenSaved,
  test,
} from '../support/workbench.ts';

const readBlobBytes = async (blob) => new Uint8Array(await (await blob).arrayBuffer());

async function dropFile(page, { name, buffer }) {
  const dataTransfer = await page.evaluateHandle(
    ([bytes, fileName]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([bytes], fileName));
      return transfer;
    },
    [new Uint8Array(buffer), name],
  );
  await page.getByText('Drop files or a folder here').dispatchEvent('drop', { dataTransfer });
}

test('a project file restores exactly in another profile, with its history', async ({ page, browser, baseURL }) => {
  await chooseFile(
    page,
    'long.csv',
    `time,x\n${Array.from({ length: 900 }, (_, index) => `${index / 10},${Math.sin(index * index)}`).join('\n')}`,
  );
  await page.getByLabel('Cut into').selectOption('windows');
  await page.getByLabel(/^Window/).fill('30');
  await pressKeys(page, 'Enter');
  await expect(page.locator('.facts')).toContainText('30');
  await getButton(page, 'Create project').click();
  await page.getByLabel('Seed').fill('7');
  await pickSeries(page, '8');
  await pressKeys(page, '1', '2', 'u', '1', 'Control+z');
  const focusedItemId = await getFocusedId(page).textContent();
  const file = await saveProject(page);
  expect(file.name).toBe('long.exemplar');
  expect((await parseProjectBytes(file.buffer)).recordings.values).toEqual(
    Float64Array.from({ length: 900 }, (_, index) => Math.sin(index * index)),
  );

  const otherPage = await browser.newPage({ baseURL });
  await otherPage.goto('./');
  await dropFile(otherPage, { ...file, name: 'renamed.zip' });
  await expect(getFocusedId(otherPage)).toHaveText(focusedItemId);
  await reloadWhenSaved(otherPage);
  expect(await parseProjectBytes((await saveProject(otherPage)).buffer)).toEqual(await parseProjectBytes(file.buffer));
  for (const currentPage of [page, otherPage]) await getButton(currentPage, 'Redo').click();
  await expectLabeled(otherPage, 3);
  expect(await exportCsv(otherPage)).toBe(await exportCsv(page));
  await otherPage.close();
});

test('the single file saves and opens project files too', async ({ page, browser }) => {
  await openBatch(page);
  await pressKeys(page, '1');
  const file = await saveProject(page);
  const otherPage = await browser.newPage();
  await otherPage.goto(pathToFileURL('dist/exemplar.html').href);
  await openFile(otherPage, file);
  await expectLabeled(otherPage, 1);
  expect(await parseProjectBytes((await saveProject(otherPage)).buffer)).toEqual(await parseProjectBytes(file.buffer));
  await otherPage.close();
});

test('a corrupt, newer or unrelated file is rejected with its cause, and changes nothing', async ({ page }) => {
  await openBatch(page);
  await pressKeys(page, '1');
  const { buffer } = await saveProject(page);
  const contents = await parseProjectBytes(buffer);
  const outOfRangeStep = { ...contents.log[1], changes: [{ type: 'unsure', items: [60] }] };
  await goToStartPage(page);
  const middleOffset = buffer.length >> 1;
  for (const [cause, bytes] of [
    ['cut short', buffer.subarray(0, -100)],
    ['checksum', buffer.with(middleOffset, buffer[middleOffset] ^ 1)],
    [
      'log.2.changes.0.items.0',
      await readBlobBytes(writeProjectFile({ ...contents, log: [...contents.log, outOfRangeStep] })),
    ],
    ['newer version', await createTestZip('{"format":"exemplar-project","version":99}')],
    [
      'This model file is damaged',
      await readBlobBytes(writeBundle({ kind: 'model', migrations: [] }, { contents: {} })),
    ],
    ['not an Exemplar project', Buffer.from(createRandomWalkCsv(3, 30))],
  ]) {
    await openFile(page, { buffer: bytes });
    await expect(page.getByRole('alert')).toContainText(cause);
  }
  await page.reload();
  await expect(getProjectLinks(page)).toHaveText([/^walks1 of 60/]);
  await getProjectLinks(page).click();
  expect(await parseProjectBytes((await saveProject(page)).buffer)).toEqual(contents);
});

test('opening the file of an already stored project keeps the labels of both', async ({ page }) => {
  await openBatch(page);
  await pressKeys(page, '1');
  const file = await saveProject(page);
  await goToStartPage(page);
  await getButton(page, 'Delete walks').click();
  await expect(getProjectLinks(page)).toHaveCount(0);
  await openFile(page, file);
  await expect(page.getByText('was here already')).toBeVisible();
  await expect(page.getByRole('listbox')).toBeVisible();
  await pressKeys(page, '2', '2');
  await goToStartPage(page);
  await openFile(page, file);
  await expect(page.getByText('opened as a copy')).toBeVisible();
  await expectLabeled(page, 1);
  await goToStartPage(page);
  await expect(getProjectLinks(page)).toHaveText([/^walks3 of 60/, /^walks \(from file\)1 of 60/]);
});

test('an audit resumes from a project file, whose opening can be cancelled', async ({ page, browser, baseURL }) => {
  await openBatch(page);
  await pressKeys(page, '1', '2');
  await trainAndWait(page);
  await startAudit(page);
  await answerChecks(page, 0, 2, (_, index) => pressKeys(page, index ? 'u' : '1'));
  const file = await saveProject(page);

  const otherPage = await browser.newPage({ baseURL });
  await otherPage.goto('./');
  await otherPage.evaluate(() => {
    Worker.prototype.postMessage = () => {};
  });
  await openFile(otherPage, file);
  await expect(otherPage.getByRole('progressbar', { name: 'Opening the project file' })).toBeVisible();
  await getButton(otherPage, 'Cancel').click();
  await otherPage.reload();
  await openFile(otherPage, file);
  await expect(otherPage.getByText(/^2 of \d+ checked/)).toBeVisible();
  await expect(otherPage.getByText('here already')).toBeHidden();
  await answerChecks(otherPage, 2, 3, () => pressKeys(otherPage, '2'));
  await otherPage.close();
});

test('persistent storage is requested, and changes since the last backup are counted', async ({ page }) => {
  await page.evaluate(() => {
    const { persist } = StorageManager.prototype;
    StorageManager.prototype.persist = function () {
      window.asked = true;
      return persist.call(this);
    };
    window.showSaveFilePicker = undefined;
  });
  await openBatch(page);
  expect(await page.evaluate(() => window.asked)).toBe(true);
  await pressKeys(page, '1', '2');
  await expect(getBackupButton(page)).toHaveText('3 changes not backed up');
  await getBackupButton(page).click();
  await expect(page.getByRole('dialog')).toContainText('cannot write backups by itself');
  await expect(page.getByRole('dialog')).toContainText('has not promised');
  await pressKeys(page, 'Escape');
  await saveProject(page);
  await expect(getBackupButton(page)).toHaveText('Backed up');
  await pressKeys(page, '1');
  await reloadWhenSaved(page);
  await expect(getBackupButton(page)).toHaveText('1 change not backed up');
  await getBackupButton(page).click();
  await expectAccessible(page);
  await pressKeys(page, 'Escape');
  await goToStartPage(page);
  await expect(getProjectLinks(page)).toContainText('Backup is older');
});
