import { describe, expect, it } from 'vitest';
import { createSpanIndex } from '../../../test/support/projects.ts';
import { UNSURE } from '../../data/label.ts';
import { createImportedLabelChanges } from './classes.ts';
import { planLabelFilesImport } from './label-import.ts';
import { computeLabelState } from './label-state.ts';

function createProject({ ids = [...'pqrst'], files = ['data.csv'], column = [] } = {}) {
  let idCount = 0;
  const createId = () => `class${idCount++}`;
  const history = { start: createImportedLabelChanges(column, createId), done: [], undone: [] };
  const spanIndex = createSpanIndex(ids.length, ids);
  const getState = () => computeLabelState(history, spanIndex);
  const getClassId = (name) => getState().classes.find((candidate) => candidate.name === name).id;
  return {
    getState,
    getClassId,
    record: (...changes) => history.done.push(changes),
    label: (item, name, source = 'person') =>
      history.done.push([{ type: 'label', items: [item], classId: getClassId(name), source, round: 1 }]),
    getNames() {
      const { classes, classOf } = getState();
      return Array.from(classOf, (index) => (index === UNSURE ? '?' : (classes[index]?.name ?? '')));
    },
    importFiles(...labelFiles) {
      const plan = planLabelFilesImport(
        labelFiles,
        { spanIndex, recordingLengths: new Map(), files, history, round: 2 },
        createId,
      );
      if (plan.changes?.length) history.done.push(plan.changes);
      return plan;
    },
  };
}

function createFile(rowsById, fields = {}) {
  const rows = Object.entries(rowsById).map(([id, row]) =>
    typeof row === 'string' ? { id, label: row } : { id, label: '', ...row },
  );
  return { name: 'labels.csv', rows, notes: [], ...fields };
}

const findConflict = ({ changes }) => changes.find(({ type }) => type === 'import-conflict');

describe('conflicts', () => {
  it('keeps labels of every source and unsure marks, and records the conflicts', () => {
    const project = createProject({ column: ['a'] });
    project.label(1, 'a');
    project.label(2, 'a', 'group');
    project.record({ type: 'unsure', items: [3] });
    const plan = project.importFiles(createFile({ p: 'b', q: 'b', r: 'b', s: 'a', t: 'a' }));
    expect([...project.getState().readers.disputed]).toEqual([0, 1, 2, 3]);
    expect(project.getNames()).toEqual([...'aaa?a']);
    expect(findConflict(plan)).toEqual({
      type: 'import-conflict',
      fileName: 'labels.csv',
      items: [0, 1, 2, 3],
      classIds: [...'bbba'].map(project.getClassId),
    });
  });

  it('compares each file with the earlier files of the same import', () => {
    const project = createProject();
    const files = [
      createFile({ p: '1', q: '1', s: { unsure: true } }),
      createFile({ p: '2', q: '1.0', r: '2', s: '1' }, { name: 'b.csv' }),
    ];
    expect(findConflict(project.importFiles(...files))).toMatchObject({ fileName: 'b.csv', items: [0, 3] });
    expect(project.getNames()).toEqual(['1', '1', '2', '?', '']);
    expect(project.importFiles(...files).changes).toEqual([]);
  });

  it('keeps a label that the file marks as unsure, and appends to a note', () => {
    const project = createProject({ column: ['a'] });
    project.record({ type: 'note', item: 0, text: 'mine' });
    const { report } = project.importFiles(createFile({ p: { unsure: true, note: 'theirs' } }));
    expect(project.getNames()[0]).toBe('a');
    expect(project.getState().notes.get(0)).toBe('mine\ntheirs');
    expect(report.join()).toContain('marks as unsure: "p"');
  });

  it.each([
    ['nothing', () => {}],
    ['keeping the existing label', (project) => project.label(0, 'a')],
    ['taking the imported label', (project) => project.label(0, 'b')],
    ['clearing the label', (project) => project.record({ type: 'clear', items: [0] })],
    ['changing an imported label', (project) => project.label(1, 'a')],
    ['deleting a note', (project) => project.record({ type: 'note', item: 2, text: '' })],
    [
      'renaming a class',
      (project) => project.record({ type: 'edit-class', classId: project.getClassId('c'), name: 'd', color: '' }),
    ],
    [
      'merging a class',
      (project) =>
        project.record({ type: 'merge-class', classId: project.getClassId('c'), into: project.getClassId('a') }),
    ],
    [
      'deleting the conflicting class',
      (project) => project.record({ type: 'delete-class', classId: project.getClassId('b') }),
    ],
  ])('changes nothing on a second import after %s', (_, edit) => {
    const project = createProject({ column: ['a'] });
    const file = createFile({ p: 'b', q: 'c', r: { unsure: true, note: 'noisy' } });
    expect(project.importFiles(file).conflictCount).toBe(1);
    edit(project);
    expect(project.importFiles(file).changes).toEqual([]);
  });
});

it('keeps sources and rounds, and skips predictions', () => {
  const project = createProject();
  const plan = project.importFiles(
    createFile({
      p: { label: 'a', source: 'person', round: 4 },
      q: { label: 'a', source: 'group', round: 0 },
      r: 'a',
      s: { label: 'a', source: 'model' },
      t: { label: 'corrected', source: 'model' },
    }),
  );
  const { source, round } = project.getState();
  expect([...source]).toEqual([1, 2, 3, 0, 0]);
  expect([...round.subarray(0, 3)]).toEqual([4, 0, 2]);
  expect(plan.report.join()).toMatch(/Skipped 2 rows.*1 skipped row differs.*"t" has "corrected"/);
  expect(plan.isComplete).toBe(false);
});

describe('ids that occur in several data files', () => {
  const data = { ids: ['x1', 'x2', 'b.csv:x1', 'b.csv:x3'], files: ['a.csv', 'b.csv'] };

  it.each([
    [0, ['c', 'c', '', ''], '"x3"'],
    [1, ['', '', 'c', 'c'], '"x2"'],
  ])('asks, and answer %i labels only that file', (answerIndex, expected, unknownId) => {
    const project = createProject(data);
    const file = createFile({ x1: 'c', x2: 'c', x3: 'c' });
    const { answers } = project.importFiles(file).question;
    expect(answers.map(({ name }) => name)).toEqual(['a.csv (ids like x1)', 'b.csv (ids like b.csv:x1)']);
    const { report } = project.importFiles({ ...file, idScope: answers[answerIndex].value });
    expect(project.getNames()).toEqual(expected);
    expect(report.join()).toContain(`no series for 1 id: ${unknownId}`);
  });

  it.each([
    [{ x2: 'c', x3: 'd' }, ['', 'c', '', 'd']],
    [{ x1: 'c', 'b.csv:x1': 'd' }, ['c', '', 'd', '']],
  ])('does not ask about %j', (rows, expected) => {
    const project = createProject(data);
    project.importFiles(createFile(rows));
    expect(project.getNames()).toEqual(expected);
  });

  it.each([
    [['x', 'a.csv:x', 'a.csv:x (2)'], 'x'],
    [['a.csv:0-9', 'a.csv (2):0-9', 'a.csv (3):0-9'], 'a.csv:0-9'],
  ])('asks about files of one name with the ids %j', (ids, id) => {
    const project = createProject({ ids, files: ['a.csv', 'a.csv', 'a.csv'] });
    const { answers } = project.importFiles(createFile({ [id]: 'c' })).question;
    project.importFiles(createFile({ [id]: 'c' }, { idScope: answers[2].value }));
    expect(project.getNames()).toEqual(['', '', 'c']);
  });
});
