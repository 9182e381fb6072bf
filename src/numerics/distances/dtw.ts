import type { Schema } from '../../common/method.ts';
import { roundUp } from '../kernels/kernels.ts';
import type { Distance, RowShape } from './distance.ts';

const settings = {
  warp: {
    kind: 'number',
    name: 'Warping window, in percent',
    about: 'How far in time a sample may move, as a percentage of the length. 0 is Euclidean.',
    default: 10,
    min: 0,
    max: 100,
  },
} as const satisfies Schema;

function computeWarpRadius({ width, channels }: RowShape, warp: number): number {
  const length = width / channels;
  return Math.min(length - 1, Math.round((warp * length) / 100));
}

export const dtw: Distance<typeof settings> = {
  id: 'dtw',
  name: 'Time warping (DTW)',
  about: 'Lets features come a little early or late. Helps when timing varies, and is much slower.',
  settings,
  onlyFor: 'series',
  hasMeans: false,
  cost(shape, { warp }) {
    const exact = (50 + 1.6 * shape.width * (2 * computeWarpRadius(shape, warp) + 1)) * 1e-9;
    return { searched: 0.4e-9 * shape.width + exact / 30, exact };
  },
  bind(kernels, shape, scratch, { warp }) {
    const { width, channels } = shape;
    const [length, paddedWidth, radius] = [width / channels, roundUp(width, 8), computeWarpRadius(shape, warp)];
    return {
      sketchBytes: 12 * paddedWidth,
      packedBytes: 4,
      sketch: (record, centre, unit) =>
        kernels.dtwSketch(record, length, channels, paddedWidth, radius, centre, unit, scratch),
      pack: (records, count, packed) =>
        new Uint8Array(kernels.memory.buffer).copyWithin(packed, records, records + 4 * count),
      bounds: (records, rows, packed, count, out) =>
        kernels.dtwBounds(records, rows, packed, count, roundUp(count, 8), paddedWidth, out),
      squared: (a, b, limit) => kernels.dtwSquared(a, b, length, channels, radius, limit, scratch),
    };
  },
};
