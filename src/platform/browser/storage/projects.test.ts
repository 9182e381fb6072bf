import { joinDatasets } from '../../../data/series/join.ts';
import { getValues, loadSeriesSamples } from '../../../data/series/series-views.ts';
import { segmentRecordings } from '../../../methods/segmentation/segment-recordings.ts';
import { computeChecksum } from '../../../numerics/checksum.ts';
import 'fake-indexeddb/auto';
import { expect, test, vi } from 'vitest';
import { generateRandomWalks } from '../../../../test/support/pools.ts';
import { createByteStore } from '../../../data/samples/byte-store.ts';
import { createContiguousLayout } from '../../../data/samples/channel-layout.ts';
import { seriesFromRows } from '../../../data/series/from-rows.ts';
import { createOffsets } from '../../../data/series/series-set.ts';
import { applySegmentation, segmentAgain } from '../../../project/resegmentation.ts';
import { getDatabase, getKeyRange, PROJECT_PARTS, ProjectMissingError } from './database.ts';
import { deleteLabFile, loadLabFile, saveLabFile } from './lab.ts';
import {
  createProject,
  eraseProject,
  extendProject,
  listProjects,
  loadCache,
  loadProject,
  replaceProjectItems,
  saveWrites,
  storeCache,
} from './projects.ts';
import { deleteAbandonedPacks } from './sample-packs.ts';

const createEntry = (timestamp) => ({ kind: 'undo', at: timestamp, by: 'reader' });

function createContents(
  id,
  rows = [
    [
      [1, null],
      [100000.01, 4],
    ],
    [[5], [6]],
  ],
) {
  const series = seriesFromRows(rows);
  return {
    project: { id, name: id, changedAt: 0 },
    series,
    answerKey: series.ids.map(() => null),
    log: [createEntry(0)],
    batches: [],
  };
}

async function countRecords() {
  const counts = await Promise.all(
    ['projects', 'pending', ...PROJECT_PARTS].map(async (store) => (await getDatabase()).count(store)),
  );
  return counts.reduce((a, b) => a + b);
}

test('channels, gaps and every digit come back, over several chunks too', async () => {
  const [small, large] = [createContents('small'), createContents('large', generateRandomWalks(1100, 1000))];
  for (const stored of [small, large]) await createProject(stored, () => {});
  expect(await loadProject('small')).toEqual(small);
  const { values } = (await loadProject('large')).series;
  expect(Buffer.from(values.buffer).equals(Buffer.from(large.series.values.buffer))).toBe(true);
});

test('an import that stops halfway leaves nothing', async () => {
  const before = await countRecords();
  const abortOnProgress = (fraction) => {
    if (fraction > 0) throw new Error('stopped');
  };
  await expect(createProject(createContents('half', generateRandomWalks(2200, 1000)), abortOnProgress)).rejects.toThrow(
    'stopped',
  );
  expect(await countRecords()).toBe(before);
});

test('an entry is never overwritten, and the rest of its commit fails with it', async () => {
  await createProject(createContents('shared'), () => {});
  const writes = [1, 0].map((position) => ({ kind: 'entry', position, entry: createEntry(9) }));
  await expect(saveWrites('shared', writes)).rejects.toMatchObject({ name: 'ConstraintError' });
  expect((await loadProject('shared')).log).toEqual([createEntry(0)]);
});

test('erasing takes all of one project and none of another', async () => {
  await createProject(createContents('kept'), () => {});
  const before = await countRecords();
  await createProject(createContents('kept too?'), () => {});
  await saveWrites('kept too?', [{ kind: 'batch', batch: { number: 1 } }]);
  await storeCache('kept too?', 'any', 1);
  await eraseProject('kept too?');
  expect(await countRecords()).toBe(before);
  expect((await listProjects()).map(({ id }) => id)).toContain('kept');
});

test('added series follow the stored ones, with their recordings, and the log stays', async () => {
  const createSegmented = (name, length) =>
    segmentRecordings({ series: seriesFromRows(generateRandomWalks(1, length), [name]) }, { window: 1000 });
  const [first, second] = [createSegmented('a', 2 ** 19), createSegmented('b', 3000)];
  await createProject(
    { ...createContents('grown'), series: first.series, recordings: first.recordings, answerKey: undefined },
    () => {},
  );
  await storeCache('grown', 'any', 1);
  await extendProject('grown', { ...second, answerKey: ['x', 'y', null] }, [], () => {});
  const { series, recordings, answerKey, log } = await loadProject('grown');
  const joined = joinDatasets([first, second]);
  expect([
    computeChecksum((await loadSeriesSamples(series)).values),
    computeChecksum((await loadSeriesSamples(recordings)).values),
    series.facts,
  ]).toEqual([
    computeChecksum(getValues(joined.series)),
    computeChecksum(joined.recordings.values),
    joined.series.facts,
  ]);
  expect([answerKey.slice(-4), log, await loadCache('grown', 'any')]).toEqual([
    [null, 'x', 'y', null],
    [createEntry(0)],
    undefined,
  ]);
});

const ignore = () => {};
const host = { getTime: () => 1, createId: () => 'id' };
const readValues = async (series) => (await loadSeriesSamples(series)).values;

async function countStoredBytes(id) {
  const blobs = await (await getDatabase()).getAll('samples', getKeyRange(id));
  return blobs.reduce((total, { size }) => total + size, 0);
}

/** Mono 16-bit recordings, each in a Blob of its own after a header of odd length. */
function createClips(count, length, firstValue = 0) {
  const samples = Array.from({ length: count }, (_, clip) =>
    Int16Array.from({ length }, (_, index) => firstValue + clip * 7 + index),
  );
  const recordings = samples.map((clip) => ({
    length,
    channels: [[createContiguousLayout(createByteStore([new Blob(['odd', clip])]), 'i2', 3, length)]],
  }));
  return {
    ids: samples.map((_, clip) => `clip ${firstValue + clip}`),
    channels: 1,
    offsets: createOffsets(count, () => length),
    views: { recordings, recordingIndices: Int32Array.from(samples.keys()), starts: new Float64Array(count) },
  };
}

function createCutContents(id, series, options) {
  const { classes: _, notes: _notes, ...signals } = segmentRecordings({ series }, options);
  const log = [{ kind: 'start', changes: [], at: 0, by: 'reader' }];
  return { project: { id, name: id, changedAt: 0, place: {} }, ...signals, log, batches: [] };
}

/** The signals are cloned, as they are when a worker segments them. */
function resegment(contents, options) {
  const segmented = structuredClone(segmentAgain(contents, options));
  return applySegmentation(contents, { ...segmented, summary: {} }, options, host);
}

test('clips are stored once in their own data type, in one Blob, however much their windows overlap', async () => {
  const contents = createCutContents('clips', createClips(50, 100), { window: 40, step: 2 });
  const stored = await createProject(contents, ignore);
  expect(await (await getDatabase()).count('samples', getKeyRange('clips'))).toBe(1);
  expect(await countStoredBytes('clips')).toBe(50 * 200);
  for (const { series, recordings } of [stored, await loadProject('clips')]) {
    expect([series.values, recordings.values]).toEqual([undefined, undefined]);
    expect(await readValues(series)).toEqual(await readValues(contents.series));
    expect(await readValues(recordings)).toEqual(await readValues(contents.recordings));
  }
});

test('dense recordings and their windows are stored once', async () => {
  const contents = createCutContents('dense', seriesFromRows(generateRandomWalks(2, 100)), { window: 10, step: 5 });
  // A released project file has a copy of each window.
  const series = await loadSeriesSamples(contents.series);
  await createProject(contents, ignore);
  const stored = await createProject({ ...contents, series, project: { id: 'copied' } }, ignore);
  expect([await countStoredBytes('dense'), await countStoredBytes('copied')]).toEqual([2 * 100 * 8, 2 * 100 * 8]);
  expect(await readValues(stored.series)).toEqual(series.values);
});

test('a new segmentation writes no sample, also after an append, and is refused if the log has grown', async () => {
  await createProject(createCutContents('recut', createClips(2, 100), { window: 50 }), ignore);
  await extendProject('recut', createCutContents('', createClips(1, 100, 500), { window: 50 }), [], ignore);
  const listKeys = async () => (await getDatabase()).getAllKeys('samples');
  const keys = await listKeys();
  await storeCache('recut', 'any', 1);
  const resegmented = resegment(await loadProject('recut'), { window: 25 });
  await replaceProjectItems(resegmented);
  const loaded = await loadProject('recut');
  expect([loaded.series.ids.length, loaded.log, loaded.project]).toEqual([12, resegmented.log, resegmented.project]);
  expect(await readValues(loaded.series)).toEqual(await readValues(loaded.recordings));
  expect([await listKeys(), await loadCache('recut', 'any')]).toEqual([keys, undefined]);
  await expect(replaceProjectItems(resegmented)).rejects.toMatchObject({ name: 'ConstraintError' });
});

test('a copy of a project has samples of its own', async () => {
  const contents = createCutContents('original', createClips(1, 100), { window: 50 });
  const signals = await createProject(contents, ignore);
  await createProject({ ...contents, ...signals, project: { id: 'copy' } }, ignore);
  await eraseProject('original');
  expect(await readValues((await loadProject('copy')).series)).toEqual(await readValues(contents.series));
});

test('samples whose record cannot be written are deleted', async () => {
  const before = await countRecords();
  await expect(extendProject('absent', { series: createClips(1, 9) }, [], ignore)).rejects.toThrow(ProjectMissingError);
  expect(await countRecords()).toBe(before);
});

test('an abandoned pack is deleted, and one that is being written is not', async () => {
  const database = await getDatabase();
  await database.put('pending', 'killed', 'pack');
  await database.put('samples', new Blob(['x']), ['killed', 'pack', 0]);
  await deleteAbandonedPacks();
  expect([await countStoredBytes('killed'), await database.count('pending')]).toEqual([0, 0]);
  const sweeps = [];
  await createProject(createContents('running', generateRandomWalks(2200, 1000)), () =>
    sweeps.push(deleteAbandonedPacks()),
  );
  await Promise.all(sweeps);
  expect(await countStoredBytes('running')).toBe(2200 * 1000 * 8);
});

test('a Lab file keeps its samples until it is deleted', async () => {
  const before = await countRecords();
  const series = createClips(2, 9);
  await saveLabFile('clips', { series, classes: ['a', 'b'] }, ignore);
  const loaded = await loadLabFile('clips');
  expect([await readValues(loaded.series), loaded.classes]).toEqual([await readValues(series), ['a', 'b']]);
  await deleteLabFile('clips');
  expect(await countRecords()).toBe(before);
});

/** Writes what databases 1 and 2 hold for a project with these imports. */
async function writeReleasedProject(id, imports) {
  const database = await getDatabase();
  const { project, log } = createCutContents(id, imports[0].series, {});
  await database.put('projects', project);
  await database.put('log', log[0], [id, 0]);
  const describe = ({ values: _values, views: _views, ...description }) => description;
  let offset = 0;
  for (const [index, { series, recordings }] of imports.entries()) {
    await database.put('items', { ...describe(series), recordings: recordings && describe(recordings) }, [id, index]);
    for (const values of [series, recordings ?? []].flat().map(getValues))
      for (let start = 0; start < values.length; start += 2 ** 19) {
        const chunk = values.slice(start, start + 2 ** 19);
        await database.put('values', chunk, [id, offset]);
        offset += chunk.length;
      }
  }
}

function createReleasedImports() {
  const createRecording = (name, length) => seriesFromRows(generateRandomWalks(1, length), [name]);
  const marks = [[{ start: 3, length: 0, text: 'padded' }]];
  const padded = segmentRecordings(
    { series: { ...createRecording('b', 300), facts: { marks } } },
    { cut: 'annotations', window: 20 },
  );
  // A project file with an appended table was imported as one record.
  const mixed = joinDatasets([padded, { series: seriesFromRows(generateRandomWalks(2, 20), ['c', 'd']) }]);
  return [segmentRecordings({ series: createRecording('a', 2 ** 19 + 5000) }, { window: 1000, step: 900 }), mixed];
}

const computeSignalChecksums = ({ series, recordings }) =>
  Promise.all([series, recordings].map(async (set) => computeChecksum(await readValues(set))));

test('a released project is converted without the copies of its items, and only by its writer', async () => {
  const imports = createReleasedImports();
  await writeReleasedProject('released', imports);
  const expected = await computeSignalChecksums(joinDatasets(imports));
  expect(await computeSignalChecksums(await loadProject('released'))).toEqual(expected);
  expect(await countStoredBytes('released')).toBe(0);
  expect(await computeSignalChecksums(await loadProject('released', undefined, { isWriter: true }))).toEqual(expected);
  expect(await countStoredBytes('released')).toBe(8 * (2 ** 19 + 5000 + 300 + 2 * 20));
  expect(await (await getDatabase()).count('values', getKeyRange('released'))).toBe(0);
  expect(await computeSignalChecksums(await loadProject('released'))).toEqual(expected);
});

test('a released project that cannot be converted stays intact, and can be appended to and segmented again', async () => {
  const imports = createReleasedImports();
  await writeReleasedProject('full', imports);
  const before = await countRecords();
  const { add } = IDBObjectStore.prototype;
  // The last request of the conversion fails, after the released records were deleted in its transaction.
  const spy = vi.spyOn(IDBObjectStore.prototype, 'add').mockImplementation(function (...parameters) {
    if (this.name === 'items') throw new DOMException('', 'UnknownError');
    return add.apply(this, parameters);
  });
  const opened = await loadProject('full', undefined, { isWriter: true }).finally(() => spy.mockRestore());
  expect(await computeSignalChecksums(opened)).toEqual(await computeSignalChecksums(joinDatasets(imports)));
  expect(await countRecords()).toBe(before);

  const added = createCutContents('', createClips(1, 100), { window: 50 });
  await extendProject('full', added, [], ignore);
  const extended = await loadProject('full');
  expect(await computeSignalChecksums(extended)).toEqual(
    await computeSignalChecksums(joinDatasets([...imports, added])),
  );
  const dense = {
    ...extended,
    series: await loadSeriesSamples(extended.series),
    recordings: await loadSeriesSamples(extended.recordings),
  };
  const resegmented = resegment(dense, { window: 100 });
  await replaceProjectItems(resegmented);
  expect(await computeSignalChecksums(await loadProject('full'))).toEqual(await computeSignalChecksums(resegmented));
  expect(await (await getDatabase()).count('values', getKeyRange('full'))).toBe(0);
});
