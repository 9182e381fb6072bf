import { InputError } from '../../common/errors.ts';
import { formatCount } from '../../common/text-format.ts';
import { getSeriesLength } from '../../data/series/series-set.ts';
import type { ExportJob } from './format.ts';
import { checkExportSize, countExportedValues } from './samples.ts';

/** Padding may always be as large as the samples themselves, and else at most this. */
const MAX_PADDING_VALUE_COUNT = 200_000_000;

/** The length that a format with one length for all series pads them to. Also checks the export's size. */
export function getPaddedLength(job: ExportJob, bytesPerValue: number): number {
  const { series, items, note } = job;
  const maxLength = items.reduce((max, item) => Math.max(max, getSeriesLength(series, item)), 0);
  const [paddedCount, valueCount] = [maxLength * items.length * series.channels, countExportedValues(job)];
  if (paddedCount - valueCount > Math.max(MAX_PADDING_VALUE_COUNT, valueCount))
    throw new InputError(
      `Padded to the longest one, the series would have more than ${formatCount(MAX_PADDING_VALUE_COUNT)} values. Export them as .ts, which needs no padding.`,
    );
  checkExportSize(job, paddedCount * bytesPerValue);
  if (paddedCount > valueCount) note(`Shorter series are padded with NaN to ${formatCount(maxLength)} samples.`);
  return maxLength;
}
