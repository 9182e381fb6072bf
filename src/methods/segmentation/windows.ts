import { InputError } from '../../common/errors.ts';
import { formatCount } from '../../common/text-format.ts';
import { MAX_POOL_SIZE } from '../../data/series/series-set.ts';
import type { RecordingSegment } from './segment.ts';

/** Segments are views, so their lengths cost no memory and have no limit. */
export function checkSegmentCount(segmentCount: number): void {
  if (segmentCount <= MAX_POOL_SIZE.series) return;
  throw new InputError(
    `That would make ${formatCount(segmentCount)} series, and the limit is ${formatCount(MAX_POOL_SIZE.series)}. Take a longer step (--step) or a shorter recording.`,
  );
}

/** The complete windows of `length` samples from `from` to `to` (exclusive). */
export function createWindowSegments(from: number, to: number, length: number, step = length): RecordingSegment[] {
  const count = Math.max(0, Math.floor((to - from - length) / step) + 1);
  checkSegmentCount(count);
  return Array.from({ length: count }, (_, i) => ({ start: from + i * step, end: from + i * step + length }));
}
