import { getChannel } from '../../data/series/series-set.ts';
import { buildTooltip, buildValueAxis, type Palette } from './options.ts';
import { getScaledFeatures } from './plotted-channels.ts';
import type { Signal } from './signal-figure.ts';

/** Draws a bar per feature, scaled to its column's range. The tooltip shows the unscaled value. */
export function buildFeatureFigure(palette: Palette, { series, item, color, beside }: Signal) {
  const buildMarks = (itemIndex: number) => ({
    name: series.ids[itemIndex],
    data: [...getScaledFeatures(series, itemIndex)],
    tooltip: { valueFormatter: (_: unknown, feature: number) => String(getChannel(series, itemIndex, 0)[feature]) },
  });
  const comparisonSeries =
    beside === undefined
      ? []
      : [{ ...buildMarks(beside), type: 'scatter', color: palette.trace, symbol: 'diamond', symbolSize: 7, z: 3 }];
  return {
    xAxis: {
      type: 'category',
      data: series.features?.names,
      axisLabel: { color: palette.muted, width: 90, overflow: 'truncate' },
      axisLine: { lineStyle: { color: palette.line } },
    },
    yAxis: {
      ...buildValueAxis(palette, { formatter: (level: number) => (level ? 'greatest' : 'least') }),
      min: 0,
      max: 1,
      interval: 1,
    },
    tooltip: buildTooltip(palette),
    dataZoom: { type: 'inside', minValueSpan: 2 },
    series: [
      {
        ...buildMarks(item),
        type: 'bar',
        color: color ?? palette.trace,
        barMaxWidth: 36,
        barMinHeight: 1,
        large: true,
      },
      ...comparisonSeries,
    ],
  };
}
