import { useMemo } from 'react';
import { getSeriesLength, type SeriesSet } from '../../data/series/series-set.ts';
import type { Extent } from './extent.ts';
import { getTraceValues, useTraces } from './loading/traces.ts';
import { getScaledFeatures, MAX_THUMBNAIL_LANE_COUNT } from './plotted-channels.ts';
import { ReadFailure } from './ReadFailure.tsx';
import { Spectrogram } from './Spectrogram.tsx';
import { type Lane, Thumbnail } from './Thumbnail.tsx';

const TRACE_PIXEL_COUNT = 400;

interface Props {
  series: SeriesSet;
  item: number;
  height: number;
  color?: string;
  /** `loading` leaves the plot blank, so that it is not rescaled a moment after it appears. */
  extents?: readonly Extent[] | 'loading';
  spectrogram?: boolean;
}

function LineThumbnail({ series, item, extents, ...appearance }: Omit<Props, 'spectrogram'>) {
  const channelCount = Math.min(series.channels, MAX_THUMBNAIL_LANE_COUNT);
  const range = [0, getSeriesLength(series, item) - 1] as const;
  const { traces, isLoading, progress, errorMessage } = useTraces(
    series.features ? undefined : { series, item, channelCount, range, pixelCount: TRACE_PIXEL_COUNT },
  );
  const lanes = useMemo((): Lane[] => {
    if (extents === 'loading') return [];
    const channels = series.features ? [getScaledFeatures(series, item)] : (traces ?? []).map(getTraceValues);
    return channels.map((values, channel) => ({ values, bars: Boolean(series.features), extent: extents?.[channel] }));
  }, [series, item, traces, extents]);
  if (errorMessage) return <ReadFailure message={errorMessage} height={appearance.height} />;
  if (progress !== undefined)
    return (
      <div className="thumbnail-progress" style={{ height: appearance.height }} aria-busy>
        <progress aria-label="Reading the series" value={progress} />
      </div>
    );
  return <Thumbnail lanes={lanes} isLoading={isLoading || extents === 'loading'} {...appearance} />;
}

export function SeriesThumbnail({ spectrogram, ...props }: Props) {
  return spectrogram ? (
    <Spectrogram series={props.series} item={props.item} height={props.height} />
  ) : (
    <LineThumbnail {...props} />
  );
}
