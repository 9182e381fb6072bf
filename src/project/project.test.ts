import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { generateRandomWalks } from '../../test/support/pools.ts';
import {
  applyDecisions,
  createTestContents,
  formatDecisions,
  openTestProject,
  testHost,
  trainTestProject,
} from '../../test/support/projects.ts';
import { SOURCES } from '../data/label.ts';
import { seriesFromRows } from '../data/series/from-rows.ts';
import { getChannel } from '../data/series/series-set.ts';
import { segmentRecordings } from '../methods/segmentation/segment-recordings.ts';
import { findAuditInvalidation, getCurrentAudit, getRunningAudit } from './audit-state.ts';
import { getCurrentRound } from './batches.ts';
import { findContainingRecording } from './context-excerpts.ts';
import { getExportOutcome } from './export-outcome.ts';
import { computePairwiseAgreements } from './labels/annotators.ts';
import { createImportedLabelChanges } from './labels/classes.ts';
import { describeStaleness } from './predictions.ts';

const listItems = (count) => [...Array(count).keys()];

function createProject(decisions, { imported = '', itemCount = 8 } = {}) {
  const column = listItems(itemCount).map((item) => (/\w/.test(imported[item] ?? '') ? imported[item] : null));
  const signals = { series: seriesFromRows(generateRandomWalks(itemCount, 5)) };
  return applyDecisions(
    openTestProject(createTestContents(signals, createImportedLabelChanges(column, testHost.createId))),
    decisions,
  );
}

/** Sends `items` to an annotator, who decides them in order, and merges the returned file. */
async function mergeDecisions(project, name, decisions, items = listItems(8)) {
  const annotatorProject = applyDecisions(openTestProject(await project.createAssignment(items, name)), decisions);
  await project.mergeSubmission(annotatorProject.getContents());
  return annotatorProject;
}

const listDisputed = ({ state }) => [...state.labels.readers.disputed];
const listAgreements = ({ state }) => computePairwiseAgreements(state.labels.readers, 'You');

describe('decisions', () => {
  test('one decision on several items keeps labels and "unsure" marks, and replaces group labels', () => {
    const project = createProject('a?', { imported: '..a' });
    project.decideItems([3], { name: 'a' }, { asGroup: true });
    const plan = project.decideItems([0, 1, 2, 3, 4], { name: 'b' });
    expect([formatDecisions(project), plan.keptItems, plan.replacedGroupLabelCount]).toEqual([
      'a?abb...',
      [0, 1, 2],
      1,
    ]);
    project.decideItems([0, 1, 2, 5], 'unsure');
    expect(formatDecisions(project)).toBe('a?abb?..');
    project.decideItems([0, 1, 2], { name: 'b' }, { replaces: true });
    expect(formatDecisions(project)).toBe('bbbbb?..');
  });

  test('a decision that changes nothing records no step and creates no class', () => {
    const project = createProject('aa');
    const { log } = project.state;
    project.decideItems([0, 1], { slot: 5 });
    expect(project.state.log).toBe(log);
  });

  test('more than 100 items get a group label', () => {
    const project = createProject('', { itemCount: 201 });
    project.decideItems(listItems(100), { name: 'a' });
    project.decideItems(listItems(201).slice(100), { name: 'a' });
    expect([99, 100].map((item) => SOURCES[project.state.labels.source[item]])).toEqual(['person', 'group']);
  });

  test('invalid items, class ids and class names are refused', () => {
    const project = createProject('ab');
    const [first] = project.state.labels.classes;
    expect(() => project.decideItems([8], 'unsure')).toThrow('from 0 to 7; got 8');
    expect(() => project.mergeClass(first.id, 'missing')).toThrow('no class with the id "missing"');
    expect(() => project.editClass(first.id, 'b', first.color)).toThrow('There is a class “b” already');
  });

  test('the incrementally updated state equals a replay of the log', async () => {
    const item = fc.nat(7);
    const name = fc.constantFrom('a', 'b', 'c');
    const getClassId = (project, className) => project.ensureClass({ name: className });
    const command = fc.oneof(
      fc.tuple(fc.uniqueArray(item), name).map(
        ([items, name]) =>
          (project) =>
            project.decideItems(items, { name }),
      ),
      item.map((index) => (project) => project.clearItems([index])),
      fc
        .tuple(name, name)
        .map((names) => (project) => project.mergeClass(...names.map((name) => getClassId(project, name)))),
      name.map((name) => (project) => project.deleteClass(getClassId(project, name))),
      name.map((name) => (project) => project.ensureClass({ name }, { isUndoable: false })),
      name.map((name) => (project) => mergeDecisions(project, name, `${name}.a`)),
      fc.constantFrom(
        (project) => project.undoStep(),
        (project) => project.redoStep(),
      ),
    );
    await fc.assert(
      fc.property(fc.array(command, { maxLength: 30, size: 'max' }), async (commands) => {
        const project = createProject('');
        for (const run of commands) await run(project);
        expect(project.state.labels).toEqual(openTestProject(project.getContents()).state.labels);
      }),
    );
  });
});

describe('batches', () => {
  const createBatch = (...items) => ({ items, standsFor: items.map(() => 1) });

  test('a batch with no decision is replaced, and one with a decision is followed', () => {
    const project = createProject('');
    const numbers = [project.addBatch(createBatch(0, 1)), project.addBatch(createBatch(2, 3))];
    project.decideItems([2], 'unsure');
    expect([...numbers, project.addBatch(createBatch(4))].map(({ number }) => number)).toEqual([1, 1, 2]);
  });

  test('a new batch is a later round than every imported label', () => {
    const project = createProject('');
    project.recordStep(createImportedLabelChanges(['a'], testHost.createId, [], { round: 4 }));
    project.addBatch(createBatch(1));
    expect(getCurrentRound(project.state)).toBe(5);
  });
});

describe('predictions and audits', () => {
  const countPredictions = ({ state }) =>
    getExportOutcome(state).classOf.filter((classIndex) => classIndex >= 0).length;

  test('stale predictions are not exported or audited, and undo makes them fresh again', async () => {
    const project = createProject('ab');
    await trainTestProject(project);
    expect(countPredictions(project)).toBe(8);
    project.decideItems([2], { name: 'a' });
    project.startAudit(3);
    expect([countPredictions(project), getRunningAudit(project.state)]).toEqual([3, undefined]);
    project.undoStep();
    expect(countPredictions(project)).toBe(8);
    project.updateViewState({ seed: '1' });
    expect(describeStaleness(project.state)).toContain('other methods, settings or seed');
  });

  test('an audit answer overrides a prediction in exports, and is a label only on request', async () => {
    const project = createProject('ab');
    await trainTestProject(project);
    project.startAudit(3);
    const [{ item }] = getRunningAudit(project.state).checks;
    project.answerCheck({ name: 'c' });
    project.endAudit();
    const { classes, classOf, source } = getExportOutcome(project.state);
    expect([classes[classOf[item]], SOURCES[source[item]], project.state.labels.labeledCount]).toEqual([
      'c',
      'person',
      2,
    ]);
    project.labelAuditAnswers();
    expect([formatDecisions(project)[item], getCurrentAudit(project.state)]).toEqual(['c', undefined]);
  });

  test('a running audit is invalid as soon as a label or a method changes, with or without cached predictions', async () => {
    const trained = createProject('ab');
    await trainTestProject(trained);
    trained.startAudit(3);
    for (const project of [trained, openTestProject(trained.getContents())]) {
      project.setNote(0, 'note');
      expect(findAuditInvalidation(project.state)).toBeUndefined();
      project.decideItems([0], { name: 'b' });
      expect(findAuditInvalidation(project.state)).toBe('labels');
      project.undoStep();
      expect(findAuditInvalidation(project.state)).toBeUndefined();
      project.updateViewState({ training: { model: 'svm' } });
      expect(findAuditInvalidation(project.state)).toBe('methods');
    }
  });
});

describe('annotators', () => {
  test('a merge replaces no imported label, group label or "unsure" mark, and lists each as a disagreement', async () => {
    const project = createProject('..?', { imported: 'aa' });
    project.decideItems([3, 4], { name: 'a' }, { asGroup: true });
    await mergeDecisions(project, 'R', 'babbab');
    expect([formatDecisions(project), listDisputed(project)]).toEqual(['aa?aab..', [0, 2, 3]]);
    expect([1, 4].map((item) => SOURCES[project.state.labels.source[item]])).toEqual(['imported', 'person']);
  });

  test('a stored merge that replaced an imported label still gives the same labels', async () => {
    const project = createProject('', { imported: 'a' });
    await mergeDecisions(project, 'R', 'b');
    const contents = JSON.parse(JSON.stringify(project.state.log).replace(',"keepsDecisions":true', ''));
    expect(formatDecisions(openTestProject({ ...project.getContents(), log: contents }))).toBe('b.......');
  });

  test('an annotator’s notes come back, and their later file replaces them', async () => {
    const project = createProject('');
    project.setNote(5, 'mine');
    const annotatorProject = openTestProject(await project.createAssignment([5, 6], 'R'));
    for (const text of ['first', 'second']) {
      annotatorProject.setNote(0, text);
      await project.mergeSubmission(annotatorProject.getContents());
    }
    const { notes, readers } = project.state.labels;
    expect([notes.get(5), [...readers.notes]]).toEqual(['mine', [[5, ['R: second']]]]);
  });

  test('one annotator with two overlapping batches counts once, and their own disagreement is shown', async () => {
    const project = createProject('aabb');
    await mergeDecisions(project, 'Second reader', 'aab', [0, 1, 2]);
    await mergeDecisions(project, 'second  reader', 'abbb', [1, 2, 3, 4]);
    expect(listAgreements(project)).toEqual([{ names: ['You', 'Second reader'], shared: 4, agreed: 4, kappa: 1 }]);
    await mergeDecisions(project, 'Second reader', 'a', [4]);
    expect([project.state.labels.readers.colleagues.length, listDisputed(project)]).toEqual([1, [4]]);
  });

  test('deleting a class does not change kappa', async () => {
    const project = createProject('aabbab');
    await mergeDecisions(project, 'R', 'aabbcc');
    const expected = listAgreements(project);
    for (const name of 'ca') {
      project.deleteClass(project.ensureClass({ name }));
      expect(listAgreements(project)).toEqual(expected);
    }
  });

  test('a conflicting label file is a disagreement until the user decides', () => {
    const project = createProject('a', { imported: '.a' });
    const classId = project.ensureClass({ name: 'b' });
    project.recordStep([{ type: 'import-conflict', fileName: 'x.csv', items: [0, 1], classIds: [classId, classId] }]);
    expect([formatDecisions(project), listDisputed(project), listAgreements(project)]).toEqual([
      'aa......',
      [0, 1],
      [],
    ]);
    project.decideItems([0], { name: 'a' });
    expect([...project.state.labels.readers.opinions]).toEqual([[1, [{ name: 'x.csv', classIndex: 1 }]]]);
  });

  test('an assignment holds exactly the samples within one window length of its items', async () => {
    const rows = [0, 1].map((recording) => listItems(200).map((sample) => 1000 * recording + sample));
    const signals = segmentRecordings({ series: seriesFromRows(rows) }, { window: 10 });
    const project = openTestProject(createTestContents({ series: signals.series, recordings: signals.recordings }));
    await fc.assert(
      fc.property(fc.uniqueArray(fc.nat(39), { minLength: 1 }), async (items) => {
        const { series, recordings } = await project.createAssignment(items, 'R');
        const firstValues = items.map((item) => getChannel(signals.series, item, 0)[0]);
        const isContext = (value) => firstValues.some((first) => value >= first - 10 && value < first + 20);
        expect([...recordings.values]).toEqual(rows.flat().filter(isContext));
        for (const [item, first] of firstValues.entries())
          expect(getChannel(recordings, findContainingRecording(recordings, series, item), 0)).toContain(first);
      }),
    );
  });
});
