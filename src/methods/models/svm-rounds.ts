import type { TrainingInput } from './model.ts';

/** The labels ordered by round, then by row. Adding a round leaves the entries of earlier rounds unchanged. */
export interface LabelSequence {
  readonly rows: Int32Array;
  /** Classes, numbered by first appearance. */
  readonly classOf: Int32Array;
  /** How many labels there were after each round. */
  readonly ends: number[];
}

export function createLabelSequence({ labeled, classOf, round }: TrainingInput): LabelSequence {
  const rows = labeled.toSorted((a, b) => round[a] - round[b] || a - b);
  const classesInOrder = [...new Set(rows.map((row) => classOf[row]))];
  const ends = [...rows].flatMap((row, index) => (round[row] === round[rows[index + 1]] ? [] : index + 1));
  return { rows, classOf: rows.map((row) => classesInOrder.indexOf(classOf[row])), ends };
}

/** Folds `advanceState` over the rounds, resuming from the last cached round that matches. */
export async function foldRounds<State>(
  { space, progress }: TrainingInput,
  { rows, classOf, ends }: LabelSequence,
  key: string,
  advanceState: (previousState: State | undefined, count: number) => State,
): Promise<State> {
  const cachedRounds = await space.getOrCompute(key, (): { added: string; state: State }[] => []);
  for (const [round, end] of ends.entries()) {
    const start = ends[round - 1] ?? 0;
    const added = `${rows.subarray(start, end)} ${classOf.subarray(start, end)}`;
    if (cachedRounds[round]?.added !== added)
      cachedRounds.splice(round, Infinity, { added, state: advanceState(cachedRounds[round - 1]?.state, end) });
    progress((round + 1) / ends.length);
  }
  return cachedRounds[ends.length - 1].state;
}
