import { getSeriesLength, type SeriesSet } from '../series/series-set.ts';

/** A range of a recording, in samples of its fastest channel. A series that was not cut is its own whole recording. */
export interface Span {
  /** The recording's id. */
  readonly recording: string;
  readonly start: number;
  /** Exclusive. */
  readonly end: number;
  /** The sample that an item was cut around: a beat, an event's peak or an annotation. */
  readonly anchor?: number;
  /** Tells apart items with the same bounds: 1 for the second, and so on. */
  readonly copy?: number;
}

/** Spans as they are stored. Columns are cloned and serialized much faster than an object for each span. */
export interface SpanColumns {
  readonly recording: readonly string[];
  readonly start: readonly number[];
  readonly end: readonly number[];
  readonly anchor?: readonly (number | null)[];
  readonly copy?: readonly number[];
}

/** What the spans of a set's items depend on. */
export type ItemGeometry = Pick<SeriesSet, 'ids' | 'offsets' | 'facts'>;

export function packSpans(spans: readonly Span[]): SpanColumns {
  return {
    recording: spans.map(({ recording }) => recording),
    start: spans.map(({ start }) => start),
    end: spans.map(({ end }) => end),
    ...(spans.some(({ anchor }) => anchor !== undefined) && { anchor: spans.map(({ anchor }) => anchor ?? null) }),
    ...(spans.some(({ copy }) => copy) && { copy: spans.map(({ copy }) => copy ?? 0) }),
  };
}

export function unpackSpans({ recording, start, end, anchor, copy }: SpanColumns): Span[] {
  return recording.map((id, index) => ({
    recording: id,
    start: start[index],
    end: end[index],
    anchor: anchor?.[index] ?? undefined,
    copy: copy?.[index],
  }));
}

/** The item's bounds, clamped to its recording. `SpanIndex.getSpan` adds `copy`. */
export function getItemSpan(series: ItemGeometry, item: number): Span {
  const { ids, facts } = series;
  const recording = facts?.recording?.[item];
  if (recording === undefined) return { recording: ids[item], start: 0, end: getSeriesLength(series, item) };
  const [start, end] = [Math.max(0, facts?.start?.[item] ?? 0), facts?.end?.[item] ?? 0];
  return { recording, start, end, anchor: facts?.anchor?.[item] };
}

/** `file:start-end`, as ids and label files write a span. */
export function formatSpanId({ recording, start, end, copy }: Span): string {
  return `${recording}:${start}-${end}${copy ? ` (${copy + 1})` : ''}`;
}

/** The inverse of `formatSpanId`. Undefined if `id` has another form. */
export function parseSpanId(id: string): Span | undefined {
  const [, recording, start, end, copyNumber] = /^(.+):(\d+)-(\d+)(?: \((\d+)\))?$/s.exec(id) ?? [];
  if (recording === undefined) return undefined;
  return { recording, start: Number(start), end: Number(end), copy: copyNumber ? Number(copyNumber) - 1 : undefined };
}
