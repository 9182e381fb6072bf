import type { Dataset } from '../data/series/series-set.ts';
import { computeOverlapFraction } from '../methods/segmentation/overlap.ts';
import { groupIndices } from '../numerics/arrays.ts';
import { Random } from '../numerics/random.ts';

export const SPLITS = ['random', 'later', 'later-by-class'] as const;
export type Split = (typeof SPLITS)[number];

/** If a larger fraction of items overlap the next, few randomly drawn items would be disjoint from the pool. */
const MAX_OVERLAP_FRACTION = 0.25;
const BLOCK_COUNT = 4;

/** A random sample of `count` items, stratified by class. */
function drawStratifiedItems({ classes = [] }: Dataset, items: Int32Array, count: number, random: Random): number[] {
  const shuffled = random.drawPermutation(items.length).map((index) => items[index]);
  const names = [...new Set(classes)];
  const byClass = groupIndices(shuffled.map((item) => names.indexOf(classes[item]))).flat();
  return Array.from({ length: count }, (_, i) => shuffled[byClass[Math.floor(((i + 0.5) * items.length) / count)]]);
}

/** `BLOCK_COUNT` evenly spaced blocks of consecutive items. */
function drawContiguousBlocks(items: Int32Array, count: number, random: Random): number[] {
  const offset = random.drawInteger(items.length);
  const gapLength = Math.floor((items.length - count) / BLOCK_COUNT);
  return Array.from(
    { length: count },
    (_, i) => items[(offset + i + gapLength * Math.floor((i * BLOCK_COUNT) / count)) % items.length],
  );
}

/** By date where every item has one, and else in input order. */
function sortByTime({ series }: Dataset, items: Int32Array): Int32Array {
  const { time = [], dated = [] } = series.facts ?? {};
  return items.every((item) => dated[item])
    ? items.toSorted((a, b) => (time[a] ?? 0) - (time[b] ?? 0) || a - b)
    : items;
}

/** Sorts by each item's relative position within its class, for classes that were recorded consecutively. */
function sortByPositionInClass({ classes = [] }: Dataset, items: Int32Array): number[] {
  const names = [...new Set(classes)];
  return groupIndices(items.map((item) => names.indexOf(classes[item])))
    .flatMap((indices) => indices.map((index, rank) => ({ item: items[index], share: rank / indices.length })))
    .sort((a, b) => a.share - b.share)
    .map(({ item }) => item);
}

export function chooseHeldOut(
  data: Dataset,
  items: Int32Array,
  count: number,
  seed: number,
  split?: Split,
): Set<number> {
  if (split === 'later') return new Set(sortByTime(data, items).slice(-count));
  if (split === 'later-by-class') return new Set(sortByPositionInClass(data, sortByTime(data, items)).slice(-count));
  // The complement of the seed, so that the split is unrelated to a selector's draws.
  const random = new Random(~seed);
  return new Set(
    computeOverlapFraction(data.series) > MAX_OVERLAP_FRACTION
      ? drawContiguousBlocks(items, count, random)
      : drawStratifiedItems(data, items, count, random),
  );
}
