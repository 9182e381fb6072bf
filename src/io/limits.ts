import { InputError } from '../common/errors.ts';
import { formatCount } from '../common/text-format.ts';
import { countValues, MAX_POOL_SIZE, type SeriesSet } from '../data/series/series-set.ts';

export const LIMITS = {
  'bytes in a file': 1_000_000_000_000,
  /** A browser's buffers end at about 2 GiB. */
  'bytes in a file that is read whole': 2_000_000_000,
  'bytes once unpacked': 1_000_000_000,
  'bytes of XML in a workbook': 500_000_000,
  'bytes in a label file': 500_000_000,
  'characters in a line': 200_000_000,
  'cells in a row': 1_000_000,
  files: 200_000,
  channels: 512,
  /** `values` counts those that are held in memory as float64. */
  ...MAX_POOL_SIZE,
  'samples in recordings': 100_000_000_000,
} as const;

export function checkLimit(quantity: keyof typeof LIMITS, count: number, remedy = 'Import a smaller part.'): void {
  if (count <= LIMITS[quantity]) return;
  throw new InputError(`There are more than ${formatCount(LIMITS[quantity])} ${quantity}, the limit. ${remedy}`);
}

/**
 * Throws if `sets` together exceed a limit of one pool. Views count their recordings' samples, however they overlap.
 * Returns the totals, which a caller that reads one file at a time passes to its next call.
 */
export function checkPoolSize(
  sets: readonly SeriesSet[],
  remedy?: string,
  totals = { seriesCount: 0, valueCount: 0, sampleCount: 0 },
) {
  let { seriesCount, valueCount, sampleCount } = totals;
  for (const series of sets) {
    seriesCount += series.ids.length;
    if (series.values) valueCount += countValues(series);
    for (const { length } of series.views?.recordings ?? []) sampleCount += length * series.channels;
  }
  checkLimit('series', seriesCount, remedy);
  checkLimit('values', valueCount, remedy);
  checkLimit('samples in recordings', sampleCount, remedy);
  return { seriesCount, valueCount, sampleCount };
}

/** The maximum compression ratio of deflate. */
export const MAX_COMPRESSION_RATIO = 1032;

/** Throws if a header's `declaredBytes` exceed `availableBytes`. Call it before allocating. */
export function checkDeclaredSize(quantity: string, declaredBytes: number, availableBytes: number): void {
  if (declaredBytes >= 0 && declaredBytes <= availableBytes) return;
  throw new InputError(
    `The file is cut short or damaged: its header gives ${quantity} ${formatCount(declaredBytes)} bytes, where there is room for ${formatCount(Math.max(0, availableBytes))}.`,
  );
}
