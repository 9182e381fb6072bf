import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeCsv } from '../src/io/exports/csv-writer.ts';
import { ADVERSARIAL_NAMES } from '../test/support/exports.ts';
import { createTempDirectory, parseCsvRows, runCli, writeTempFile } from '../test/support/files.ts';
import { generateRandomWalks } from '../test/support/pools.ts';
import { readPlain } from '../test/support/reading.ts';
import { createWfdbFiles, generateClips, generateEcg } from '../test/support/signals.ts';
import {
  expect,
  expectAccessible,
  expectLabeled,
  getButton,
  getCards,
  goToScreen,
  pickSeries,
  pressKeys,
  test,
} from './support/workbench.ts';

const createUpload = ({ name, bytes }) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(bytes) });
const uploadFiles = (page, files) => page.locator('input[type=file]').first().setInputFiles(files.map(createUpload));

/** Labels a series with each class, trains, and opens the Export screen. */
async function labelAndTrain(page, classes) {
  await getButton(page, 'Create project').click();
  await pickSeries(page, String(classes.length));
  await expect(getCards(page)).toHaveCount(classes.length);
  for (const [index, name] of classes.entries()) {
    await pressKeys(page, 'c');
    await page.getByLabel('Class name').fill(name);
    await pressKeys(page, 'Enter');
    await expectLabeled(page, index + 1);
  }
  await getButton(page, 'Label the rest').click();
  await expect(page.getByText('Compared by')).toBeVisible();
  await goToScreen(page, 'Export');
}

async function exportAs(page, format) {
  await page.getByLabel('Format').selectOption(format);
  const [download] = await Promise.all([page.waitForEvent('download'), getButton(page, /^Download /).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** Returns an uncompressed zip as text, which includes its members' names and contents. */
const getZipText = ({ bytes }) => bytes.toString();

test('names with markup and formulas round-trip unchanged, and exports can be filtered', async ({ page }) => {
  const rows = generateRandomWalks(40, 24).map((values, item) => [ADVERSARIAL_NAMES[item] ?? `s${item}`, ...values]);
  const table = writeCsv(['id', ...rows[0].slice(1).map((_, index) => `t${index}`)], rows);
  const classes = ['=1+1', '<b>x</b>, "y"', '蚊'];
  await uploadFiles(page, [{ name: '=my <set>.csv', bytes: table }]);
  await labelAndTrain(page, classes);
  await expect(page.getByRole('cell', { name: ADVERSARIAL_NAMES[1], exact: true })).toBeVisible();
  await expect(page.getByRole('option', { name: /^Raven.*only for sound/ })).toBeDisabled();

  const csv = await exportAs(page, 'csv');
  expect(csv.name).toBe('=my _set_ labels.csv');
  const tableExport = await exportAs(page, 'table');
  const flags = ['--labels', writeTempFile('all.csv', csv.bytes), '--format', 'table'];
  expect(tableExport.bytes.toString()).toBe(runCli('export', writeTempFile('set.csv', table), ...flags).stdout);
  const fullExport = await readPlain([tableExport]);
  expect(new Set(fullExport.classes)).toEqual(new Set(classes));
  for (const format of ['ucr', 'npz', 'ts']) {
    const reimported = await readPlain([await exportAs(page, format)]);
    expect(reimported.ids.map((id, item) => [id, ...reimported.values[item]])).toEqual(rows);
    expect(reimported.classes).toEqual(fullExport.classes);
  }
  await expect(page.getByText('The format cannot hold every class’s name')).toContainText('<b>x</b>');
  expect(getZipText(await exportAs(page, 'label-studio'))).toContain('<Choice value="&#60;b&#62;x');

  await page.getByLabel('Include').selectOption('person');
  expect((await readPlain([await exportAs(page, 'npz')])).classes.sort()).toEqual(classes.toSorted());

  const { source, confidence } = fullExport.extras;
  const minConfidence = confidence.filter((_, item) => source[item] === 'model').sort()[20];
  await page.getByLabel('Include').selectOption('confident');
  await page.getByLabel('Least confidence').fill('90');
  await expect(page.getByRole('alert')).toContainText('from 0 to 1');
  await expect(getButton(page, /^Download /)).toBeDisabled();
  await page.getByLabel('Least confidence').fill(minConfidence);
  const confidentIds = fullExport.ids.filter((_, item) => Number(confidence[item]) >= Number(minConfidence));
  expect((await readPlain([await exportAs(page, 'npz')])).ids).toEqual(confidentIds);
  await expect(page.getByRole('definition').last()).toHaveText(String(40 - confidentIds.length));
  await expectAccessible(page);
});

test('beats are exported as WFDB annotations, and as the recording with a class at each sample', async ({ page }) => {
  const ecg = generateEcg({ count: 120 });
  const record = createWfdbFiles('holter', ecg);
  await uploadFiles(page, record);
  await page.getByLabel('Cut into').selectOption('beats');
  await expect(page.getByRole('definition').first()).toHaveText('120');
  await labelAndTrain(page, ['N', 'V']);
  const beats = parseCsvRows((await exportAs(page, 'csv')).bytes.toString()).map((row) => ({
    start: Number(row[7]),
    text: row[1],
  }));
  const annotations = await exportAs(page, 'wfdb');
  expect(annotations.name).toBe('holter.exm');
  expect((await readPlain([...record, annotations])).marks[0]).toMatchObject(beats);
  await expectAccessible(page);
  const samples = parseCsvRows((await exportAs(page, 'table')).bytes.toString());
  expect(samples).toHaveLength(ecg.values.length);
  expect(beats.map(({ start }) => samples[start][1])).toEqual(beats.map(({ text }) => text));
});

test('clips are exported as counts, and as a Raven table and an Audacity track each', async ({ page }) => {
  const directory = createTempDirectory();
  const names = generateClips(16).map(({ bytes }, clip) => {
    writeFileSync(join(directory, `clip ${clip}.wav`), bytes);
    return `clip ${clip}`;
  });
  await page.locator('input[webkitdirectory]').setInputFiles(directory);
  await labelAndTrain(page, ['Ae. aegypti', 'Culex']);
  const labels = parseCsvRows((await exportAs(page, 'csv')).bytes.toString()).map(([, label]) => label);
  const countLabels = (name) => labels.filter((label) => label === name).length;
  expect(parseCsvRows((await exportAs(page, 'counts')).bytes.toString())).toEqual(
    ['Ae. aegypti', 'Culex'].map((name) => [name, `${countLabels(name)}`, '1', `${countLabels(name) - 1}`]),
  );
  for (const [format, suffix] of Object.entries({
    raven: '.exemplar.selections.txt',
    audacity: '.exemplar-predicted.labels.txt',
  })) {
    const contents = getZipText(await exportAs(page, format));
    for (const name of names) expect(contents).toContain(name + suffix);
    expect(contents.match(/\tCulex\s/g)).toHaveLength(countLabels('Culex'));
  }
  await expectAccessible(page);
});
