import { Maximize2, ZoomIn } from 'lucide-react';
import type { ComponentProps, ReactNode, Ref } from 'react';
import { IconButton } from '../components/controls.tsx';
import { Chart, type ChartHandle } from './Chart.tsx';
import './charts.css';

type Props = ComponentProps<typeof Chart> & {
  handle: ChartHandle;
  box?: Ref<HTMLDivElement>;
  whole?: string;
  /** Shown over the chart. */
  children?: ReactNode;
};

/** A chart that zooms with the wheel or a pinch, and pans by dragging. */
export function Zoomable({ box, whole = 'series', children, ...chart }: Props) {
  const setZoomRange = (start: number, end: number) =>
    chart.handle.current?.dispatchAction({ type: 'dataZoom', start, end });

  function zoomIn() {
    const [{ start, end }] = (chart.handle.current?.getOption()?.dataZoom ?? [{ start: 0, end: 100 }]) as {
      start: number;
      end: number;
    }[];
    setZoomRange(start + (end - start) / 4, end - (end - start) / 4);
  }

  return (
    <div className="series-chart">
      <div className="chart-box" ref={box}>
        <Chart {...chart} />
        {children}
      </div>
      <div>
        <IconButton
          icon={ZoomIn}
          label={`Zoom in on the ${whole} (or scroll on the plot)`}
          disabled={!chart.option}
          onClick={zoomIn}
        />
        <IconButton icon={Maximize2} label={`Show the whole ${whole}`} onClick={() => setZoomRange(0, 100)} />
      </div>
    </div>
  );
}
