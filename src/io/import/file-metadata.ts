import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun, formatTruncatedList } from '../../common/text-format.ts';
import { type Dataset, subsetDataset } from '../../data/series/series-set.ts';
import { findIndices } from '../../numerics/arrays.ts';
import { quoteExcerpt } from '../messages.ts';
import { getBaseName, removeExtension } from '../source.ts';
import type { NamedDataset } from './pool.ts';

/** Finds a path by itself, by its end, or by its name with or without the extension, unless two files share that. */
export function createPathFinder(paths: readonly string[]): (text: string) => number | undefined {
  const normalizePath = (path: string) => path.replaceAll('\\', '/').normalize().toLowerCase();
  const indexByPath = new Map<string, number>();
  paths.map(normalizePath).forEach((path, index) => {
    const parts = path.split('/');
    const suffixes = parts.map((_, from) => parts.slice(from).join('/'));
    for (const key of new Set([...suffixes, ...suffixes.map(removeExtension)]))
      indexByPath.set(key, indexByPath.has(key) ? -1 : index);
  });
  for (const [index, path] of paths.entries()) indexByPath.set(normalizePath(path), index);
  return (text) => {
    const parts = normalizePath(text).split('/');
    const index = parts
      .map((_, from) => indexByPath.get(parts.slice(from).join('/')))
      .find((match) => match !== undefined);
    return index === -1 ? undefined : index;
  };
}

/** Gives the items the classes and columns of a table that lists their files. */
export function applyFileList({ series, classes }: Dataset, list: NamedDataset, notes: string[]): Dataset {
  const findPath = createPathFinder(series.ids);
  const rowByItem = new Int32Array(series.ids.length).fill(-1);
  const unmatchedNames = list.series.ids.filter((name, row) => {
    const item = findPath(name);
    if (item === undefined) return true;
    if (rowByItem[item] >= 0 && list.classes?.[row] !== list.classes?.[rowByItem[item]])
      throw new InputError(`${list.file}: ${quoteExcerpt(name)} is listed twice, with different classes.`);
    rowByItem[item] = row;
    return false;
  });
  const existingNames = new Set(series.extras?.map(({ name }) => name));
  const extras = (list.series.extras ?? [])
    .filter(({ name }) => !existingNames.has(name))
    .map(({ name, cells }) => ({ name, cells: Array.from(rowByItem, (row) => cells[row] ?? '') }));
  const addedFields = [
    ...(list.classes ? ['a class'] : []),
    ...extras.map(({ name }) => `the column ${quoteExcerpt(name)}`),
  ];
  const count = rowByItem.filter((row) => row >= 0).length;
  notes.push(
    `${list.file}: It lists ${formatCountWithNoun(count, 'file')}${addedFields.length ? `, and gives them ${formatTruncatedList(addedFields)}` : ''}.`,
  );
  if (unmatchedNames.length)
    notes.push(
      `${list.file}: No file that was read is named ${formatTruncatedList(unmatchedNames.map(quoteExcerpt))}.`,
    );
  return {
    series: { ...series, extras: [...(series.extras ?? []), ...extras] },
    classes: list.classes
      ? Array.from(rowByItem, (row, item) => classes?.[item] ?? list.classes?.[row] ?? null)
      : classes,
  };
}

export function getParentDirectoryName(path: string): string | null {
  return getBaseName(path.slice(0, -getBaseName(path).length - 1)) || null;
}

/** Returns the items whose extra columns equal the `expected` values, or undefined if there are none. */
export function findMatchingItems(
  dataset: Dataset,
  expected: Readonly<Record<string, string>> = {},
): Dataset | undefined {
  const { ids, extras = [] } = dataset.series;
  const predicates = Object.entries(expected).map(([name, text]) => {
    const cells = extras.find((extra) => extra.name.toLowerCase() === name.toLowerCase())?.cells;
    if (cells) return (item: number) => cells[item] === text;
    const availableNames = formatTruncatedList(extras.map((extra) => quoteExcerpt(extra.name))) || 'none';
    throw new InputError(`There is no extra column ${quoteExcerpt(name)} (--where). The data has ${availableNames}.`);
  });
  if (predicates.length === 0) return dataset;
  const items = findIndices(ids.length, (item) => predicates.every((predicate) => predicate(item)));
  return items.length ? subsetDataset(dataset, items) : undefined;
}

export function filterByExtraColumns(dataset: Dataset, expected?: Readonly<Record<string, string>>): Dataset {
  const filtered = findMatchingItems(dataset, expected);
  if (filtered) return filtered;
  throw new InputError('No series has those values in its extra columns (--where).');
}
