import { getSeriesLength, iterateValueBlocks } from '../../data/series/series-set.ts';
import { formatSeriesComment } from '../readers/ts-comments.ts';
import { getPredictionCells } from './columns.ts';
import { type ExportFormat, type ExportJob, iterateWithProgress, rejectFeatureTable } from './format.ts';
import { encodeClassNames, getProblemName, listExportedClassIndices } from './names.ts';
import { BYTES_PER_VALUE, checkExportSize, countExportedValues, formatChannel } from './samples.ts';

/** Spaces and colons are field separators, and aeon reads `nan` as missing even inside `malignant`. */
function encodeClassToken(name: string): string {
  return name.replace(/[^\p{L}\p{M}\p{N}_.+/-]+/gu, '_').replace(/(?<=na)(?=n)/gi, '_');
}

function* generateLines(job: ExportJob, classTokens: readonly string[]): Iterable<string> {
  const { series, outcome, items } = job;
  const length = getSeriesLength(series, items[0]);
  const hasEqualLengths = items.every((item) => getSeriesLength(series, item) === length);
  const hasGaps = items.some((item) => iterateValueBlocks(series, item).some((values) => values.includes(Number.NaN)));
  yield '# Written by Exemplar. Each series has a line here, with its id, class, source and confidence.\n';
  for (const item of items) yield formatSeriesComment([series.ids[item], ...getPredictionCells(outcome, item)]);
  const tags = [
    `problemName ${getProblemName(job)}`,
    'timeStamps false',
    `missing ${hasGaps}`,
    `univariate ${series.channels === 1}`,
    series.channels > 1 && `dimensions ${series.channels}`,
    `equalLength ${hasEqualLengths}`,
    hasEqualLengths && `seriesLength ${length}`,
    `classLabel true ${listExportedClassIndices(job)
      .map((classIndex) => classTokens[classIndex])
      .join(' ')}`,
    'data',
  ];
  for (const tag of tags) if (tag) yield `@${tag}\n`;
  for (const item of iterateWithProgress(job)) {
    for (let channel = 0; channel < series.channels; channel++) {
      yield* formatChannel(series, item, channel, ',', '?');
      yield ':';
    }
    yield `${classTokens[outcome.classOf[item]]}\n`;
  }
}

export const ts: ExportFormat = {
  id: 'ts',
  name: 'aeon .ts',
  about: 'The labeled series for aeon and sktime, with any channels and lengths.',
  obstacle: rejectFeatureTable,
  files(job) {
    checkExportSize(job, countExportedValues(job) * BYTES_PER_VALUE.text);
    const classTokens = encodeClassNames(job, encodeClassToken, { foldsCase: true });
    if (classTokens.some((token) => token !== token.toLowerCase()))
      job.note('aeon and sktime read the classes in lower case.');
    return [{ path: `${getProblemName(job)}_TRAIN.ts`, parts: () => generateLines(job, classTokens) }];
  },
};
