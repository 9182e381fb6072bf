import { useMemo, useRef, useState } from 'react';
import type { VisibleRange } from '../../data/series/trace.ts';
import { useSize } from '../components/useSize.ts';
import type { ChartHandle } from './Chart.tsx';
import { useTraces } from './loading/traces.ts';
import { usePalette } from './palette.ts';
import { ReadFailure } from './ReadFailure.tsx';
import { buildSignalFigure, buildSignalSeries, getFullRange, getTraceSpec, type Signal } from './signal-figure.ts';
import { Zoomable } from './Zoomable.tsx';

interface Props extends Signal {
  label: string;
  /** Defaults to the whole series. */
  initialView?: VisibleRange;
  onPick?(sample: number): void;
}

/** Plots a series of any length. Only the visible range is read and drawn, at screen resolution. */
export function SignalChart({ series, item, color, beside, spans, focus, label, initialView, onPick }: Props) {
  const palette = usePalette();
  const chart: ChartHandle = useRef(null);
  const container = useRef<HTMLDivElement>(null);
  const { height } = useSize(container);
  const signal = useMemo(
    () => ({ series, item, color, beside, spans, focus }),
    [series, item, color, beside, spans, focus],
  );
  const [from, to] = initialView ?? getFullRange(signal);
  // The user's zoom persists when `spans` changes, and resets when the series changes.
  // biome-ignore lint/correctness/useExhaustiveDependencies: see above
  const viewport = useMemo(() => ({ view: [from, to] as VisibleRange }), [series, item, from, to]);
  const [, setZoomedView] = useState<VisibleRange>();
  const { view } = viewport;
  const main = useTraces(getTraceSpec(signal, item, view), viewport);
  const comparison = useTraces(beside === undefined ? undefined : getTraceSpec(signal, beside, view), viewport);
  const errorMessage = main.errorMessage ?? comparison.errorMessage;
  const isDrawable = main.traces !== undefined && !errorMessage;
  const option = useMemo(
    () => (isDrawable ? buildSignalFigure(palette, signal, viewport.view, height || 150) : undefined),
    [palette, signal, viewport, height, isDrawable],
  );
  const plottedSeries = useMemo(
    () => buildSignalSeries(palette, signal, view, main.traces ?? [], comparison.traces ?? []),
    [palette, signal, view, main.traces, comparison.traces],
  );

  function handleZoom(start: number, end: number) {
    const [, lastSample] = getFullRange(signal);
    viewport.view = [start * lastSample, end * lastSample];
    setZoomedView(viewport.view);
  }

  const rate = series.facts?.rate?.[item] ?? 1;
  return (
    <Zoomable
      option={option}
      series={plottedSeries}
      label={label}
      isLoading={main.isLoading || comparison.isLoading}
      handle={chart}
      box={container}
      whole={spans && 'recording'}
      onZoom={handleZoom}
      onClick={onPick && ((x) => onPick(x * rate))}
    >
      {errorMessage ? (
        <ReadFailure message={errorMessage} />
      ) : (
        main.progress !== undefined && (
          <label className="chart-progress row small muted">
            Reading the recording <progress value={main.progress} />
          </label>
        )
      )}
    </Zoomable>
  );
}
