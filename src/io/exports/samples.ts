import { InputError } from '../../common/errors.ts';
import { formatCount } from '../../common/text-format.ts';
import { getChannelRange, getSeriesLength, type SeriesSet } from '../../data/series/series-set.ts';
import type { ExportJob } from './format.ts';

const BLOCK_LENGTH = 2 ** 14;
const SIZE_LIMITS_GIGABYTES = { noted: 1, refused: 200 };
/** `text` is typical of scaled samples: from 5 bytes for short decimals to 20 for full precision. */
export const BYTES_PER_VALUE = { binary: 8, text: 12 };

/** Splits 0 to `length` into ranges that are small enough to format at once. `end` is exclusive. */
export function* iterateRanges(length: number, maxLength = BLOCK_LENGTH): Generator<[start: number, end: number]> {
  for (let start = 0; start < length; start += maxLength) yield [start, Math.min(length, start + maxLength)];
}

export function iterateChannelBlocks(series: SeriesSet, item: number, channel: number) {
  return iterateRanges(getSeriesLength(series, item)).map(([start, end]) =>
    getChannelRange(series, item, channel, start, end),
  );
}

/** Yields the channel's samples as text, with `separator` between them. */
export function* formatChannel(series: SeriesSet, item: number, channel: number, separator: string, gapText: string) {
  let prefix = '';
  for (const values of iterateChannelBlocks(series, item, channel)) {
    yield prefix + values.join(separator).replaceAll('NaN', gapText);
    prefix = separator;
  }
}

export function repeatText(text: string, count: number): Iterable<string> {
  return iterateRanges(count).map(([start, end]) => text.repeat(end - start));
}

export function countExportedValues({ series, items }: ExportJob): number {
  return items.reduce((count, item) => count + getSeriesLength(series, item), 0) * series.channels;
}

/** Notes the size of a large export, and refuses an absurd one. Overlapping items repeat their samples, so it can far exceed the input's. */
export function checkExportSize({ note }: ExportJob, estimatedBytes: number): void {
  const gigabytes = estimatedBytes / 1e9;
  if (gigabytes < SIZE_LIMITS_GIGABYTES.noted) return;
  const size = `${formatCount(Number(gigabytes.toPrecision(1)))} GB`;
  if (gigabytes > SIZE_LIMITS_GIGABYTES.refused)
    throw new InputError(
      `This export would take roughly ${size}, and the limit is ${SIZE_LIMITS_GIGABYTES.refused} GB. Export fewer series, or a format without samples, such as CSV (--format).`,
    );
  note(`It has every sample, and takes roughly ${size}. The CSV format has only the classes.`);
}
