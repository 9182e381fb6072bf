import { Play, Square } from 'lucide-react';
import { getSeriesMetadata } from '../../../data/series/metadata.ts';
import type { SeriesSet } from '../../../data/series/series-set.ts';
import { formatSampleTime } from '../../charts/time-labels.ts';
import { IconButton } from '../../components/controls.tsx';
import { toggleSound, usePlaying } from '../../state/sound.ts';

interface Props {
  series: SeriesSet;
  item: number;
}

export function PlayButton({ series, item }: Props) {
  const isPlaying = usePlaying((state) => state.item === item);
  if (series.kind !== 'sound') return null;
  return (
    <IconButton
      icon={isPlaying ? Square : Play}
      label={isPlaying ? 'Stop (Space)' : 'Play (Space)'}
      onClick={() => toggleSound(series, item)}
    />
  );
}

/** Shows the item's time, a beat's intervals, and the extra columns. */
export function ItemDetails({ series, item }: Props) {
  const metadata = getSeriesMetadata(series, item);
  const { start = 0, anchor = start, before, after } = metadata;
  const formatMilliseconds = (seconds: number) => `${Math.round(1000 * seconds)} ms`;
  const details = [
    metadata.time !== undefined &&
      (metadata.recording !== undefined || metadata.dated) &&
      `at ${formatSampleTime(metadata, anchor - start)}`,
    before !== undefined &&
      after !== undefined &&
      `${formatMilliseconds(before)} after the last beat, ${formatMilliseconds(after)} to the next`,
    ...(series.extras ?? []).map(({ name, cells }) => cells[item] && `${name}: ${cells[item]}`),
  ].filter(Boolean);
  if (details.length === 0) return null;
  return (
    <p className="muted small clipped details" title={details.join('\n')}>
      {details.join(' · ')}
    </p>
  );
}

/** A beat is flagged when its interval differs from the median interval by at least this fraction. */
const MIN_INTERVAL_DEVIATION = 0.12;

/** Shows how early or late a beat is, because its waveform may look normal. */
export function BeatTiming({ series: { facts: metadata }, item }: Props) {
  const deviation = (metadata?.before?.[item] ?? Number.NaN) / (metadata?.usual?.[item] ?? Number.NaN) - 1;
  if (!(Math.abs(deviation) >= MIN_INTERVAL_DEVIATION)) return null;
  return (
    <span className="timing">
      {Math.round(100 * Math.abs(deviation))}% {deviation < 0 ? 'early' : 'late'}
    </span>
  );
}
