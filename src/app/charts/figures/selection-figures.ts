import { formatCountWithNoun, formatPercent } from '../../../common/text-format.ts';
import type { CoveragePoints } from '../../../methods/selectors/coverage.ts';
import type { Dendrogram } from '../../../numerics/clustering/dendrogram.ts';
import type { DensityPeaks } from '../../../numerics/clustering/density.ts';
import {
  buildLegend,
  buildShapeSeries,
  buildTooltip,
  buildValueAxis,
  formatAxisPercent,
  type Palette,
} from '../options.ts';

const MAX_DOT_COUNT = 5000;

export function buildCoverageFigure(
  palette: Palette,
  curves: { name: string; coverage: CoveragePoints }[],
  budget: number | undefined,
) {
  const marker = {
    silent: true,
    symbol: 'none',
    lineStyle: { color: palette.text },
    label: { formatter: 'Your budget', color: palette.text },
    data: budget ? [{ xAxis: budget }] : [],
  };
  return {
    grid: { left: 8, right: 40, top: 24, bottom: 26 },
    legend: { ...buildLegend(palette), top: undefined, left: undefined, right: 44, bottom: 56 },
    tooltip: { ...buildTooltip(palette), valueFormatter: (fraction: number) => formatPercent(fraction, 1) },
    xAxis: {
      ...buildValueAxis(palette),
      name: 'Series picked',
      min: 0,
      max: 'dataMax',
      minInterval: 1,
      splitLine: { show: false },
      axisPointer: { label: { precision: 0 } },
    },
    yAxis: {
      ...buildValueAxis(palette, { formatter: formatAxisPercent }),
      splitNumber: 4,
      max: curves[0].coverage[0].coverage === 1 ? 1 : undefined,
    },
    series: curves.map(({ name, coverage }, i) => ({
      type: 'line',
      name,
      color: i ? palette.muted : palette.accent,
      symbol: i ? 'diamond' : 'circle',
      symbolSize: 6,
      lineStyle: { type: i ? 'dashed' : 'solid' },
      data: coverage.map((point) => [point.budget, point.coverage]),
      markLine: i ? undefined : marker,
    })),
  };
}

export function buildDendrogramFigure(palette: Palette, { leaves, links, clusters, cutHeight }: Dendrogram) {
  const maxHeight = Math.max(cutHeight, ...links.map(({ height }) => height));
  // A square-root scale, because the top merges are far higher than those at the cut, which a linear scale compresses.
  const scaleHeight = (height: number) => Math.sqrt(height / (maxHeight || 1));
  const cutLabel = {
    text: `Cut into ${formatCountWithNoun(clusters, 'group')}`,
    fill: palette.accent,
    align: 'right',
    verticalAlign: 'bottom',
    fontWeight: 600,
    fontSize: 12,
    fontFamily: palette.font,
    backgroundColor: palette.surface,
    padding: 3,
  };
  return {
    grid: { left: 8, right: 8, top: 8, bottom: 4 },
    xAxis: { show: false, min: -1, max: leaves },
    yAxis: {
      ...buildValueAxis(palette, { formatter: (value: number) => Number((value * value * maxHeight).toPrecision(2)) }),
      min: 0,
      max: 1,
      interval: 0.25,
    },
    series: buildShapeSeries((toPixels) => [
      ...links.map(({ height, children: [left, right] }) => ({
        type: 'polyline',
        shape: {
          points: [left, [left[0], height], [right[0], height], right].map(([x, y]) => toPixels(x, scaleHeight(y))),
        },
        style: { stroke: height < cutHeight ? palette.accent : palette.trace, fill: 'none', lineWidth: 1 },
      })),
      {
        type: 'polyline',
        shape: { points: [toPixels(-1, scaleHeight(cutHeight)), toPixels(leaves, scaleHeight(cutHeight))] },
        style: { stroke: palette.accent, lineWidth: 1.5, lineDash: [6, 4] },
      },
      { type: 'text', position: toPixels(leaves, scaleHeight(cutHeight) + 0.01), style: cutLabel },
    ]),
  };
}

export function buildDecisionFigure(
  palette: Palette,
  { density, separation, picks }: DensityPeaks & { picks: number[] },
) {
  const pickedRows = new Set(picks);
  const stride = Math.ceil(density.length / MAX_DOT_COUNT);
  const buildPoints = (rows: number[]) => rows.map((row) => [density[row], Number(separation[row].toPrecision(4))]);
  const otherRows = [...density.keys()].filter((row) => row % stride === 0 && !pickedRows.has(row));
  return {
    grid: { left: 28, right: 16, top: 28, bottom: 26 },
    legend: buildLegend(palette),
    tooltip: buildTooltip(palette, 'item'),
    xAxis: { ...buildValueAxis(palette), name: 'Neighbours within the cutoff', minInterval: 1 },
    yAxis: { ...buildValueAxis(palette), name: 'Distance to a denser series', nameGap: 36 },
    series: [
      {
        type: 'scatter',
        name: 'Picked',
        color: palette.accent,
        symbol: 'diamond',
        symbolSize: 10,
        data: buildPoints(picks),
        z: 3,
      },
      {
        type: 'scatter',
        name: stride > 1 ? 'A sample of the others' : 'The others',
        color: palette.muted,
        symbolSize: 4,
        itemStyle: { opacity: 0.5 },
        data: buildPoints(otherRows),
      },
    ],
  };
}
