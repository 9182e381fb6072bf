import { getErrorMessage } from '../../common/errors.ts';
import { formatCount, formatCountWithNoun } from '../../common/text-format.ts';
import { UNLABELED } from '../../data/label.ts';
import type { DecisionPlan } from '../../project/decisions.ts';
import type { ClassChoice } from '../../project/labels/class-choice.ts';
import type { Change } from '../../project/labels/log.ts';
import { clearSelection } from './focus.ts';
import { type Notice, showError, showNotice } from './notice.ts';
import { getOpenProject, type Session, useSession } from './session.ts';
import { getFocusedItem, getVisibleItems } from './visible-items.ts';

type Decision = ClassChoice | 'unsure';

/** On the Audit screen the same keys give answers, which are not labels. */
const isAuditing = () => useSession.getState().place.screen === 'audit';

/** The selection, or else the focused item. */
function getTargetItems(session: Session): number[] {
  const focused = getFocusedItem(session);
  return focused === undefined ? [] : session.selection.size ? [...session.selection] : [focused];
}

/** The next undecided item. A user who revises decided items advances through them in order, up to the last. */
function findNextItem(session: Session, targetItems: readonly number[]): number | undefined {
  const [shown, targets] = [getVisibleItems(session), new Set(targetItems)];
  const isUndecided = (item: number) => session.labels.classOf[item] === UNLABELED;
  const isNext = (item: number) => isUndecided(item) && !targets.has(item);
  const later = shown.subarray(shown.indexOf(getFocusedItem(session) ?? -1) + 1);
  const isRevision = targetItems.length === 1 && !isUndecided(targetItems[0]);
  return later.find(isNext) ?? shown.find(isNext) ?? (isRevision ? later.at(0) : undefined);
}

/** A notice's action that does nothing once the log has changed. */
export function createGuardedAction(name: string, run: () => void): Notice['action'] {
  const { log } = useSession.getState();
  return { name, run: () => useSession.getState().log === log && run() };
}

function reportDecision(
  decision: Decision,
  { changedCount, isGroup, keptItems, replacedGroupLabelCount }: DecisionPlan,
) {
  const changed = formatCountWithNoun(changedCount, 'series', 'series');
  const sentences = [
    decision === 'unsure' ? `Marked ${changed} as unsure.` : `Labeled ${changed}${isGroup ? ' as a group' : ''}.`,
    replacedGroupLabelCount > 0 && `That replaced ${formatCountWithNoun(replacedGroupLabelCount, 'group label')}.`,
    keptItems.length > 0 &&
      `Kept ${formatCountWithNoun(keptItems.length, 'earlier decision that differs', 'earlier decisions that differ')}.`,
  ];
  const replaceKeptItems = () =>
    getOpenProject().decideItems(keptItems, decision, { replaces: true, asGroup: isGroup });
  showNotice(
    sentences.filter(Boolean).join(' '),
    keptItems.length
      ? createGuardedAction(`Replace those ${formatCount(keptItems.length)} too`, replaceKeptItems)
      : undefined,
  );
}

/** Applies a decision to the target items, and advances the focus. In an audit, it answers the current check. */
function applyDecision(decision: Decision): void {
  const [session, project] = [useSession.getState(), getOpenProject()];
  if (isAuditing()) return void project.answerCheck(decision);
  const [items, focused] = [getTargetItems(session), getFocusedItem(session)];
  if (items.length === 0) return;
  if (session.isListFinished && session.selection.size === 0)
    return void showNotice(
      'That was the last series, so this key changed nothing. To change a label, click its card first.',
    );
  const next = findNextItem(session, items);
  // Every item on this screen awaits a new decision, and leaves the list once it has one.
  const isSettling = session.place.screen === 'readers';
  const plan = project.decideItems(items, decision, isSettling ? { replaces: true } : {}, { focus: next ?? focused });
  clearSelection();
  useSession.setState({ isListFinished: next === undefined && !isSettling });
  if (items.length > 1) reportDecision(decision, plan);
}

export function decideFocusedItems(decision: Decision): void {
  try {
    applyDecision(decision);
  } catch (error) {
    showError(getErrorMessage(error));
  }
}

export function clearLabel(): void {
  if (isAuditing()) return void getOpenProject().retractAnswer();
  const session = useSession.getState();
  const clearedCount = getOpenProject().clearItems(getTargetItems(session), { focus: getFocusedItem(session) });
  clearSelection();
  if (clearedCount > 1)
    showNotice(
      `Cleared ${formatCountWithNoun(clearedCount, 'series', 'series')}.`,
      createGuardedAction('Undo', () => navigateHistory('undo')),
    );
}

export function createClass(name: string): void {
  getOpenProject().ensureClass({ name }, { isUndoable: !isAuditing() });
}

function describeStep(step: readonly Change[]): string {
  const change = step[step.length - 1];
  const series = 'items' in change ? formatCountWithNoun(change.items.length, 'series', 'series') : '';
  return {
    'create-class': 'creating a class',
    'edit-class': 'editing a class',
    'merge-class': 'merging two classes',
    'delete-class': 'deleting a class',
    label: `labeling ${series}${'source' in change && change.source === 'group' ? ' as a group' : ''}`,
    unsure: `marking ${series} unsure`,
    clear: `clearing ${series}`,
    reading: 'merging a colleague’s labels',
    'import-conflict': 'importing labels',
    note: 'a note',
  }[change.type];
}

/** The focus goes to the series that changed, so the user sees what happened. */
export function navigateHistory(kind: 'undo' | 'redo'): void {
  if (isAuditing()) return void (kind === 'undo' && getOpenProject().retractAnswer());
  const session = useSession.getState();
  const { history, place, batches } = session;
  const step = (kind === 'undo' ? history.done : history.undone).at(-1);
  if (!step) return;
  const changedItems = step
    .flatMap((change) => ('items' in change ? change.items[0] : 'item' in change ? change.item : []))
    .filter((key) => key < session.itemIds.length);
  clearSelection();
  const [focus = place.focus] = changedItems;
  const isVisible =
    changedItems.length === 0 || place.screen !== 'label' || getVisibleItems(session).includes(changedItems[0]);
  const batch = batches.findLastIndex(({ items }) => items.includes(changedItems[0])) + 1;
  getOpenProject().recordAction(
    { kind },
    isVisible ? { focus } : { focus, batch, filter: '', search: '', extra: undefined },
  );
  showNotice(`${kind === 'undo' ? 'Undid' : 'Redid'} ${describeStep(step)}.`);
}
