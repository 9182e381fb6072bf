import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSpanIndex } from '../../../test/support/projects.ts';
import { UNLABELED, UNSURE } from '../../data/label.ts';
import { createImportedLabelChanges } from './classes.ts';
import { computeLabelState, countLabelsChangedSince, getEngineLabels } from './label-state.ts';
import { replayLog } from './log.ts';

const ITEM_COUNT = 6;
const getLabelState = (log) => computeLabelState(replayLog(log), createSpanIndex(ITEM_COUNT));
const createStep = (...changes) => ({ kind: 'step', changes });
const createClassChange = (id, slot) => ({
  type: 'create-class',
  class: { id, name: id.toUpperCase(), color: '#000000', slot },
});
const createLabelChange = (items, classId) => ({ type: 'label', items, classId, source: 'person', round: 1 });
const START = {
  kind: 'start',
  changes: [createClassChange('a', 0), createClassChange('b', 1), createClassChange('c', 2)],
};

const classIds = fc.constantFrom('a', 'b', 'c');
const items = fc.uniqueArray(fc.nat(ITEM_COUNT - 1), { minLength: 1 });
const steps = fc
  .oneof(
    fc.tuple(items, classIds).map(([labeledItems, id]) => createLabelChange(labeledItems, id)),
    fc.record({ type: fc.constantFrom('unsure', 'clear'), items }),
    fc.record({ type: fc.constant('note'), item: fc.nat(ITEM_COUNT - 1), text: fc.string() }),
    fc.record({ type: fc.constant('edit-class'), classId: classIds, name: fc.string(), color: fc.constant('#ffffff') }),
    fc.record({ type: fc.constant('delete-class'), classId: classIds }),
    fc.record({ type: fc.constant('merge-class'), classId: fc.constantFrom('b', 'c'), into: fc.constant('a') }),
  )
  .map((change) => createStep(change));
const logs = fc.array(fc.oneof(steps, steps, fc.constantFrom({ kind: 'undo' }, { kind: 'redo' })), { maxLength: 25 });

test('undo restores the state before any step, and redo the state after it', async () => {
  await fc.assert(
    fc.property(logs, steps, (log, nextStep) => {
      const before = [START, ...log];
      expect(getLabelState([...before, nextStep, { kind: 'undo' }])).toEqual(getLabelState(before));
      expect(getLabelState([...before, nextStep, { kind: 'undo' }, { kind: 'redo' }])).toEqual(
        getLabelState([...before, nextStep]),
      );
      expect(replayLog([...before, nextStep]).undone).toEqual([]);
    }),
  );
});

test('every label has an existing class and a source, and the counts agree', async () => {
  await fc.assert(
    fc.property(logs, (log) => {
      const { classes, classOf, source, labeledCount } = getLabelState([START, ...log]);
      expect([...classOf].map((classIndex) => classIndex in classes)).toEqual([...source].map(Boolean));
      expect(classes.map(({ count }) => count)).toEqual(
        classes.map((_, classIndex) => classOf.filter((itemClassIndex) => itemClassIndex === classIndex).length),
      );
      expect(labeledCount).toBe(source.filter(Boolean).length);
    }),
  );
});

test('merging moves labels, deleting clears them, and other slots are unchanged', () => {
  const log = [
    START,
    createStep(createLabelChange([0], 'a'), createLabelChange([1], 'b'), createLabelChange([2], 'c'), {
      type: 'unsure',
      items: [3],
    }),
  ];
  const merged = getLabelState([...log, createStep({ type: 'merge-class', classId: 'a', into: 'c' })]);
  expect(merged.classes.map(({ id, slot, count }) => [id, slot, count])).toEqual([
    ['b', 1, 1],
    ['c', 2, 2],
  ]);
  const deleted = getLabelState([...log, createStep({ type: 'delete-class', classId: 'b' })]);
  expect([...deleted.classOf]).toEqual([0, UNLABELED, 1, UNSURE, UNLABELED, UNLABELED]);
});

test('starting labels are marked as imported and cannot be undone', () => {
  let idCount = 0;
  const changes = createImportedLabelChanges(['10', null, '9', '10', null, null], () => `id${idCount++}`);
  const state = getLabelState([{ kind: 'start', changes }, { kind: 'undo' }]);
  expect(state.classes.map(({ name }) => name)).toEqual(['9', '10']);
  expect(getEngineLabels(state, [...'uvwxyz']).map(({ id, label, source }) => [id, label, source])).toEqual([
    ['u', 'id1', 'imported'],
    ['w', 'id0', 'imported'],
    ['x', 'id1', 'imported'],
  ]);
});

test('a prediction goes stale with the labels, but not with a name or a note', () => {
  const log = [START, createStep(createLabelChange([0], 'b'))];
  const prediction = { classes: ['b'], classOf: new Int32Array(ITEM_COUNT), source: Uint8Array.of(1, 0, 0, 0, 0, 0) };
  const countChangedLabels = (change) =>
    countLabelsChangedSince(prediction, getLabelState([...log, createStep(change)]));
  expect(countChangedLabels({ type: 'edit-class', classId: 'b', name: 'new', color: '#ffffff' })).toBe(0);
  expect(countChangedLabels({ type: 'note', item: 0, text: 'hm' })).toBe(0);
  expect(countChangedLabels(createLabelChange([0, 1], 'a'))).toBe(2);
  expect(countChangedLabels({ type: 'clear', items: [0] })).toBe(1);
});
