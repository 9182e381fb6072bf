import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeServiceWorker } from '../../scripts/offline/service-worker.ts';
import { createTempDirectory } from '../../test/support/files.ts';
import { expectOfflineReady, test } from '../support/hosting.ts';
import {
  expect,
  expectAccessible,
  expectLabeled,
  expectSaved,
  getButton,
  openBatch,
  pickSeries,
  pressKeys,
  reloadWhenSaved,
} from '../support/workbench.ts';

/** Simulates a new build: renames every script, so that the old names no longer exist. */
async function simulateRelease(directory) {
  const assetsDirectory = join(directory, 'assets');
  const scripts = readdirSync(assetsDirectory).filter((name) => name.endsWith('.js'));
  for (const path of [join(directory, 'index.html'), ...scripts.map((name) => join(assetsDirectory, name))])
    writeFileSync(
      path,
      scripts.reduce((text, name) => text.replaceAll(name, `new-${name}`), readFileSync(path, 'utf8')),
    );
  for (const name of scripts) renameSync(join(assetsDirectory, name), join(assetsDirectory, `new-${name}`));
  await writeServiceWorker(directory);
}

const isNewVersion = (page) => page.evaluate(() => document.scripts[0].src.includes('/new-'));

test('an update waits for the user, and for every other tab', async ({ host, launch }) => {
  const directory = createTempDirectory();
  cpSync('dist/app', directory, { recursive: true });
  const { address: url, stop } = await host(directory);
  const page = await launch(url);
  await expectOfflineReady(page);
  await openBatch(page);
  await pressKeys(page, '1');
  // Without user input, this tab loads only the start page's script.
  const otherPage = await page.context().newPage();
  await otherPage.goto(url);
  await expect(getButton(page, 'Update')).toBeHidden();

  await simulateRelease(directory);
  await page.bringToFront();
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await expect(getButton(page, 'Update')).toBeVisible();
  await pressKeys(page, '2');
  await expectLabeled(page, 2);
  await expectAccessible(page);
  await reloadWhenSaved(page);
  expect(await isNewVersion(page)).toBe(false);

  await getButton(page, 'Update').click();
  await expect(page.getByRole('alert')).toContainText('open in another tab');
  await getButton(otherPage, 'Label it: Heartbeats').click();
  await pickSeries(otherPage, '5');
  await pressKeys(otherPage, '1');
  await expectLabeled(otherPage, 1);
  await expectSaved(otherPage);
  expect([await isNewVersion(page), await isNewVersion(otherPage)]).toEqual([false, false]);

  await otherPage.goto('about:blank');
  await otherPage.close();
  stop();
  await Promise.all([page.waitForEvent('load'), getButton(page, 'Update').click()]);
  await expectLabeled(page, 2);
  expect(await isNewVersion(page)).toBe(true);
  await expect(getButton(page, 'Update')).toBeHidden();
});
