import { UNLABELED, UNSURE } from '../data/label.ts';
import { findIndices } from '../numerics/arrays.ts';
import { getEngineLabels, type LabelState } from './labels/label-state.ts';
import type { SavedBatch } from './project-contents.ts';
import type { ProjectState } from './project-state.ts';
import { getStepPipeline, type ProjectSettings } from './settings.ts';

/** Counts the items that have neither a label nor an "unsure" mark. */
export function countOpenItems({ labels }: ProjectState): number {
  return labels.classOf.length - labels.labeledCount - labels.unsureCount;
}

/** Counts the items of a batch that have a label or an "unsure" mark. */
export function countDecidedItems({ items }: SavedBatch, { classOf }: LabelState): number {
  return items.reduce((count, item) => count + Number(classOf[item] !== UNLABELED), 0);
}

/** The typed budget, or else 5% of the items, clamped to between 20 and 100. */
export function getBudget(state: ProjectState): NonNullable<ProjectSettings['budget']> {
  const suggested = Math.min(countOpenItems(state), 100, Math.max(20, Math.round(state.itemIds.length / 20)));
  return state.place.budget ?? { amount: String(suggested), unit: 'count' };
}

export function formatBudget(state: ProjectState): string {
  const { amount, unit } = getBudget(state);
  return unit === 'share' && !amount.includes('%') ? `${amount}%` : amount;
}

/** A last batch with no decided item is replaced, so its number is used again. */
export function getNextBatchNumber({ batches, labels }: ProjectState): number {
  const last = batches.at(-1);
  return batches.length + (last && !last.absentCount && countDecidedItems(last, labels) === 0 ? 0 : 1);
}

/** The round of a label that is given now. It is never before that of an imported label. */
export function getCurrentRound({ batches, labels }: Pick<ProjectState, 'batches' | 'labels'>): number {
  return Math.max(batches.at(-1)?.round ?? batches.length, labels.latestRound);
}

/** The options of `Engine.select` for the next batch. */
export function getSelectOptions(state: ProjectState) {
  const { labels, place, itemIds } = state;
  const unsureItems = findIndices(itemIds.length, (item) => labels.classOf[item] === UNSURE);
  return {
    ...getStepPipeline(place, 'selecting'),
    budget: formatBudget(state),
    seed: Number(place.seed),
    labels: getEngineLabels(labels, itemIds),
    skip: Array.from(unsureItems, (item) => itemIds[item]),
  };
}
