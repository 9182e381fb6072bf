import { formatPercent } from '../../../common/text-format.ts';
import type { RoundSummary } from '../../../methods/evaluation/rounds.ts';
import type { TransformStage } from '../../../numerics/svm/transform-stage.ts';
import type { LabelClass } from '../../../project/labels/log.ts';
import {
  buildLegend,
  buildShapeSeries,
  buildTooltip,
  buildValueAxis,
  formatAxisPercent,
  type Palette,
  SYMBOLS,
} from '../options.ts';

export function buildRoundsFigure(palette: Palette, rounds: readonly RoundSummary[]) {
  return {
    grid: { left: 8, right: 8, top: 32, bottom: 26 },
    legend: buildLegend(palette),
    tooltip: buildTooltip(palette),
    xAxis: {
      type: 'category',
      name: 'Labels after each round',
      nameLocation: 'middle',
      nameGap: 26,
      data: rounds.map(({ labels }) => labels),
      axisLabel: { color: palette.muted },
      axisLine: { lineStyle: { color: palette.muted } },
    },
    yAxis: [
      {
        ...buildValueAxis(palette, { formatter: formatAxisPercent }),
        scale: false,
        splitNumber: 3,
        max: rounds.some(({ flipped }) => flipped) ? undefined : 0.03,
      },
      { ...buildValueAxis(palette), splitNumber: 3, splitLine: { show: false } },
    ],
    series: [
      {
        type: 'bar',
        name: 'Guesses that changed (left)',
        color: palette.accent,
        barMaxWidth: 32,
        tooltip: { valueFormatter: (fraction?: number) => (fraction === undefined ? '' : formatPercent(fraction, 1)) },
        data: rounds.map(({ flipped, guesses, classes, newClasses }) =>
          newClasses.length === classes ? undefined : flipped / (guesses || 1),
        ),
      },
      {
        type: 'line',
        name: 'Mean confidence (right)',
        color: palette.trace,
        yAxisIndex: 1,
        symbol: 'circle',
        data: rounds.map(({ meanConfidence }) => Number(meanConfidence.toFixed(3))),
      },
    ],
  };
}

/** Plots the labeled series before and after the transform, as points on two principal axes or as raw values. */
export function buildStagesFigure(
  palette: Palette,
  stages: readonly TransformStage[],
  classes: readonly LabelClass[],
  view: 'map' | 'values',
) {
  const buildAxis = (gridIndex: number, overrides: object) => ({
    ...buildValueAxis(palette, { show: false }),
    gridIndex,
    splitLine: { show: false },
    ...overrides,
  });
  const getExtent = (values: number[]) => ({
    min: values.reduce((a, b) => Math.min(a, b)),
    max: values.reduce((a, b) => Math.max(a, b)),
  });
  const buildStageSeries = (stage: TransformStage, stageIndex: number) =>
    classes.map(({ name, color }, classIndex) => {
      const items = stage.items.filter((item) => item.class === classIndex);
      const buildLines = (toPixels: (x: number, y: number) => number[]) =>
        items.map(({ values }) => ({
          type: 'polyline',
          shape: { points: values.map((value, x) => toPixels(x, value)) },
          style: { stroke: color, opacity: 0.45, fill: 'none' },
        }));
      const marks =
        view === 'map'
          ? {
              type: 'scatter',
              symbol: SYMBOLS[classIndex % SYMBOLS.length],
              symbolSize: 7,
              data: items.map(({ at: position }) => position),
            }
          : buildShapeSeries(buildLines);
      return { ...marks, name, color, xAxisIndex: stageIndex, yAxisIndex: stageIndex };
    });
  return {
    legend: buildLegend(palette),
    grid: stages.map((_, stageIndex) => ({
      left: `${2 + 50 * stageIndex}%`,
      width: '46%',
      top: 32,
      bottom: 28,
      show: true,
      borderColor: palette.line,
    })),
    xAxis: stages.map(({ items }, stageIndex) =>
      buildAxis(stageIndex, {
        name: stageIndex ? 'After P' : 'Before P',
        nameGap: 10,
        ...(view === 'values' && { min: 0, max: items[0].values.length - 1 }),
      }),
    ),
    yAxis: stages.map(({ items }, stageIndex) =>
      buildAxis(stageIndex, view === 'values' ? getExtent(items.flatMap(({ values }) => values)) : {}),
    ),
    series: stages.flatMap(buildStageSeries),
  };
}
