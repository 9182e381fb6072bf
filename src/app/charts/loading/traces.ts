import { useMemo } from 'react';
import type { ByteRequests } from '../../../data/samples/byte-store.ts';
import { getSeriesLength, type SeriesSet } from '../../../data/series/series-set.ts';
import { locateSeries, requestTrace, type Trace, type VisibleRange } from '../../../data/series/trace.ts';
import { getPyramid, usePyramidBuild } from './pyramids.ts';
import { type SampleQuery, useSampleQuery } from './sample-loader.ts';

/** A range of more values than this, over all its channels, is drawn from the recording's pyramid. */
const MAX_SCAN_VALUE_COUNT = 2 ** 21;
/** Until the pyramid is built, a part of a recording is still scanned if it has at most this many values. */
const MAX_INTERIM_SCAN_VALUE_COUNT = 2 ** 26;

/** The first `channelCount` channels of one series. */
export interface TraceSpec {
  readonly series: SeriesSet;
  readonly item: number;
  readonly channelCount: number;
  readonly range: VisibleRange;
  readonly pixelCount: number;
}

export interface TraceResult {
  /** One for each channel. */
  readonly traces?: readonly Trace[];
  readonly isLoading: boolean;
  /** The fraction of the pyramid that is built, while the traces wait for it. They then end where it ends. */
  readonly progress?: number;
  readonly errorMessage?: string;
}

function planTraces({ series, item, channelCount, range: [from, to] }: TraceSpec) {
  const { recording, offset } = locateSeries(series, item);
  const end = Math.min(getSeriesLength(series, item), to + 1);
  const valueCount = (end - from) * channelCount;
  const needsPyramid = valueCount > MAX_SCAN_VALUE_COUNT;
  const pyramid = getPyramid(recording, needsPyramid);
  const canScan = !needsPyramid || (valueCount <= MAX_INTERIM_SCAN_VALUE_COUNT && end - from < recording.length);
  const isPartial = !canScan && pyramid.scannedLength < Math.min(recording.length, offset + end);
  return { recording, pyramid, needsPyramid, partialLength: isPartial ? pyramid.scannedLength - offset : undefined };
}

export function createTraceQuery(spec: TraceSpec): SampleQuery {
  const { series, item, channelCount, range, pixelCount } = spec;
  const { pyramid, partialLength } = planTraces(spec);
  function* requestTraces(): ByteRequests<Trace[]> {
    const [from, to] = range;
    const drawnRange = [from, Math.min(to, partialLength ?? to)] as const;
    const drawnPixelCount = pixelCount * (partialLength === undefined ? 1 : (drawnRange[1] - from) / (to - from));
    const traces: Trace[] = [];
    for (let channel = 0; channel < channelCount; channel++)
      traces.push(
        drawnPixelCount >= 1
          ? yield* requestTrace(series, item, channel, drawnRange, drawnPixelCount, pyramid)
          : new Float64Array(),
      );
    return traces;
  }
  return { series, key: `traces ${[item, channelCount, range, pixelCount, partialLength]}`, request: requestTraces };
}

/**
 * Loads traces, and builds the pyramid if they need it. While new ones load, the last traces of the same series stay,
 * unless `resetKey` has changed.
 */
export function useTraces(spec: TraceSpec | undefined, resetKey?: unknown): TraceResult {
  const plan = spec && planTraces(spec);
  const buildErrorMessage = usePyramidBuild(plan?.needsPyramid ? plan.recording : undefined);
  const { arrays, errorMessage: readErrorMessage } = useSampleQuery(spec && createTraceQuery(spec));
  // biome-ignore lint/correctness/useExhaustiveDependencies: each dependency invalidates the last traces
  const lastLoaded = useMemo((): { traces?: readonly Trace[] } => ({}), [spec?.series, spec?.item, resetKey]);
  lastLoaded.traces = arrays ?? lastLoaded.traces;
  const { traces } = lastLoaded;
  const progress = plan?.partialLength === undefined ? undefined : plan.pyramid.scannedLength / plan.recording.length;
  const errorMessage = readErrorMessage ?? (progress === undefined ? undefined : buildErrorMessage);
  const isLoading = spec !== undefined && !errorMessage && (!arrays || progress !== undefined);
  return { traces, isLoading, progress, errorMessage };
}

/** The values of a trace. Its points are evenly spaced, so a small plot needs no sample indices. */
export function getTraceValues(trace: Trace): Float64Array {
  return new Float64Array(trace.length / 2).map((_, index) => trace[2 * index + 1]);
}
