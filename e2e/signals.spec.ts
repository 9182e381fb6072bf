import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readAnnotations } from '../src/io/readers/recordings/wfdb-annotations.ts';
import { formatCsvRows, parseCsvRows, runCli, writeTempFile } from '../test/support/files.ts';
import { createWfdbFiles, generateClips, generateEcg } from '../test/support/signals.ts';
import {
  chooseFilesViaButton,
  completeAudit,
  downloadViaButton,
  getStatistic,
  labelBatch,
  trainAndWait,
  writeTempDirectory,
} from './support/labeling-helpers.ts';
import { parseProjectBytes, saveProject } from './support/persistence-helpers.ts';
import {
  chooseFile,
  expect,
  expectAccessible,
  exportCsv,
  getButton,
  getCards,
  getFocusedId,
  goToScreen,
  pickSeries,
  pressKeys,
  reloadWhenSaved,
  test,
} from './support/workbench.ts';

test('the cardiologist gets a class at each beat’s original sample', async ({ page }) => {
  const ecg = generateEcg({ count: 900 });
  const directory = writeTempDirectory(createWfdbFiles('holter', ecg));
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles(['hea', 'dat'].map((extension) => join(directory, `holter.${extension}`)));
  await expect(page.getByText('This is one long series')).toBeVisible();
  await page.getByLabel('Cut into').selectOption('beats');
  await expect(page.getByRole('definition').first()).toHaveText('900');
  await expectAccessible(page);
  await getButton(page, 'Create project').click();
  await pickSeries(page, '15');
  await expect(
    getCards(page)
      .filter({ hasText: /\d+% early/ })
      .first(),
  ).toBeVisible();
  await expect(page.getByRole('region', { name: 'Focused series' })).toContainText(/\d+ ms after the last beat/);
  await expect(page.getByRole('img', { name: 'Plot of the recording holter.hea' })).toBeVisible();
  await expectAccessible(page);
  const getBeatClass = (id) => ecg.beats.find(({ sample }) => sample > Number(/:(\d+)/.exec(id)[1])).kind;
  const labels = await labelBatch(page, 15, getBeatClass);
  await reloadWhenSaved(page);
  await trainAndWait(page);
  await expect(page.getByRole('heading', { name: 'Along the recording' })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('img', { name: 'Plot of the recording holter.hea' }).click();
  await expect(getFocusedId(page)).toHaveText(/^holter.hea:[89]\d{4}-/);

  const csv = await exportCsv(page);
  expect(csv.split('\n')[0]).toBe('id,label,source,confidence,file,start,end,sample,time');
  const rows = parseCsvRows(csv);
  expect(rows.map(([, label]) => label)).toEqual(ecg.beats.map(({ kind }) => kind));
  expect(Math.max(...rows.map((row, beat) => Math.abs(row[7] - ecg.beats[beat].sample)))).toBeLessThanOrEqual(3);
  expect(csv).toBe(
    runCli(
      'predict',
      join(directory, 'holter'),
      '--beats',
      '--labels',
      writeTempFile('l.csv', formatCsvRows([['id', 'label'], ...labels])),
    ).stdout,
  );

  await completeAudit(page, getBeatClass);
  await expect(getStatistic(page, 'Accuracy')).toHaveText('100.0%');
  await goToScreen(page, 'Export');
  await page.getByLabel('Format').selectOption('wfdb');
  const annotations = await downloadViaButton(page, 'Download WFDB annotations');
  const marks = readAnnotations(readFileSync(annotations), () => 1);
  expect(marks.map(({ start, text }) => [`${start}`, text])).toEqual(rows.map((row) => [row[7], row[1]]));

  const newEcg = generateEcg({ count: 200, rate: 360, seed: 2 });
  const newDirectory = writeTempDirectory(createWfdbFiles('next', newEcg));
  await goToScreen(page, 'Apply');
  await chooseFilesViaButton(
    page,
    'Choose new files',
    ['hea', 'dat'].map((extension) => join(newDirectory, `next.${extension}`)),
  );
  const predictionsCsv = readFileSync(await downloadViaButton(page, 'Download the answers'), 'utf8');
  expect(parseCsvRows(predictionsCsv).map(([, label]) => label)).toEqual(newEcg.beats.map(({ kind }) => kind));
});

test('the entomologist gets a species for each path, offline, and adds the next day’s clips', async ({
  page,
  context,
}) => {
  const [clips, newClips] = [generateClips(120), generateClips(40, 2)];
  const classByPath = new Map([...clips, ...newClips].map(({ name, kind }) => [name, kind]));
  const log = {
    name: 'log.csv',
    bytes: formatCsvRows([['file', 'site'], ...clips.map(({ name }) => [name, name.slice(0, 6)])]),
  };
  await page
    .locator('input[webkitdirectory]')
    .setInputFiles(writeTempDirectory([...clips, log, { name: 'torn.wav', bytes: 'RIFF' }]));
  await expect(page.getByText('Skipped torn.wav')).toBeVisible();
  await getButton(page, 'Create project').click();
  await pickSeries(page, '16');
  await context.setOffline(true);
  await expect(page.getByRole('img', { name: /^Spectrogram of/ })).toBeVisible();
  await page.evaluate(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function () {
      document.body.dataset.played = `${this.buffer.duration > 0.29 && this.buffer.getChannelData(0).some((value) => value > 0.3)}`;
      start.call(this);
    };
  });
  await pressKeys(page, 'Space');
  await expect(page.locator('body')).toHaveAttribute('data-played', 'true');
  await expectAccessible(page);
  await page.getByLabel('Plots on the cards').selectOption('own');
  await page.getByRole('listbox').focus();
  await labelBatch(page, 16, (id) => classByPath.get(id));
  await trainAndWait(page);
  await expect(page.getByRole('button', { name: /^rising (29|30|31)/ })).toBeVisible();
  await context.setOffline(false);

  await goToScreen(page, 'Data');
  await page
    .locator('input[webkitdirectory]')
    .setInputFiles(writeTempDirectory([...newClips, { ...clips[1], name: 'copy.wav' }]));
  await expect(page.getByText('Left out 1 duplicate')).toBeVisible();
  await getButton(page, 'Add to the project').click();
  await expect(page.getByRole('banner')).toContainText('16 of 160 labeled');
  const labels = formatCsvRows([
    ['id', 'label'],
    [newClips[0].name, newClips[0].kind],
    ['gone.wav', 'low'],
  ]);
  await page.locator('input[type=file]').last().setInputFiles(writeTempFile('more.csv', labels));
  await expect(page.getByRole('alert')).toContainText(/Imported 1 label.*"gone.wav"/s);
  await reloadWhenSaved(page);
  await getButton(page, 'Browse every series').click();
  await page.getByLabel('Filter by a column').selectOption({ label: 'site: trap 2' });
  await expect(page.getByText('40 series')).toBeVisible();
  await trainAndWait(page);

  const rows = parseCsvRows(await exportCsv(page));
  expect(rows.map(([id]) => id).sort()).toEqual([...classByPath.keys()].sort());
  expect(rows.filter(([id, label]) => label === classByPath.get(id)).length).toBeGreaterThanOrEqual(155);
  expect(rows.slice(0, 120).every((row) => row[4] === row[0].slice(0, 6))).toBe(true);
  expect(['person', 'imported'].map((source) => rows.filter((row) => row[2] === source).length)).toEqual([16, 1]);

  await page.getByLabel('Format').selectOption('counts');
  const counts = parseCsvRows(readFileSync(await downloadViaButton(page, /^Download/), 'utf8'));
  for (const [kind, count] of counts) expect(Number(count)).toBe(rows.filter(([, label]) => label === kind).length);
  expect(counts).toHaveLength(4);
  const backup = await parseProjectBytes((await saveProject(page)).buffer);
  expect([backup.series.ids.length, backup.project.labeledCount]).toEqual([160, 17]);
});

test('the preview asks about an ambiguous file, re-segments when options change, and lists the sheets', async ({
  page,
}) => {
  const itemCount = page.getByRole('definition').first();
  await chooseFile(
    page,
    'log.csv',
    formatCsvRows([
      ['date', 'v'],
      ...Array.from({ length: 120 }, (_, index) => [
        `01/02/2024 ${9 + Math.floor(index / 60)}:${`${index % 60}`.padStart(2, '0')}`,
        index,
      ]),
    ]),
  );
  await expect(getButton(page, 'Create project')).toBeDisabled();
  await getButton(page, 'Day first').click();
  await page.getByLabel('Cut into').selectOption('windows');
  for (const [field, text, count] of [
    ['Window', '30min', '4'],
    ['Step', '50%', '7'],
  ]) {
    await page.getByLabel(field, { exact: true }).fill(text);
    await pressKeys(page, 'Enter');
    await expect(itemCount).toHaveText(count);
  }
  await getButton(page, 'Create project').click();
  await pickSeries(page, '2');
  await expect(page.getByRole('region', { name: 'Focused series' })).toContainText('at 2024-02-01');

  await page.goto('./');
  await page.locator('input[type=file]').first().setInputFiles('test/fixtures/book.xlsx');
  await page.getByLabel('Sheet').selectOption('Wide');
  await expect(itemCount).toHaveText('3');
  for (const [name, count] of [
    ['long.parquet', '2'],
    ['set.npz', '3'],
    ['compressed.mat', '4'],
    ['night.bdf', '1'],
  ]) {
    await page.goto('./');
    await page.locator('input[type=file]').first().setInputFiles(`test/fixtures/${name}`);
    await expect(itemCount).toHaveText(count);
  }
});
