import { InputError } from '../../common/errors.ts';
import { formatRate } from '../../common/text-format.ts';
import type { Mark } from '../../data/series/metadata.ts';
import { computeQuantile } from '../../numerics/arrays.ts';
import { findBeats } from './qrs.ts';
import { createSegmentAround, getMarkClass, type RecordingSegment, type SegmentationInput } from './segment.ts';

/** From before the P wave to the end of the T wave. */
const BEAT_WINDOW = { seconds: 0.65, fractionBefore: 0.25 / 0.65 };
const MIN_RATE_HZ = 50;
/** The maximum distance between an annotation and its beat, as in ANSI/AAMI EC57. */
const MATCH_TOLERANCE_SECONDS = 0.15;
const MEDIAN_RADIUS_BEATS = 10;

/** WFDB's symbols for beats. */
export function isBeat({ length, text }: Mark): boolean {
  return length === 0 && /^[NLRBAaJSVrFejnE/fQ?!]$/.test(text);
}

function checkRate(rate: number | undefined): number {
  if (rate !== undefined && rate >= MIN_RATE_HZ) return rate;
  throw new InputError(
    rate === undefined
      ? 'Beats need the sampling rate, and the file does not give it. Say what it is (--rate).'
      : `Its times give ${formatRate(rate)}, and beats need ${MIN_RATE_HZ} Hz. If the times are not in seconds, give the rate (--rate).`,
  );
}

/** A segment for each beat, with its RR intervals. The first and last beats default to the local median. */
export function createBeatSegments(
  anchors: readonly number[],
  { rate: uncheckedRate, window }: SegmentationInput,
): RecordingSegment[] {
  const rate = checkRate(uncheckedRate);
  const intervals = Float64Array.from(anchors.slice(1), (anchor, i) => Math.max(1, anchor - anchors[i]) / rate);
  return anchors.map((anchor, i) => {
    const medianIntervalSeconds =
      computeQuantile(intervals.subarray(Math.max(0, i - MEDIAN_RADIUS_BEATS), i + MEDIAN_RADIUS_BEATS), 0.5) ?? 1;
    const { start, end } = createSegmentAround(
      anchor,
      window ?? Math.round(BEAT_WINDOW.seconds * rate),
      BEAT_WINDOW.fractionBefore,
    );
    return {
      start,
      end,
      anchor,
      before: intervals[i - 1] ?? medianIntervalSeconds,
      after: intervals[i] ?? medianIntervalSeconds,
      usual: medianIntervalSeconds,
    };
  });
}

export function segmentByBeats(input: SegmentationInput): RecordingSegment[] {
  const rate = checkRate(input.rate);
  const marks = input.marks?.filter(isBeat) ?? [];
  let markIndex = 0;
  return createBeatSegments(findBeats(input, rate, input.progress), input).map((segment) => {
    const getDistanceToMark = (mark: number) => Math.abs(marks[mark]?.start - (segment.anchor as number));
    while (getDistanceToMark(markIndex + 1) <= getDistanceToMark(markIndex)) markIndex++;
    return getDistanceToMark(markIndex) <= MATCH_TOLERANCE_SECONDS * rate
      ? { ...segment, label: getMarkClass(marks[markIndex]) }
      : segment;
  });
}
