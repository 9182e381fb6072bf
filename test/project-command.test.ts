// The fixtures' expected results are what the released workbench downloaded.

import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from '@zip.js/zip.js';
import { describe, expect, test } from 'vitest';
import { readSeries } from '../src/io/import/read.ts';
import { openProjectSession } from '../src/library/open-project.ts';
import { openProject } from '../src/library/portable.ts';
import { createItemManifest } from '../src/project/file/item-manifest.ts';
import { writeLabelsBackup } from '../src/project/file/labels-backup.ts';
import { createTempDirectory, parseCsvRows, runCli, writeTempFile } from './support/files.ts';
import { applyDecisions, createTestContents, openTestProject } from './support/projects.ts';

const getFixturePath = (name) => `test/fixtures/stored/released/${name}`;
const loadFixture = (name) => ({ name, bytes: readFileSync(getFixturePath(`${name}.exemplar`)) });
const expectedJson = String(gunzipSync(readFileSync(getFixturePath('expected.json.gz'))));
const { projects } = JSON.parse(expectedJson.replaceAll('.Table.1.selections.txt', '.exemplar.selections.txt'));
const [windows, rows] = ['windows', 'rows'].map((name) => getFixturePath(`${name}.exemplar`));
const ownLabels = writeTempFile('own.csv', projects.windows.results.labels);

async function readMembers(path) {
  const bytes = readFileSync(path);
  if (!path.endsWith('.zip')) return { file: String(bytes) };
  const members = {};
  for (const entry of await new ZipReader(new Uint8ArrayReader(new Uint8Array(bytes))).getEntries())
    members[entry.filename] = String(Buffer.from(await entry.getData(new Uint8ArrayWriter())));
  return members;
}

const saveProject = async (project) =>
  writeTempFile('saved.exemplar', await (await project.createProjectFile()).bytes());
const runJson = (...args) => JSON.parse(runCli(...args, '--json').stdout);

test.each(Object.keys(projects))('export and predict give the workbench’s results for the project %s', async (name) => {
  const path = getFixturePath(`${name}.exemplar`);
  const { exports } = projects[name].results;
  for (const [format, members] of Object.entries(exports)) {
    const { file } = runJson('export', path, '--format', format, '--output', createTempDirectory());
    expect(await readMembers(file), format).toEqual(members);
  }
  expect({ file: runCli('predict', path).stdout }).toEqual(exports.csv);
});

test('select skips labels and unsure marks, and continues the rounds', () => {
  const { project, items } = runJson('inspect', windows);
  const openCount = items - project.labeled - project.unsure;
  const batch = runJson('select', windows, '--budget', openCount);
  const decidedIds = parseCsvRows(projects.windows.results.labels).flatMap(([id, label, , , unsure]) =>
    label || unsure ? id : [],
  );
  expect(project.unsure).toBeGreaterThan(0);
  expect(new Set([...batch.map(({ id }) => id), ...decidedIds]).size).toBe(items);
  expect(batch[0].round).toBe(project.batches + 1);
});

test('flags replace the project’s settings, and the others stay', async () => {
  const project = await openProject(loadFixture('windows'));
  project.updateSettings({ selector: 'random', model: 'llgc', settings: { k: 3 }, seed: 5, budget: 4 });
  const changed = await saveProject(project);
  const runBoth = (command, flags, ownFlags) => {
    const result = runCli(command, changed, ...flags);
    expect(result).toMatchObject({ status: 0, stdout: runCli(command, windows, ...ownFlags).stdout });
    return result.stdout;
  };
  const flags = ['--selector', 'random', '--budget', 4, '--seed'];
  expect(runBoth('select', [], [...flags, 5])).not.toBe(runBoth('select', ['--seed', 0], [...flags, 0]));
  const modelFlags = ['--model', 'llgc', '--seed', 5, '--set'];
  expect(runBoth('predict', [], [...modelFlags, 'k=3'])).not.toBe(
    runBoth('predict', ['--set', 'k=9'], [...modelFlags, 'k=9']),
  );
  runBoth('predict', ['--model', '1nn'], ['--model', '1nn', '--seed', 5]);
});

test('segmentation flags cut the project again, and its labels pass to the new items', () => {
  const predicted = runJson('predict', windows, '--window', 4, '--step', 4);
  const [id, label] = parseCsvRows(readFileSync(ownLabels, 'utf8')).find(([, , source]) => source === 'person');
  const [, file, start] = /(.+):(\d+)/.exec(id);
  expect(predicted).toContainEqual(
    expect.objectContaining({ file, start: Number(start), end: Number(start) + 4, label, source: 'person' }),
  );
  expect(runCli('predict', windows, '--window', 16).stdout).toBe(projects.windows.results.exports.csv.file);
});

test('label files are imported on top, and replace no label', () => {
  const [openId] = runJson('predict', rows)
    .filter(({ source }) => source === 'model')
    .map(({ id }) => id);
  const labels = writeTempFile('more.csv', `id,label\n${openId},new\ns9,slow\nsecond.csv:s1,slow\n`);
  const { stdout, stderr } = runCli('export', rows, '--labels', labels, '--include', 'labels');
  expect(stdout).toContain(`\n${openId},new,imported,1,`);
  expect(stdout).toContain('\ns9,fast,person,1,');
  expect(stderr).toMatch(/Imported 1 label.*where the file disagrees: "s9"/s);
});

test('a project’s model is saved and applied with its class names and its segmentation', () => {
  const [model, table] = ['model', 'table.csv'].map((name) => join(createTempDirectory(), name));
  writeFileSync(
    table,
    `time,flow\n${Array.from({ length: 64 }, (_, index) => `${index / 4},${Math.sin(index)}`).join('\n')}\n`,
  );
  const applied = runCli('predict', windows, '--save-model', model, '--apply', table);
  expect(parseCsvRows(applied.stdout)[1].slice(0, 2)).toEqual([
    'table.csv:8-24',
    expect.toBeOneOf(runJson('inspect', windows).project.classes.map(({ name }) => name)),
  ]);
  expect(runCli('apply', model, table).stdout).toBe(applied.stdout);
});

test('--track chooses a track, whose labels are the answer key of simulate', async () => {
  const session = await openProjectSession(loadFixture('windows'));
  session.project.createTrack('Parity');
  session.selectTrack('Parity');
  for (const [item, id] of session.data.series.ids.entries()) session.setLabel(id, item % 2 ? 'odd' : 'even');
  session.selectTrack('Labels');
  const path = await saveProject(session);
  expect(runCli('export', path).stdout).toBe(projects.windows.results.exports.csv.file);
  expect(runJson('predict', path, '--track', 'Parity').slice(0, 2)).toMatchObject([
    { label: 'even' },
    { label: 'odd' },
  ]);
  expect(runJson('inspect', path, '--track', 'Parity').project).toMatchObject({
    tracks: ['Labels', 'Parity'],
    batches: 0,
  });
  const flags = ['--track', 'Parity', '--budgets', 4, '--seeds', 1, '--model', '1nn', '--selector', 'random'];
  expect(runJson('simulate', path, ...flags)).toHaveLength(1);
});

test('a labels-only backup opens with its source files', async () => {
  const source = writeTempFile('pool.csv', 'id,class,t0,t1\na,x,0,1\nb,y,9,8\nc,x,1,1\nd,y,8,8\n');
  const { series } = await readSeries([{ name: 'pool.csv', bytes: readFileSync(source) }]);
  const created = createTestContents({ series });
  const project = openTestProject({ ...created, project: { ...created.project, files: ['pool.csv'] } });
  const contents = applyDecisions(project, 'pq.q').getContents();
  const blob = await writeLabelsBackup(contents, await createItemManifest(contents));
  const backup = writeTempFile('labels.exemplar', await blob.bytes());
  expect(runJson('predict', source, backup).map(({ label }) => label)).toEqual([...'pqpq']);
  expect(runCli('predict', backup).stderr).toContain('together with its source files: pool.csv');
  expect(runCli('predict', backup, ownLabels)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('pool.csv'),
  });
  expect(runJson('simulate', backup, source, '--budgets', 1, '--seeds', 1, '--selector', 'random')).toHaveLength(1);
});

test('refuses what cannot apply to a project, and never writes to its file', () => {
  const path = join(createTempDirectory(), 'copy.exemplar');
  copyFileSync(windows, path);
  const cases = [
    [['predict', path, '--track', 'Other'], 'no track "Other". Choose from "Labels"'],
    [['predict', path, '--rate', 5], '--rate does not apply'],
    [['predict', path, '--set', 'bogus=1'], 'no setting "bogus"'],
    [
      ['predict', path, '--labels', writeTempFile('l.csv', 'id,label\npump-z.csv:0-5,x\n')],
      'no recording "pump-z.csv"',
    ],
    [['predict', path, '--save-model', path], 'is not a model'],
    [['export', path, '--output', path], 'exists'],
    [['simulate', '--demo', 'heartbeats', '--save-setup', path], 'is a project file'],
    [['inspect', path, ownLabels], 'without other files'],
    [['inspect', ownLabels, '--track', 'Labels'], 'none is given'],
  ];
  for (const [args, cause] of cases)
    expect(runCli(...args)).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(cause) });
  expect(readFileSync(path).equals(readFileSync(windows))).toBe(true);
});

describe('the library', () => {
  test('exports predictions only while they are fresh', async () => {
    const project = await openProject(loadFixture('edf'));
    const exportCsv = () => new Response(project.createExport().stream()).text();
    await project.predictClasses();
    expect(await exportCsv()).toBe(projects.edf.results.exports.csv.file);
    project.setLabel(project.data.series.ids[1], 'new');
    expect(await exportCsv()).not.toContain(',model,');
  });

  test('saves labels on items and spans, batches and a new segmentation', async () => {
    const project = await openProject(loadFixture('edf'));
    project.updateSettings({ budget: 2 });
    const { items, round } = await project.selectBatch();
    const id = project.data.series.ids[items[0]];
    project.setLabel(id, 'spindle');
    await project.importLabels([
      { name: 'l.csv', bytes: Buffer.from('file,start,end,label\nnight.edf,9,21,arousal\n') },
    ]);
    project.segmentRecordings({ window: 5 });
    const reopened = await openProject({ name: 'saved', bytes: readFileSync(await saveProject(project)) });
    expect(reopened.labels).toContainEqual({ id: 'night.edf:15-20', label: 'arousal', source: 'imported', round });
    reopened.segmentRecordings({ window: 10 });
    expect(reopened.labels).toContainEqual({ id, label: 'spindle', source: 'person', round });
    expect(() => reopened.setLabel('other.edf:0-5', 'x')).toThrow('no recording "other.edf"');
  });
});
