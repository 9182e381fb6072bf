// Usage: node scripts/write-released-fixtures.ts CHECKOUT
// Drives the workbench of a built checkout of commit d1e2531, and writes what it stores and exports to FIXTURE_DIRECTORY.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { chromium, type Page } from '@playwright/test';
import { findChromium } from './chromium.ts';
import { dumpDatabase } from './stored/database-dump.ts';
import {
  downloadFile,
  ensurePredictions,
  FIXTURE_DIRECTORY,
  getButton,
  labelAnnotatorFile,
  mergeAnnotatorFile,
  openProjectFile,
  openScreen,
  pressKeys,
  type ResultQuery,
  readAgreement,
  readLabels,
  readLabResults,
  readResults,
  uploadFiles,
} from './stored/workbench-results.ts';

type Files = Record<string, string | Buffer>;

assert(process.argv[2], 'Usage: node scripts/write-released-fixtures.ts CHECKOUT');
const checkout = resolve(process.argv[2]);
const { syntheticEcg, wavBytes, wfdbFiles } = await import(
  pathToFileURL(join(checkout, 'test/support/signals.ts')).href
);

/** Contents by file name. They are written at the end, so that a failed run changes nothing. */
const fixtures: Record<string, Buffer> = {};
/** The keys that the annotator presses in the unmerged file of each project. */
const ANNOTATOR_KEYS = { windows: '2112', rows: '1221' };

/** Keeps every training result, and the cached features of the smallest projects only. */
const MAX_CACHE_LENGTH = 500_000;

const getNoise = (index: number) => Math.sin(index * index) / 5;

/** Four samples a second. The frequency changes every 40 samples. */
function createRecording(sampleCount: number, seed: number): string {
  const lines = Array.from({ length: sampleCount }, (_, index) => {
    const flow = Math.sin(index * (0.3 + 0.5 * (Math.floor(index / 40) % 3))) + getNoise(index + seed);
    return `${100 * seed + index / 4},${flow.toFixed(3)}\n`;
  });
  return `time,flow\n${lines.join('')}`;
}

/** Ids count from `s1`. The first `labeledCount` rows have a class. */
function createRows(rowCount: number, labeledCount: number, seed: number): string {
  const header = ['id', 'label', 'site', ...Array.from({ length: 16 }, (_, index) => `t${index}`)];
  const rows = Array.from({ length: rowCount }, (_, row) => [
    `s${row + 1}`,
    row < labeledCount ? ['slow', 'fast'][row % 2] : '',
    ['north', 'south', 'east'][row % 3],
    ...Array.from({ length: 16 }, (_, index) =>
      (Math.sin(index * (row % 2 ? 1.3 : 0.4)) + getNoise(1000 * seed + 16 * row + index)).toFixed(3),
    ),
  ]);
  return [header, ...rows].map((row) => `${row}\n`).join('');
}

async function openNewProfile(): Promise<Page> {
  const page = await browser.newPage({ baseURL, serviceWorkers: 'block' });
  page.setDefaultTimeout(60_000);
  await page.goto('./');
  return page;
}

async function runInNewProfile<Result>(run: (page: Page) => Promise<Result>): Promise<Result> {
  const page = await openNewProfile();
  return run(page).finally(() => page.close());
}

const openStartPage = () => page.getByRole('link', { name: 'Exemplar' }).click();
const waitUntilSaved = () => page.getByTestId('save-state').getByText('Saved', { exact: true }).waitFor();

async function startImport(name: string, files: Files): Promise<void> {
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles(Object.entries(files).map(([name, data]) => ({ name, mimeType: '', buffer: Buffer.from(data) })));
  await page.getByText('Samples each').waitFor();
  await page.getByLabel('Project name').fill(name);
}

async function cutWindows(windowSize: string, stepSize: string): Promise<void> {
  await page.getByLabel('Cut into').selectOption('windows');
  for (const [label, text] of Object.entries({ Window: windowSize, Step: stepSize })) {
    await getButton(page, 'Create project').click({ trial: true });
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
  }
}

async function pickBatch(budget: number): Promise<void> {
  await openScreen(page, 'Select');
  await page.getByLabel('Seed').fill('7');
  await page.getByLabel('How many will you label?').fill(`${budget}`);
  await getButton(page, `Pick ${budget} series`).click();
  await page.getByRole('listbox').getByRole('option').first().click();
}

async function createProject(budget: number): Promise<void> {
  await getButton(page, 'Create project').click();
  await pickBatch(budget);
}

async function appendFiles(files: Files): Promise<void> {
  await openScreen(page, 'Data');
  await uploadFiles(page, 'Add files', files);
  await getButton(page, 'Add to the project').click();
}

async function writeNote(text: string): Promise<void> {
  await page.keyboard.press('n');
  await page.getByRole('textbox', { name: 'Note' }).fill(text);
  await page.keyboard.press('Enter');
}

async function saveProjectFile(): Promise<Buffer> {
  await waitUntilSaved();
  await page.locator('.top-bar .backup').click();
  return downloadFile(page, 'Save the project file');
}

/** `batchNumber` 0 sends the series that the user labeled. */
async function sendBatch(batchNumber: number, annotator: string, keys: string) {
  await openScreen(page, 'Readers');
  await page.getByLabel('Which series?').selectOption(`${batchNumber}`);
  await page.getByLabel('Your colleague’s name').fill(annotator);
  const sent = await downloadFile(page, /^Save \d+ series to send$/);
  return { sent, returned: await runInNewProfile((annotatorPage) => labelAnnotatorFile(annotatorPage, sent, keys)) };
}

async function addAnnotatorFixtures(name: keyof typeof ANNOTATOR_KEYS, batchNumber: number): Promise<void> {
  const { sent, returned } = await sendBatch(batchNumber, 'Bo', ANNOTATOR_KEYS[name]);
  fixtures[`${name}-sent.exemplar`] = sent;
  fixtures[`${name}-returned.exemplar`] = returned;
}

async function startAudit(keys: string): Promise<void> {
  await ensurePredictions(page);
  await openScreen(page, 'Audit');
  await page.getByLabel('How closely').selectOption('20');
  await getButton(page, /^Check \d+ series$/).click();
  for (const [index, key] of [...keys].entries()) {
    await page.getByText(new RegExp(`^${index} of \\d+ checked`)).waitFor();
    await page.keyboard.press(key);
  }
}

async function buildWindows(): Promise<ResultQuery> {
  await startImport('windows', { 'pump-a.csv': createRecording(200, 1), 'pump-b.csv': createRecording(163, 2) });
  await cutWindows('16', '50%');
  await createProject(6);
  await pressKeys(page, '123u');
  await writeNote('leak?, "maybe"');
  await pressKeys(page, '12');
  fixtures['windows-earlier.exemplar'] = await saveProjectFile();

  await appendFiles({ 'pump-c.csv': createRecording(120, 3) });
  await pickBatch(6);
  await writeNote('second batch');
  await pressKeys(page, ['1', '2', '3', 'End', 'u', 'Home', 'g']);
  await getButton(page, /^Label \d+ series$/).click();
  await mergeAnnotatorFile(page, (await sendBatch(1, 'Ann', '113212')).returned);
  await openScreen(page, 'Label');
  await getButton(page, 'Edit Class 3').click();
  await page.getByLabel('Merge into').selectOption({ label: 'Class 2' });
  await getButton(page, 'Merge').click();
  await page.getByRole('listbox').getByRole('option').nth(3).click();
  await pressKeys(page, ['2', 'u', 'Control+z', 'Control+z']);
  await addAnnotatorFixtures('windows', 2);
  await startAudit('12u12');
  await getButton(page, /^Stop early/).click();
  return {
    formats: ['table'],
    historyActions: ['Redo', 'Redo', 'Undo', 'Undo', 'Undo', 'Undo', 'Undo', 'Redo'],
    hasAnnotators: true,
    audit: 'ended',
  };
}

async function buildBeats(): Promise<ResultQuery> {
  const { values, beats, rate } = syntheticEcg({ rate: 100, count: 26 });
  // An item starts 0.25 s before its peak, and the first peak is at 0.15 s. Beat 20 is early, so it overlaps beat 19.
  const record: { name: string; bytes: Buffer }[] = wfdbFiles('holter', {
    values: values.slice(beats[0].sample - 15),
    rate,
  });
  await startImport('beats', Object.fromEntries(record.map(({ name, bytes }) => [name, bytes])));
  await page.getByLabel('Cut into').selectOption('beats');
  await createProject(4);
  await pressKeys(page, '1212');
  await ensurePredictions(page);
  return { formats: ['table', 'ts'], historyActions: ['Undo', 'Redo'] };
}

async function buildEdf(): Promise<ResultQuery> {
  await startImport('edf', { 'night.edf': readFileSync(join(checkout, 'test/fixtures/night.edf')) });
  await cutWindows('500ms', '500ms');
  await createProject(3);
  await pressKeys(page, '121');
  return { formats: ['table'], historyActions: ['Undo', 'Redo'] };
}

async function buildClips(): Promise<ResultQuery> {
  const clips = Array.from({ length: 12 }, (_, clip) => {
    const [rate, frequency] = [clip % 3 ? 8000 : 11_025, (clip % 2 ? 400 : 900) + 7 * clip];
    const samples = Array.from(
      { length: 500 + 10 * clip },
      (_, index) => (Math.sin((2 * Math.PI * frequency * index) / rate) + getNoise(index + clip)) / 2,
    );
    return [`clip-${clip}.wav`, wavBytes([samples], rate)];
  });
  await startImport('clips', Object.fromEntries(clips));
  await createProject(4);
  await pressKeys(page, '1212');
  await startAudit('2u1');
  return { formats: ['raven', 'ts'], historyActions: ['Undo', 'Redo'], audit: 'running' };
}

async function buildRows(): Promise<ResultQuery> {
  await startImport('rows', { 'first.csv': createRows(14, 4, 1) });
  await page.getByLabel('Use the classes as').selectOption('labels');
  await getButton(page, 'Create project').click();
  await appendFiles({ 'second.csv': createRows(8, 2, 2) });
  await pickBatch(4);
  const ids = await page
    .getByRole('listbox')
    .getByRole('option')
    .evaluateAll((cards: HTMLElement[]) => cards.map(({ title }) => title));
  await pressKeys(page, '12');
  // The annotator gives this series the second class, which replaces the imported one.
  await openScreen(page, 'Data');
  await uploadFiles(page, 'Import labels', { 'labels.csv': `id,label\n${ids[2]},imported class\n` });
  await page.getByText('Imported 1 label').waitFor();
  await mergeAnnotatorFile(page, (await sendBatch(1, 'Ann', '122')).returned);
  await addAnnotatorFixtures('rows', 1);
  return { formats: ['table'], historyActions: ['Undo', 'Undo', 'Redo', 'Redo'], hasAnnotators: true };
}

async function runLab() {
  await page.getByRole('link', { name: 'Lab', exact: true }).click();
  fixtures['lab-data.csv'] = Buffer.from(createRows(24, 24, 3));
  await uploadFiles(page, 'Add files', { 'lab-data.csv': fixtures['lab-data.csv'] });
  await getButton(page, 'Remove lab-data').waitFor();
  await page.getByLabel('Budgets').fill('2, 4');
  await page.getByLabel('Seeds').fill('0, 1');
  await getButton(page, 'Run').click();
  const { runs, setup } = await readLabResults(page);
  fixtures['lab-setup.json'] = Buffer.from(setup);
  await openStartPage();
  return { runs };
}

const server = spawn(process.execPath, [join(checkout, 'dist/lib/cli.js'), '--port', '0']);
process.on('exit', () => server.kill());
const baseURL = String((await once(server.stdout, 'data'))[0]).trim();
const browser = await chromium.launch({ executablePath: findChromium() });
const page = await openNewProfile();

const builders = { windows: buildWindows, beats: buildBeats, edf: buildEdf, clips: buildClips, rows: buildRows };
const queries: Record<string, ResultQuery> = {};
for (const [name, build] of Object.entries(builders)) {
  console.log(`Building ${name}`);
  queries[name] = await build();
  fixtures[`${name}.exemplar`] = await saveProjectFile();
  await waitUntilSaved();
  await openStartPage();
}
const expected = { lab: await runLab(), projects: {} as Record<string, object>, merges: {} as Record<string, object> };
const { version, jsonLines } = await dumpDatabase(page, MAX_CACHE_LENGTH);
fixtures[`database-${version}.jsonl.gz`] = gzipSync(jsonLines);

for (const [name, query] of Object.entries(queries)) {
  console.log(`Reading the results of ${name}`);
  await page.locator('.projects a', { hasText: name }).click();
  expected.projects[name] = { query, results: await readResults(page, query) };
  await openStartPage();
}
for (const [name, keys] of Object.entries(ANNOTATOR_KEYS)) {
  expected.merges[name] = await runInNewProfile(async (page) => {
    await openProjectFile(page, fixtures[`${name}.exemplar`]);
    await mergeAnnotatorFile(page, fixtures[`${name}-returned.exemplar`]);
    return { keys, agreement: await readAgreement(page), labels: await readLabels(page) };
  });
}
fixtures['expected.json.gz'] = gzipSync(JSON.stringify(expected, null, 1));

mkdirSync(FIXTURE_DIRECTORY, { recursive: true });
for (const [name, contents] of Object.entries(fixtures)) writeFileSync(join(FIXTURE_DIRECTORY, name), contents);
await browser.close();
server.kill();
