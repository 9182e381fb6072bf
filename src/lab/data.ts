import { InputError } from '../common/errors.ts';
import { assertCompatibleSeries } from '../data/series/features.ts';
import { iterateChecksumParts } from '../data/series/series-checksum.ts';
import { type Dataset, type SeriesSet, subsetSeries } from '../data/series/series-set.ts';
import { createOverlapPredicate } from '../methods/segmentation/overlap.ts';
import { findIndices } from '../numerics/arrays.ts';
import { computeStreamChecksum } from '../numerics/checksum.ts';
import { chooseHeldOut, type Split } from './held-out.ts';

/** A data set with ground truth. Series with no ground-truth class are excluded. */
export interface LabData {
  readonly name: string;
  readonly train: Dataset;
  /** If undefined, a fraction of `train` is held out, separately for each seed. */
  readonly test?: Dataset;
}

export interface LabeledSeries {
  readonly series: SeriesSet;
  readonly classes: readonly string[];
}

function findLabeledItems(name: string, { classes = [] }: Dataset): Int32Array {
  const items = findIndices(classes.length, (item) => classes[item] !== null);
  if (items.length) return items;
  throw new InputError(
    `${name} has no class column, so there is no answer key to play the expert. Name the column (--label-column).`,
  );
}

function selectLabeledSeries({ series, classes = [] }: Dataset, items: Int32Array): LabeledSeries {
  return {
    series: items.length === classes.length ? series : subsetSeries(series, items),
    classes: Array.from(items, (item) => classes[item] as string),
  };
}

function computeHeldOutCount(name: string, total: number, percent: number): number {
  const count = Math.round((total * percent) / 100);
  if (count >= 1 && count < total) return count;
  throw new InputError(`Holding out ${percent}% of ${name} leaves nothing to pick from, or nothing to score.`);
}

/** Also checks that the data set can be used. */
export function computePoolSize({ name, train, test }: LabData, holdOut: number): number {
  const total = findLabeledItems(name, train).length;
  if (!test) return total - computeHeldOutCount(name, total, holdOut);
  findLabeledItems(`The test split of ${name}`, test);
  const trainClasses = new Set(train.classes);
  if (!test.classes?.some((className) => className !== null && trainClasses.has(className)))
    throw new InputError(`The two splits of ${name} have no class in common.`);
  assertCompatibleSeries(train.series, test.series, `The two splits of ${name}`);
  return total;
}

/** The selection pool and the test series. No test series shares a sample with the pool. */
export function splitLabData(
  { name, train, test }: LabData,
  holdOut: number,
  seed: number,
  split?: Split,
): { pool: LabeledSeries; test: LabeledSeries } {
  const items = findLabeledItems(name, train);
  const heldOut = test
    ? new Set()
    : chooseHeldOut(train, items, computeHeldOutCount(name, items.length, holdOut), seed, split);
  const pool = items.filter((item) => !heldOut.has(item));
  const testDataset = test ?? train;
  const overlapsPool = createOverlapPredicate(train.series, pool);
  const testItems = (test ? findLabeledItems(name, test) : items.filter((item) => heldOut.has(item))).filter(
    (item) => !overlapsPool(testDataset.series, item),
  );
  if (testItems.length === 0)
    throw new InputError(
      `In ${name}, every series to score on overlaps one of the pool. Hold out more, or cut with a longer step.`,
    );
  return { pool: selectLabeledSeries(train, pool), test: selectLabeledSeries(testDataset, testItems) };
}

/** Identifies a data set by its values, lengths, kind and classes. */
export function computeLabDataChecksum({ train, test }: LabData): string {
  const datasets = test ? [train, test] : [train];
  return computeStreamChecksum(
    datasets.values().flatMap(({ series, classes }) => iterateChecksumParts(series, [!series.features, classes])),
  );
}

/** `FaceAll` for `data/FaceAll_TRAIN.tsv`. */
export function getDatasetName(path: string): string {
  return path.replace(/^.*[\\/](?=.)/, '').replace(/(_(train|test))?(\.\w+)?$/i, '');
}

export function isTestSplit(path: string): boolean {
  return /_test(\.\w+)?$/i.test(path);
}
