import { InputError } from '../../common/errors.ts';
import { findFirstFreeSlot, getPlaceholderName, getSlotColor, MAX_CLASS_COUNT } from './classes.ts';
import type { Change, LabelClass } from './log.ts';

/** A class by its id, its exact name or its key slot. A name or a slot that no class has creates one. */
export type ClassChoice = { readonly id: string } | { readonly name: string } | { readonly slot: number };

/** Why a class cannot have `name`, if it cannot. Exports identify a class by its name alone. */
export function findClassNameProblem(
  name: string,
  classes: readonly LabelClass[],
  renamedClassId?: string,
): string | undefined {
  const others = classes.filter(({ id }) => id !== renamedClassId);
  if (name === '') return 'A class needs a name.';
  if (others.some((other) => other.name === name)) return `There is a class “${name}” already.`;
  return others.length >= MAX_CLASS_COUNT ? `A project can have ${MAX_CLASS_COUNT} classes at most.` : undefined;
}

/** The id of the chosen class, with the change that creates it if it is new. */
export function resolveClassChoice(
  choice: ClassChoice,
  classes: readonly LabelClass[],
  createId: () => string,
): { classId: string; creation: Change[] } {
  const existing = classes.find(({ id, name, slot }) =>
    'id' in choice ? id === choice.id : 'name' in choice ? name === choice.name : slot === choice.slot,
  );
  if (existing) return { classId: existing.id, creation: [] };
  if ('id' in choice) throw new InputError(`The project has no class with the id "${choice.id}".`);
  const slot = 'slot' in choice ? choice.slot : findFirstFreeSlot(classes);
  let name = 'name' in choice ? choice.name : getPlaceholderName(slot);
  while (classes.some((other) => other.name === name)) name += '′';
  const problem = findClassNameProblem(name, classes);
  if (problem) throw new InputError(problem);
  const created = { id: createId(), name, color: getSlotColor(slot), slot };
  return { classId: created.id, creation: [{ type: 'create-class', class: created }] };
}
