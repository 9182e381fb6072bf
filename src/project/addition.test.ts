import { expect, it } from 'vitest';
import { generateRandomWalks } from '../../test/support/pools.ts';
import { createSpanIndex } from '../../test/support/projects.ts';
import { createByteStore } from '../data/samples/byte-store.ts';
import { createContiguousLayout } from '../data/samples/channel-layout.ts';
import { seriesFromRows } from '../data/series/from-rows.ts';
import { createOffsets } from '../data/series/series-set.ts';
import { segmentRecordings } from '../methods/segmentation/segment-recordings.ts';
import { planAddition } from './addition.ts';
import { planLabelImport } from './labels/label-import.ts';
import { computeLabelState } from './labels/label-state.ts';

const rows = generateRandomWalks(5, 40);

it('leaves out duplicates, and qualifies ids that are taken', () => {
  const stored = seriesFromRows([rows[0], rows[1], [0, 0]]);
  const { series, classes, notes } = planAddition(
    stored,
    { series: seriesFromRows([rows[1], [0, 0], [0, 0], rows[2]]), classes: [...'abcd'] },
    'day 2.csv',
  );
  // A flat series under another id may well be another day's.
  expect([series.ids, classes]).toEqual([
    ['day 2.csv:2', 'day 2.csv:4'],
    ['b', 'd'],
  ]);
  expect(notes[0]).toContain('2 duplicates');
  expect(() => planAddition(stored, { series: stored })).toThrow('nothing new');
});

it('adds only the new windows of a log that has grown', () => {
  const segmentRows = (count) =>
    segmentRecordings({ series: seriesFromRows([rows.slice(0, count).flat()], ['log']) }, { window: 40 });
  const { series, recordings } = planAddition(segmentRows(3).series, segmentRows(5));
  expect([series.ids, series.facts.recording, recordings.ids]).toEqual([
    ['log (2):120-160', 'log (2):160-200'],
    ['log (2)', 'log (2)'],
    ['log (2)'],
  ]);
});

it('recognises a recording of a large project under another name, and reads little of the others', () => {
  const length = 2 ** 21;
  const readByteCounts = [0, 0, 0, 0];
  const createRecordings = (seeds, name) => {
    const recordings = seeds.map((seed) => {
      const read = (start, end) => {
        readByteCounts[seed] += end - start;
        return new Uint8Array(end - start).map((_, index) => ((start + index) ** 2 % 65_521) + seed);
      };
      return {
        length,
        channels: [[createContiguousLayout(createByteStore([{ size: length, read }]), 'u1', 0, length)]],
      };
    });
    const views = {
      recordings,
      recordingIndices: Int32Array.from(seeds.keys()),
      starts: new Float64Array(seeds.length),
    };
    const series = {
      ids: seeds.map((seed) => name + seed),
      channels: 1,
      offsets: createOffsets(seeds.length, () => length),
      views,
    };
    return segmentRecordings({ series }, { window: 2 ** 16 });
  };
  const { recordings, notes } = planAddition(
    createRecordings([0, 1, 2], 'old').series,
    createRecordings([2, 3], 'new'),
  );
  expect(recordings.ids).toEqual(['new3']);
  expect(notes[0]).toContain('32 duplicates');
  expect(Math.max(readByteCounts[0], readByteCounts[1])).toBeLessThan(length / 4);
});

it('imports labels without overruling a person, and reports unknown ids', () => {
  const start = [
    { type: 'create-class', class: { id: 'k', name: 'a', color: '', slot: 0 } },
    { type: 'label', items: [0], classId: 'k', source: 'person', round: 1 },
  ];
  const labels = [
    ['p', 'b'],
    ['q', 'a'],
    ['r', 'b'],
    ['nope', 'c'],
  ].map(([id, label]) => ({ id, label }));
  const { changes, report } = planLabelImport(
    labels,
    [...'pqr'],
    computeLabelState({ start, done: [] }, createSpanIndex(3)),
    1,
    () => 'new',
  );
  const { classes, classOf } = computeLabelState({ start, done: [changes] }, createSpanIndex(3));
  expect(Array.from(classOf, (classIndex) => classes[classIndex].name)).toEqual(['a', 'a', 'b']);
  expect(report.join()).toMatch(/2 labels.*1 id: "nope".*your own label.*"p"/);
});
