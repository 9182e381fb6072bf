import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { generateRandomWalks } from '../../../test/support/pools.ts';
import { seriesFromRows } from '../../data/series/from-rows.ts';
import { SpanIndex } from '../../data/spans/span-index.ts';
import { computeAgreement } from '../../methods/evaluation/kappa.ts';
import { hashWords } from '../../numerics/checksum.ts';
import { checkSubmission, createAssignmentContents, planMerge } from '../assignment.ts';
import { computePairwiseAgreements } from './annotators.ts';
import { computeLabelState } from './label-state.ts';
import { replayLog } from './log.ts';

const ITEM_COUNT = 8;
const series = seriesFromRows(generateRandomWalks(ITEM_COUNT, 5));
const spanIndex = new SpanIndex(series);
const createClass = (name, slot) => ({ id: name, name, color: '#000000', slot });
const CLASSES = ['a', 'b'].map(createClass);
const createLabelChange = (item, classId, source = 'person') => ({
  type: 'label',
  items: [item],
  classId,
  source,
  round: 1,
});
const createStep = (...changes) => ({ kind: 'step', changes });
const START = { kind: 'start', changes: CLASSES.map((labelClass) => ({ type: 'create-class', class: labelClass })) };
const getLabelState = (log) => computeLabelState(replayLog(log), spanIndex);
const createLabelSteps = (text) =>
  [...text].flatMap((name, item) => (name === '.' ? [] : createStep(createLabelChange(item, name))));
const createLog = (text) => [START, ...createLabelSteps(text)];
const formatClassNames = (log) =>
  Array.from(getLabelState(log).classOf, (classIndex) => getLabelState(log).classes[classIndex]?.name ?? '.').join('');

const SENT = await createAssignmentContents({ name: 'p' }, { series }, CLASSES, {
  items: [...Array(ITEM_COUNT).keys()],
  reader: '',
  id: 'x',
  at: 0,
});

/** Creates an annotator's file, with one letter for each series' class. The annotator creates the class `c`. */
function createSubmission(annotatorName, ...texts) {
  const sent = { ...SENT, project: { ...SENT.project, assignedTo: annotatorName } };
  const created = { type: 'create-class', class: { ...createClass('c', 2), id: `c of ${annotatorName}` } };
  const steps = texts
    .flatMap(createLabelSteps)
    .map(({ changes: [change] }) =>
      createStep({ ...change, classId: change.classId === 'c' ? created.class.id : change.classId }),
    );
  const addTimestamp = (entry, entryIndex) => ({
    ...entry,
    at: hashWords(
      Int32Array.from(JSON.stringify([annotatorName, entryIndex, entry]), (character) => character.charCodeAt(0)),
    ),
  });
  return { ...sent, log: [...sent.log, ...[createStep(created), ...steps].map(addTimestamp)] };
}

function mergeSubmissions(before, ...files) {
  const log = [...before];
  for (const file of files) {
    const changes = planMerge(
      { series, spanIndex, history: replayLog(log), labels: getLabelState(log), round: 1 },
      file,
    );
    if (changes.length) log.push(createStep(...changes));
  }
  return log;
}

test('kappa is scikit-learn’s', () => {
  const [first, second] = ['0011222012012200', '0111202012212000'].map(
    (text) => new Map([...text].map((character, index) => [index, Number(character)])),
  );
  expect(computeAgreement(first, second)).toEqual({ shared: 16, agreed: 12, kappa: expect.closeTo(0.6235294118, 9) });
  expect(computeAgreement(new Map([[0, 1]]), new Map([[0, 1]])).kappa).toBeNaN();
});

test('an assignment has the classes, and no label, ground truth or annotation', async () => {
  const recordings = {
    ...seriesFromRows(generateRandomWalks(1, 50), ['r']),
    facts: { rate: [1], marks: [[{ start: 0, length: 0, text: 'V' }]] },
  };
  const signals = {
    series: {
      ...series,
      facts: {
        recording: Array(ITEM_COUNT).fill('r'),
        start: Array(ITEM_COUNT).fill(20),
        end: Array(ITEM_COUNT).fill(25),
      },
    },
    recordings,
    answerKey: Array(ITEM_COUNT).fill('a'),
  };
  const sent = await createAssignmentContents({ name: 'p' }, signals, getLabelState(createLog('aab')).classes, {
    items: [2, 0],
    reader: 'R',
    id: 'x',
    at: 0,
  });
  expect(sent.series.ids).toEqual(['3', '1']);
  expect([sent.answerKey, sent.recordings.facts.marks]).toEqual([undefined, undefined]);
  expect(sent.log).toEqual([{ ...START, at: 0, by: 'x' }]);
});

test('an annotator’s label applies to an unlabeled item, and never replaces the user’s', () => {
  const log = mergeSubmissions(
    createLog('aab.....'),
    createSubmission('R', 'abbbc.a.'),
    createSubmission('S', '....cab.'),
  );
  expect(formatClassNames(log)).toBe('aabbca..');
  expect([...getLabelState(log).readers.disputed]).toEqual([1, 6]);
  expect(formatClassNames([...log, { kind: 'undo' }, { kind: 'undo' }])).toBe('aab.....');
});

test('settling ends a disagreement and keeps kappa, until the annotator changes the label', () => {
  const log = mergeSubmissions(createLog('aabb'), createSubmission('R', 'abba'));
  const settled = [...log, createStep(createLabelChange(1, 'b')), createStep(createLabelChange(3, 'b'))];
  expect([formatClassNames(settled), getLabelState(settled).readers.disputed.length]).toEqual(['abbb....', 0]);
  expect(computePairwiseAgreements(getLabelState(settled).readers, 'You')).toEqual([
    { names: ['You', 'R'], shared: 4, agreed: 2, kappa: 0 },
  ]);
  expect([...getLabelState(mergeSubmissions(settled, createSubmission('R', 'abba', 'b'))).readers.disputed]).toEqual([
    0,
  ]);
});

test('two diverged copies of one file are both merged', () => {
  expect(
    formatClassNames(
      mergeSubmissions(createLog(''), createSubmission('R', 'a', '.bb'), createSubmission('R', 'a', '...aa')),
    ),
  ).toBe('abbaa...');
});

test('an annotator’s group labels keep their source, and the user’s settle no disagreement', () => {
  const file = createSubmission('R', 'a');
  const log = mergeSubmissions(createLog('b'), {
    ...file,
    log: [...file.log, { ...createStep(createLabelChange(1, 'b', 'group')), at: 1 }],
  });
  expect([...getLabelState(log).source.subarray(0, 2)]).toEqual([1, 2]);
  const split = mergeSubmissions(createLog(''), createSubmission('R', 'a'), createSubmission('S', 'b'));
  expect([...getLabelState([...split, createStep(createLabelChange(0, 'a', 'group'))]).readers.disputed]).toEqual([0]);
});

test('a class that was matched by its exact name stays matched once it is renamed', () => {
  const createLogWithClass = (name) => [
    START,
    createStep({ type: 'create-class', class: { ...createClass('x', 2), name } }, createLabelChange(0, 'x')),
  ];
  expect([
    ...getLabelState(mergeSubmissions(createLogWithClass('C'), createSubmission('R', 'c'))).readers.disputed,
  ]).toEqual([0]);
  const renamed = [
    ...mergeSubmissions(createLogWithClass('c'), createSubmission('R', 'c')),
    createStep({ type: 'edit-class', classId: 'x', name: 'd' }),
  ];
  expect(formatClassNames(mergeSubmissions(renamed, createSubmission('R', 'c', '.c')))).toBe('dd......');
});

test('merging two classes ends the disagreements between them', () => {
  const log = [
    ...mergeSubmissions(createLog('ab'), createSubmission('R', 'bbb')),
    createStep({ type: 'merge-class', classId: 'b', into: 'a' }),
  ];
  expect([formatClassNames(log), getLabelState(log).readers.disputed.length]).toEqual(['aaa.....', 0]);
});

test('merging in any order, or twice, gives the same result', async () => {
  const createTextArbitrary = (letters) =>
    fc.string({ unit: fc.constantFrom(...letters), minLength: ITEM_COUNT, maxLength: ITEM_COUNT });
  const nonEmptyLabels = createTextArbitrary('abc..').filter((character) => /\w/.test(character));
  await fc.assert(
    fc.property(
      createTextArbitrary('ab..'),
      nonEmptyLabels,
      nonEmptyLabels,
      nonEmptyLabels,
      fc.constantFrom('R', 'S'),
      fc.shuffledSubarray([0, 1, 2, 0, 1, 2], { minLength: 6 }),
      (userLabels, first, later, other, name, order) => {
        const files = [
          createSubmission('R', first),
          createSubmission('R', first, later),
          createSubmission(name, first, other),
        ];
        const [expected, actual] = [files, order.map((index) => files[index])].map((orderedFiles) => {
          const log = mergeSubmissions(createLog(userLabels), ...orderedFiles);
          const { readers, source } = getLabelState(log);
          return [formatClassNames(log), source, readers.disputed, computePairwiseAgreements(readers, 'You')];
        });
        expect(actual).toEqual(expected);
      },
    ),
  );
});

test('a file of other series, a whole project and an unlabeled batch are refused', async () => {
  const file = createSubmission('R', 'ab');
  const checkFile = (fields) => checkSubmission({ series }, spanIndex, { ...file, ...fields });
  await expect(checkFile({ series: seriesFromRows(generateRandomWalks(ITEM_COUNT, 5, 2)) })).rejects.toThrow(
    'from another project',
  );
  await expect(checkFile({ project: { reader: 'x' } })).rejects.toThrow('a whole project');
  expect(() => mergeSubmissions(createLog(''), createSubmission('R'))).toThrow('has not labeled');
});
