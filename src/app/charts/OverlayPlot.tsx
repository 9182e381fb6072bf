import { useMemo } from 'react';
import type { ByteRequests } from '../../data/samples/byte-store.ts';
import { getSeriesLength, type SeriesSet } from '../../data/series/series-set.ts';
import { locateSeries, requestTrace } from '../../data/series/trace.ts';
import { computeColumnMoments } from '../../numerics/linear/matrix.ts';
import { getEvenlySpacedRows } from '../../numerics/points.ts';
import type { SpectralAnalysis } from '../../numerics/signal/spectrogram.ts';
import { getPyramid } from './loading/pyramids.ts';
import { useSampleQuery } from './loading/sample-loader.ts';
import { requestBandPowers, useSpectralAnalysis } from './loading/spectra.ts';
import { getTraceValues } from './loading/traces.ts';
import { getScaledFeatures, MAX_THUMBNAIL_LANE_COUNT } from './plotted-channels.ts';
import { ReadFailure } from './ReadFailure.tsx';
import { type Lane, Thumbnail } from './Thumbnail.tsx';

export const MAX_OVERLAY_COUNT = 120;
const TRACE_PIXEL_COUNT = 900;
const SPECTRUM_FRAME_COUNT = 24;

const countLanes = ({ kind, channels }: SeriesSet) =>
  kind === 'sound' ? 1 : Math.min(channels, MAX_THUMBNAIL_LANE_COUNT);

/** A line for each lane of each item. With an `analysis`, it is the logarithm of each band's mean power. */
function* requestLines(series: SeriesSet, items: number[], analysis?: SpectralAnalysis): ByteRequests<Float64Array[]> {
  const lines: Float64Array[] = [];
  for (const item of items) {
    if (series.features) lines.push(getScaledFeatures(series, item));
    else if (analysis) {
      const { means } = computeColumnMoments(yield* requestBandPowers(series, item, analysis, SPECTRUM_FRAME_COUNT));
      lines.push(means.map((power) => (power > 0 ? Math.log(power) : Number.NaN)));
    } else {
      const range = [0, getSeriesLength(series, item) - 1] as const;
      const pyramid = getPyramid(locateSeries(series, item).recording, false);
      for (let channel = 0; channel < countLanes(series); channel++)
        lines.push(getTraceValues(yield* requestTrace(series, item, channel, range, TRACE_PIXEL_COUNT, pyramid)));
    }
  }
  return lines;
}

interface Props {
  series: SeriesSet;
  items: Int32Array;
  height: number;
  color?: string;
}

/** Draws the last of `items` over an evenly spaced sample of them. Sound is drawn as spectra. */
export function OverlayPlot({ series, items, ...appearance }: Props) {
  const isSound = series.kind === 'sound';
  const { analysis, errorMessage: analysisErrorMessage } = useSpectralAnalysis(isSound ? series : undefined);
  const sampledItems = getEvenlySpacedRows({ count: items.length }, MAX_OVERLAY_COUNT).map((index) => items[index]);
  const plottedItems = [...items.subarray(-1), ...sampledItems];
  const { arrays: lines, errorMessage = analysisErrorMessage } = useSampleQuery(
    isSound && !analysis
      ? undefined
      : { series, key: `overlay ${plottedItems}`, request: () => requestLines(series, plottedItems, analysis) },
  );
  const laneCount = countLanes(series);
  const lanes = useMemo(
    (): Lane[] =>
      lines?.slice(0, laneCount).map((values, lane) => ({
        values,
        others: lines.filter((_, index) => index >= laneCount && index % laneCount === lane),
      })) ?? [],
    [lines, laneCount],
  );
  if (errorMessage) return <ReadFailure message={errorMessage} height={appearance.height} />;
  return <Thumbnail lanes={lanes} isLoading={!lines} {...appearance} />;
}
