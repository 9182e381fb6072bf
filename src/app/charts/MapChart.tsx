import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react';
import { findIndices } from '../../numerics/arrays.ts';
import { IconButton } from '../components/controls.tsx';
import { useSize } from '../components/useSize.ts';
import './map.css';
import {
  createPolygonHitTest,
  type DotStyles,
  findNearestItem,
  fitMapTransform,
  getItemPixel,
  type MapTransform,
  type Point,
  renderMap,
} from './map-rendering.ts';
import { usePalette } from './palette.ts';

const HIT_RADIUS_PX = 14;
const RING_RADIUS_PX = 28;
const MAX_ZOOM = 200;
const TOOLTIP_SIZE_PX = { width: 190, height: 120 };
const ARROW_DIRECTIONS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The zoom factor, and the offset of the viewport's centre from the map's centre, in map coordinates. */
interface MapViewport {
  readonly zoom: number;
  readonly x: number;
  readonly y: number;
}

const DEFAULT_VIEWPORT: MapViewport = { zoom: 1, x: 0, y: 0 };

const createRingPolygon = ([x, y]: Point) =>
  Array.from(
    { length: 24 },
    (_, i): Point => [
      x + RING_RADIUS_PX * Math.cos((i * Math.PI) / 12),
      y + RING_RADIUS_PX * Math.sin((i * Math.PI) / 12),
    ],
  );

interface Props {
  places: Float32Array;
  dots: DotStyles;
  focus?: number;
  renderTooltip(item: number): ReactNode;
  onLassoSelect(items: Int32Array): void;
}

/** Draws each series as a dot. Dragging selects by lasso, the wheel or a pinch zooms, and arrow keys move a ring. */
export function MapChart({ places, dots, focus, renderTooltip, onLassoSelect }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(canvas);
  const palette = usePalette();
  const [view, setView] = useState(DEFAULT_VIEWPORT);
  const [lasso, setLasso] = useState<readonly Point[]>([]);
  const [pointer, setPointer] = useState<{ at: Point; isFromKeyboard?: boolean }>();
  const activePointers = useRef(new Map<number, Point>());
  const pixelRatio = Math.min(2, devicePixelRatio);
  const image = useMemo(
    () => width && height && new ImageData(Math.round(width * pixelRatio), Math.round(height * pixelRatio)),
    [width, height, pixelRatio],
  );
  const baseTransform = useMemo(() => fitMapTransform(places, width, height), [places, width, height]);
  const transform: MapTransform = useMemo(() => {
    const scale = baseTransform.scale * view.zoom;
    const left = width / 2 + (baseTransform.left - width / 2) * view.zoom - view.x * scale;
    return { scale, left, top: height / 2 + (baseTransform.top - height / 2) * view.zoom - view.y * scale };
  }, [baseTransform, view, width, height]);

  useEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context || !image) return;
    const radius = Math.max(0.8, Math.min(3.5, 12 * (view.zoom ** 2 / dots.order.length) ** 0.22));
    const frameRequestId = requestAnimationFrame(() => {
      if (context.canvas.width !== image.width || context.canvas.height !== image.height)
        Object.assign(context.canvas, { width: image.width, height: image.height });
      renderMap(
        context,
        image,
        { places, frame: transform, dots },
        { radius, density: pixelRatio, surface: palette.surface, ring: palette.text },
      );
    });
    return () => cancelAnimationFrame(frameRequestId);
  }, [image, places, transform, dots, view.zoom, pixelRatio, palette]);

  /** Zooms by `factor` about the pixel (`x`, `y`), and pans by (`dx`, `dy`) pixels. */
  function zoomAndPan(factor: number, [x, y]: Point = [width / 2, height / 2], [dx, dy]: Point = [0, 0]) {
    setView((previous) => {
      const zoom = Math.max(1, Math.min(MAX_ZOOM, previous.zoom * factor));
      const computeShift = (offset: number, delta: number) =>
        (offset / previous.zoom - (offset + delta) / zoom) / baseTransform.scale;
      if (zoom === 1 && factor < 1) return DEFAULT_VIEWPORT;
      return {
        zoom,
        x: previous.x + computeShift(x - width / 2, dx),
        y: previous.y + computeShift(y - height / 2, dy),
      };
    });
  }

  const handleWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    zoomAndPan(Math.exp(-Math.max(-200, Math.min(200, event.deltaY)) / 400), [event.offsetX, event.offsetY]);
  });
  useEffect(() => {
    const abortController = new AbortController();
    canvas.current?.addEventListener('wheel', (event) => handleWheel(event), {
      passive: false,
      signal: abortController.signal,
    });
    return () => abortController.abort();
  }, []);

  const getEventPoint = ({ nativeEvent }: PointerEvent): Point => [nativeEvent.offsetX, nativeEvent.offsetY];
  const selectInPolygon = (polygon: readonly Point[]) =>
    onLassoSelect(findIndices(places.length / 2, createPolygonHitTest(places, transform, polygon)));

  function handlePointerDown(event: PointerEvent) {
    event.currentTarget.setPointerCapture(event.pointerId);
    activePointers.current.set(event.pointerId, getEventPoint(event));
    setLasso(activePointers.current.size === 1 && event.button === 0 && !event.shiftKey ? [getEventPoint(event)] : []);
  }

  function handlePointerMove(event: PointerEvent) {
    const [position, previous] = [getEventPoint(event), activePointers.current.get(event.pointerId)];
    setPointer(previous ? undefined : { at: position });
    if (!previous) return;
    activePointers.current.set(event.pointerId, position);
    const getDistance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    const otherPointer = [...activePointers.current.values()].find((point) => point !== position);
    if (otherPointer) {
      const midpoint: Point = [(previous[0] + otherPointer[0]) / 2, (previous[1] + otherPointer[1]) / 2];
      zoomAndPan(getDistance(position, otherPointer) / (getDistance(previous, otherPointer) || 1), midpoint, [
        (position[0] - previous[0]) / 2,
        (position[1] - previous[1]) / 2,
      ]);
    } else if (lasso.length === 0) zoomAndPan(1, position, [position[0] - previous[0], position[1] - previous[1]]);
    else
      setLasso((vertices) =>
        vertices.length && getDistance(position, vertices[vertices.length - 1]) > 4
          ? [...vertices, position]
          : vertices,
      );
  }

  function handlePointerUp(event: PointerEvent) {
    activePointers.current.delete(event.pointerId);
    setLasso([]);
    if (lasso.length === 0 || event.type === 'pointercancel') return;
    const tappedItem = findNearestItem(places, transform, lasso[0], HIT_RADIUS_PX);
    if (lasso.length > 2) selectInPolygon(lasso);
    else onLassoSelect(Int32Array.from(tappedItem === undefined ? [] : [tappedItem]));
  }

  function handleKeyDown(event: KeyboardEvent) {
    const position = pointer?.at ?? [width / 2, height / 2];
    const [direction, factor] = [ARROW_DIRECTIONS[event.key], { '+': 1.5, '=': 1.5, '-': 1 / 1.5 }[event.key]];
    // Digit-row keys assign labels on every keyboard layout, including layouts where they type a plus or a minus.
    if (
      (!direction && !factor && event.key !== 'Enter') ||
      event.code.startsWith('Digit') ||
      event.ctrlKey ||
      event.metaKey
    )
      return;
    event.preventDefault();
    event.stopPropagation();
    if (factor) zoomAndPan(factor, position);
    else if (!direction) selectInPolygon(createRingPolygon(position));
    else {
      const unclampedPosition = position.map((value, axis) => value + (direction[axis] * RING_RADIUS_PX) / 2);
      const [x, y] = unclampedPosition.map((value, axis) =>
        Math.max(RING_RADIUS_PX, Math.min([width, height][axis] - RING_RADIUS_PX, value)),
      );
      if (view.zoom > 1) zoomAndPan(1, position, [x - unclampedPosition[0], y - unclampedPosition[1]]);
      setPointer({ at: [x, y], isFromKeyboard: true });
    }
  }

  const hoveredItem =
    pointer && findNearestItem(places, transform, pointer.at, pointer.isFromKeyboard ? RING_RADIUS_PX : HIT_RADIUS_PX);
  const [tooltipX, tooltipY] = hoveredItem === undefined ? [] : getItemPixel(places, hoveredItem, transform);
  return (
    <div className="map">
      {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: it takes the arrow keys for itself */}
      <canvas
        ref={canvas}
        role="application"
        aria-label="Map of all series. The arrows move a ring, Enter opens the series in it, and plus and minus zoom."
        tabIndex={0}
        onPointerDown={handlePointerDown}
        onPointerMove={handlePointerMove}
        onPointerUp={handlePointerUp}
        onPointerCancel={handlePointerUp}
        onPointerLeave={() => setPointer(undefined)}
        onContextMenu={(event) => event.preventDefault()}
        onKeyDown={handleKeyDown}
        onBlur={() => setPointer(undefined)}
      />
      <svg aria-hidden>
        <polygon points={(pointer?.isFromKeyboard ? createRingPolygon(pointer.at) : lasso).join(' ')} />
        {[...new Set([focus, hoveredItem])].map((item) => {
          const [cx, cy] = item === undefined ? [] : getItemPixel(places, item, transform);
          return item !== undefined && <circle key={item} cx={cx} cy={cy} r={8} />;
        })}
      </svg>
      <div className="zooms">
        <IconButton icon={ZoomIn} label="Zoom in on the map" onClick={() => zoomAndPan(1.5)} />
        <IconButton icon={ZoomOut} label="Zoom out of the map" onClick={() => zoomAndPan(1 / 1.5)} />
        <IconButton icon={Maximize} label="Show the whole map" onClick={() => setView(DEFAULT_VIEWPORT)} />
      </div>
      {hoveredItem !== undefined && tooltipX !== undefined && tooltipY !== undefined && (
        <div
          className="card tip"
          role="status"
          style={{
            width: TOOLTIP_SIZE_PX.width,
            left: tooltipX + 14 + TOOLTIP_SIZE_PX.width > width ? tooltipX - 20 - TOOLTIP_SIZE_PX.width : tooltipX + 14,
            top: Math.max(0, Math.min(height - TOOLTIP_SIZE_PX.height, tooltipY - TOOLTIP_SIZE_PX.height / 2)),
          }}
        >
          {renderTooltip(hoveredItem)}
        </div>
      )}
    </div>
  );
}
