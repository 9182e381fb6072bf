import { formatCount, formatPercent } from '../../../common/text-format.ts';
import type { Curve } from '../../../lab/analysis.ts';
import { getSlotColor } from '../../../project/labels/classes.ts';
import {
  buildLegend,
  buildShapeSeries,
  buildTooltip,
  buildValueAxis,
  formatAxisPercent,
  type Palette,
  SYMBOLS,
} from '../options.ts';

export interface CurvesView {
  readonly names: readonly string[];
  readonly curves: readonly Curve[];
  readonly poolSize: number;
  readonly measure: 'accuracy' | 'error';
  /** The round number of each budget, if labels were acquired in rounds. */
  readonly rounds?: readonly number[];
  /** A target accuracy, drawn as a reference line. */
  readonly target?: number;
}

/** Builds the bottom axis (labeled fraction or round number) and the top axis (label count). */
function buildBudgetAxes(palette: Palette, { curves, poolSize, rounds }: CurvesView) {
  const counts = curves[0].points.map(({ count }) => count);
  const xValues = rounds ?? counts.map((count) => count / poolSize);
  const maxX = xValues[xValues.length - 1];
  const formatLabelCount = (x: number) => {
    const upperIndex = Math.max(
      1,
      xValues.findIndex((other) => other >= x),
    );
    const slope = (counts[upperIndex] - counts[upperIndex - 1]) / (xValues[upperIndex] - xValues[upperIndex - 1]) || 0;
    return formatCount(
      Math.round(rounds ? counts[upperIndex - 1] + slope * (x - xValues[upperIndex - 1]) : x * poolSize),
    );
  };
  const buildAxis = (name: string, formatter: (x: number) => string) => ({
    ...buildValueAxis(palette, { formatter }),
    name,
    min: 0,
    max: maxX || 1,
    minInterval: rounds && 1,
    splitLine: { show: false },
  });
  const bottomAxis = rounds
    ? buildAxis('Round', String)
    : buildAxis('Share of the pool labeled', (fraction) => formatPercent(fraction, maxX < 0.05 ? 1 : 0));
  return {
    places: xValues,
    xAxis: [
      {
        ...bottomAxis,
        axisPointer: { label: { formatter: ({ value }: { value: number }) => `${formatLabelCount(value)} labels` } },
      },
      { ...buildAxis('Labels', formatLabelCount), position: 'top', axisPointer: { show: false } },
    ],
  };
}

export function buildCurvesFigure(palette: Palette, view: CurvesView) {
  const { names, curves, measure, target } = view;
  const { places: xValues, xAxis } = buildBudgetAxes(palette, view);
  const getYValue = (accuracy: number) => Math.max(0, Math.min(1, measure === 'error' ? 1 - accuracy : accuracy));
  const buildLines = (deviationCount: number) =>
    curves.map(({ points }) =>
      points.flatMap(({ mean, deviation }, pointIndex) =>
        Number.isNaN(mean) ? [] : [[xValues[pointIndex], getYValue(mean + deviationCount * deviation)]],
      ),
    );
  const [means, upperBounds, lowerBounds] = [0, 1, -1].map(buildLines);
  const fullLabelAccuracies = [...new Set(curves.map(({ allLabels }) => allLabels))].filter(
    (accuracy) => !Number.isNaN(accuracy),
  );
  const yValues = [...[...upperBounds, ...lowerBounds].flat().map(([, y]) => y), ...fullLabelAccuracies.map(getYValue)];
  const buildReferenceLine = (
    accuracy: number,
    text: string,
    position: string,
    type: string,
    color = palette.muted,
  ) => ({
    yAxis: getYValue(accuracy),
    lineStyle: { color, type },
    label: { formatter: text, position, color: palette.text, backgroundColor: palette.surface, padding: 2 },
  });
  const getReferenceColor = (accuracy: number) =>
    fullLabelAccuracies.length > 1
      ? getSlotColor(curves.findIndex(({ allLabels }) => allLabels === accuracy))
      : undefined;
  const referenceLines = [
    ...fullLabelAccuracies.map((accuracy, i) =>
      buildReferenceLine(accuracy, i ? '' : 'All labels', 'insideStartTop', 'dashed', getReferenceColor(accuracy)),
    ),
    ...(target === undefined ? [] : [buildReferenceLine(target, 'Target', 'insideEndBottom', 'dotted')]),
  ];
  const legendRowCount = Math.ceil(names.reduce((width, name) => width + 7 * name.length + 40, 0) / 760);
  const buildBand = (i: number) =>
    buildShapeSeries((toPixels) => [
      {
        type: 'polygon',
        shape: { points: [...upperBounds[i], ...lowerBounds[i].toReversed()].map(([x, y]) => toPixels(x, y)) },
        style: { fill: getSlotColor(i), opacity: 0.14 },
      },
    ]);
  return {
    grid: { left: 28, right: 24, top: 40 + 24 * legendRowCount, bottom: 26 },
    legend: { ...buildLegend(palette), data: names },
    tooltip: {
      ...buildTooltip(palette),
      order: 'valueDesc',
      valueFormatter: (fraction: number) => formatPercent(fraction, 1),
    },
    xAxis,
    yAxis: {
      ...buildValueAxis(palette, { formatter: formatAxisPercent }),
      name: measure === 'error' ? 'Error' : 'Accuracy',
      nameGap: 42,
      min: Math.floor(20 * Math.min(0.95, ...yValues)) / 20,
      max: Math.min(1, Math.ceil(20 * Math.max(0, ...yValues) + 0.2) / 20),
    },
    series: [
      ...names.flatMap((name, i) => [
        {
          type: 'line',
          name,
          color: getSlotColor(i),
          symbol: SYMBOLS[i % SYMBOLS.length],
          symbolSize: 7,
          z: 3,
          data: means[i],
        },
        { ...buildBand(i), name },
      ]),
      { type: 'line', data: [], markLine: { z: 5, silent: true, symbol: 'none', precision: 6, data: referenceLines } },
    ],
  };
}
