import { InputError } from '../common/errors.ts';
import { SOURCES, UNLABELED, UNSURE } from '../data/label.ts';
import { getCurrentRound } from './batches.ts';
import type { Change } from './labels/log.ts';
import type { ProjectState } from './project-state.ts';

/** A decision on more items than this is a group label, as nobody has looked at each of them. */
const MAX_INDIVIDUAL_ITEM_COUNT = 100;

export interface DecisionOptions {
  /** Records a group label, whatever the number of items. */
  readonly asGroup?: boolean;
  /** Also replaces individual labels, imported labels and "unsure" marks. By default, only for a single item. */
  readonly replaces?: boolean;
}

export interface DecisionPlan {
  /** Undefined if no item would change. */
  readonly change?: Change;
  readonly changedCount: number;
  readonly isGroup: boolean;
  /** The items that keep a different decision. */
  readonly keptItems: readonly number[];
  /** How many of the changed items had a group label of another class. */
  readonly replacedGroupLabelCount: number;
}

/** Plans one class for `items`, or an "unsure" mark if `classId` is undefined. */
export function planDecision(
  state: ProjectState,
  items: readonly number[],
  classId: string | undefined,
  { asGroup = false, replaces = items.length === 1 && !asGroup }: DecisionOptions,
): DecisionPlan {
  const { classes, classOf, source } = state.labels;
  const invalidItem = items.find((item) => classOf[item] === undefined);
  if (invalidItem !== undefined)
    throw new InputError(`items must be indices from 0 to ${classOf.length - 1}; got ${invalidItem}.`);
  const hasGroupLabel = (item: number) => SOURCES[source[item]] === 'group';
  const differs = (item: number) =>
    classId === undefined ? classOf[item] !== UNSURE : classes[classOf[item]]?.id !== classId;
  const isProtected = (item: number) => !replaces && classOf[item] !== UNLABELED && !hasGroupLabel(item);
  const changedItems = items.filter((item) => !isProtected(item));
  const isGroup = classId !== undefined && (asGroup || (!replaces && items.length > MAX_INDIVIDUAL_ITEM_COUNT));
  const change: Change =
    classId === undefined
      ? { type: 'unsure', items: changedItems }
      : {
          type: 'label',
          items: changedItems,
          classId,
          source: isGroup ? 'group' : 'person',
          round: getCurrentRound(state),
        };
  return {
    change: changedItems.length ? change : undefined,
    changedCount: changedItems.length,
    isGroup,
    keptItems: items.filter((item) => isProtected(item) && differs(item)),
    replacedGroupLabelCount: changedItems.filter((item) => hasGroupLabel(item) && differs(item)).length,
  };
}
