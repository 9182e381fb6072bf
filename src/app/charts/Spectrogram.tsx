import { memo, useLayoutEffect, useRef } from 'react';
import type { SeriesSet } from '../../data/series/series-set.ts';
import { computeQuantile } from '../../numerics/arrays.ts';
import { useSampleQuery } from './loading/sample-loader.ts';
import { createSpectrogramQuery, useSpectralAnalysis } from './loading/spectra.ts';
import { ReadFailure } from './ReadFailure.tsx';
import './charts.css';

/** RGB colours from low to high power. Lightness increases monotonically, so the image is legible in greyscale. */
const COLOR_STOPS = [
  [13, 12, 38],
  [70, 24, 110],
  [165, 48, 105],
  [240, 120, 70],
  [252, 240, 180],
];
const MIN_LOG_POWER_RANGE = Math.log(1e3);
const MAX_LOG_POWER_RANGE = Math.log(1e7);

function renderSpectrogramImage(powers: Float64Array, width: number): ImageData {
  const count = powers.length / width;
  const levels = powers.map((power) => Math.log(power + 1e-300));
  const maxLevel = computeQuantile(levels, 1);
  const range = Math.max(MIN_LOG_POWER_RANGE, Math.min(MAX_LOG_POWER_RANGE, maxLevel - computeQuantile(levels, 0.3)));
  const image = new ImageData(count, width);
  levels.forEach((level, index) => {
    const colorPosition = Math.max(0, Math.min(0.9999, 1 - (maxLevel - level) / range)) * (COLOR_STOPS.length - 1);
    const [low, high] = [COLOR_STOPS[Math.floor(colorPosition)], COLOR_STOPS[Math.floor(colorPosition) + 1]];
    const pixelOffset = 4 * ((width - 1 - (index % width)) * count + Math.floor(index / width));
    for (let component = 0; component < 3; component++)
      image.data[pixelOffset + component] = low[component] + (colorPosition % 1) * (high[component] - low[component]);
    image.data[pixelOffset + 3] = 255;
  });
  return image;
}

interface Props {
  series: SeriesSet;
  item: number;
  /** If omitted, the image fills its parent and has a frequency axis. */
  height?: number;
}

/** Plots time on the x-axis and mel-scaled frequency on the y-axis. */
export const Spectrogram = memo(function Spectrogram({ series, item, height }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { analysis, errorMessage: analysisErrorMessage } = useSpectralAnalysis(series);
  const { arrays, errorMessage = analysisErrorMessage } = useSampleQuery(
    analysis && createSpectrogramQuery(series, item, analysis, height ? 'thumbnail' : 'large'),
  );
  const edges = analysis?.edges;
  useLayoutEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context) return;
    const image = arrays && edges ? renderSpectrogramImage(arrays[0], edges.length - 2) : new ImageData(1, 1);
    Object.assign(context.canvas, { width: image.width, height: image.height });
    context.putImageData(image, 0, 0);
  }, [arrays, edges]);
  if (errorMessage) return <ReadFailure message={errorMessage} height={height} />;
  if (height)
    return (
      <canvas ref={canvas} aria-busy={!arrays} style={{ display: 'block', width: '100%', height, borderRadius: 3 }} />
    );

  return (
    <div className="spectrogram" role="img" aria-label={`Spectrogram of ${series.ids[item]}`} aria-busy={!arrays}>
      <div className="muted numeric">
        {edges &&
          [7, 5, 3, 1].map((eighth) => (
            <span key={eighth}>{Number(edges[Math.round(((edges.length - 1) * eighth) / 8)].toPrecision(2))} Hz</span>
          ))}
      </div>
      <canvas ref={canvas} />
    </div>
  );
});
