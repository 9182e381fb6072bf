import { SOURCES, UNLABELED, UNSURE } from '../data/label.ts';
import { findIndices } from '../numerics/arrays.ts';
import { getAuditAnswers } from './audit-state.ts';
import { computeLabelState } from './labels/label-state.ts';
import type { ProjectState } from './project-state.ts';

type Cell = string | number;

interface Column {
  readonly name: string;
  cellOf(key: number): Cell;
}

/**
 * The user's own work as a label file: every decision and note on the span that it was given on, also where that is
 * not an item now. `getExportItemColumns` describe the items, and are blank for other spans.
 */
export function createOwnLabelsTable(state: ProjectState, itemColumns: readonly Column[]) {
  const { history, spanIndex } = state;
  const { classes, classOf, source, round, notes, readers } = computeLabelState(history, spanIndex);
  const ids = spanIndex.listIds();
  // Audit answers have their own column. As labels, they would make the command line train another model.
  const answers = getAuditAnswers(state);
  const hasLabel = (key: number) => classOf[key] >= 0;
  const columns: Column[] = [
    { name: 'id', cellOf: (key) => ids[key] },
    { name: 'label', cellOf: (key) => classes[classOf[key]]?.name ?? '' },
    { name: 'source', cellOf: (key) => (hasLabel(key) ? SOURCES[source[key]] : '') },
    { name: 'round', cellOf: (key) => (hasLabel(key) ? round[key] : '') },
    { name: 'unsure', cellOf: (key) => (classOf[key] === UNSURE ? 'yes' : '') },
    { name: 'note', cellOf: (key) => notes.get(key) ?? '' },
    ...itemColumns.map(({ name, cellOf }) => ({
      name,
      cellOf: (key: number) => (key < spanIndex.itemCount ? cellOf(key) : ''),
    })),
  ];
  if (answers.size)
    columns.push({ name: 'audit_answer', cellOf: (key) => classes[answers.get(key) ?? -1]?.name ?? '' });
  if (readers.notes.size)
    columns.push({ name: 'reader_notes', cellOf: (key) => readers.notes.get(key)?.join('; ') ?? '' });
  const keys = findIndices(
    ids.length,
    (key) => classOf[key] !== UNLABELED || notes.has(key) || answers.has(key) || readers.notes.has(key),
  );
  return {
    columns: columns.map(({ name }) => name),
    rows: Array.from(keys, (key) => columns.map(({ cellOf }) => cellOf(key))),
  };
}
