import { type ReactNode, useMemo } from 'react';
import { Button } from '../components/controls.tsx';
import { downloadBlob } from '../state/download.ts';
import { Chart } from './Chart.tsx';
import './charts.css';
import { renderSvg } from './echarts.ts';
import { type Palette, PRINT_PALETTE } from './options.ts';
import { usePalette } from './palette.ts';

const EXPORT_WIDTH_PX = 860;
const PNG_SCALE = 3;

async function convertSvgToPng(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

interface Props {
  title: string;
  height: number;
  /** Must be referentially stable, to avoid redrawing. */
  draw(palette: Palette): Parameters<typeof renderSvg>[0];
  controls?: ReactNode;
  /** A one-line caption. */
  children: ReactNode;
}

/** A chart with a caption, which can be saved for a paper or a slide. */
export function Figure({ title, height, draw, controls, children }: Props) {
  const palette = usePalette();
  const option = useMemo(() => draw(palette), [draw, palette]);
  const createSvgBlob = () =>
    new Blob([renderSvg(draw(PRINT_PALETTE), EXPORT_WIDTH_PX, height)], { type: 'image/svg+xml' });
  return (
    <section className="panel stack tight figure">
      <div className="row">
        <h2 className="grow clipped">{title}</h2>
        {controls}
        <Button
          look="quiet small"
          aria-label={`Save as SVG: ${title}`}
          onClick={() => downloadBlob(createSvgBlob(), `${title}.svg`)}
        >
          SVG
        </Button>
        <Button
          look="quiet small"
          aria-label={`Save as PNG: ${title}`}
          onClick={async () => downloadBlob(await convertSvgToPng(createSvgBlob()), `${title}.png`)}
        >
          PNG
        </Button>
      </div>
      <div className="chart-box" style={{ height }}>
        <Chart option={option} label={title} />
      </div>
      <p className="muted small">{children}</p>
    </section>
  );
}
