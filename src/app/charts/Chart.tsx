import type { EChartsCoreOption, EChartsType } from 'echarts/core';
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { scheduleAfterPaint } from './after-paint.ts';
import { init } from './echarts.ts';
import { buildBaseOption } from './options.ts';
import { usePalette } from './palette.ts';

export type ChartHandle = RefObject<EChartsType | null>;

interface ZoomRange {
  start: number;
  end: number;
}

interface Props {
  /** Must not contain a tooltip formatter function: its result is rendered as HTML, and names are user input. */
  option: EChartsCoreOption | undefined;
  /** Replaces `option.series`. A change of this alone is merged at once, which does not interrupt a drag. */
  series?: readonly object[];
  label: string;
  isLoading?: boolean;
  handle?: ChartHandle;
  /** `start` and `end` are the bounds of the visible range, as fractions of the x-axis. */
  onZoom?(start: number, end: number): void;
  /** `x` is the clicked value on the x-axis. */
  onClick?(x: number): void;
}

/** Fills its parent, which must be positioned. It is blank while `option` is undefined. */
export function Chart({ option, series, label, isLoading, handle, onZoom, onClick }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const fallbackHandle: ChartHandle = useRef(null);
  const chart = handle ?? fallbackHandle;
  const palette = usePalette();
  const drawnOption = useRef<EChartsCoreOption>(undefined);
  const handleZoom = useEffectEvent((start: number, end: number) => onZoom?.(start, end));
  const handleClick = useEffectEvent((getX: () => number) => onClick?.(getX()));

  useEffect(() => {
    const instance = init(element.current);
    chart.current = instance;
    instance.on('datazoom', (event) => {
      const { batch, ...eventRange } = event as ZoomRange & { batch?: ZoomRange[] };
      const { start, end } = batch?.[0] ?? eventRange;
      handleZoom(start / 100, end / 100);
    });
    instance
      .getZr()
      .on('click', ({ offsetX }) => handleClick(() => instance.convertFromPixel({ xAxisIndex: 0 }, offsetX)));
    const observer = new ResizeObserver(() => instance.resize());
    observer.observe(instance.getDom());
    return () => {
      observer.disconnect();
      instance.dispose();
    };
  }, [chart]);

  const drawOption = useEffectEvent(() => {
    chart.current?.setOption({ ...buildBaseOption(palette), ...option, ...(series && { series }) }, { notMerge: true });
    drawnOption.current = option;
  });

  useLayoutEffect(() => {
    if (option && series && option === drawnOption.current) chart.current?.setOption({ series });
    if (option || !drawnOption.current) return;
    chart.current?.clear();
    drawnOption.current = undefined;
  }, [chart, option, series]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `drawOption` reads the palette
  useEffect(() => {
    if (!option) return;
    // Render after the next frame, so that a new label is painted first and rapid key presses cause one render.
    return scheduleAfterPaint(drawOption);
  }, [option, palette]);

  return (
    <div ref={element} role="img" aria-label={label} aria-busy={isLoading} style={{ position: 'absolute', inset: 0 }} />
  );
}
