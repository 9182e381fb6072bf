import { useMemo } from 'react';
import { getSeriesLength, type SeriesSet } from '../../data/series/series-set.ts';
import type { VisibleRange } from '../../data/series/trace.ts';
import { getRecordingOrigin } from '../../project/context-excerpts.ts';
import { getItemSpans } from './item-spans.ts';
import { SignalChart } from './SignalChart.tsx';

/** The context visible on each side of the focused item, as a multiple of its length. */
const CONTEXT_ITEM_LENGTHS = 5;

interface Props {
  recordings: SeriesSet;
  /** The index in `recordings` of the recording to show. */
  source: number;
  /** The items segmented from `recordings`. */
  items?: SeriesSet;
  /** Must be referentially stable, to avoid redrawing. */
  colorOf?(item: number): string | undefined;
  /** An item that lies in this recording. */
  focus?: number;
  onPick?(item: number): void;
}

/** The range of `recordings[source]` that is shown around a focused item. */
export function getContextRange(recordings: SeriesSet, source: number, items: SeriesSet, item: number): VisibleRange {
  const { start, end } = getItemSpans(recordings, source, items).getSpan(item);
  const margin = CONTEXT_ITEM_LENGTHS * (end - start);
  return [Math.max(0, start - margin), Math.min(getSeriesLength(recordings, source) - 1, end + margin)];
}

/** Plots a recording and the spans of its items. */
export function RecordingChart({ recordings, source, items, colorOf, focus, onPick }: Props) {
  const itemSpans = useMemo(() => getItemSpans(recordings, source, items), [recordings, source, items]);
  const spans = useMemo(() => ({ itemSpans, getColor: colorOf }), [itemSpans, colorOf]);
  const focusedSpan = useMemo(() => (focus === undefined ? undefined : itemSpans.getSpan(focus)), [itemSpans, focus]);

  function pickNearestItem(sample: number) {
    const item = itemSpans.findNearestItem(sample);
    if (item !== undefined) onPick?.(item);
  }

  return (
    <SignalChart
      series={recordings}
      item={source}
      spans={spans}
      focus={focusedSpan}
      initialView={items && focus !== undefined ? getContextRange(recordings, source, items, focus) : undefined}
      label={`Plot of the recording ${getRecordingOrigin(recordings, source).id}`}
      onPick={onPick && pickNearestItem}
    />
  );
}
