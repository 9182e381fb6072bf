import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createTestPrediction, writeExport } from '../../../test/support/exports.ts';
import { createTempDirectory, parseCsvRows } from '../../../test/support/files.ts';
import { createTextFile, readPlain } from '../../../test/support/reading.ts';
import { createWfdbFiles, encodeWav, generateEcg } from '../../../test/support/signals.ts';
import { loadFiles } from '../../platform/node/files.ts';
import { readSeries } from './read.ts';

const createSound = (name) => ({
  name,
  bytes: encodeWav([new Float64Array(8000).map((_, index) => Math.sin(index * name.length) / 2)], 8000),
});
const createTable = (name, ...rows) => createTextFile(rows.map((cells) => `${cells.join('\t')}\r\n`).join(''), name);
const RAVEN_COLUMNS = ['Selection', 'View', 'Channel', 'Begin Time (s)', 'End Time (s)'];

async function readAnnotatedItems(files) {
  const { ids, classes, skipped } = await readPlain(files, { cut: 'annotations' });
  return { items: ids.map((id, item) => `${id} ${classes?.[item] ?? '-'}`), skipped };
}

/** Exports a person's label, a group label and two predictions in turn. */
async function exportFiles(files, options, exportOptions) {
  const dataset = await readSeries(files, options);
  const prediction = createTestPrediction(dataset.series, ['N', 'V', 'predicted', 'A']);
  const result = await writeExport(dataset, prediction, exportOptions);
  return {
    ...result,
    ids: dataset.series.ids,
    unpacked: Array.from(result.files, ([name, bytes]) => ({ name, bytes })),
  };
}

describe('annotation files beside sounds', () => {
  test.each(['d/a.txt', 'd/a.labels.txt', 'd/A_labels.TXT', 'd/a.wav.txt', 'd/Labels 1.txt', 'labels/a.txt'])(
    'the Audacity track %s annotates its sound',
    async (name) => {
      const track = createTable(
        name,
        ['0,500000', '0,750000', 'tawny owl'],
        ['\\', 100, 900],
        ['0.000000', '0.250000', ''],
      );
      expect(await readAnnotatedItems([track, createSound('d/a.wav')])).toEqual({
        items: ['d/a.wav:0-2000 -', 'd/a.wav:4000-6000 tawny owl'],
        skipped: [],
      });
    },
  );

  test('a Raven selection counts once, whatever its views', async () => {
    const rows = ['Waveform 1', 'Spectrogram 1'].map((view) => [1, view, 1, 0.25, 0.5, 'far off', 'owl']);
    const table = createTable('a.Table.2.selections.txt', [...RAVEN_COLUMNS, 'Notes', 'Bird'], ...rows);
    expect((await readAnnotatedItems([createSound('a.wav'), table])).items).toEqual(['a.wav:2000-4000 owl']);
  });

  test('a Raven table of several sounds uses the offset in each', async () => {
    const table = createTable(
      'night.txt',
      [...RAVEN_COLUMNS, 'Begin Path', 'File Offset (s)', 'Species'],
      [1, 'Spectrogram 1', 1, 0.25, 0.5, 'C:\\field\\a.wav', 0.25, 'owl'],
      [2, 'Spectrogram 1', 1, 1.5, 1.75, 'C:\\field\\b.wav', 0.5, 'bat'],
    );
    const { items } = await readAnnotatedItems([createSound('a.wav'), createSound('b.wav'), table]);
    expect(items).toEqual(['a.wav:2000-4000 owl', 'b.wav:4000-6000 bat']);
  });

  test.each([
    ['d/a.2.txt', [0, 1, 'owl'], 'matches no single sound'],
    ['d/b.txt', [0, 1, 'owl'], 'matches no single sound'],
    ['d/a.txt', [1, 0, 'owl'], 'before the start'],
  ])('%s is skipped, and annotates no other sound', async (name, row, reason) => {
    const { marks, skipped } = await readPlain([
      createSound('d/a.wav'),
      createSound('e/b.wav'),
      createTable(name, row),
    ]);
    expect([marks, skipped]).toEqual([undefined, [{ file: name, reason: expect.stringContaining(reason) }]]);
  });

  test('a sound that is given alone finds its table on disk', async () => {
    const directory = createTempDirectory();
    for (const { name, bytes } of [createSound('a.wav'), createTable('a.txt', [0, 0.5, 'owl'])])
      writeFileSync(join(directory, name), bytes);
    expect((await readAnnotatedItems(await loadFiles([join(directory, 'a.wav')]))).items).toEqual(['a.wav:0-4000 owl']);
  });
});

describe('an export beside its data never gives a prediction as a class', () => {
  const sounds = ['a.wav', 'bb.wav'].map(createSound);
  const windows = { window: '250ms' };

  test.each([
    [{ format: 'raven' }, ['N', 'V', null, null, 'N', 'V', null, null]],
    [{ format: 'audacity', include: 'labels' }, ['N', 'V', null, null, 'N', 'V', null, null]],
    [{ format: 'audacity' }, undefined],
    [{ format: 'csv' }, undefined],
    [{ format: 'counts' }, undefined],
  ])('windows of sounds, %o', async (exportOptions, expected) => {
    const { ids, file, unpacked } = await exportFiles(sounds, windows, exportOptions);
    for (const exported of [unpacked, [file]]) {
      const result = await readPlain([...sounds, ...exported], windows);
      expect([result.ids, result.classes]).toEqual([ids, expected]);
    }
  });

  test('predictions keep their spans, also under the name of an earlier release', async () => {
    const { unpacked } = await exportFiles([sounds[0]], { window: '500ms' }, { format: 'audacity' });
    const { items } = await readAnnotatedItems([sounds[0], { ...unpacked[0], name: 'a.labels.txt' }]);
    expect(items).toEqual(['a.wav:0-4000 -', 'a.wav:4000-8000 -']);
  });

  test.each([
    [
      'raven',
      createTable('a.Table.1.selections.txt', [...RAVEN_COLUMNS, 'Annotation'], [1, 'Waveform 1', 1, 0, 1, 'owl']),
    ],
    ['audacity', createTable('a.labels.txt', [0, 1, 'owl'])],
  ])('a %s export neither replaces nor overrules the user’s file', async (format, userFile) => {
    const { unpacked } = await exportFiles([sounds[0]], windows, { format });
    expect(unpacked[0].name).not.toBe(userFile.name);
    expect((await readAnnotatedItems([sounds[0], userFile, ...unpacked])).items).toEqual(['a.wav:0-8000 owl']);
  });

  test('the CSV of whole clips', async () => {
    const clips = ['a.wav', 'bb.wav', 'ccc.wav', 'dddd.wav'].map(createSound);
    const { unpacked } = await exportFiles(clips, {}, { format: 'csv' });
    expect((await readPlain([...clips, ...unpacked])).classes).toEqual(['N', 'V', null, null]);
  });

  test.each(['csv', 'table', 'ucr', 'ts', 'npz', 'counts', 'label-studio'])('a table and its %s', async (format) => {
    const table = createTextFile('id,age,t0,t1,t2\na,7,1,2,3\nb,7,2,3,4\nc,8,3,4,5\nd,9,4,5,6\n');
    const { file } = await exportFiles([table], {}, { format });
    const { classes = [] } = await readPlain([table, file]);
    expect(classes.filter((name) => name === 'predicted' || name === 'A')).toEqual([]);
  });

  test('the table of a cut recording, beside that recording or another', async () => {
    const createRecording = (name) =>
      createTextFile(`time,x\n${Array.from({ length: 40 }, (_, index) => `${index},${index % 7}\n`).join('')}`, name);
    const { ids, file } = await exportFiles([createRecording('a.csv')], { window: 10 }, { format: 'table' });
    expect(await readPlain([createRecording('a.csv'), file], { window: 10 })).toMatchObject({
      ids,
      classes: undefined,
    });
    const pooled = await readPlain([createRecording('b.csv'), file], { window: 10 });
    expect([pooled.ids.length, pooled.classes]).toEqual([8, undefined]);
    expect((await readPlain([file])).notes).toContain('include a model’s guesses');
  });

  test.each(['beats', 'annotations'])('WFDB annotations, cut into %s', async (cut) => {
    const record = createWfdbFiles('r', generateEcg({ count: 12 }));
    const { ids, unpacked } = await exportFiles(record, { cut: 'beats' }, { format: 'wfdb' });
    const { classes, notes } = await readPlain([...record, ...unpacked], { cut });
    expect(classes).toEqual(ids.map((_, item) => ['N', 'V', null, null][item % 4]));
    expect(notes).toContain('6 beats are a model’s predictions');
  });
});

test.each(['100%', '50%', '25%'])('counts at a step of %s add up to the length of the recording', async (step) => {
  const { text } = await exportFiles([createSound('a.wav')], { window: '100ms', step }, { format: 'counts' });
  const sumColumn = (column) => parseCsvRows(text).reduce((total, cells) => total + Number(cells[column]), 0);
  expect([sumColumn(2), sumColumn(3) + sumColumn(4)]).toEqual([10, 10]);
});

test('beats that share samples each count once', async () => {
  const { text } = await exportFiles(
    createWfdbFiles('r', generateEcg({ count: 12 })),
    { cut: 'beats', window: '2s' },
    { format: 'counts' },
  );
  expect(parseCsvRows(text).map((cells) => cells[2])).toEqual(['3', '3', '3', '3']);
});

test('a WFDB export says what a class named like a rare symbol becomes', async () => {
  const dataset = await readSeries(createWfdbFiles('r', generateEcg({ count: 12 })), { cut: 'beats' });
  const { notes } = await writeExport(dataset, createTestPrediction(dataset.series, ['a', 'n', 'N']), {
    format: 'wfdb',
  });
  expect(notes.filter((note) => note.includes('symbol for'))).toEqual([
    expect.stringMatching(/"a".*aberrated atrial/),
    expect.stringMatching(/"n".*supraventricular escape/),
  ]);
});
