import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { materializeContents, readProjectBytes } from '../../../test/support/project-files.ts';
import {
  applyDecisions,
  createImportedContents,
  formatDecisions,
  openTestProject,
  resegmentTestProject,
  trainTestProject,
} from '../../../test/support/projects.ts';
import { createTextFile } from '../../../test/support/reading.ts';
import { createWfdbFiles, encodeWav, generateEcg } from '../../../test/support/signals.ts';
import { joinDatasets } from '../../data/series/join.ts';
import { getSampleTime, getSeriesMetadata } from '../../data/series/metadata.ts';
import { getItemValues } from '../../data/series/series-set.ts';
import { readAddition } from '../../engine/inference/fit-to-project.ts';
import { cutPool, readSeries } from '../../io/import/read.ts';
import { recordAddition } from '../../io/read-options.ts';
import { toByteSource } from '../../io/source.ts';
import { planAddition } from '../addition.ts';
import { createItemManifest } from './item-manifest.ts';
import { readBackupFile, writeLabelsBackup } from './labels-backup.ts';
import { writeProjectFile } from './project-file.ts';
import { restoreLabelsBackup } from './restore-labels.ts';

const loadFixture = (name) => ({ name, bytes: readFileSync(`test/fixtures/${name}`) });
const createSignal = (length, seed) => Array.from({ length }, (_, index) => Math.sin(seed + index * index) / 2);
const createWav = (name, seed, channelCount = 1, length = 400) => ({
  name,
  bytes: encodeWav(
    Array.from({ length: channelCount }, (_, channel) => createSignal(length, seed + channel)),
    8000,
  ),
});
const createLogCsv = (name, seed, header = 'time,x,y', separator = ',') => {
  const rows = createSignal(60, seed).map((value, index) => [index / 4 + (index > 30 ? 9 : 0), value, -2 * value]);
  return createTextFile([header, ...rows.map((row) => row.join(separator))].join('\n'), name);
};
const createRowsCsv = (name, ids, seed) =>
  createTextFile(`id,t0,t1,t2,t3\n${ids.map((id, row) => [id, ...createSignal(4, seed + row)]).join('\n')}`, name);

const importFiles = async (files, options = {}) => createImportedContents(await readSeries(files, options), options);

/** As the workbench adds files. */
async function appendFiles({ project, series, recordings }, files, options) {
  const target = { series, stored: project.readOptions, isMultiFile: project.files.length > 1, hasClasses: false };
  const uncut = await readAddition(target, files.map(toByteSource), options, () => {});
  const added = planAddition(
    series,
    cutPool(uncut, options, () => {}),
    uncut.files[0],
  );
  return createImportedContents(
    { ...joinDatasets([{ series, recordings }, added]), files: [...project.files, ...uncut.files] },
    recordAddition(project.readOptions, options, uncut.fileHashes),
  );
}

const writeBackupBytes = async (contents, options) =>
  (await writeLabelsBackup(contents, await createItemManifest(contents, options))).bytes();
const createBackup = async (contents, options) =>
  readBackupFile(toByteSource({ name: 'backup', bytes: await writeBackupBytes(contents, options) }));

const UNRELATED_FILES = [createWav('a.wav', 90), createTextFile('notes', 'README.md'), createLogCsv('a.csv', 91)];
const renameFiles = (files) =>
  files.map(({ name, bytes }, index) => ({ name: `moved/${index}.${name.split('.').at(-1)}`, bytes }));

test.each([
  ['clips with different channel counts', [createWav('a.wav', 1), createWav('b.wav', 2, 2), createWav('c.wav', 3)], {}],
  [
    'windows of CSV logs with a jump in time',
    [createLogCsv('a.csv', 1), createLogCsv('b.csv', 2)],
    { window: 8, step: 4 },
  ],
  ['one chosen channel and a given rate', [createLogCsv('a.csv', 1)], { window: 8, channels: ['y'], rate: 10 }],
  [
    'channels that were matched by position, in other units',
    [
      createLogCsv('a.csv', 1, 'time,x (mV),y (mV)'),
      createLogCsv('b.csv', 2, 'time,z (V),y (V)'),
      createLogCsv('c.csv', 3, 'time,x (mV),y (mV)'),
    ],
    { window: 8, channels: ['1', '2'] },
  ],
  [
    'subjects from a pattern in the file names',
    [createWav('s1.wav', 1), createWav('s2.wav', 2)],
    { window: 100, subjectPattern: 's(\\d)' },
  ],
  ['windows of FLAC', [loadFixture('sound/stereo-16.flac')], { window: 500 }],
  ['windows of MP3', [loadFixture('sound/mono-mp3.mp3')], { window: 500 }],
  ['an EDF with slower channels', [loadFixture('night.edf')], { window: '500ms' }],
  ['tables of series', [createRowsCsv('a.csv', [...'abc'], 1), createRowsCsv('b.csv', [...'abd'], 7)], {}],
  [
    'sparse tables of two widths',
    [createTextFile('1 1:2 4:1\n2 2:5\n', 'a.libsvm'), createTextFile('1 1:7\n2 2:3\n', 'b.libsvm')],
    {},
  ],
])('%s are restored from renamed files among others', async (_, files, options) => {
  const contents = applyDecisions(openTestProject(await importFiles(files, options)), 'a?b').getContents();
  const given = [...UNRELATED_FILES, ...renameFiles(files).reverse()];
  expect(materializeContents(await restoreLabelsBackup(await createBackup(contents), given))).toEqual(
    materializeContents(contents),
  );
});

test('detected beats are restored, also after the project is segmented again', async () => {
  const { values, beats, rate } = generateEcg({ rate: 100, count: 26 });
  const shifted = values.slice(beats[0].sample - 15);
  const csv = createTextFile(
    `time,ecg,breath\n${Array.from(shifted, (value, index) => [index / rate, value, index % 9]).join('\n')}`,
  );
  for (const files of [createWfdbFiles('holter', { values: shifted, rate }), [csv]]) {
    const project = applyDecisions(openTestProject(await importFiles(files, { cut: 'beats' })), 'ab');
    expect(project.signals.series.facts.start[0]).toBeLessThan(0);
    for (const contents of [project, resegmentTestProject(project, { window: 100 })].map((each) =>
      each.getContents(),
    )) {
      const restored = await restoreLabelsBackup(await createBackup(contents), files.toReversed());
      expect(materializeContents(restored)).toEqual(materializeContents(contents));
    }
  }
});

test('appended files, tracks, batches, an audit and the undo history are restored after a new segmentation', async () => {
  const files = [
    createLogCsv('a.csv', 1, 'time,x (mV),y (mV)'),
    createLogCsv('a.csv', 2, 'time;y (V);x (V)', ';'),
    createLogCsv('c.csv', 3, 'exported by\nthe logger\ntime,x (mV),y (mV)'),
  ];
  let imported = await importFiles([files[0]], { window: 10 });
  imported = await appendFiles(imported, [files[1]], { window: 10 });
  imported = await appendFiles(imported, [files[2]], { window: 10, skipLines: 2 });
  const project = resegmentTestProject(applyDecisions(openTestProject(imported), 'ab....ba....a'), { window: 5 });
  project.addBatch({ items: [5, 30], standsFor: [1, 2] });
  await trainTestProject(project);
  project.startAudit(3);
  project.answerCheck({ name: 'a' });
  project.endAudit();
  project.selectTrack(project.createTrack('Quality'));
  applyDecisions(project, 'xyx').undoStep();
  const contents = project.getContents();

  const [first, second, third] = renameFiles(files);
  const given = [{ name: 'third.csv.gz', bytes: gzipSync(third.bytes) }, second, ...UNRELATED_FILES, first];
  const restored = await restoreLabelsBackup(await createBackup(contents), given);
  expect(materializeContents(restored)).toEqual(materializeContents(contents));
  const reopened = openTestProject(restored);
  reopened.redoStep();
  expect(formatDecisions(reopened)).toMatch(/^xyx\.+$/);
});

test('the stored labels-only backup of version 2 is restored from its source file', async () => {
  const backup = await readBackupFile(toByteSource(loadFixture('stored/project-2.exemplar-labels')));
  const flow = Array.from({ length: 96 }, (_, index) => (index * index) % 17);
  const source = createTextFile(`time,flow\n${flow.map((value, index) => [index / 4, value]).join('\n')}`);
  const restored = await restoreLabelsBackup(backup, [source]);
  expect([...materializeContents(restored).series.values]).toEqual(flow);
  expect(restored.answerKey).toEqual([...Array(6).fill('calm'), ...Array(6).fill('busy')]);
  expect(openTestProject(restored).state.labels.labeledCount).toBe(3);
});

test('a released project is restored from its source file', async () => {
  const contents = await readProjectBytes(loadFixture('stored/released/edf.exemplar').bytes);
  const restored = await restoreLabelsBackup(await createBackup(contents), renameFiles([loadFixture('night.edf')]));
  const describeItems = ({ series }) =>
    series.ids.map((id, item) => [id, getItemValues(series, item), getSampleTime(getSeriesMetadata(series, item), 0)]);
  expect(describeItems(restored)).toEqual(describeItems(contents));
  expect([restored.log, restored.batches]).toEqual([contents.log, contents.batches]);
});

test.each(['beats', 'clips', 'rows', 'windows', 'windows-returned'])(
  'the released project "%s" is restored from its own project file',
  async (name) => {
    const file = loadFixture(`stored/released/${name}.exemplar`);
    const contents = await readProjectBytes(file.bytes);
    expect(materializeContents(await restoreLabelsBackup(await createBackup(contents), [file]))).toEqual(contents);
  },
);

test('the error names each file that is missing, and each that has other samples', async () => {
  const files = ['a', 'b', 'c', 'd'].map((name, seed) => createWav(`day/${name}.wav`, seed));
  const backup = await createBackup(await importFiles(files, { window: 100 }));
  const changed = { name: 'b.wav', bytes: files[1].bytes.with(400, files[1].bytes[400] ^ 1) };
  await expect(restoreLabelsBackup(backup, [{ ...files[0], name: 'c.wav' }, changed])).rejects.toMatchObject({
    name: 'InputError',
    sources: { missing: ['day/c.wav', 'day/d.wav'], different: ['day/b.wav'] },
    message: expect.stringMatching(/Missing: day\/c.wav, day\/d.wav\. With other samples .*: day\/b.wav\.$/),
  });
});

test('a WFDB header without its signal file is missing, and the error names that file', async () => {
  const [header, signals] = ['r16.hea', 'r16.dat'].map(loadFixture);
  const backup = await createBackup(await importFiles([header, signals]));
  await expect(restoreLabelsBackup(backup, [header])).rejects.toMatchObject({
    sources: { missing: [expect.stringMatching(/^r16.hea \(it cannot be read: .*r16.dat/)], different: [] },
  });
});

test('the error names the changed series of a table, even of a renamed one', async () => {
  const tables = [createRowsCsv('a.csv', [...'abc'], 1), createRowsCsv('b.csv', [...'def'], 7)];
  const findSources = async (files, given) =>
    (await restoreLabelsBackup(await createBackup(await importFiles(files)), given).catch((error) => error)).sources;
  expect(await findSources([tables[0]], [createRowsCsv('other.csv', [...'ab'], 1)])).toEqual({
    missing: [],
    different: ['a.csv (1 series: "c")'],
  });
  expect(await findSources(tables, [tables[0]])).toEqual({
    missing: ['b.csv (3 series: "d", "e", "f")'],
    different: [],
  });
});

test('other projects supply the samples, but never those of the same name alone', async () => {
  const [own, impostor] = [createWav('a.wav', 1), createWav('a.wav', 2)];
  const contents = await importFiles([own], { window: 100 });
  const backup = await createBackup(contents);
  const projects = [await importFiles([impostor], { window: 100 }), await importFiles([{ ...own, name: 'z.wav' }])];
  await expect(restoreLabelsBackup(backup, [], { projects: projects.slice(0, 1) })).rejects.toThrow('Missing: a.wav.');
  expect(materializeContents(await restoreLabelsBackup(backup, [], { projects }))).toEqual(
    materializeContents(contents),
  );
});

test('a backup that was written without checksums is restored only from its own project', async () => {
  const files = [createWav('a.wav', 1)];
  const [earlier, other] = [await importFiles(files, { window: 100 }), await importFiles(files, { window: 100 })];
  const contents = applyDecisions(openTestProject(earlier), 'ab').getContents();
  const backup = await createBackup(contents, { hasChecksums: false });
  await expect(restoreLabelsBackup(backup, files, { projects: [other] })).rejects.toThrow('has no checksums');
  const projectFile = { name: 'old.exemplar', bytes: await (await writeProjectFile(earlier)).bytes() };
  expect(materializeContents(await restoreLabelsBackup(backup, [projectFile]))).toEqual(materializeContents(contents));
});

test('its size does not grow with the number of windows, and it is not taken for a project file', async () => {
  const [small, large] = await Promise.all(
    [400, 80_000].map(async (length) =>
      writeBackupBytes(await importFiles([createWav('a.wav', 1, 1, length)], { window: 125 })),
    ),
  );
  expect(large.length).toBeLessThan(small.length + 300);
  await expect(readProjectBytes(large)).rejects.toThrow('labels-only backup');
});
