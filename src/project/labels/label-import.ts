import { formatCountWithNoun } from '../../common/text-format.ts';
import { type LabelSource, SOURCES, UNLABELED, UNSURE } from '../../data/label.ts';
import {
  describeSkippedPredictions,
  formatExamples,
  getClassKey,
  hasLabel,
  hasPrediction,
  type LabelFile,
  type LabelFileRow,
} from '../../data/label-file.ts';
import { resolveSpanId } from '../../data/spans/recording-spans.ts';
import type { SpanIndex } from '../../data/spans/span-index.ts';
import { listDistinctClasses } from '../../methods/evaluation/ground-truth.ts';
import { findClassByName, resolveClasses } from './classes.ts';
import { buildIdIndex, resolveIds } from './label-ids.ts';
import { computeLabelState, type LabelState } from './label-state.ts';
import type { Change, History } from './log.ts';
import { planSpanConflicts } from './span-conflicts.ts';

/** The project that label files are imported into. */
export interface LabelImportTarget {
  readonly spanIndex: SpanIndex;
  /** By id. A row may name any span within one of these recordings. */
  readonly recordingLengths: ReadonlyMap<string, number>;
  /** `project.files`. */
  readonly files: readonly string[];
  readonly history: History;
  /** The round of the rows that have none. */
  readonly round: number;
  /** The class name that the current model predicts, if there is one. */
  getPredictedClass?(item: number): string | undefined;
}

export interface LabelImportPlan {
  /** One step to record. Empty if the import changes nothing. */
  readonly changes: Change[];
  readonly report: string[];
  /** Whether every row was used, so that the report needs no attention. */
  readonly isComplete: boolean;
  /** How many labels became disagreements. */
  readonly conflictCount: number;
}

/** The ids of the file at `fileIndex` occur in several data files. Set its `idScope` to the value of an answer. */
export interface IdScopeQuestion {
  readonly fileIndex: number;
  readonly message: string;
  readonly answers: readonly { readonly name: string; readonly value: string }[];
}

type MatchedRow = LabelFileRow & { readonly item: number };
type LabelOutcome = 'added' | 'unchanged' | 'repeated' | 'conflicting';

/** Indexes what earlier steps imported, so that importing a file again does not reopen the user's decisions. */
function indexHistory({ start, done }: History) {
  const classKeys = new Map<string, Set<string>>();
  const [conflicts, imported, notes] = Array.from({ length: 3 }, () => new Map<number, string[]>());
  for (const changes of [start, ...done]) {
    for (const change of changes) {
      if (change.type === 'create-class') classKeys.set(change.class.id, new Set([getClassKey(change.class.name)]));
      else if (change.type === 'edit-class') classKeys.get(change.classId)?.add(getClassKey(change.name));
      else if (change.type === 'note') notes.getOrInsert(change.item, []).push(change.text);
      else if (change.type === 'import-conflict')
        for (const [index, item] of change.items.entries())
          conflicts.getOrInsert(item, []).push(change.classIds[index]);
      else if (change.type === 'label' && change.source === 'imported' && changes !== start)
        for (const item of change.items) imported.getOrInsert(item, []).push(change.classId);
    }
  }
  // A class is matched by every name that it has had, because it may have been renamed, merged or deleted since.
  const wasNamed = (classId: string, name: string) => Boolean(classKeys.get(classId)?.has(getClassKey(name)));
  const includesRow = (classIds: Map<number, string[]>) => (row: MatchedRow) =>
    Boolean(classIds.get(row.item)?.some((classId) => wasNamed(classId, row.label)));
  return {
    wasNamed,
    wasConflict: includesRow(conflicts),
    wasImported: includesRow(imported),
    hadNote: (item: number, note: string) =>
      Boolean(notes.get(item)?.some((text) => `\n${text}\n`.includes(`\n${note}\n`))),
  };
}

function createLabelChanges(
  { added = [], conflicting = [] }: Partial<Record<LabelOutcome, MatchedRow[]>>,
  { classes }: LabelState,
  { fileName, round, newId }: { fileName: string; round: number; newId: () => string },
): Change[] {
  const names = listDistinctClasses([...added, ...conflicting].map(({ label }) => label));
  const { classIds, changes } = resolveClasses(names, classes, newId);
  const getClassId = ({ label }: MatchedRow) => classIds[names.indexOf(label)];
  const getItems = (rows: MatchedRow[]) => rows.map(({ item }) => item);
  for (const rows of Map.groupBy(added, (row) => `${row.source} ${row.round} ${row.label}`).values()) {
    const source = (rows[0].source ?? 'imported') as LabelSource;
    changes.push({
      type: 'label',
      items: getItems(rows),
      classId: getClassId(rows[0]),
      source,
      round: rows[0].round ?? round,
    });
  }
  if (conflicting.length > 0)
    changes.push({
      type: 'import-conflict',
      fileName,
      items: getItems(conflicting),
      classIds: conflicting.map(getClassId),
    });
  return changes;
}

/** Plans the import of one file's rows, which have the project's ids. It replaces no label, unsure mark or note. */
export function planLabelImport(
  rows: readonly LabelFileRow[],
  ids: readonly string[],
  state: LabelState,
  round: number,
  createId: () => string,
  {
    fileName = '',
    history = { start: [], done: [], undone: [] } as History,
    unknownIds = [] as readonly string[],
  } = {},
): LabelImportPlan {
  const { classes, classOf, source, notes } = state;
  const items = new Map(ids.map((id, item) => [id, item]));
  const unmatchedIds = [...unknownIds, ...rows.filter(({ id }) => !items.has(id)).map(({ id }) => id)];
  const matched = rows.flatMap((row) => (items.has(row.id) ? { ...row, item: items.get(row.id) as number } : []));
  const earlier = indexHistory(history);
  // A disputed item may have no label yet, and labeling it would settle the dispute unseen.
  const disputed = new Set(state.readers.disputed);
  const isOpen = ({ item }: MatchedRow) => classOf[item] === UNLABELED && !disputed.has(item);
  const classesByName = new Map<string, ReturnType<typeof findClassByName>>();

  function classifyLabel(row: MatchedRow): LabelOutcome {
    const current = classes[classOf[row.item]];
    const named = classesByName.getOrInsertComputed(row.label, (name) => findClassByName(classes, name));
    if (current && (named ? named === current : earlier.wasNamed(current.id, row.label))) return 'unchanged';
    if (earlier.wasConflict(row)) return 'repeated';
    if (isOpen(row)) return 'added';
    return earlier.wasImported(row) ? 'repeated' : 'conflicting';
  }
  const outcomes = Object.groupBy(matched.filter(hasLabel), classifyLabel);
  const { added = [], unchanged = [], repeated = [], conflicting = [] } = outcomes;
  const changes = createLabelChanges(outcomes, state, { fileName, round, newId: createId });

  const unsure = matched.filter((row) => row.unsure && classOf[row.item] !== UNSURE);
  const [marked, unmarked] = [unsure.filter(isOpen), unsure.filter((row) => !isOpen(row))];
  if (marked.length > 0) changes.push({ type: 'unsure', items: marked.map(({ item }) => item) });
  const noted = matched.filter(({ item, note }) => note && note !== notes.get(item) && !earlier.hadNote(item, note));
  for (const { item, note } of noted)
    changes.push({ type: 'note', item, text: [notes.get(item), note].filter(Boolean).join('\n') });

  const countSeries = ({ length }: MatchedRow[]) => formatCountWithNoun(length, 'series', 'series');
  const formatIds = (listedRows: MatchedRow[]) => formatExamples(listedRows.map(({ id }) => id));
  const counts = [
    formatCountWithNoun(added.length, 'label'),
    marked.length > 0 && formatCountWithNoun(marked.length, 'unsure mark'),
    noted.length > 0 && formatCountWithNoun(noted.length, 'note'),
  ].filter((count) => count !== false);
  const areAllIndividual = conflicting.every(({ item }) => SOURCES[source[item]] === 'person');
  const warnings = [
    unmatchedIds.length > 0 &&
      `The project has no series for ${formatCountWithNoun(unmatchedIds.length, 'id')}: ${formatExamples(unmatchedIds)} Its ids look like ${JSON.stringify(ids[0])}.`,
    conflicting.length > 0 &&
      `Kept ${areAllIndividual ? 'your own label' : 'the existing label or unsure mark'} for ${countSeries(conflicting)} where the file disagrees: ${formatIds(conflicting)}`,
    repeated.length > 0 &&
      `Left ${countSeries(repeated)} unchanged where the file disagrees, because an earlier import gave the same label: ${formatIds(repeated)}`,
    unmarked.length > 0 &&
      `Kept the label of ${countSeries(unmarked)} that the file marks as unsure: ${formatIds(unmarked)}`,
  ].filter((line) => line !== false);
  const summary = `Imported ${new Intl.ListFormat('en-GB').format(counts)}.${unchanged.length ? ` The project had ${formatCountWithNoun(unchanged.length, 'more', 'more')} already.` : ''}`;
  return {
    changes,
    report: [summary, ...warnings],
    isComplete: warnings.length === 0,
    conflictCount: conflicting.length,
  };
}

/** Plans the import of label files as one step. Each file is compared with the project and with the files before it. */
export function planLabelFilesImport(
  files: readonly (LabelFile & { readonly idScope?: string })[],
  {
    spanIndex,
    recordingLengths,
    files: dataFiles,
    history: initialHistory,
    round,
    getPredictedClass,
  }: LabelImportTarget,
  createId: () => string,
): LabelImportPlan | { question: IdScopeQuestion } {
  const idIndex = buildIdIndex(spanIndex.listIds().slice(0, spanIndex.itemCount), dataFiles);
  const total = { changes: [] as Change[], report: [] as string[], isComplete: true, conflictCount: 0 };
  for (const [fileIndex, { name: fileName, rows: fileRows, notes, idScope }] of files.entries()) {
    const resolution = resolveIds(
      fileRows.map(({ id }) => id),
      idIndex,
      idScope,
    );
    if ('answers' in resolution) {
      const { ambiguousIds, answers } = resolution;
      const message = `${fileName}: ${formatCountWithNoun(ambiguousIds.length, 'id occurs', 'ids occur')} in several of the project's files: ${formatExamples(ambiguousIds)} Choose the file that these labels are for.`;
      return { question: { fileIndex, message, answers } };
    }
    const items = resolution.items.map((item, index) => {
      const row = fileRows[index];
      const span = item === undefined && !hasPrediction(row) && resolveSpanId(row.id, recordingLengths, row.anchor);
      return span ? spanIndex.getOrCreateKey(span) : item;
    });
    const ids = spanIndex.listIds();
    const rows = fileRows.flatMap((row, index) =>
      items[index] === undefined ? [] : { ...row, id: ids[items[index]] },
    );
    const unknownIds = fileRows
      .filter((row, index) => items[index] === undefined && !hasPrediction(row))
      .map(({ id }) => id);
    const history = { ...initialHistory, done: [...initialHistory.done, total.changes] };
    const state = computeLabelState(history, spanIndex);
    const plan = planLabelImport(rows, ids, state, round, createId, { fileName, history, unknownIds });

    const classNames = [...state.classes.map(({ name }) => name), ...rows.filter(hasLabel).map(({ label }) => label)];
    const skipped = describeSkippedPredictions(rows.filter(hasPrediction), classNames, (id) =>
      getPredictedClass?.(idIndex.items.get(id) as number),
    );
    const [summary, ...warnings] = plan.report;
    const { changes: keptLabels, conflictItems } = planSpanConflicts(history, plan.changes, spanIndex, fileName);
    if (conflictItems.length)
      warnings.push(
        `Kept the existing label or unsure mark for ${formatCountWithNoun(conflictItems.length, 'series', 'series')} where the file's spans disagree: ${formatExamples(conflictItems.map((item) => ids[item]))}`,
      );
    total.changes = total.changes.concat(plan.changes, keptLabels);
    total.report.push(
      files.length > 1 ? `${fileName}: ${summary}` : summary,
      ...warnings,
      ...skipped.messages,
      ...notes,
    );
    total.isComplete &&= plan.isComplete && conflictItems.length === 0 && skipped.differingCount === 0;
    total.conflictCount += plan.conflictCount + conflictItems.length;
  }
  return total;
}
