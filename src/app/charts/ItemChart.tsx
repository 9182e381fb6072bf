import { useMemo, useRef } from 'react';
import type { ChartHandle } from './Chart.tsx';
import { buildFeatureFigure } from './feature-figure.ts';
import { usePalette } from './palette.ts';
import { SignalChart } from './SignalChart.tsx';
import type { Signal } from './signal-figure.ts';
import { Zoomable } from './Zoomable.tsx';

type Props = Signal & { label: string };

function FeatureChart({ series, item, color, beside, label }: Props) {
  const palette = usePalette();
  const chart: ChartHandle = useRef(null);
  const option = useMemo(
    () => buildFeatureFigure(palette, { series, item, color, beside }),
    [palette, series, item, color, beside],
  );
  return <Zoomable option={option} label={label} handle={chart} />;
}

/** A large plot of one item. */
export function ItemChart(props: Props) {
  return props.series.features ? <FeatureChart {...props} /> : <SignalChart {...props} />;
}
