import { BarChart, CustomChart, LineChart, ScatterChart } from 'echarts/charts';
import {
  DataZoomInsideComponent,
  GridComponent,
  LegendPlainComponent,
  MarkLineComponent,
  TooltipComponent,
} from 'echarts/components';
import { type EChartsCoreOption, init, use } from 'echarts/core';
import { LabelLayout } from 'echarts/features';
import { CanvasRenderer, SVGRenderer } from 'echarts/renderers';
import { buildBaseOption, PRINT_PALETTE } from './options.ts';

use([
  BarChart,
  LineChart,
  ScatterChart,
  CustomChart,
  GridComponent,
  TooltipComponent,
  LegendPlainComponent,
  MarkLineComponent,
  DataZoomInsideComponent,
  LabelLayout,
  CanvasRenderer,
  SVGRenderer,
]);

export { init };

/** Renders a figure in the print palette, regardless of the theme. It needs no DOM, so it also runs in Node. */
export function renderSvg(option: EChartsCoreOption, width: number, height: number): string {
  const chart = init(null, null, { renderer: 'svg', ssr: true, width, height });
  chart.setOption({ ...buildBaseOption(PRINT_PALETTE), ...option, backgroundColor: PRINT_PALETTE.surface });
  const svg = chart.renderToSVGString();
  chart.dispose();
  return svg;
}
