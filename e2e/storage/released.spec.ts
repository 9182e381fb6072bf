// The fixtures and the expected results come from the released build: see `scripts/write-released-fixtures.ts`.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { restoreDatabase } from '../../scripts/stored/database-dump.ts';
import {
  applyHistoryAction,
  FIXTURE_DIRECTORY,
  labelAnnotatorFile,
  mergeAnnotatorFile,
  openProjectFile,
  readAgreement,
  readLabels,
  readLabResults,
  readResults,
  uploadFiles,
} from '../../scripts/stored/workbench-results.ts';
import { chooseBackup, getProjectLinks, goToStartPage, readBackupBytes } from '../support/persistence-helpers.ts';
import { expect, getButton, test } from '../support/workbench.ts';

const readFixture = (name) => readFileSync(join(FIXTURE_DIRECTORY, name));
const expectedJson = String(gunzipSync(readFixture('expected.json.gz')));
// Raven tables are named differently on purpose, so that they cannot overwrite the user's own.
const expected = JSON.parse(expectedJson.replaceAll('.Table.1.selections.txt', '.exemplar.selections.txt'));

const restoreReleasedDatabase = (page) => restoreDatabase(page, String(gunzipSync(readFixture('database-2.jsonl.gz'))));
const openStoredProject = (page, name) => getProjectLinks(page).filter({ hasText: name }).click();
const openLab = (page) => page.getByRole('link', { name: 'Lab', exact: true }).click();

async function expectReleasedResults(page, openProject) {
  for (const [name, { query, results }] of Object.entries(expected.projects)) {
    await openProject(name);
    expect.soft(await readResults(page, query), name).toEqual(results);
    await goToStartPage(page);
  }
}

test('the released database gives the released results', async ({ page }) => {
  await restoreReleasedDatabase(page);
  await expectReleasedResults(page, (name) => openStoredProject(page, name));
  await openLab(page);
  expect((await readLabResults(page)).runs).toBe(expected.lab.runs);
});

test('the released project files give the released results', async ({ page }) => {
  await expectReleasedResults(page, (name) => openProjectFile(page, readFixture(`${name}.exemplar`)));
});

test('released files are recognised as the same or an earlier state of a stored project', async ({ page }) => {
  await restoreReleasedDatabase(page);
  async function expectAlreadyStored(file) {
    await openProjectFile(page, file);
    await expect(page.getByRole('navigation')).toBeVisible();
    await expect(page.getByText('was here already')).toBeVisible();
    await goToStartPage(page);
    await expect(getProjectLinks(page)).toHaveCount(Object.keys(expected.projects).length);
  }
  for (const name of Object.keys(expected.projects)) await expectAlreadyStored(readFixture(`${name}.exemplar`));

  // A backup overwrites its file only if that holds an earlier state of the project.
  const earlierBackup = new Uint8Array(readFixture('windows-earlier.exemplar'));
  await page.evaluate(async (bytes) => {
    const handle = await (await navigator.storage.getDirectory()).getFileHandle('stick.exemplar', { create: true });
    await new Blob([bytes]).stream().pipeTo(await handle.createWritable());
  }, earlierBackup);
  await openStoredProject(page, 'windows');
  await chooseBackup(page);
  await expect(async () => expect((await readBackupBytes(page)).length).not.toBe(earlierBackup.length)).toPass({
    timeout: 20_000,
  });
  await goToStartPage(page);
  await openProjectFile(page, Buffer.from(await readBackupBytes(page)));
  await expect(page.getByText('was here already')).toBeVisible();
});

test('released annotator files merge, whichever build labeled them', async ({ page, browser, baseURL }) => {
  const annotatorPage = await browser.newPage({ baseURL, serviceWorkers: 'block' });
  await restoreReleasedDatabase(page);
  for (const [name, { keys, ...results }] of Object.entries(expected.merges)) {
    await annotatorPage.goto('./');
    const labeledNow = await labelAnnotatorFile(annotatorPage, readFixture(`${name}-sent.exemplar`), keys);
    await openStoredProject(page, name);
    for (const returned of [readFixture(`${name}-returned.exemplar`), labeledNow]) {
      await mergeAnnotatorFile(page, returned);
      const merged = { agreement: await readAgreement(page), labels: await readLabels(page) };
      expect.soft(merged, name).toEqual(results);
      await applyHistoryAction(page, 'Undo');
    }
    await goToStartPage(page);
  }
  await annotatorPage.close();
});

test('the released Lab set-up opens, and gives the released results', async ({ page }) => {
  await openLab(page);
  await uploadFiles(page, 'Add files', { 'lab-data.csv': readFixture('lab-data.csv') });
  await expect(getButton(page, 'Remove lab-data')).toBeVisible();
  await uploadFiles(page, 'Open a saved set-up', { 'setup.json': readFixture('lab-setup.json') });
  expect((await readLabResults(page)).runs).toBe(expected.lab.runs);
});
