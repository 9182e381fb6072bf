/** Converts map coordinates to CSS pixels: `x * scale + left` and `y * scale + top`. */
export interface MapTransform {
  readonly scale: number;
  readonly left: number;
  readonly top: number;
}

/** How the series are drawn. */
export interface DotStyles {
  /** Item indices in drawing order; later items are drawn on top. */
  readonly order: Int32Array;
  /** For each series, an index into `colors`. */
  readonly colorOf: Uint16Array;
  readonly colors: readonly string[];
  /** Drawn larger, with a ring. */
  readonly ringed: Int32Array;
}

export type Point = readonly [x: number, y: number];

const MARGIN_PX = 18;

export function fitMapTransform(coordinates: Float32Array, width: number, height: number): MapTransform {
  const [low, high] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ];
  for (let index = 0; index < coordinates.length; index++) {
    low[index % 2] = Math.min(low[index % 2], coordinates[index]);
    high[index % 2] = Math.max(high[index % 2], coordinates[index]);
  }
  const scale = Math.max(
    1e-3,
    Math.min(...[width, height].map((size, axis) => (size - 2 * MARGIN_PX) / (high[axis] - low[axis] || 1))),
  );
  return { scale, left: (width - scale * (low[0] + high[0])) / 2, top: (height - scale * (low[1] + high[1])) / 2 };
}

export function getItemPixel(coordinates: Float32Array, item: number, { scale, left, top }: MapTransform): Point {
  return [coordinates[2 * item] * scale + left, coordinates[2 * item + 1] * scale + top];
}

/** Returns the item nearest to the pixel, or undefined if none is within `radius` pixels. */
export function findNearestItem(
  coordinates: Float32Array,
  { scale, left, top }: MapTransform,
  [x, y]: Point,
  radius: number,
): number | undefined {
  let [nearestItem, minSquaredDistance] = [-1, radius * radius];
  for (let index = 0; index < coordinates.length; index += 2) {
    const dx = coordinates[index] * scale + left - x;
    const dy = coordinates[index + 1] * scale + top - y;
    if (dx * dx + dy * dy < minSquaredDistance) [nearestItem, minSquaredDistance] = [index / 2, dx * dx + dy * dy];
  }
  return nearestItem < 0 ? undefined : nearestItem;
}

/** Returns a predicate that tests by ray casting whether an item is inside `polygon`, which is in pixels. */
export function createPolygonHitTest(
  coordinates: Float32Array,
  { scale, left, top }: MapTransform,
  polygon: readonly Point[],
) {
  const xs = Float64Array.from(polygon, ([x]) => (x - left) / scale);
  const ys = Float64Array.from(polygon, ([, y]) => (y - top) / scale);
  const [minY, maxY] = [Math.min(...ys), Math.max(...ys)];
  return (item: number): boolean => {
    const x = coordinates[2 * item];
    const y = coordinates[2 * item + 1];
    let isInside = false;
    for (let i = 0, j = xs.length - 1; i < xs.length && y >= minY && y <= maxY; j = i++) {
      if (ys[i] > y !== ys[j] > y && x < xs[i] + ((xs[j] - xs[i]) * (y - ys[i])) / (ys[j] - ys[i]))
        isInside = !isInside;
    }
    return isInside;
  };
}

/** Returns, for each pixel of a dot, its offset in the image and its alpha out of 256. */
function createDotMask(radius: number, width: number): { offsets: Int32Array; covers: Int32Array } {
  const [offsets, alphas]: number[][] = [[], []];
  for (let dy = -Math.ceil(radius); dy <= radius + 1; dy++) {
    for (let dx = -Math.ceil(radius); dx <= radius + 1; dx++) {
      const alpha = Math.min(1, radius + 0.5 - Math.hypot(dx, dy));
      if (alpha < 0.15) continue;
      offsets.push(dy * width + dx);
      alphas.push(Math.round(215 * alpha));
    }
  }
  return { offsets: Int32Array.from(offsets), covers: Int32Array.from(alphas) };
}

/** Converts a CSS colour to a little-endian RGBA pixel. */
function packColor(context: CanvasRenderingContext2D, color: string): number {
  // A canvas normalizes any opaque colour to `#rrggbb`.
  context.fillStyle = color;
  const rgb = Number.parseInt(context.fillStyle.slice(1), 16);
  return 0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

/** Writes dots directly to the pixel buffer, because 100,000 canvas paths would take many frames. */
export function renderMap(
  context: CanvasRenderingContext2D,
  image: ImageData,
  { places: coordinates, frame, dots }: { places: Float32Array; frame: MapTransform; dots: DotStyles },
  style: { radius: number; density: number; surface: string; ring: string },
): void {
  const { width, height } = image;
  const { density: pixelRatio } = style;
  const pixels = new Int32Array(image.data.buffer).fill(packColor(context, style.surface));
  const { offsets, covers: alphas } = createDotMask(style.radius * pixelRatio, width);
  const colors = Int32Array.from(dots.colors, (color) => packColor(context, color));
  const edgeMargin = Math.ceil(style.radius * pixelRatio) + 1;
  const [scale, left, top] = [frame.scale * pixelRatio, frame.left * pixelRatio, frame.top * pixelRatio];
  for (const item of dots.order) {
    const x = Math.round(coordinates[2 * item] * scale + left);
    const y = Math.round(coordinates[2 * item + 1] * scale + top);
    if (x < edgeMargin || y < edgeMargin || x >= width - edgeMargin || y >= height - edgeMargin) continue;
    const color = colors[dots.colorOf[item]];
    for (let i = 0; i < offsets.length; i++) {
      const pixelIndex = y * width + x + offsets[i];
      const background = pixels[pixelIndex];
      const alpha = alphas[i];
      const redBlue = (Math.imul(color & 0xff00ff, alpha) + Math.imul(background & 0xff00ff, 256 - alpha)) >>> 8;
      const green = ((color & 0xff00) * alpha + (background & 0xff00) * (256 - alpha)) >>> 8;
      pixels[pixelIndex] = 0xff000000 | (redBlue & 0xff00ff) | (green & 0xff00);
    }
  }
  context.putImageData(image, 0, 0);
  context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
  context.strokeStyle = style.ring;
  context.lineWidth = 1.25;
  for (const item of dots.ringed) {
    context.beginPath();
    context.arc(...getItemPixel(coordinates, item, frame), Math.max(4, style.radius + 2), 0, 2 * Math.PI);
    context.fillStyle = dots.colors[dots.colorOf[item]];
    context.fill();
    context.stroke();
  }
}
