import { InputError } from '../common/errors.ts';
import { type Label, MAX_GROUP_LABEL_COUNT, SOURCES } from '../data/label.ts';
import type { SeriesSet } from '../data/series/series-set.ts';
import { assignRowsToItems } from '../data/spans/span-rows.ts';
import { findIndices, groupIndices } from '../numerics/arrays.ts';
import { getEvenlySpacedRows } from '../numerics/points.ts';

export interface Labeling {
  readonly classes: string[];
  /** The labeled series that methods learn from: all, unless there are very many group labels. */
  readonly labeled: Int32Array;
  /** -1 for a series with no label. */
  readonly classOf: Int32Array;
  readonly source: Uint8Array;
  readonly round: Int32Array;
  /** How the labels on spans passed to items, if there are any. */
  readonly note?: string;
}

/** The items that labels refer to. An `Engine` is one. */
export interface LabeledPool {
  readonly series: SeriesSet;
  readonly itemById: ReadonlyMap<string, number>;
}

/** The items that `ids` name. A span names the items that it covers. */
export function findItems({ series, itemById }: LabeledPool, ids: readonly string[]): number[] {
  const marks = ids.map((id) => ({ id, label: '' }));
  return assignRowsToItems({ series }, marks, itemById).rows.map(({ id }) => itemById.get(id) as number);
}

function subsampleGroupLabels(classOf: Int32Array, source: Uint8Array): Int32Array {
  const group = SOURCES.indexOf('group');
  const groups = groupIndices(classOf.map((classIndex, item) => (source[item] === group ? classIndex : -1)));
  const maxPerClass = Math.ceil(MAX_GROUP_LABEL_COUNT / groups.filter(({ length }) => length).length);
  const kept = new Set(
    groups.flatMap((items) => getEvenlySpacedRows({ count: items.length }, maxPerClass).map((index) => items[index])),
  );
  return findIndices(source.length, (item) => (source[item] === group ? kept.has(item) : source[item]));
}

/** Classes are numbered by their first series, so neither their names nor the labels' order can change a result. */
export function resolveLabels({ series, itemById }: LabeledPool, givenLabels: readonly Label[]): Labeling {
  const { rows: labels, note } = assignRowsToItems({ series }, givenLabels, itemById);
  const items = labels.map(({ id }) => itemById.get(id) as number);
  const classNameByItem = new Map<number, string>();
  const source = new Uint8Array(itemById.size);
  const round = new Int32Array(itemById.size);
  labels.forEach(({ id, label, source: sourceName = 'person' }, i) => {
    round[items[i]] = labels[i].round ?? 0;
    const earlier = classNameByItem.get(items[i]) ?? label;
    if (earlier !== label) throw new InputError(`The series "${id}" has two labels: "${earlier}" and "${label}".`);
    source[items[i]] = Math.max(0, SOURCES.indexOf(sourceName));
    if (!source[items[i]])
      throw new InputError(`The label of "${id}" must come from a person, a group or an import, not "${sourceName}".`);
    classNameByItem.set(items[i], label);
  });
  const classIndexByName = new Map<string, number>();
  const classOf = new Int32Array(itemById.size).fill(-1);
  for (const item of findIndices(itemById.size, (index) => source[index])) {
    const name = classNameByItem.get(item) as string;
    if (!classIndexByName.has(name)) classIndexByName.set(name, classIndexByName.size);
    classOf[item] = classIndexByName.get(name) as number;
  }
  return {
    classes: [...classIndexByName.keys()],
    labeled: subsampleGroupLabels(classOf, source),
    classOf,
    source,
    round,
    note,
  };
}

/** The sizes that a forecast needs. */
export function getLabelingSizes({ classes, labeled, round }: Labeling) {
  return { labels: labeled.length, classes: classes.length, rounds: new Set(labeled.map((item) => round[item])).size };
}
