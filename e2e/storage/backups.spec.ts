import { runSoakTest } from '../../bench/soak/run-soak.ts';
import { writeProjectFile } from '../../src/project/file/project-file.ts';
import {
  chooseBackup,
  countLogSteps,
  getBackupButton,
  getProjectLinks,
  goToStartPage,
  parseProjectBytes,
  readBackupBytes,
  testWithDiskProfile,
} from '../support/persistence-helpers.ts';
import {
  expect,
  expectLabeled,
  expectSaved,
  getButton,
  openBatch,
  pressKeys,
  reloadWhenSaved,
  test,
} from '../support/workbench.ts';

testWithDiskProfile(
  'backups are written automatically, and a kill during a write keeps the previous backup',
  async ({ killable }) => {
    let page = await killable.start();
    await openBatch(page);
    await chooseBackup(page);
    await pressKeys(page, '1', '2');
    await goToStartPage(page);
    await expect.poll(async () => countLogSteps(await readBackupBytes(page)).catch(() => 0)).toBe(2);
    await page.reload();
    await getProjectLinks(page).click();
    await expect(page.getByRole('listbox')).toBeVisible();
    await page.evaluate(() => {
      const { write } = FileSystemWritableFileStream.prototype;
      FileSystemWritableFileStream.prototype.write = async function (blob) {
        await write.call(this, blob.slice(0, blob.size / 2));
        window.halfway = true;
        await new Promise(() => {});
      };
    });
    await pressKeys(page, '1');
    await expectSaved(page);
    await page.waitForFunction(() => window.halfway);
    await killable.kill();

    page = await killable.start();
    expect(await countLogSteps(await readBackupBytes(page))).toBe(2);
    await getProjectLinks(page).click();
    await expectLabeled(page, 3);
    await expect(getBackupButton(page)).toHaveText('Backed up');
    expect(await countLogSteps(await readBackupBytes(page))).toBe(3);
  },
);

testWithDiskProfile(
  'backups wait for permission, and never overwrite changes from another copy',
  async ({ killable }) => {
    const page = await killable.start();
    await openBatch(page);
    await chooseBackup(page);
    await page.addInitScript(() => {
      let state = 'prompt';
      FileSystemHandle.prototype.queryPermission = async () => state;
      FileSystemHandle.prototype.requestPermission = async () => (state = 'granted');
    });
    await reloadWhenSaved(page);
    await expect(page.getByRole('listbox')).toBeVisible();
    await pressKeys(page, '1');
    await expect(getBackupButton(page)).toHaveText('Backups paused: 1 change not backed up');
    await getBackupButton(page).click();
    await getButton(page, 'Resume backups').click();
    await getButton(page, 'Close').click();
    await expect(getBackupButton(page)).toHaveText('Backed up');

    const contents = await parseProjectBytes(await readBackupBytes(page));
    const foreignStep = { kind: 'step', at: 1, by: 'other', changes: [{ type: 'unsure', items: [5] }] };
    const file = await writeProjectFile({ ...contents, log: [...contents.log, foreignStep] });
    const bytes = new Uint8Array(await file.arrayBuffer());
    await page.evaluate(async (newerBytes) => {
      const handle = await (await navigator.storage.getDirectory()).getFileHandle('stick.exemplar');
      await new Blob([newerBytes]).stream().pipeTo(await handle.createWritable());
    }, bytes);
    await pressKeys(page, '2');
    await goToStartPage(page);
    await expect(page.getByRole('alert')).toContainText('holds work that is not in this project');
    expect(await readBackupBytes(page)).toEqual(bytes);
  },
);

test('no label that was shown as saved is lost when the browser is killed', async ({ baseURL }) => {
  const results = await runSoakTest(baseURL, { kills: 5, seed: 1, seriesCount: 1000, sampleCount: 600_000 });
  expect(Object.values(results).map(({ kills, lost, broken }) => [kills, lost, broken])).toEqual(
    Array(5).fill([1, 0, 0]),
  );
  expect(results.labeling.checked).toBeGreaterThan(0);
});
