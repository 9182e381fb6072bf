import { InputError } from '../../common/errors.ts';
import { formatTruncatedList } from '../../common/text-format.ts';
import type { ChannelLayout } from '../../data/samples/channel-layout.ts';
import { addAliases, findChannels, selectChannels } from '../../data/series/channels.ts';
import { iterateValueBlocks, MAX_ABSOLUTE_VALUE, type SeriesSet } from '../../data/series/series-set.ts';
import { getSegmentationMode } from '../../methods/segmentation/options.ts';
import type { FileContents, ReadContext } from '../format.ts';
import { checkLimit } from '../limits.ts';
import { quoteExcerpt } from '../messages.ts';
import { createKeyedUcrReader } from '../readers/arrays/ucr-key.ts';
import { readDelimited } from '../readers/table/delimited.ts';
import type { ByteSource } from '../source.ts';
import { getParentDirectoryName } from './file-metadata.ts';
import { detectFileFormat } from './format-detection.ts';
import { removePredictedClasses } from './predicted-classes.ts';
import { readWithSubjects } from './read-subjects.ts';

/** Whether the data type and the scale rule out a value beyond `MAX_ABSOLUTE_VALUE`. */
function isBounded({ encoding, zero = 0, gain = 1, divisor = 1, offset = 0 }: ChannelLayout): boolean {
  const maxMagnitude = (2 ** 64 + Math.abs(zero)) * Math.abs(gain / divisor) + Math.abs(offset);
  return encoding[0] !== 'f' && maxMagnitude <= MAX_ABSOLUTE_VALUE;
}

function checkValues(series: SeriesSet): void {
  if (series.views?.recordings.every(({ channels }) => channels.flat().every(isBounded))) return;
  for (const values of iterateValueBlocks(series)) {
    for (let index = 0; index < values.length; index++) {
      if (Math.abs(values[index]) > MAX_ABSOLUTE_VALUE)
        throw new InputError(
          `It holds ${values[index]}, which is infinite or beyond ±${MAX_ABSOLUTE_VALUE}. Save such a value as NaN, a gap.`,
        );
    }
  }
}

/** The chosen channels. For beats, those that are named as an ECG, if the file has others too. */
function selectFileChannels(series: SeriesSet, { options, preview }: ReadContext, notes: string[]): SeriesSet {
  const fileChannels = series.named ?? Array.from({ length: series.channels }, () => ({ name: '' }));
  // A reader that lists the channels has taken the chosen ones already.
  const choices = preview.channels ? [] : options.channels;
  preview.channels ??= fileChannels.map(({ name }) => name);
  const leads = fileChannels.filter(({ name }) => /e[ck]g/i.test(name));
  if (
    getSegmentationMode(options) !== 'beats' ||
    options.channels?.length ||
    leads.length === 0 ||
    leads.length === fileChannels.length
  )
    return selectChannels(series, findChannels(fileChannels, choices));
  notes.push(
    `Kept only ${formatTruncatedList(leads.map(({ name }) => quoteExcerpt(name)))} for the beats (--channels).`,
  );
  return selectChannels(
    series,
    leads.map((lead) => fileChannels.indexOf(lead)),
  );
}

/**
 * Reads one file of any kind, and applies the choices that all kinds share.
 * `keepsPredictions` is for an export that is imported by itself, as a labeled set.
 */
export async function readFile(
  file: ByteSource,
  context: ReadContext,
  keepsPredictions = false,
): Promise<FileContents> {
  const { rate, labelColumn, encoding } = context.options;
  checkLimit('bytes in a file', file.size);
  const format = detectFileFormat(file, encoding);
  const reader = format ? await format.load() : (createKeyedUcrReader(file) ?? readDelimited);
  const contents = removePredictedClasses(file, await readWithSubjects(reader, file, context), keepsPredictions);
  if (contents.describesFiles) return contents;
  if (format) checkValues(contents.series);
  const series = addAliases(selectFileChannels(contents.series, context, contents.notes), context.options.channels);
  const { ids, facts } = series;
  return {
    ...contents,
    series: rate ? { ...series, facts: { ...facts, rate: ids.map(() => rate), times: [] } } : series,
    classes:
      labelColumn === 'folder'
        ? (contents.classes ?? ids.map(() => getParentDirectoryName(file.name)))
        : contents.classes,
  };
}
