import type { Mark } from '../../data/series/metadata.ts';
import { createBeatSegments, isBeat } from './beats.ts';
import { createSegmentAround, getMarkClass, type RecordingSegment, type SegmentationInput } from './segment.ts';
import { createWindowSegments } from './windows.ts';

/** The window around a point annotation, unless `window` is set. */
const DEFAULT_WINDOW = { seconds: 1, minSampleCount: 32 };

export function hasBeatAnnotations(marks: readonly Mark[] = []): boolean {
  return marks.filter(isBeat).length > marks.length / 2 && marks.some(({ text }) => /^[NLRV/]$/.test(text));
}

/** A span gives one segment, or consecutive windows if `window` is set. A point gives a window centred on it. */
export function segmentByAnnotations(input: SegmentationInput): RecordingSegment[] {
  const { window, step, rate = 1 } = input;
  const { length: sampleCount } = input;
  const marks =
    input.marks?.filter(({ start, length }) => start < sampleCount && start + Math.max(1, length) > 0) ?? [];
  if (input.kind !== 'sound' && hasBeatAnnotations(marks)) {
    const beats = marks.filter(isBeat);
    const anchors = beats.map(({ start }) => start);
    return createBeatSegments(anchors, input).map((segment, i) => ({ ...segment, label: getMarkClass(beats[i]) }));
  }
  const windowLength = window ?? Math.max(DEFAULT_WINDOW.minSampleCount, Math.round(DEFAULT_WINDOW.seconds * rate));
  return marks.flatMap((mark) => {
    const { start, length } = mark;
    const span = { start: Math.max(0, start), end: Math.min(sampleCount, start + length) };
    const segments =
      length === 0 || length < (window ?? 0)
        ? [createSegmentAround(start + (length >> 1), windowLength)]
        : window
          ? createWindowSegments(span.start, span.end, window, step)
          : [span];
    return segments.map((segment) => ({ ...segment, label: getMarkClass(mark) }));
  });
}

/** Labels each segment with the annotation that covers more than half of it, if any. Both lists must be sorted. */
export function labelSegmentsBySpans(segments: RecordingSegment[], marks: readonly Mark[] = []): RecordingSegment[] {
  const spans = marks.filter((mark) => mark.length > 0 && getMarkClass(mark));
  let first = 0;
  return segments.map((segment) => {
    while (first < spans.length && spans[first].start + spans[first].length <= segment.start) first++;
    for (let index = first; index < spans.length && spans[index].start < segment.end; index++) {
      const { start, length } = spans[index];
      if (2 * (Math.min(segment.end, start + length) - Math.max(segment.start, start)) > segment.end - segment.start)
        return { ...segment, label: getMarkClass(spans[index]) };
    }
    return segment;
  });
}
