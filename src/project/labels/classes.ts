import { InputError } from '../../common/errors.ts';
import { getClassKey } from '../../data/label-file.ts';
import { listDistinctClasses } from '../../methods/evaluation/ground-truth.ts';
import { groupIndices } from '../../numerics/arrays.ts';
import type { Change, LabelClass } from './log.ts';

export const MAX_CLASS_COUNT = 500;

/** The Okabe-Ito palette, then Tol's: colour-blind-safe, and visible on light and dark backgrounds. */
export const CLASS_COLORS = {
  Blue: '#2b83c6',
  Vermilion: '#d55e00',
  Green: '#009e73',
  Pink: '#cc79a7',
  Orange: '#d99100',
  Sky: '#56b4e9',
  Violet: '#8470d8',
  Olive: '#999933',
  Rose: '#cc6677',
  Teal: '#44aa99',
  Brown: '#a6761d',
  Magenta: '#b84fa8',
};

export function getSlotColor(slot: number): string {
  const colors = Object.values(CLASS_COLORS);
  return colors[slot % colors.length];
}

/** The default name of a class that is created by pressing an unassigned key. */
export const getPlaceholderName = (slot: number) => `Class ${slot + 1}`;
export const isPlaceholder = (name: string) => /^Class \d+′*$/.test(name);

export function findFirstFreeSlot(classes: readonly LabelClass[]): number {
  let slot = 0;
  while (classes.some((labelClass) => labelClass.slot === slot)) slot++;
  return slot;
}

/** The class with exactly this name, or else with an equivalent spelling. */
export function findClassByName(classes: readonly LabelClass[], name: string): LabelClass | undefined {
  const key = getClassKey(name);
  return classes.find((other) => other.name === name) ?? classes.find((other) => getClassKey(other.name) === key);
}

/** Returns the class id for each of the distinct `names`, and the changes that create the missing classes. */
export function resolveClasses(
  names: readonly string[],
  existingClasses: readonly LabelClass[],
  createId: () => string,
): { classIds: string[]; changes: Change[] } {
  const classes = [...existingClasses];
  const classIds = names.map((name) => {
    const existingClass = findClassByName(existingClasses, name);
    if (existingClass) return existingClass.id;
    if (classes.length >= MAX_CLASS_COUNT)
      throw new InputError(`That makes more than ${MAX_CLASS_COUNT} classes, which is all that a project can have.`);
    const [id, slot] = [createId(), findFirstFreeSlot(classes)];
    classes.push({ id, name, color: getSlotColor(slot), slot });
    return id;
  });
  return {
    classIds,
    changes: classes.slice(existingClasses.length).map((created) => ({ type: 'create-class', class: created })),
  };
}

/** Converts a column of class names to labels for the items from `first` on, creating missing classes. */
export function createImportedLabelChanges(
  column: readonly (string | null)[],
  createId: () => string,
  existingClasses: readonly LabelClass[] = [],
  { first = 0, round = 0 } = {},
): Change[] {
  const names = listDistinctClasses(column);
  const { classIds, changes } = resolveClasses(names, existingClasses, createId);
  const classIndexByName = new Map<string | null, number>(names.map((name, classIndex) => [name, classIndex]));
  const labels = groupIndices(column.map((name) => classIndexByName.get(name) ?? -1)).map(
    (members, classIndex): Change => ({
      type: 'label',
      items: members.map((item) => first + item),
      classId: classIds[classIndex],
      source: 'imported',
      round,
    }),
  );
  return [...changes, ...labels];
}
