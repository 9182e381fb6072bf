import { getChannelName } from '../../data/series/channels.ts';
import { getSeriesMetadata } from '../../data/series/metadata.ts';
import { getSeriesLength, type SeriesSet } from '../../data/series/series-set.ts';
import type { Trace, VisibleRange } from '../../data/series/trace.ts';
import { getSlotColor } from '../../project/labels/classes.ts';
import type { ChartSpan, ItemSpans } from './item-spans.ts';
import type { TraceSpec } from './loading/traces.ts';
import { buildTooltip, buildValueAxis, type Palette } from './options.ts';
import { formatElapsed, formatSampleTime } from './time-labels.ts';

/** Above this channel count, all channels share one axis. */
const MAX_LANE_COUNT = 6;
const MAX_LINE_COUNT = 32;
const PLOT_WIDTH_PX = 900;
const MARGIN_PX = { left: 52, right: 14, top: 6, bottom: 22 };
const STRIP_HEIGHT_PX = 7;

interface ColoredSpans {
  readonly itemSpans: ItemSpans;
  getColor?(item: number): string | undefined;
}

export interface Signal {
  readonly series: SeriesSet;
  readonly item: number;
  readonly color?: string;
  /** Another item, drawn faintly for comparison. */
  readonly beside?: number;
  readonly spans?: ColoredSpans;
  readonly focus?: ChartSpan;
}

const getLaneCount = ({ channels, named }: SeriesSet) => (channels <= MAX_LANE_COUNT && named ? channels : 1);

/** Returns x-axis units per sample: seconds if the rate is known, so that ticks fall on round times, otherwise 1. */
export const getSamplePeriod = ({ series, item }: Signal) => 1 / (series.facts?.rate?.[item] ?? 1);

export function getFullRange({ series, item, beside = item }: Signal): VisibleRange {
  return [
    0,
    Math.max(
      1,
      getSeriesLength(series, item) - 1,
      beside === item || series.facts?.rate ? 0 : getSeriesLength(series, beside) - 1,
    ),
  ];
}

/**
 * What to load to draw `plottedItem`, which is the signal's item or the one beside it, at its own rate. Channels that
 * share an axis get wider buckets, which keeps their spikes and bounds the time to draw them.
 */
export function getTraceSpec(signal: Signal, plottedItem: number, [from, to]: VisibleRange): TraceSpec {
  const { series } = signal;
  const rateRatio = getSamplePeriod(signal) / getSamplePeriod({ series, item: plottedItem });
  const channelCount = Math.min(series.channels, MAX_LINE_COUNT);
  return {
    series,
    item: plottedItem,
    channelCount,
    range: [from * rateRatio, to * rateRatio],
    pixelCount: PLOT_WIDTH_PX / Math.ceil(channelCount / MAX_LANE_COUNT),
  };
}

/** A line needs two consecutive samples, so an isolated sample must be drawn as a dot. */
function hasIsolatedSample(pairs: Float64Array): boolean {
  const isGap = (index: number) => Number.isNaN(pairs[index] ?? Number.NaN);
  for (let index = 1; index < pairs.length; index += 2)
    if (isGap(index - 2) && !isGap(index) && isGap(index + 2)) return true;
  return false;
}

/** Groups visible spans by colour and merges those that touch on screen. The rarest colour is last, to be on top. */
function getVisibleRuns(
  { itemSpans, getColor }: ColoredSpans,
  [from, to]: VisibleRange,
): [color: string | undefined, runs: number[][]][] {
  const samplesPerPixel = (to - from) / PLOT_WIDTH_PX;
  const runsByColor = new Map<string | undefined, number[][]>();
  itemSpans.visitRange([from, to], (item, start, end) => {
    const runs = runsByColor.getOrInsertComputed(getColor?.(item), () => []);
    const lastRun = runs.at(-1);
    if (lastRun && start - lastRun[1] < samplesPerPixel && end - start < 4 * samplesPerPixel)
      lastRun[1] = Math.max(lastRun[1], end);
    else runs.push([start, end]);
  });
  const getTotalLength = (runs: number[][]) => runs.reduce((total, [start, end]) => total + end - start, 0);
  return [...runsByColor].sort((a, b) => getTotalLength(b[1]) - getTotalLength(a[1]));
}

function buildSpanShapes(palette: Palette, spans: ColoredSpans, focus: ChartSpan | undefined, view: VisibleRange) {
  const renderItem = (_: unknown, api: { getWidth(): number; getHeight(): number }) => {
    const width = api.getWidth() - MARGIN_PX.left - MARGIN_PX.right;
    const bottom = api.getHeight() - MARGIN_PX.bottom;
    const getPixelX = (sample: number) =>
      MARGIN_PX.left + width * Math.max(0, Math.min(1, (sample - view[0]) / (view[1] - view[0])));
    const buildRectangle = (start: number, end: number, y: number, style: object) => {
      const spanWidth = getPixelX(end) - getPixelX(start);
      return {
        type: 'rect',
        shape: {
          x: getPixelX(start),
          y,
          width: Math.max(2, spanWidth > 4 ? spanWidth - 1 : spanWidth),
          height: bottom - y,
        },
        style,
      };
    };
    const children = getVisibleRuns(spans, view).flatMap(([color, runs]) =>
      runs.flatMap(([start, end]) => [
        ...(runs.length < 150
          ? [buildRectangle(start, end, MARGIN_PX.top, { fill: color ?? palette.muted, opacity: 0.1 })]
          : []),
        buildRectangle(start, end, bottom - STRIP_HEIGHT_PX + 2, {
          fill: color ?? palette.muted,
          opacity: color ? 1 : 0.45,
        }),
      ]),
    );
    if (focus && focus.end > view[0] && focus.start < view[1])
      children.push(
        buildRectangle(focus.start, focus.end, MARGIN_PX.top, { fill: 'none', stroke: palette.accent, lineWidth: 2 }),
      );
    return { type: 'group', children, $mergeChildren: false };
  };
  return {
    id: 'spans',
    type: 'custom',
    coordinateSystem: 'none',
    silent: true,
    tooltip: { show: false },
    z: 1,
    data: [0],
    renderItem,
  };
}

/** Builds the ECharts series, the only part of the figure that must be rebuilt when `view` changes. */
export function buildSignalSeries(
  palette: Palette,
  signal: Signal,
  view: VisibleRange,
  traces: readonly Trace[],
  comparisonTraces: readonly Trace[],
) {
  const { series, item, color, beside, spans } = signal;
  const laneCount = getLaneCount(series);
  const buildLines = (itemIndex: number, isComparison: boolean) =>
    (isComparison ? comparisonTraces : traces).map((pairs, channel) => {
      const samplePeriod = getSamplePeriod({ series, item: itemIndex });
      const channelUnit = series.named?.[channel].unit;
      const name =
        series.channels === 1 && !series.named?.[0].name
          ? series.ids[itemIndex]
          : `${getChannelName(series, channel)}${channelUnit ? ` (${channelUnit})` : ''}`;
      return {
        id: `${isComparison} ${channel}`,
        type: 'line',
        name: isComparison && name !== series.ids[itemIndex] ? `${name} of ${series.ids[itemIndex]}` : name,
        xAxisIndex: channel % laneCount,
        yAxisIndex: channel % laneCount,
        color: series.channels === laneCount ? (!isComparison && color) || palette.trace : getSlotColor(channel),
        data: pairs.map((value, index) => (index % 2 ? value : value * samplePeriod)),
        dimensions: ['time', 'value'],
        symbol: 'circle',
        showSymbol: hasIsolatedSample(pairs),
        emphasis: { disabled: true },
        tooltip: {
          valueFormatter: (value: number) => (Number.isFinite(value) ? `${Number(value.toPrecision(7))}` : 'gap'),
        },
        lineStyle: isComparison
          ? { width: 1.5, opacity: 0.7, type: [4, 3] }
          : { width: pairs.length > PLOT_WIDTH_PX ? 1 : 2 },
        z: isComparison ? 2 : 3,
      };
    });
  return [
    ...buildLines(item, false),
    ...(beside === undefined ? [] : buildLines(beside, true)),
    ...(spans ? [buildSpanShapes(palette, spans, signal.focus, view)] : []),
  ];
}

/** Builds the axes. `height` is the chart's height in pixels. */
export function buildSignalFigure(palette: Palette, signal: Signal, view: VisibleRange, height: number) {
  const { series, item, spans } = signal;
  const metadata = getSeriesMetadata(series, item);
  const [samplePeriod, [, lastSample]] = [getSamplePeriod(signal), getFullRange(signal)];
  // For a short item, time relative to its start or peak is more informative than absolute time.
  const isRelative = !spans && (metadata.recording !== undefined || series.kind === 'sound');
  const timeOrigin = series.kind === 'beats' ? ((metadata.anchor ?? 0) - (metadata.start ?? 0)) * samplePeriod : 0;
  const createTimeFormatter = (duration: number) => (x: number) =>
    metadata.rate && isRelative
      ? formatElapsed(Number((x - timeOrigin).toFixed(6)))
      : formatSampleTime(metadata, x / samplePeriod, duration);
  const lanes = [...Array(getLaneCount(series)).keys()];
  const laneHeight = (height - MARGIN_PX.top - MARGIN_PX.bottom - (spans ? STRIP_HEIGHT_PX : 0)) / lanes.length;
  const titles =
    series.named && lanes.length === series.channels
      ? series.named.map(({ name, unit: channelUnit }) => [name, channelUnit].filter(Boolean).join(', '))
      : [];
  return {
    grid: lanes.map((lane) => ({
      left: MARGIN_PX.left,
      right: MARGIN_PX.right,
      top: MARGIN_PX.top + lane * laneHeight + 2,
      height: laneHeight - 5,
      outerBoundsMode: 'none',
    })),
    xAxis: lanes.map((lane) => ({
      ...buildValueAxis(palette, {
        show: lane === lanes.length - 1,
        formatter: createTimeFormatter(lastSample * samplePeriod),
        margin: spans ? 6 + STRIP_HEIGHT_PX : 6,
        showMinLabel: !spans,
        showMaxLabel: false,
      }),
      gridIndex: lane,
      min: 0,
      max: lastSample * samplePeriod,
      minInterval: samplePeriod,
      splitLine: { show: false },
      axisPointer: { label: { formatter: ({ value }: { value: number }) => createTimeFormatter(0)(value) } },
    })),
    yAxis: lanes.map((lane) => ({
      ...buildValueAxis(palette, {
        fontSize: 11,
        ...(lanes.length > 1 && { verticalAlignMinLabel: 'bottom', verticalAlignMaxLabel: 'top' }),
        formatter: (value: number) => `${Number(value.toPrecision(lanes.length > 1 ? 3 : 6))}`,
      }),
      gridIndex: lane,
      // A thin lane is too short for round ticks, so it shows only its minimum and maximum.
      ...(lanes.length > 1 ? { min: 'dataMin', max: 'dataMax', interval: 1e101 } : { splitNumber: 4 }),
      name: titles[lane],
      nameLocation: 'end',
      nameGap: -13,
      nameMoveOverlap: false,
      nameTextStyle: {
        color: palette.muted,
        align: 'left',
        padding: [0, 3],
        fontSize: 11,
        backgroundColor: palette.surface,
      },
      z: 4,
      splitLine: { lineStyle: { color: palette.muted, opacity: 0.14 } },
    })),
    axisPointer: { link: [{ xAxisIndex: 'all' }] },
    tooltip: buildTooltip(palette),
    dataZoom: {
      type: 'inside',
      xAxisIndex: lanes,
      filterMode: 'none',
      minValueSpan: Math.min(4, lastSample) * samplePeriod,
      startValue: view[0] * samplePeriod,
      endValue: view[1] * samplePeriod,
      throttle: 0,
    },
  };
}
