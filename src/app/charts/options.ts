/** The palette of exported figures. On screen, the theme's CSS variables of the same names are used instead. */
export const PRINT_PALETTE = {
  text: '#1a1d26',
  muted: '#5a6172',
  line: '#dfe2e8',
  surface: '#ffffff',
  trace: '#394155',
  accent: '#4640c9',
  font: 'Inter, Helvetica, Arial, sans-serif',
};

export type Palette = typeof PRINT_PALETTE;

export function buildBaseOption(palette: Palette) {
  return {
    animation: false,
    textStyle: { fontFamily: palette.font, color: palette.muted },
    grid: { left: 8, right: 16, top: 12, bottom: 6 },
  };
}

export function buildValueAxis(palette: Palette, labelOptions: object = {}) {
  return {
    type: 'value',
    scale: true,
    axisLine: { show: false, onZero: false },
    axisTick: { show: false },
    axisLabel: { color: palette.muted, hideOverlap: true, ...labelOptions },
    splitLine: { lineStyle: { color: palette.line } },
    nameLocation: 'middle',
    nameGap: 26,
    nameTextStyle: { color: palette.muted },
  };
}

export function buildTooltip(palette: Palette, trigger: 'axis' | 'item' = 'axis') {
  return {
    trigger,
    confine: true,
    transitionDuration: 0,
    backgroundColor: palette.surface,
    borderColor: palette.line,
    padding: [4, 8],
    textStyle: { color: palette.text, fontSize: 12 },
  };
}

export function buildLegend(palette: Palette) {
  return { top: 0, left: 'center', textStyle: { color: palette.text }, inactiveColor: palette.line };
}

type ToPixels = (x: number, y: number) => number[];

/** Builds a custom series of arbitrary shapes, positioned in axis coordinates. */
export function buildShapeSeries(buildShapes: (toPixels: ToPixels) => object[]) {
  const renderItem = (_: unknown, api: { coord(point: number[]): number[] }) => ({
    type: 'group',
    children: buildShapes((x, y) => api.coord([x, y])),
  });
  return { type: 'custom', silent: true, tooltip: { show: false }, data: [[Number.NaN, Number.NaN]], renderItem };
}

/** Marker symbols, so that series differ by more than colour. */
export const SYMBOLS = [
  'circle',
  'diamond',
  'triangle',
  'rect',
  'emptyCircle',
  'emptyDiamond',
  'emptyTriangle',
  'emptyRect',
];

/** Formats `fraction` as a percentage without trailing zeros. */
export function formatAxisPercent(fraction: number): string {
  return `${Number((100 * fraction).toFixed(2))}%`;
}
