import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { describe, expect, test } from 'vitest';
import { readAddition } from '../src/engine/inference/fit-to-project.ts';
import { readSeries } from '../src/io/import/read.ts';
import { toByteSource } from '../src/io/source.ts';
import { segmentAgain } from '../src/project/resegmentation.ts';
import { createTempDirectory, runCli, writeTempFile } from './support/files.ts';
import { encodeWav } from './support/signals.ts';

const createWav = (frequency) =>
  encodeWav([Float64Array.from({ length: 400 }, (_, index) => Math.sin(index * frequency) / 2)], 1000);
const createFile = (name, contents) => ({ name, bytes: Buffer.from(contents) });
const getSubjects = ({ series }) => series.extras.find(({ name }) => name === 'subject').cells;
const runJson = (...args) => JSON.parse(runCli(...args, '--json').stdout);
const METHOD = ['--model', '1nn', '--representation', 'raw'];

async function createZip(name, bytes) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  await zip.add(name, new Uint8ArrayReader(new Uint8Array(bytes)));
  return zip.close();
}

function writeTree(files) {
  const root = createTempDirectory();
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), contents);
  }
  return root;
}

describe('subjects', () => {
  const wideHeader = Array.from({ length: 60 }, (_, index) => (index === 30 ? 'animal' : `t${index}`));
  const wideRow = (subject) => wideHeader.map((name, index) => (name === 'animal' ? subject : index / 7));
  test.each([
    ['a text column', 'id,animal,t0,t1,t2\na,7a,1,2,3\nb,8a,4,5,6\n', ['7a', '8a'], 3],
    ['a numeric column', 'id,animal,t0,t1,t2\na,7,1,2,3\nb,8,4,5,6\n', ['7', '8'], 3],
    ['the middle of a wide table', [wideHeader, wideRow(7), wideRow(8)].join('\n'), ['7', '8'], 59],
    ['a long table', 'id,animal,time,x\na,7,0,1\na,7,1,2\nb,8,0,3\nb,8,1,4\n', ['7', '8'], 2],
    ['a recording', 'time,animal,x\n0,7,1.5\n1,7,2\n2,7,3\n', ['7'], 3],
  ])('come from %s, which gives no samples', async (_, text, expected, length) => {
    const dataset = await readSeries([createFile('a.csv', text)], { subjectColumn: 'animal' });
    expect(getSubjects(dataset)).toEqual(expected);
    expect([dataset.series.channels, dataset.series.offsets[1]]).toEqual([1, length]);
  });

  test('come from the id column of a long table, and from a table that lists the files', async () => {
    const long = createFile('a.csv', 'subject,time,x\np,0,1\np,1,2\nq,0,3\nq,1,4\n');
    expect(getSubjects(await readSeries([long], { subjectColumn: 'subject' }))).toEqual(['p', 'q']);
    const clips = ['a.wav', 'b.wav', 'c.wav'].map((name, index) => createFile(name, createWav(index + 1)));
    const listed = await readSeries([...clips, createFile('list.csv', 'file,bird\na.wav,1\nb.wav,1\n')], {
      subjectColumn: 'bird',
    });
    expect(getSubjects(listed)).toEqual(['1', '1', 'c.wav']);
    expect(listed.notes).toContain('1 recording has no subject, so it is its own.');
  });

  test('pass to added files and to the items of another segmentation', async () => {
    const options = { subjectPattern: '^(\\w+)-', window: 200 };
    const first = await readSeries([createFile('ann-1.wav', createWav(1))], options);
    expect(getSubjects(segmentAgain(first, { window: 100 }))).toEqual(Array(4).fill('ann'));
    const project = { series: first.series, stored: options, isMultiFile: false, hasClasses: false };
    expect(
      getSubjects(await readAddition(project, [toByteSource(createFile('bob-1.wav', createWav(2)))], {}, () => {})),
    ).toEqual(['bob']);
  });

  const root = writeTree({ 'p1/a.wav': createWav(1), 'p1/b.wav': createWav(2), 'p2/c.wav': createWav(3) });
  const PATTERN = ['--subject-pattern', '(p\\d)/[^/]+$'];

  test('are counted, and are a column only when asked for', () => {
    expect(runJson('inspect', root, '--window', 100).subjects).toBe(3);
    expect(runJson('inspect', root, '--window', 100, ...PATTERN).subjects).toBe(2);
    expect(runJson('inspect', join(root, 'p1'), join(root, 'p2/c.wav'), ...PATTERN).subjects).toBe(2);
    expect(runJson('select', root, '--budget', 1)[0]).not.toHaveProperty('subject');
    const project = 'test/fixtures/stored/released/windows.exemplar';
    expect(runJson('predict', project, '--subject-pattern', '-(.)', '--window', 32)[0].subject).toBe('a');
  });

  test('are found by a saved model as they were for its training files', () => {
    const model = join(createTempDirectory(), 'model');
    const labels = writeTempFile('labels.csv', 'p1/a.wav,x\np2/c.wav,y\n');
    const rows = runJson(
      'predict',
      root,
      '--window',
      200,
      '--labels',
      labels,
      ...METHOD,
      ...PATTERN,
      '--save-model',
      model,
    );
    expect(rows.map(({ subject }) => subject).join(' ')).toBe('p1 p1 p1 p1 p2 p2');
    const unseen = writeTree({ 'p7/d.wav': createWav(0.5), 'e.wav': createWav(0.7) });
    expect(
      runJson('apply', model, unseen)
        .map(({ subject }) => subject)
        .join(' '),
    ).toBe('e.wav e.wav p7 p7');
    expect(runJson('apply', model, unseen, '--subject-pattern', '[de](?=.wav)')[0].subject).toBe('e');
  });

  test.each([
    [['--subject-pattern', '('], 'not a valid regular expression'],
    [['--subject-pattern', 'absent'], 'matches no path, such as "p1/a.wav"'],
    [['--subject-column', 'bird'], 'No recording has a subject in a column "bird"'],
    [['--subject-column', 'a', '--subject-pattern', 'b'], 'cannot be used with'],
  ])('refuses %j', (flags, cause) => {
    expect(runCli('inspect', root, ...flags)).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });
});

describe('ids', async () => {
  const table = 't0,t1,t2\n1,2,3\n4,5,6\n';
  const root = writeTree({
    'one/a.wav': createWav(1),
    'one/README.md': 'Notes',
    'one/table.csv': table,
    'two/b.wav': createWav(2),
    'two/README.md': 'Notes',
    'three/a.wav': createWav(3),
    'three/table.csv': table,
    'clips.zip': await createZip('c.wav', createWav(0.5)),
    'again.zip': await createZip('c.wav', createWav(0.6)),
  });
  const getPaths = (names) => names.map((name) => join(root, name));
  const model = join(createTempDirectory(), 'model');
  const labels = writeTempFile('labels.csv', 'file,start,end,label\na.wav,0,200,x\n');
  const listIds = (...args) => runJson(...args).map(({ id }) => id);

  test('of recordings do not depend on the other files of the run', () => {
    const paths = getPaths(['one/a.wav', 'one/README.md', 'two', 'clips.zip']);
    const expected = ['a', 'b', 'c'].flatMap((name) => [`${name}.wav:0-200`, `${name}.wav:200-400`]);
    expect(listIds('predict', ...paths, '--window', 200, '--labels', labels, ...METHOD, '--save-model', model)).toEqual(
      expected,
    );
    expect(listIds('apply', model, ...paths.toSpliced(1, 1))).toEqual(expected);
    expect(paths.toSpliced(1, 1).flatMap((path) => listIds('apply', model, path))).toEqual(expected);
  });

  test.each([[['one/a.wav', 'three/a.wav']], [['clips.zip', 'again.zip']]])('of %j need --full-paths', (names) => {
    const paths = getPaths(names);
    for (const args of [
      ['select', '--budget', 1],
      ['apply', model],
    ])
      expect(runCli(...args, ...paths)).toEqual({
        status: 1,
        stdout: '',
        stderr: expect.stringContaining('(--full-paths)'),
      });
    const together = listIds('apply', model, ...paths, '--full-paths');
    expect(new Set(together).size).toBe(4);
    expect(paths.flatMap((path) => listIds('apply', model, path, '--full-paths'))).toEqual(together);
  });

  test('of tables with one name are told apart by their paths', () => {
    const paths = getPaths(['one/table.csv', 'three/table.csv']);
    expect(runJson('inspect', ...paths, '--values').series[2].id).toBe(`${paths[1]}:1`);
  });
});
