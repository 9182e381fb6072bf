import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { materializeContents, readProjectBytes } from '../../../test/support/project-files.ts';
import { createImportedContents } from '../../../test/support/projects.ts';
import { createTextFile } from '../../../test/support/reading.ts';
import { createByteStore } from '../../data/samples/byte-store.ts';
import { createContiguousLayout } from '../../data/samples/channel-layout.ts';
import { getChannel } from '../../data/series/series-set.ts';
import { readBundle, writeBundle } from '../../io/container/bundle.ts';
import { readSeries } from '../../io/import/read.ts';
import { toByteSource } from '../../io/source.ts';
import { createAssignmentContents } from '../assignment.ts';
import { compareProjectVersions } from '../project-versions.ts';
import { applySegmentation, segmentAgain } from '../resegmentation.ts';
import { decodeColumn, encodeColumn } from './columns.ts';
import { PROJECT_FORMAT, readProjectFile, writeProjectFile } from './project-file.ts';

const loadFixture = (name) => ({ name, bytes: readFileSync(`test/fixtures/${name}`) });
const loadPumpProject = () => readProjectBytes(loadFixture('stored/project-1.exemplar').bytes);
const writeBytes = async (contents) => (await writeProjectFile(contents)).bytes();
const roundTripProject = async (contents) => materializeContents(await readProjectBytes(await writeBytes(contents)));

/** One recording of 16-bit samples, which are read from `chunk`. */
function createRecording(chunk, length, byteOffset = 0) {
  const channels = [[createContiguousLayout(createByteStore([chunk]), 'i2', byteOffset, length)]];
  const views = { recordings: [{ length, channels }], recordingIndices: Int32Array.of(0), starts: Float64Array.of(0) };
  return { ids: ['long'], channels: 1, offsets: Uint32Array.of(0, length), views };
}

const createWindowedProject = (series, options) => {
  const { answerKey: classes, ...signals } = segmentAgain({ series }, options);
  return createImportedContents({ ...signals, classes });
};

const uneven = Array.from({ length: 300 }, (_, index) => `s${Math.floor(index / 3)},${index ** 1.5},${index % 7}`);

test.each([
  ['slower channels and annotations', [loadFixture('night.edf')], { window: '500ms' }],
  ['an annotated record', ['r212.hea', 'r212.dat', 'r212.atr'].map(loadFixture), {}],
  ['sound', [loadFixture('pcm_16.wav')], {}],
  ['a feature table', [createTextFile('1 1:2 4:1\n2 2:5\n', 'a.libsvm')], {}],
  ['gaps, blank classes and extra columns', [createTextFile('id,label,site,t0,t1,t2\n$a,x,=1,1,,3\nb,,<i>,4,5\n')], {}],
  ['uneven times in many series', [createTextFile(`id,time,x\n${uneven.join('\n')}\n`)], {}],
])('a project of %s round-trips exactly', async (_, files, options) => {
  const contents = createImportedContents(await readSeries(files, options));
  expect(await roundTripProject(contents)).toEqual(materializeContents(contents));
});

test('any column round-trips exactly, and a regular one is stored as runs', async () => {
  const progression = fc
    .tuple(fc.double(), fc.oneof(fc.double(), fc.constantFrom(0, 0.1, 2)), fc.nat(40))
    .map(([first, step, length]) => Array.from({ length }, (_, index) => first + index * step));
  const repetition = fc.tuple(fc.constantFrom('a', null, undefined, 0, -0), fc.nat(40));
  const parts = fc.array(
    fc.oneof(
      progression,
      repetition.map(([value, length]) => Array(length).fill(value)),
    ),
  );
  await fc.assert(
    fc.property(parts, (lists) => void expect(decodeColumn(encodeColumn(lists.flat()))).toStrictEqual(lists.flat())),
    { seed: 1 },
  );
  expect(encodeColumn([...Array(9).keys(), ...'aaaa'])).toEqual({
    runs: [
      [9, 0, 1],
      [4, 'a'],
    ],
  });
});

test('overlapping windows store their samples once, in their own data type, without the unused bytes', async () => {
  const header = Buffer.from('patient name');
  const samples = Int16Array.from({ length: 200_000 }, (_, index) => index % 30_011);
  const bytes = Buffer.concat([header, new Uint8Array(samples.buffer), header]);
  const contents = createWindowedProject(createRecording(bytes, samples.length, header.length), {
    window: 100,
    step: 10,
  });
  const file = Buffer.from(await writeBytes(contents));
  expect(file.length).toBeLessThan(samples.byteLength + 3000);
  expect(file.includes(header)).toBe(false);
  const { series } = await readProjectBytes(file);
  expect(series.ids).toEqual(contents.series.ids);
  expect([...getChannel(series, 19_990, 0)]).toEqual([...samples.subarray(199_900)]);
  expect(series.views.recordings[0].channels[0][0].store.chunks[0].buffer).toBe(file.buffer);
});

test('samples are written and verified in blocks, and stay in the file', async () => {
  const readSizes = [];
  const recordReads = (read) => (start, end) => {
    readSizes.push(end - start);
    return read(start, end);
  };
  const size = 12 * 2 ** 20;
  const read = recordReads((start, end) => new Uint8Array(end - start).fill(1));
  const bytes = await writeBytes(createWindowedProject(createRecording({ size, read }, size / 2), { window: 2 ** 16 }));
  const file = { name: 'file', size: bytes.length, read: recordReads((start, end) => bytes.slice(start, end)) };
  const { series } = await readProjectFile(file);
  expect(Math.max(...readSizes)).toBeLessThan(size / 2);
  readSizes.length = 0;
  expect(new Set(getChannel(series, 50, 0))).toEqual(new Set([257]));
  expect(readSizes).toHaveLength(1);
  bytes[size >> 1] ^= 1;
  await expect(readProjectFile(file)).rejects.toThrow('"samples" in it does not match its checksum');
});

test('an annotator’s file holds no sample outside its series and their context', async () => {
  const samples = Int16Array.from({ length: 1000 }, (_, index) => 20_000 + index);
  const contents = createWindowedProject(createRecording(new Uint8Array(samples.buffer), 1000), { window: 10 });
  const request = { items: [20, 70], reader: 'B', id: 'b', at: 1 };
  const file = Buffer.from(await writeBytes(await createAssignmentContents(contents.project, contents, [], request)));
  const isInFile = (index) =>
    file.includes(new Uint8Array(Float64Array.of(samples[index]).buffer)) ||
    (index < 998 && file.includes(new Uint8Array(samples.buffer, 2 * index, 6)));
  const listIndices = (start) => Array.from({ length: 30 }, (_, offset) => start + offset);
  expect([...samples.keys()].filter(isInFile)).toEqual([...listIndices(190), ...listIndices(690)]);
});

test('a file of version 1 matches its project after that is saved again, and after it is segmented again', async () => {
  const backup = await loadPumpProject();
  expect(compareProjectVersions(await roundTripProject(backup), backup)).toBe('same');
  const signals = segmentAgain(backup, { window: 6 });
  const { summary } = createImportedContents(signals).project;
  const host = { getTime: () => 5, createId: () => 'id' };
  const resegmented = await roundTripProject(applySegmentation(backup, { ...signals, summary }, { window: 6 }, host));
  expect(resegmented.series.ids).toHaveLength(16);
  expect(compareProjectVersions(resegmented, backup)).toBe('ahead');
});

test('unknown fields and kinds pass through, and browser-local fields do not', async () => {
  const original = await loadPumpProject();
  const authorship = { at: 1, by: 'a' };
  const contents = {
    ...original,
    project: { ...original.project, place: { tab: 'map' }, sentTo: 'B' },
    batches: [{ ...original.batches[0], why: ['rare'] }],
    log: [
      ...original.log,
      { kind: 'audit', event: { type: 'draw', sample: Int32Array.of(1) }, ...authorship },
      { kind: 'step', changes: [{ type: 'second-opinion', by: 'B' }], ...authorship },
      { kind: 'constructor', ...authorship },
    ],
    further: 1,
  };
  const local = { ...contents.project, deletedAt: 5, backedUp: { at: 4 } };
  expect(await roundTripProject({ ...contents, project: local })).toEqual(contents);
});

test('invalid view state is dropped, and the rest opens', async () => {
  const contents = await loadPumpProject();
  const project = { ...contents.project, place: { focus: 12, training: null, seed: '3' } };
  expect((await roundTripProject({ ...contents, project })).project.place).toEqual({ seed: '3' });
});

async function expectRefusal(bytes, format, cause, corruptContents) {
  const bundle = await readBundle(format, toByteSource({ name: 'file', bytes }));
  corruptContents(bundle.contents);
  await expect(readProjectBytes(await (await writeBundle(format, bundle)).bytes())).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(cause),
  });
}

test.each([
  ['project.id', ({ project }) => Object.assign(project, { id: 'a/b' })],
  ['series.values', ({ series }) => Object.assign(series, { values: [1] })],
  ['lengths of its series', ({ series }) => series.offsets.set([90], 1)],
  ['lengths of its recordings', ({ recordings }) => Object.assign(recordings, { channels: 2 })],
  ['a cell for each', ({ series }) => series.facts.rate.pop()],
  ['how many series', ({ answerKey }) => answerKey.pop()],
  ['batches.0.items.6', ({ batches }) => batches[0].items.push(-1)],
  ['out of order', ({ batches }) => batches.push(batches[0])],
  ['log.1.changes.1.items.1', ({ log }) => log[1].changes[1].items.push(12)],
  ['class.color', ({ log }) => Object.assign(log[1].changes[0].class, { color: 'url(icon.svg)' })],
  ['log.0.changes', ({ log }) => Object.assign(log[0], { changes: null })],
])('a file of version 1 with an error in %s is refused', (cause, corruptContents) =>
  expectRefusal(
    loadFixture('stored/project-1.exemplar').bytes,
    { kind: 'project', migrations: [] },
    cause,
    corruptContents,
  ),
);

const setLayoutField = (field, value) => (contents) =>
  Object.assign(contents.recordings.views.layouts, { [field]: [value] });
const fillColumn = (value) => ({ runs: [[12, value]] });

test.each([
  ['recordings.views.layouts.0 ends at byte', setLayoutField('byteOffset', 776)],
  ['ends at byte', setLayoutField('recordLength', 9)],
  ['invalid position', setLayoutField('byteOffset', -8)],
  ['invalid position', setLayoutField('samplesPerRecord', 0)],
  ['unknown encoding', setLayoutField('encoding', 'constructor')],
  ['too few for a recording of 96', setLayoutField('length', 95)],
  ['invalid scale or rate', setLayoutField('rateRatio', 0)],
  ['invalid scale or rate', setLayoutField('gain', '2')],
  ['layoutCounts', ({ recordings }) => Object.assign(recordings.views, { layoutCounts: [1e12] })],
  ['series.views.sources', ({ series }) => Object.assign(series.views, { sources: fillColumn(12) })],
  ['series.views.starts', ({ series }) => Object.assign(series.views, { starts: fillColumn(0.5) })],
  ['lengths of its series', ({ series }) => Object.assign(series, { lengths: fillColumn(-1) })],
  ['is not text', ({ series }) => Object.assign(series, { ids: fillColumn(1) })],
  ['the limit', ({ series }) => Object.assign(series, { ids: { runs: [[1e12, null]] } })],
  ['a cell for each', ({ series }) => Object.assign(series.facts, { start: { runs: [[1e12, 0, 1]] } })],
  ['log.1.changes.1.items.0', ({ log }) => Object.assign(log[1], { spans: undefined })],
])('a file of views with the error "%s" is refused', async (cause, corruptContents) =>
  expectRefusal(await writeBytes(await loadPumpProject()), PROJECT_FORMAT, cause, corruptContents),
);
