import { getSeriesLength } from '../../data/series/series-set.ts';
import { createIndexRange } from '../../numerics/arrays.ts';
import { formatCsvLine } from './csv-writer.ts';
import { type ExportedPrediction, type ExportFormat, type ExportJob, iterateWithProgress } from './format.ts';
import { groupByRecording } from './recordings.ts';

export interface ClassCount {
  /** Blank for the series that have no class. */
  readonly label: string;
  count: number;
  labeled: number;
  guessed: number;
}

/** Every class, also one that these items lack, and then the items with no class if there are any. An item counts as `weights[item]`, or 1. */
export function countClasses(
  { classes, classOf, source }: ExportedPrediction,
  items: Iterable<number>,
  weights?: Float64Array,
): ClassCount[] {
  const counts = [...classes, ''].map((label) => ({ label, count: 0, labeled: 0, guessed: 0 }));
  for (const item of items) {
    const weight = weights?.[item] ?? 1;
    counts[classOf[item] < 0 ? classes.length : classOf[item]].count += weight;
    if (classOf[item] >= 0) counts[classOf[item]][source[item] ? 'labeled' : 'guessed'] += weight;
  }
  return counts[classes.length].count ? counts : counts.slice(0, -1);
}

/**
 * Returns the fraction of each window's samples that are nearer to its centre than to any other window's. Beats, events
 * and annotations of different lengths are separate occurrences even where they overlap, so their weight is 1.
 */
function computeWeights({ series }: ExportJob, recordings: Iterable<readonly number[]>): Float64Array {
  const { start = [], anchor = [] } = series.facts ?? {};
  const weights = new Float64Array(series.ids.length).fill(1);
  for (const items of recordings) {
    const windows = items.filter((item) => anchor[item] === undefined && start[item] !== undefined);
    const windowLength = getSeriesLength(series, windows[0]);
    if (windows.some((item) => getSeriesLength(series, item) !== windowLength)) continue;
    for (let index = 1; index < windows.length; index++) {
      const [previous, current] = [windows[index - 1], windows[index]];
      const overlap = Math.max(0, 1 - ((start[current] as number) - (start[previous] as number)) / windowLength);
      weights[previous] -= overlap / 2;
      weights[current] -= overlap / 2;
    }
  }
  return weights;
}

const roundCount = (count: number) => Number(count.toFixed(4));

export const countsFormat: ExportFormat = {
  id: 'counts',
  name: 'Counts',
  about: 'How many series each class has, in each recording if they were cut from recordings.',
  files(job) {
    const { series, outcome } = job;
    if (job.items.some((item) => !outcome.source[item]))
      job.note('The guesses are counted as they stand, with no correction for the model’s errors.');
    const allItems = createIndexRange(series.ids.length);
    const isCut = series.facts?.recording !== undefined;
    const itemsByFile = isCut ? groupByRecording(job, allItems) : new Map([['', [...allItems]]]);
    const weights = computeWeights(job, itemsByFile.values());
    if (weights.some((weight) => weight < 1))
      job.note(
        'The windows overlap, so each counts only for the samples nearest to its centre. A count times the window length is a duration.',
      );
    function* generateParts() {
      yield formatCsvLine([...(isCut ? ['file'] : []), 'label', 'count', 'labeled', 'guessed']);
      for (const [file, items] of itemsByFile)
        for (const { label, count, labeled, guessed } of countClasses(
          outcome,
          iterateWithProgress(job, items, allItems.length),
          weights,
        ))
          yield formatCsvLine([...(isCut ? [file] : []), label, ...[count, labeled, guessed].map(roundCount)]);
    }
    return [{ path: `${job.name} counts.csv`, parts: generateParts }];
  },
};
