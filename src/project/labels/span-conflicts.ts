import { type LabelSource, SOURCES, UNLABELED, UNSURE } from '../../data/label.ts';
import { findCoveredItems } from '../../data/spans/span-coverage.ts';
import type { SpanIndex } from '../../data/spans/span-index.ts';
import { LabelReplayer } from './label-state.ts';
import type { Change, History } from './log.ts';

/**
 * An import can contradict an item's label without naming the same span: the label may be inherited, or the imported span
 * may cover the item. Returns the changes that must follow `imported` so that every item keeps its label, and the items
 * that then have a disagreement.
 */
export function planSpanConflicts(
  history: History,
  imported: readonly Change[],
  spanIndex: SpanIndex,
  fileName: string,
): { changes: Change[]; conflictItems: number[] } {
  const replayer = new LabelReplayer(history, spanIndex);
  const before = replayer.getState();
  replayer.applyStep(imported);
  const after = replayer.getState();
  const importedSpans = imported.flatMap((change, order) =>
    change.type === 'label'
      ? change.items
          .filter((key) => key >= spanIndex.itemCount)
          .map((key) => ({ span: spanIndex.getSpan(key), classKey: change.classId, order }))
      : [],
  );
  const coverByItem = findCoveredItems(spanIndex, importedSpans);
  const replacedItems: number[] = [];
  const conflicts = new Map<number, string>();
  for (const [item, classIndex] of before.classOf.entries()) {
    if (classIndex === UNLABELED) continue;
    const [classId, newClassId] = [before, after].map(({ classes, classOf }) => classes[classOf[item]]?.id);
    if (newClassId !== classId) replacedItems.push(item);
    const importedClassId = coverByItem.get(item)?.classKey ?? newClassId;
    if (importedClassId !== undefined && importedClassId !== classId) conflicts.set(item, importedClassId);
  }
  const { classes, classOf, source, round } = before;
  const groups = Map.groupBy(replacedItems, (item) => `${classOf[item]} ${source[item]} ${round[item]}`);
  const changes = Array.from(groups.values(), (items): Change => {
    const [first] = items;
    if (classOf[first] === UNSURE) return { type: 'unsure', items };
    const labelSource = SOURCES[source[first]] as LabelSource;
    return { type: 'label', items, classId: classes[classOf[first]].id, source: labelSource, round: round[first] };
  });
  const conflictItems = [...conflicts.keys()];
  if (conflicts.size)
    changes.push({ type: 'import-conflict', fileName, items: conflictItems, classIds: [...conflicts.values()] });
  return { changes, conflictItems };
}
