import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assignRowsToItems } from '../src/data/spans/span-rows.ts';
import { Engine, readLabelFiles, readSeries, seriesFromRows } from '../src/library/portable.ts';
import { segmentRecordings } from '../src/methods/segmentation/segment-recordings.ts';
import { Random } from '../src/numerics/random.ts';
import { getEngineLabels } from '../src/project/labels/label-state.ts';
import { createTempDirectory, formatCsvRows, parseCsvRows, runCli, writeTempFile } from './support/files.ts';
import { createTestContents, openTestProject } from './support/projects.ts';
import { encodeWav, generateEcg } from './support/signals.ts';

const directory = createTempDirectory();
const paths = ['a.wav', 'b.wav'].map((name, index) => {
  const samples = Float64Array.from({ length: 800 }, (_, sample) => 0.5 * Math.sin(sample * (0.3 + index)));
  writeFileSync(join(directory, name), encodeWav([samples], 1000));
  return join(directory, name);
});
const METHOD = ['--model', '1nn', '--representation', 'raw'];
const SPANS = 'b.wav,0,400,owl\na.wav,430,900,owl\na.wav,0,260,bat\na.wav,300,320,owl\n';
const spanFile = writeTempFile('spans.csv', `file,start,end,label\n${SPANS}`);
const predict = (labels, ...args) => runCli('predict', ...args, ...METHOD, '--labels', labels);
const listLabels = ({ stdout }) =>
  parseCsvRows(stdout).flatMap(([id, label, source]) => (source === 'person' ? `${id} ${label}` : []));
const EXPECTED = ['a.wav:0-200 bat', 'a.wav:400-600 owl', 'a.wav:600-800 owl', 'b.wav:0-200 owl', 'b.wav:200-400 owl'];

test.each([
  ['columns', `file,start,end,label\n${SPANS}`],
  ['columns with a class column of any name', `File,Start,End,call\n${SPANS}`],
  ['numbered rows', `id,file,start,end,label\n${SPANS.replace(/^(?=.)/gm, (_, offset) => `${offset},`)}`],
  ['ids without a header', SPANS.replace(/,(\d+),/g, ':$1-')],
  ['ids in a column of any name', `who,where,label\n${SPANS.replace(/^(.+?),(\d+),/gm, 'me,$1:$2-')}`],
])('spans as %s label the items that they cover', (_, text) => {
  const result = predict(writeTempFile('labels.csv', text), directory, '--window', 200);
  expect(listLabels(result)).toEqual(EXPECTED);
  expect(result.stderr).toContain('3 spans gave 5 items a label, and 1 span gave none.');
});

test('blank bounds mean the whole recording', () => {
  const labels = writeTempFile('labels.csv', 'file,start,end,label\na.wav,,,bat\n');
  expect(listLabels(predict(labels, ...paths))).toEqual(['a.wav bat']);
  expect(listLabels(predict(labels, ...paths, '--window', 400))).toEqual(['a.wav:0-400 bat', 'a.wav:400-800 bat']);
});

test.each([
  ['c.wav,0,10,owl', /"c.wav:0-10"\. There is no recording "c.wav"/],
  ['a.wav,800,810,owl', /"a.wav:800-810"\. "a.wav" has 800 samples/],
  ['a.wav,20,10,owl', /"a.wav:20-10"\. The end must be greater/],
  ['a.wav,0.5,10,owl', /line 2, the start "0.5" is not a whole number/],
  ['a.wav,0,"2,000",owl', /line 2, the end "2,000" is not/],
  ['a.wav,0,,owl', /line 2, the end "" is not/],
])('refuses the span %s', (line, message) => {
  const labels = writeTempFile('labels.csv', `file,start,end,label\n${line}\n`);
  for (const result of [predict(labels, directory, '--window', 200), runCli('export', directory, '--labels', labels)])
    expect(result).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
});

test('the output of predict is a label file for other windows', () => {
  const labels = writeTempFile('predicted.csv', predict(spanFile, directory, '--window', 200).stdout);
  expect(listLabels(predict(labels, directory, '--window', 400))).toEqual(['a.wav:400-800 owl', 'b.wav:0-400 owl']);
  const exported = parseCsvRows(runCli('export', directory, '--window', 100, '--labels', labels).stdout);
  const halves = parseCsvRows(readFileSync(labels, 'utf8')).flatMap((row) => Array(2).fill(row.slice(1, 4)));
  expect(exported.map((row) => row.slice(1, 4))).toEqual(halves);
});

test('a beat keeps its label by its sample under another window, and in WFDB annotations', () => {
  const { values, rate } = generateEcg({ count: 30 });
  const ecg = writeTempFile(
    'ecg.csv',
    formatCsvRows([['time', 'ecg'], ...Array.from(values, (value, index) => [index / rate, value])]),
  );
  const [header, ...beats] = runCli('select', ecg, '--beats', '--budget', 2).stdout.trim().split('\n');
  const labels = writeTempFile('batch.csv', `${header},label\n${beats[0]},N\n${beats[1]},V\n`);
  const listSamples = (...flags) =>
    JSON.parse(predict(labels, ecg, '--beats', '--json', ...flags).stdout)
      .filter(({ source }) => source === 'person')
      .map(({ sample, label }) => [sample, label]);
  expect(listSamples()).toHaveLength(2);
  expect(listSamples('--window', '3s')).toEqual(listSamples());
  const exportWfdb = (...flags) => {
    const output = join(createTempDirectory(), 'ecg.exemplar');
    runCli('export', ecg, '--labels', labels, '--format', 'wfdb', '--output', output, ...flags);
    return readFileSync(output);
  };
  expect(exportWfdb()).toEqual(exportWfdb('--beats'));
});

test('export without a segmentation writes the spans in time order', () => {
  expect(parseCsvRows(runCli('export', ...paths, '--labels', spanFile).stdout).map((row) => row.join(' '))).toEqual([
    'a.wav:0-260 bat person 1 a.wav 0 260 0',
    'a.wav:300-320 owl person 1 a.wav 300 320 0.3',
    'a.wav:430-800 owl person 1 a.wav 430 800 0.43',
    'b.wav:0-400 owl person 1 b.wav 0 400 0',
  ]);
  const labels = writeTempFile('labels.csv', 'a.wav:500-750,owl\na.wav:0-600,bat\n');
  expect(runCli('export', paths[0], '--labels', labels, '--format', 'audacity').stdout).toMatch(
    /^0\.0+\t0\.60*\tbat\n0\.50*\t0\.750*\towl\n$/,
  );
});

test('the engine takes labels and unsure marks on spans', async () => {
  const load = (path) => ({ name: path.split('/').at(-1), bytes: readFileSync(path) });
  const { series } = await readSeries(paths.map(load), { window: 200 });
  const { labels } = await readLabelFiles([load(spanFile)], { series });
  const options = { labels, model: '1nn', representation: 'raw' };
  const { classes, classOf, source, note } = await new Engine(series).predict(options);
  expect(series.ids.flatMap((id, item) => (source[item] ? `${id} ${classes[classOf[item]]}` : []))).toEqual(EXPECTED);
  expect(note).toContain('3 spans gave 5 items a label');
  const { items } = await new Engine(series).select({ ...options, budget: 1, skip: ['b.wav:390-800'] });
  expect(series.ids[items[0]]).toBe('a.wav:200-400');
});

test('items take the same labels from spans as in a project', () => {
  const signals = segmentRecordings({ series: seriesFromRows([[...Array(60).keys()]], ['r']) }, { window: 8, step: 4 });
  const random = new Random(1);
  for (let trial = 0; trial < 200; trial++) {
    const entries = Array.from({ length: 10 }, () => {
      const [start, label] = [2 * random.drawInteger(29), ['x', 'y', 'z', ''][random.drawInteger(4)]];
      const id = `r:${start}-${Math.min(60, start + 2 + 2 * random.drawInteger(6))}`;
      return [id, { id, label, unsure: !label }] as const;
    });
    const rows = [...new Map(entries).values()];
    const project = openTestProject(createTestContents(signals));
    project.importLabelFiles([{ name: 'spans.csv', rows, notes: [] }]);
    const { labels, itemIds } = project.state;
    const names = new Map(labels.classes.map(({ id, name }) => [id, name]));
    const assigned = assignRowsToItems(signals, rows).rows.filter(({ label }) => label);
    expect(new Map(assigned.map(({ id, label }) => [id, label]))).toEqual(
      new Map(getEngineLabels(labels, itemIds).map(({ id, label }) => [id, names.get(label)])),
    );
  }
});
