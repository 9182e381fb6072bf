import { computeStreamChecksum } from '../../numerics/checksum.ts';
import { iterateValueBlocks, type SeriesSet } from './series-set.ts';

/** What a checksum of the samples covers, followed by `description`. */
export function* iterateChecksumParts(series: SeriesSet, description: unknown) {
  yield* iterateValueBlocks(series);
  yield series.offsets;
  yield JSON.stringify(description);
}

/** Covers the samples and the ids. */
export function computeSeriesChecksum(series: SeriesSet): string {
  return computeStreamChecksum(iterateChecksumParts(series, series.ids));
}
