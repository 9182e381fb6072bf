import { readFileSync } from 'node:fs';
import { restoreDatabase } from '../../scripts/stored/database-dump.ts';
import { getValues } from '../../src/data/series/series-views.ts';
import { MIGRATIONS } from '../../src/io/container/migrations.ts';
import { PROJECT_FORMAT } from '../../src/project/file/project-file.ts';
import { parseCsvRows } from '../../test/support/files.ts';
import { getStatistic } from '../support/labeling-helpers.ts';
import { getProjectLinks, openFile, parseProjectBytes, saveProject } from '../support/persistence-helpers.ts';
import {
  downloadText,
  expect,
  expectLabeled,
  getButton,
  goToScreen,
  reloadWhenSaved,
  test,
} from '../support/workbench.ts';

const readFixture = (name) => readFileSync(`test/fixtures/stored/${name}`);
const listVersions = (lastVersion) => Array.from({ length: lastVersion }, (_, index) => index + 1);

/** Asserts that everything written by `scripts/write-stored-fixtures.ts` is present, and that editing still works. */
async function expectFixtureIntact(page) {
  await expectLabeled(page, 3);
  const { series, recordings, answerKey, batches, project } = await parseProjectBytes((await saveProject(page)).buffer);
  const flow = Float64Array.from({ length: 96 }, (_, index) => (index * index) % 17);
  expect([getValues(series), getValues(recordings), series.facts.rate[11]]).toEqual([flow, flow, 4]);
  expect(answerKey).toEqual([...Array(6).fill('calm'), ...Array(6).fill('busy')]);
  expect([project.name, project.place.seed, batches.map(({ items }) => items.length)]).toEqual(['pump', '7', [6]]);
  await getButton(page, 'Redo').click();
  await reloadWhenSaved(page);
  await goToScreen(page, 'Export');
  const rows = parseCsvRows(await downloadText(page, /^Only my labels/));
  expect(rows.map(([id, label, , , unsure, note]) => [series.ids.indexOf(id), label, unsure, note])).toEqual([
    [0, 'Class 1', '', ''],
    [1, 'Class 2', '', ''],
    [2, '', 'yes', ''],
    [3, 'Class 1', '', 'leak?'],
    [4, 'Class 2', '', ''],
  ]);
}

for (const version of listVersions(MIGRATIONS.database.length)) {
  test(`a database of version ${version} opens intact`, async ({ page }) => {
    await restoreDatabase(page, String(readFixture(`database-${version}.jsonl`)));
    await getProjectLinks(page).click();
    await expectFixtureIntact(page);
  });
}

for (const version of listVersions(PROJECT_FORMAT.migrations.length + 1)) {
  test(`a project file of version ${version} opens intact`, async ({ page }) => {
    await openFile(page, { buffer: readFixture(`project-${version}.exemplar`) });
    await expectFixtureIntact(page);
  });
}

for (const version of listVersions(PROJECT_FORMAT.migrations.length + 1)) {
  test(`a project file of version ${version} keeps its annotator’s labels and its audit`, async ({ page }) => {
    await openFile(page, { buffer: readFixture(`project-${version}-reviewed.exemplar`) });
    // Only an audit that the first release stopped early counts the check that was open.
    await expect(getStatistic(page, 'Random checks right')).toHaveText(version === 1 ? '1 of 4' : '1 of 3');
    // The predictions are recomputed, and match the audited ones.
    await expect(getButton(page, version === 1 ? 'Check 6 more' : /^Check \d more$/)).toBeVisible();
    await goToScreen(page, 'Readers');
    await expect(page.getByRole('cell')).toHaveText(['You and Second reader', '3', '66.7%', '0.40']);
    await expect(getButton(page, 'Settle 1 disagreement')).toBeVisible();
  });
}
