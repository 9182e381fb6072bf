import { formatPercent } from '../../../common/text-format.ts';
import type { Comparison } from '../../../lab/analysis.ts';
import type { Ranking } from '../../../methods/evaluation/friedman.ts';
import { buildShapeSeries, buildTooltip, buildValueAxis, formatAxisPercent, type Palette } from '../options.ts';

export function buildPairFigure(
  palette: Palette,
  names: readonly string[],
  { rows }: Comparison,
  [x, y]: readonly [number, number],
) {
  const points = rows
    .map(({ name, scores }) => ({ name, value: [scores[x], scores[y]] }))
    .filter(({ value }) => !value.some(Number.isNaN));
  const values = points.flatMap(({ value }) => value);
  const [min, max] = [Math.floor(20 * Math.min(0.95, ...values)) / 20, Math.ceil(20 * Math.max(0.05, ...values)) / 20];
  const buildAxis = (name: string) => ({
    ...buildValueAxis(palette, { formatter: formatAxisPercent }),
    name,
    min,
    max,
  });
  const buildCornerLabel = (text: string, position: number[], align: string) => ({
    type: 'text',
    position,
    style: { text, align, fill: palette.muted, fontSize: 13, fontFamily: palette.font },
  });
  const [innerMin, innerMax] = [min + 0.03 * (max - min), max - 0.03 * (max - min)];
  return {
    grid: { left: 28, right: 24, top: 12, bottom: 26 },
    tooltip: { ...buildTooltip(palette, 'item'), valueFormatter: (fraction: number) => formatPercent(fraction, 1) },
    xAxis: buildAxis(names[x]),
    yAxis: { ...buildAxis(names[y]), nameGap: 42 },
    series: [
      buildShapeSeries((toPixels) => [
        {
          type: 'polyline',
          shape: { points: [toPixels(min, min), toPixels(max, max)] },
          style: { stroke: palette.muted, lineDash: [5, 4] },
        },
        buildCornerLabel(`${names[y]} is better`, toPixels(innerMin, innerMax), 'left'),
        buildCornerLabel(`${names[x]} is better`, toPixels(innerMax, 2 * innerMin - min), 'right'),
      ]),
      {
        type: 'scatter',
        name: names[y],
        color: palette.accent,
        symbolSize: 10,
        data: points,
        label: {
          show: true,
          position: 'left',
          color: palette.muted,
          fontSize: 11,
          formatter: ({ name }: { name: string }) => name,
        },
        labelLayout: { hideOverlap: true },
        z: 3,
      },
    ],
  };
}

const ROW_HEIGHT_PX = 24;
const BAR_SPACING_PX = 9;

export function getCriticalDifferenceHeight({ meanRanks, groups }: Ranking): number {
  return 104 + BAR_SPACING_PX * groups.length + ROW_HEIGHT_PX * Math.ceil(meanRanks.length / 2);
}

/** Demšar's diagram: mean ranks on an axis, best on the left. Bars join methods that do not differ significantly. */
export function buildCriticalDifferenceFigure(
  palette: Palette,
  names: readonly string[],
  { meanRanks, groups, criticalDifference }: Ranking,
) {
  const methodCount = names.length;
  const indicesByRank = [...names.keys()].sort((a, b) => meanRanks[a] - meanRanks[b]);
  const margin = Math.min(260, 70 + 7 * Math.max(...names.map((name) => name.length)));
  const series = buildShapeSeries((toPixels) => {
    const getPoint = (rank: number, offsetY: number, offsetX = 0) => [
      toPixels(rank, 1)[0] + offsetX,
      toPixels(rank, 1)[1] + offsetY,
    ];
    const buildLine = (points: number[][], stroke: string, lineWidth = 1) => ({
      type: 'polyline',
      shape: { points },
      style: { stroke, lineWidth, fill: 'none' },
    });
    const buildText = (label: string, position: number[], align: string) => ({
      type: 'text',
      position,
      style: {
        text: label,
        align,
        verticalAlign: 'middle',
        fill: palette.text,
        fontSize: 13,
        fontFamily: palette.font,
      },
    });
    const rulerEndRank = Math.min(methodCount, 1 + criticalDifference);
    return [
      buildLine(
        [getPoint(1, -42), getPoint(1, -36), getPoint(rulerEndRank, -36), getPoint(rulerEndRank, -42)],
        palette.text,
      ),
      buildText(`Critical difference ${criticalDifference.toFixed(2)}`, getPoint(1, -54), 'left'),
      ...indicesByRank.flatMap((methodIndex, rankIndex) => {
        const [edge, side, row] =
          rankIndex < methodCount / 2 ? [1, -1, rankIndex] : [methodCount, 1, methodCount - 1 - rankIndex];
        const offsetY = 26 + BAR_SPACING_PX * groups.length + ROW_HEIGHT_PX * row;
        return [
          buildLine(
            [
              getPoint(meanRanks[methodIndex], 0),
              getPoint(meanRanks[methodIndex], offsetY),
              getPoint(edge, offsetY, 10 * side),
            ],
            palette.muted,
          ),
          buildText(
            `${names[methodIndex]} (${meanRanks[methodIndex].toFixed(2)})`,
            getPoint(edge, offsetY, 16 * side),
            side < 0 ? 'right' : 'left',
          ),
        ];
      }),
      ...groups.map((group, i) =>
        buildLine(
          [
            getPoint(meanRanks[group[0]], 12 + BAR_SPACING_PX * i, -4),
            getPoint(meanRanks[group[group.length - 1]], 12 + BAR_SPACING_PX * i, 4),
          ],
          palette.accent,
          4,
        ),
      ),
    ];
  });
  return {
    grid: { left: margin, right: margin, top: 72, bottom: 0 },
    xAxis: {
      ...buildValueAxis(palette),
      position: 'top',
      min: 1,
      max: methodCount,
      interval: 1,
      splitLine: { show: false },
      axisLine: { onZero: false, lineStyle: { color: palette.text } },
      axisTick: { show: true },
    },
    yAxis: { show: false, min: 0, max: 1 },
    series,
  };
}
