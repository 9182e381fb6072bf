import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  applyDecisions,
  createTestContents,
  formatDecisions,
  openTestProject,
  resegmentTestProject,
  trainTestProject,
} from '../../test/support/projects.ts';
import { seriesFromRows } from '../data/series/from-rows.ts';
import { segmentRecordings } from '../methods/segmentation/segment-recordings.ts';
import { getCurrentAudit, getRunningAudit } from './audit-state.ts';
import { createOwnLabelsTable } from './own-labels.ts';
import { addSpanTables } from './stored-log.ts';

const LENGTH = 24;

function createProject(options, { marks = undefined, classes = undefined } = {}) {
  const samples = Array.from({ length: LENGTH }, (_, index) => Math.sin(index * index));
  const series = { ...seriesFromRows([samples], ['r']), facts: { rate: [1], marks: [marks] } };
  const { classes: answerKey, notes: _, ...signals } = segmentRecordings({ series, classes }, options);
  const contents = createTestContents({ ...signals, answerKey });
  return openTestProject({ ...contents, project: { ...contents.project, readOptions: options } });
}

const importRows = (project, ...rows) =>
  project.importLabelFiles([{ name: 'labels.csv', notes: [], rows: rows.map(([id, label]) => ({ id, label })) }]);
const listOwnLabels = ({ state }) =>
  createOwnLabelsTable(state, [])
    .rows.map((row) => row.join())
    .sort();

describe('segmenting again', () => {
  test('an item takes the class that covers more than half of it, and otherwise none', () => {
    const project = applyDecisions(createProject({ window: 4 }), 'aab?.b');
    expect(formatDecisions(resegmentTestProject(project, { window: 6 }))).toBe('ab?b');
    expect(formatDecisions(resegmentTestProject(project, { window: 8 }))).toBe('a..');
    expect(formatDecisions(resegmentTestProject(project, { window: 2 }))).toBe('aaaabb??..bb');
    expect(formatDecisions(resegmentTestProject(project, { window: 4, step: 2 }))).toBe('aaa.b.?...b');
    expect(formatDecisions(resegmentTestProject(project, {}))).toBe('.');
  });

  test('inherited classes equal a count of the samples, and going back restores every label', async () => {
    const windows = fc.record({ window: fc.integer({ min: 2, max: 8 }), step: fc.integer({ min: 1, max: 8 }) });
    const decisions = fc.string({ unit: fc.constantFrom(...'ab..'), minLength: LENGTH, maxLength: LENGTH });
    const listSamples = ({ window, step }, item) => Array.from({ length: window }, (_, index) => item * step + index);
    await fc.assert(
      fc.property(windows, windows, decisions, (first, second, text) => {
        fc.pre(first.window !== second.window);
        const project = createProject(first);
        const original = text.slice(0, project.state.itemIds.length);
        applyDecisions(project, original);
        const resegmented = resegmentTestProject(project, second);
        for (const [item, name] of [...formatDecisions(resegmented)].entries()) {
          const countCovered = (className) =>
            listSamples(second, item).filter((sample) =>
              [...original].some((other, index) => other === className && listSamples(first, index).includes(sample)),
            ).length;
          const maxCount = Math.max(countCovered('a'), countCovered('b'));
          expect(name === '.' ? 0 : countCovered(name)).toBe(2 * maxCount > second.window ? maxCount : 0);
        }
        expect(listOwnLabels(resegmented)).toEqual(listOwnLabels(project));
        expect(formatDecisions(resegmentTestProject(resegmented, first))).toBe(original);
      }),
    );
  });

  test('a correction within an imported or a longer label holds under the next segmentation', () => {
    const imported = createProject({ window: 2 });
    importRows(imported, ['r:0-24', 'a']);
    const labeled = resegmentTestProject(applyDecisions(createProject({ window: 12 }), 'aa'), { window: 2 });
    for (const project of [imported, labeled]) {
      project.decideItems([3], { name: 'b' });
      project.decideItems([4], { name: 'b' });
      expect(formatDecisions(resegmentTestProject(project, { window: 6 }))).toBe('abaa');
    }
  });

  test.each([
    ['an item that inherits its label', 'r:0-8', [0]],
    ['a span that covers such items', 'r:0-23', [0, 1]],
  ])('an import of %s replaces nothing, and shows the disagreement once', (_, id, disputedItems) => {
    const project = resegmentTestProject(applyDecisions(createProject({ window: 4 }), 'aa??bb'), { window: 8 });
    expect(importRows(project, [id, 'b'])).toMatchObject({ isComplete: false, conflictCount: disputedItems.length });
    expect(formatDecisions(project)).toBe('a?b');
    expect([...project.state.labels.readers.disputed]).toEqual(disputedItems);
    expect(importRows(project, [id, 'b']).changes).toEqual([]);
    expect(formatDecisions(resegmentTestProject(project, { window: 4 }))).toBe('aa??bb');
  });

  test('a decision on an item overrides what it inherited, as does clearing it, and undo reaches earlier steps', () => {
    const project = resegmentTestProject(applyDecisions(createProject({ window: 12 }), 'ab'), { window: 6 });
    project.decideItems([0], { name: 'b' });
    project.clearItems([1]);
    expect(formatDecisions(project)).toBe('b.bb');
    for (let step = 0; step < 3; step++) project.undoStep();
    expect(formatDecisions(project)).toBe('aa..');
  });

  test('an item with the same anchor keeps its label, whatever its bounds', () => {
    const marks = [4, 6, 20].map((start) => ({ start, length: 0, text: 'mark' }));
    const project = applyDecisions(createProject({ cut: 'annotations', window: 2 }, { marks }), 'ab.');
    const resegmented = resegmentTestProject(project, { cut: 'annotations', window: 14 });
    expect([formatDecisions(resegmented), resegmented.state.labels.otherSpanLabelCount]).toEqual(['ab.', 0]);
  });

  test('items with equal bounds keep their own labels', () => {
    const marks = ['x', 'y'].map((text) => ({ start: 4, length: 6, text }));
    const project = applyDecisions(createProject({ cut: 'annotations' }, { marks }), 'ab');
    expect(formatDecisions(openTestProject(project.getContents()))).toBe('ab');
  });

  test('an annotator’s file that was sent before is merged on the spans that they labeled', async () => {
    const project = createProject({ window: 4 });
    const annotatorProject = applyDecisions(openTestProject(await project.createAssignment([1, 5], 'R')), 'ab');
    const resegmented = resegmentTestProject(project, { window: 2 });
    await resegmented.mergeSubmission(annotatorProject.getContents());
    expect(formatDecisions(resegmented)).toBe('..aa......bb');
  });

  test('notes, batches and the recording’s class carry over, and a running audit ends', async () => {
    const project = createProject({ window: 4 }, { classes: ['truth'] });
    project.addBatch({ items: [1, 2], standsFor: [3, 3] });
    applyDecisions(project, '.ab').setNote(2, 'odd');
    await trainTestProject(project);
    project.startAudit(2);
    project.answerCheck({ name: 'a' });
    const resegmented = resegmentTestProject(project, { window: 4, step: 8 });
    await trainTestProject(resegmented);
    const { batches, labels } = resegmented.state;
    expect([batches[0].items, batches[0].absentCount, [...labels.notes]]).toEqual([[1], 1, [[1, 'odd']]]);
    expect([getRunningAudit(resegmented.state), getCurrentAudit(resegmented.state)]).toEqual([undefined, undefined]);
    expect([...resegmentTestProject(resegmented, { window: 6 }).state.labels.notes]).toEqual([[1, 'odd']]);
    expect(resegmented.signals.answerKey).toEqual(Array(3).fill('truth'));
    expect(resegmented.addBatch({ items: [0], standsFor: [1] }).number).toBe(2);
  });
});

describe('labels on any span', () => {
  test('a label file may name spans that are no items, and exporting gives them back', () => {
    const project = createProject({ window: 4 });
    const { report } = importRows(project, ['r:0-11', 'a'], ['r:16-20', 'b'], ['r:21-99', 'b'], ['q:0-4', 'a']);
    expect(formatDecisions(project)).toBe('aaa.bb');
    expect(report[1]).toContain('no series for 1 id: "q:0-4"');
    expect(listOwnLabels(project).map((row) => row.split(',')[0])).toEqual(['r:0-11', 'r:16-20', 'r:21-24']);
    expect(importRows(project, ['r:0-11', 'a']).changes).toEqual([]);
    project.undoStep();
    expect(formatDecisions(project)).toBe('......');
  });

  test('a span does not replace the label of an item that it covers', () => {
    const project = applyDecisions(createProject({ window: 4 }), '.b');
    importRows(project, ['r:0-12', 'a']);
    expect(formatDecisions(project)).toBe('aba...');
  });
});

describe('tracks', () => {
  test('each has its own classes, labels, batches and undo history', () => {
    const project = applyDecisions(createProject({ window: 4 }, { classes: ['truth'] }), 'ab');
    project.addBatch({ items: [0], standsFor: [6] });
    project.selectTrack(project.createTrack('Rhythm'));
    applyDecisions(project, '..xy').addBatch({ items: [5], standsFor: [6] });
    project.addBatch({ items: [4], standsFor: [6] });
    project.undoStep();
    const describeTrack = (opened) => [
      formatDecisions(opened),
      opened.state.batches.map(({ number, items }) => [number, items]),
      opened.signals.answerKey?.length,
    ];
    const reopened = openTestProject(project.getContents());
    expect(describeTrack(reopened)).toEqual(['..x...', [[1, [4]]], undefined]);
    reopened.selectTrack(undefined);
    expect(describeTrack(reopened)).toEqual(['ab....', [[1, [0]]], 6]);
    expect(() => reopened.createTrack('Rhythm')).toThrow('There is a track “Rhythm” already');
  });
});

test('the migration to spans is idempotent, and keeps the labels of a log of item indices', () => {
  const contents = createProject({ window: 4, step: 2 }).getContents();
  const labelClass = { id: 'a', name: 'a', color: '#000000', slot: 0 };
  const changes = [
    { type: 'create-class', class: labelClass },
    { type: 'label', items: [7, 2], classId: 'a', source: 'person', round: 1 },
  ];
  const migrated = addSpanTables({ ...contents, log: [{ kind: 'step', changes, at: 1, by: 'x' }] });
  expect(migrated.log[0].spans).toEqual({ recording: ['r', 'r'], start: [14, 4], end: [18, 8] });
  expect(addSpanTables(migrated)).toEqual(migrated);
  expect(formatDecisions(openTestProject(migrated))).toBe('..a....a...');
});
