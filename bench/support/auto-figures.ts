import {
  buildLegend,
  buildValueAxis,
  formatAxisPercent,
  PRINT_PALETTE,
  SYMBOLS,
} from '../../src/app/charts/options.ts';
import { getSlotColor } from '../../src/project/labels/classes.ts';

const GRID = { left: 28, right: 24, top: 36, bottom: 26 };
const buildPercentAxis = (name: string, nameGap = 26) => ({
  ...buildValueAxis(PRINT_PALETTE, { formatter: formatAxisPercent }),
  name,
  nameGap,
});

export function buildAccuracyFigure(percents: number[], curves: Record<string, number[]>) {
  return {
    grid: GRID,
    legend: buildLegend(PRINT_PALETTE),
    xAxis: { ...buildPercentAxis('Share of the pool labeled'), min: 0, max: 1 },
    yAxis: buildPercentAxis('Mean test accuracy', 42),
    series: Object.entries(curves).map(([name, curve], i) => ({
      type: 'line',
      name: name.replaceAll('`', ''),
      color: getSlotColor(i),
      symbol: SYMBOLS[i],
      symbolSize: 8,
      data: curve.map((accuracy, index) => [percents[index] / 100, accuracy]),
    })),
  };
}

/** Each bin is [mean confidence, accuracy, fraction of the predictions]. The fraction sets the dot's area. */
export function buildReliabilityFigure(bins: number[][]) {
  return {
    grid: { ...GRID, top: 20 },
    xAxis: { ...buildPercentAxis('Confidence'), min: 0, max: 1 },
    yAxis: { ...buildPercentAxis('Share of those guesses that are right', 42), min: 0, max: 1 },
    series: [
      {
        type: 'line',
        symbol: 'none',
        color: PRINT_PALETTE.muted,
        lineStyle: { type: 'dashed', width: 1 },
        data: [
          [0, 0],
          [1, 1],
        ],
      },
      {
        type: 'line',
        symbol: 'circle',
        color: PRINT_PALETTE.accent,
        symbolSize: ([, , fraction]: number[]) => 4 + 36 * Math.sqrt(fraction),
        data: bins,
      },
    ],
  };
}
