import { memo, useLayoutEffect, useRef } from 'react';
import { useSize } from '../components/useSize.ts';
import { computeExtent, type Extent } from './extent.ts';
import { usePalette } from './palette.ts';

const MARGIN_PX = 3;
const MAX_STROKED_VALUES_PER_PIXEL = 3;

type Values = ArrayLike<number>;

export interface Lane {
  readonly values: Values;
  /** Values from 0 to 1 with no order in time, drawn as bars. */
  readonly bars?: boolean;
  readonly band?: readonly [low: Values, high: Values];
  /** Drawn faintly behind. */
  readonly others?: readonly Values[];
  /** The minimum y-axis range. It expands to include all values, so nothing is clipped. */
  readonly extent?: Extent;
}

/** Fills each pixel column from its minimum to its maximum. Stroking such a zigzag takes many times as long. */
function drawColumns(context: CanvasRenderingContext2D, values: Values, getPixelY: (value: number) => number): void {
  const columnCount = context.canvas.width;
  const [columnWidth, { lineWidth }] = [1 / context.getTransform().a, context];
  for (let column = 0; column < columnCount; column++) {
    let [low, high] = [Infinity, -Infinity];
    // Each column includes the first value of the next, which joins them.
    const last = Math.ceil(((column + 1) * (values.length - 1)) / columnCount);
    for (let index = Math.ceil((column * (values.length - 1)) / columnCount); index <= last; index++) {
      if (values[index] < low) low = values[index];
      if (values[index] > high) high = values[index];
    }
    const top = getPixelY(high) - lineWidth / 2;
    if (low <= high) context.fillRect(column * columnWidth, top, columnWidth, getPixelY(low) + lineWidth / 2 - top);
  }
}

/** Spikes stay visible in a long series. NaN breaks the line. */
function drawLine(
  context: CanvasRenderingContext2D,
  values: Values,
  width: number,
  getPixelY: (value: number) => number,
): void {
  if (values.length > MAX_STROKED_VALUES_PER_PIXEL * width) {
    drawColumns(context, values, getPixelY);
    return;
  }
  const step = width / Math.max(1, values.length - 1);
  let isPathOpen = false;
  context.beginPath();
  for (let index = 0; index < values.length; index++) {
    const y = getPixelY(values[index]);
    // The half-pixel stroke makes an isolated sample between gaps visible.
    if (!isPathOpen) context.moveTo(index * step - 0.5, y);
    isPathOpen = !Number.isNaN(values[index]);
    if (isPathOpen) context.lineTo(index * step, y);
  }
  context.stroke();
}

function drawBand(
  context: CanvasRenderingContext2D,
  low: Values,
  high: Values,
  width: number,
  getPixelY: (value: number) => number,
): void {
  const step = width / Math.max(1, low.length - 1);
  context.beginPath();
  for (let index = 0; index < low.length; index++) context.lineTo(index * step, getPixelY(high[index]));
  for (let index = low.length - 1; index >= 0; index--) context.lineTo(index * step, getPixelY(low[index]));
  context.fill();
}

function drawBars(
  context: CanvasRenderingContext2D,
  lows: Values | undefined,
  highs: Values,
  width: number,
  getPixelY: (value: number) => number,
): void {
  const step = width / highs.length;
  const thickness = Math.min(14, step > 3 ? step - 1 : step);
  for (let index = 0; index < highs.length; index++) {
    const bottom = getPixelY(lows?.[index] ?? 0);
    context.fillRect(
      (index + 0.5) * step - thickness / 2,
      bottom + 0.5,
      thickness,
      getPixelY(highs[index]) - bottom - 0.5,
    );
  }
}

interface Props {
  /** Stacked vertically. The array must be referentially stable, to avoid redrawing. */
  lanes: readonly Lane[];
  height: number;
  color?: string;
  isLoading?: boolean;
}

/** A small plot on a bare canvas: a hundred ECharts instances would take a second to start. */
export const Thumbnail = memo(function Thumbnail({ lanes, height, color, isLoading }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const width = useSize(canvas).width;
  const palette = usePalette();

  useLayoutEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context || !width) return;
    const pixelRatio = Math.max(1.5, devicePixelRatio);
    context.canvas.width = width * pixelRatio;
    context.canvas.height = height * pixelRatio;
    context.scale(pixelRatio, pixelRatio);
    context.strokeStyle = context.fillStyle = color ?? palette.trace;
    context.lineWidth = 1.25;
    context.lineJoin = context.lineCap = 'round';
    const laneHeight = height / lanes.length;
    lanes.forEach(({ values, bars, band, others = [], extent }, laneIndex) => {
      const [low, high] = [values, ...(band ?? []), ...others].reduce<Extent | undefined>(
        (combinedExtent, lineValues) => computeExtent(lineValues, combinedExtent),
        extent,
      ) as Extent;
      const getPixelY = (value: number) =>
        (laneIndex + 1) * laneHeight -
        MARGIN_PX -
        (high > low ? (value - low) / (high - low) : 0.5) * (laneHeight - 2 * MARGIN_PX);
      context.globalAlpha = 0.2;
      if (band) (bars ? drawBars : drawBand)(context, band[0], band[1], width, getPixelY);
      context.globalAlpha = Math.max(0.1, 1 / Math.sqrt(4 + others.length));
      for (const other of others) drawLine(context, other, width, getPixelY);
      context.globalAlpha = 1;
      if (bars) drawBars(context, undefined, values, width, getPixelY);
      else drawLine(context, values, width, getPixelY);
    });
  }, [lanes, width, height, color, palette]);

  return <canvas ref={canvas} width={0} aria-busy={isLoading} style={{ display: 'block', width: '100%', height }} />;
});
