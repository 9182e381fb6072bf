import { InputError } from '../../common/errors.ts';
import { getChannelRange, getSeriesLength } from '../../data/series/series-set.ts';
import { quoteExcerpt } from '../messages.ts';
import { KEY_COLUMNS, KEY_SUFFIX } from '../readers/arrays/ucr-key.ts';
import { getPredictionCells } from './columns.ts';
import { formatCsvLine } from './csv-writer.ts';
import { type ExportFormat, type ExportJob, iterateWithProgress, rejectFeatureTable } from './format.ts';
import { getProblemName } from './names.ts';
import { getPaddedLength } from './padding.ts';
import { BYTES_PER_VALUE, formatChannel, iterateChannelBlocks, repeatText } from './samples.ts';

/** The archive's classes are whole numbers. Classes that are so already keep theirs. */
function getClassCodes(job: ExportJob): string[] {
  const { classes } = job.outcome;
  if (classes.every((name) => /^(0|-?[1-9]\d{0,8})$/.test(name))) return classes;
  job.note('The classes are numbered from 1, and the key gives their names.');
  return classes.map((_, classIndex) => String(classIndex + 1));
}

/** It reads samples, so views are checked when the file is written, and not when it is planned. */
function checkForEmptySeries({ series, items }: ExportJob): void {
  const isEmpty = (item: number) =>
    Number.isNaN(getChannelRange(series, item, 0, 0, 1)[0]) &&
    iterateChannelBlocks(series, item, 0).every((values) => values.every(Number.isNaN));
  const emptyItem = items.find(isEmpty);
  if (emptyItem !== undefined)
    throw new InputError(
      `The series ${quoteExcerpt(series.ids[emptyItem])} has only gaps, which UCR cannot hold. Use .npz.`,
    );
}

export const ucr: ExportFormat = {
  id: 'ucr',
  name: 'UCR',
  about: 'The labeled series as in the UCR archive, with a key that gives each row’s id and class.',
  obstacle: (series) => rejectFeatureTable(series) ?? (series.channels > 1 ? 'only for one channel' : undefined),
  files(job) {
    const { series, outcome, items } = job;
    if (series.values) checkForEmptySeries(job);
    const [codes, length] = [getClassCodes(job), getPaddedLength(job, BYTES_PER_VALUE.text)];
    const getCode = (item: number) => codes[outcome.classOf[item]];
    function* generateDataRows() {
      if (!series.values) checkForEmptySeries(job);
      for (const item of iterateWithProgress(job)) {
        yield `${getCode(item)}\t`;
        yield* formatChannel(series, item, 0, '\t', 'NaN');
        yield* repeatText('\tNaN', length - getSeriesLength(series, item));
        yield '\n';
      }
    }
    function* generateKeyRows() {
      yield formatCsvLine(KEY_COLUMNS);
      for (const item of items)
        yield formatCsvLine([
          series.ids[item],
          ...getPredictionCells(outcome, item),
          getCode(item),
          getSeriesLength(series, item),
        ]);
    }
    const path = `${getProblemName(job)}_TRAIN.tsv`;
    return [
      { path, parts: generateDataRows },
      { path: path + KEY_SUFFIX, parts: generateKeyRows },
    ];
  },
};
