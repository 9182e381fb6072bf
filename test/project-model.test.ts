// Runs random sequences of commands on a stored project, and compares it after each with a simple oracle.
import 'fake-indexeddb/auto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SOURCES } from '../src/data/label.ts';
import { seriesFromRows } from '../src/data/series/from-rows.ts';
import { channelsOf, summarize } from '../src/data/series/series-set.ts';
import { toByteSource } from '../src/io/source.ts';
import { createProject, extendProject, loadProject, saveWrites } from '../src/platform/browser/storage/projects.ts';
import { planAddition } from '../src/project/addition.ts';
import { planAppend } from '../src/project/append.ts';
import { getExportOutcome } from '../src/project/export-outcome.ts';
import { readProjectFile, writeProjectFile } from '../src/project/file/project-file.ts';
import { createTestContents, openTestProject, testHost, trainTestProject } from './support/projects.ts';

const ROWS_PER_FILE = 4;
const UNSURE = '?';

/** A series is identified by its first value, never by its id or index. Every file numbers its ids from 1. */
function createFileSeries(fileIndex) {
  const createRow = (tag) => Array.from({ length: 20 }, (_, index) => (index ? Math.sin(index * (tag + 1)) : tag));
  return seriesFromRows(Array.from({ length: ROWS_PER_FILE }, (_, row) => createRow(fileIndex * ROWS_PER_FILE + row)));
}

/** The expected decisions, as a stack of complete copies. */
class Oracle {
  states = [new Map()];
  position = 0;

  get current() {
    return this.states[this.position];
  }

  recordStep(update) {
    const next = structuredClone(this.current);
    update((tag) => next.getOrInsert(tag, { decision: undefined, opinions: [] }));
    this.states.splice(++this.position, Infinity, next);
  }

  /** Without a decision of the user's, an item has the annotators' class if they all agree. */
  getDecision(tag) {
    const { decision, opinions = [] } = this.current.get(tag) ?? {};
    return decision ?? (new Set(opinions).size === 1 ? opinions[0] : undefined);
  }
}

class Workbench {
  oracle = new Oracle();
  fileCount = 1;
  pendingWrites = [];
  project;

  async create() {
    const contents = createTestContents({ series: createFileSeries(0) });
    await createProject({ ...contents, project: { ...contents.project, files: ['0.csv'] } }, () => {});
    this.projectId = contents.project.id;
    await this.reload();
  }

  async reload() {
    await saveWrites(this.projectId, this.pendingWrites.splice(0));
    this.open(await loadProject(this.projectId));
  }

  open(contents) {
    this.project = openTestProject(contents, { onChange: (_, writes) => this.pendingWrites.push(...writes) });
  }

  getTag = (item) => channelsOf(this.project.signals.series, item)[0][0];
  pickItems = (numbers) => [...new Set(numbers.map((number) => number % this.project.state.itemIds.length))];

  /** Runs `command`, and gives the oracle a step if the project recorded one. `update` must then change nothing unseen. */
  async runStep(command, update) {
    const stepCount = this.project.state.history.done.length;
    const { oracle } = this;
    const getDecisionBefore = (tag) => oracle.getDecision(tag);
    const before = new Map(
      [...this.project.state.itemIds.keys()].map(this.getTag).map((tag) => [tag, getDecisionBefore(tag)]),
    );
    await command();
    const expected = new Oracle();
    expected.states = [oracle.current];
    expected.recordStep((getItem) => update(getItem, before));
    if (this.project.state.history.done.length > stepCount) oracle.recordStep((getItem) => update(getItem, before));
    else for (const tag of before.keys()) expect(expected.getDecision(tag)).toBe(before.get(tag));
  }

  decide(numbers, name) {
    const items = this.pickItems(numbers);
    return this.runStep(
      () => this.project.decideItems(items, name === UNSURE ? 'unsure' : { name }),
      (getItem, before) => {
        for (const tag of items.map(this.getTag))
          if (items.length === 1 || before.get(tag) === undefined)
            Object.assign(getItem(tag), { decision: name, opinions: [] });
      },
    );
  }

  clear(numbers) {
    const items = this.pickItems(numbers);
    return this.runStep(
      () => this.project.clearItems(items),
      (getItem, before) => {
        for (const tag of items.map(this.getTag))
          if (before.get(tag) !== undefined) Object.assign(getItem(tag), { decision: undefined, opinions: [] });
      },
    );
  }

  /** The file has the ids of one data file, from 1, and the question of which file is answered. */
  importLabels(fileNumber, row, name) {
    const fileIndex = fileNumber % this.fileCount;
    const tag = fileIndex * ROWS_PER_FILE + row;
    const file = { name: 'labels.csv', notes: [], rows: [{ id: `${row + 1}`, label: name }] };
    let isRepeated = false;
    return this.runStep(
      () => {
        const first = this.project.importLabelFiles([file]);
        const idScope = first.question?.answers.find((answer) => answer.name.startsWith(`${fileIndex}.csv`)).value;
        const { report } = first.question ? this.project.importLabelFiles([{ ...file, idScope }]) : first;
        isRepeated = report.some((line) => line.includes('an earlier import gave the same label'));
      },
      (getItem, before) => {
        const item = getItem(tag);
        if (before.get(tag) === undefined && item.opinions.length === 0 && !isRepeated) item.decision = name;
      },
    );
  }

  merge(numbers, name) {
    const items = this.pickItems(numbers);
    return this.runStep(
      async () => {
        const annotator = openTestProject(await this.project.createAssignment(items, 'Annotator'));
        for (const item of items.keys()) annotator.decideItems([item], { name });
        await this.project.mergeSubmission(annotator.getContents());
      },
      (getItem) => {
        for (const tag of items.map(this.getTag)) {
          const item = getItem(tag);
          // A new opinion reopens the item, with every opinion that was ever given on it.
          item.allOpinions = [...(item.allOpinions ?? []), name];
          item.opinions = item.allOpinions;
        }
      },
    );
  }

  async append(name) {
    const fileIndex = this.fileCount++;
    const fileName = `${fileIndex}.csv`;
    await this.runStep(
      async () => {
        const { series } = planAddition(this.project.signals.series, { series: createFileSeries(fileIndex) }, fileName);
        const added = { series, files: [fileName], notes: [], summary: summarize(series) };
        const writes = planAppend(this.project, added, [null, name ?? null, null, null], testHost);
        await extendProject(this.projectId, added, [...this.pendingWrites.splice(0), ...writes], () => {});
        await this.reload();
      },
      (getItem) => {
        if (name) getItem(fileIndex * ROWS_PER_FILE + 1).decision = name;
      },
    );
  }

  async train() {
    if (this.project.state.labels.labeledCount) await trainTestProject(this.project);
  }

  undo() {
    this.project.undoStep();
    this.oracle.position = Math.max(0, this.oracle.position - 1);
  }

  redo() {
    this.project.redoStep();
    this.oracle.position = Math.min(this.oracle.states.length - 1, this.oracle.position + 1);
  }

  async reopenFromFile() {
    const bytes = await (await writeProjectFile(this.project.getContents())).bytes();
    this.open(await readProjectFile(toByteSource({ name: 'file', bytes })));
  }

  expectOracleState() {
    const { labels, itemIds } = this.project.state;
    const tags = [...itemIds.keys()].map(this.getTag);
    expect(tags.toSorted((a, b) => a - b)).toEqual([...Array(this.fileCount * ROWS_PER_FILE).keys()]);
    const expected = tags.map((tag) => this.oracle.getDecision(tag));
    const getName = (classIndex) => (classIndex === -2 ? UNSURE : labels.classes[classIndex]?.name);
    expect(Array.from(labels.classOf, getName)).toEqual(expected);
    const { classes, classOf, source } = getExportOutcome(this.project.state);
    const exported = tags.map((_, item) => (SOURCES[source[item]] === 'model' ? undefined : classes[classOf[item]]));
    expect(exported).toEqual(expected.map((name) => (name === UNSURE ? undefined : name)));
  }
}

const numbers = fc.array(fc.nat(99), { minLength: 1, maxLength: 4 });
const className = fc.constantFrom('a', 'b', 'c');
const createCommand = (method, ...parameters) => fc.tuple(fc.constant(method), ...parameters);
const command = fc.oneof(
  createCommand('decide', numbers, fc.constantFrom('a', 'b', 'c', UNSURE)),
  createCommand('decide', numbers, className),
  createCommand('clear', numbers),
  createCommand('importLabels', fc.nat(9), fc.nat(ROWS_PER_FILE - 1), className),
  createCommand('merge', numbers, className),
  createCommand('append', fc.option(className, { nil: undefined })),
  ...['train', 'undo', 'undo', 'redo', 'reload', 'reopenFromFile'].map((method) => createCommand(method)),
);

test('no sequence of label, import, append, merge, train, undo and reload loses or moves a label', async () => {
  await fc.assert(
    fc.property(fc.array(command, { maxLength: 40, size: 'max' }), async (commands) => {
      const workbench = new Workbench();
      await workbench.create();
      for (const [method, ...parameters] of [...commands, ['reload']]) {
        await workbench[method](...parameters);
        workbench.expectOracleState();
      }
    }),
    { numRuns: 150 },
  );
});
