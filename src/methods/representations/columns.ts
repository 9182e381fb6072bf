import { getSeriesLength, type SeriesSet } from '../../data/series/series-set.ts';
import { getValues } from '../../data/series/series-views.ts';
import { allocatePoints, getEvenlySpacedRows, type Points } from '../../numerics/points.ts';

/** A value becomes `(value - origin) * factor`. */
export interface ColumnScaling {
  /** The value imputed for a gap. */
  readonly mean: number;
  readonly origin: number;
  readonly factor: number;
  readonly fence?: OutlierFence;
}

/** Values outside are outliers, such as 9999 for a missing age. They do not affect the scale, and are compressed. */
interface OutlierFence {
  readonly low: number;
  readonly high: number;
  readonly span: number;
}

/** A fence's distance from the trimmed range of values, in multiples of that range. */
const FENCE_DISTANCE_SPANS = 4;
const FENCE_SAMPLE_SIZE = 1000;

/** Uses distinct values, so a fill value is an outlier however many rows have it, and a rare flag is not. */
export function computeOutlierFences(table: SeriesSet): (OutlierFence | undefined)[] {
  const [values, width] = [getValues(table), table.offsets[1]];
  const rows = getEvenlySpacedRows({ count: table.ids.length }, FENCE_SAMPLE_SIZE);
  return Array.from({ length: width }, (_, column) => {
    const distinct = new Set<number>();
    for (const row of rows) distinct.add(values[row * width + column]);
    distinct.delete(Number.NaN);
    const sorted = Float64Array.from(distinct).sort();
    const trimCount = Math.ceil(sorted.length / 20);
    const [from, to] = [sorted[trimCount], sorted[sorted.length - 1 - trimCount]];
    const span = to - from;
    return span > 0
      ? { low: from - FENCE_DISTANCE_SPANS * span, high: to + FENCE_DISTANCE_SPANS * span, span }
      : undefined;
  });
}

/** Compresses logarithmically, so that outliers keep their order. */
function compressOutlier(value: number, { low, high, span }: OutlierFence): number {
  const excess = value - Math.max(low, Math.min(high, value));
  return excess
    ? (excess > 0 ? high : low) +
        (Math.sign(excess) * span * Math.log1p(Math.abs(excess) / span)) / FENCE_DISTANCE_SPANS
    : value;
}

/** The length that is scaled to 1 in a column. A constant column has none, and is mapped to 0. */
export type ColumnUnitFunction = (range: number, deviation: number) => number;

export const getRangeUnit: ColumnUnitFunction = (range) => range;

/** Without `getUnit`, values are not scaled. */
export function measureColumns(
  table: SeriesSet,
  getUnit?: ColumnUnitFunction,
  fences: (OutlierFence | undefined)[] = [],
): ColumnScaling[] {
  const [values, width] = [getValues(table), table.offsets[1]];
  const columnStatistics = Array.from({ length: width }, () => ({
    count: 0,
    mean: 0,
    squares: 0,
    low: Infinity,
    high: -Infinity,
  }));
  for (let start = 0; start < values.length; start += width) {
    for (let column = 0; column < width; column++) {
      const [value, statistics, fence] = [values[start + column], columnStatistics[column], fences[column]];
      if (Number.isNaN(value) || (fence && (value < fence.low || value > fence.high))) continue;
      const difference = value - statistics.mean;
      statistics.mean += difference / ++statistics.count;
      statistics.squares += difference * (value - statistics.mean);
      statistics.low = Math.min(statistics.low, value);
      statistics.high = Math.max(statistics.high, value);
    }
  }
  return columnStatistics.map(({ count, mean, squares, low, high }, column) => {
    if (!getUnit) return { mean, origin: 0, factor: 1 };
    return high > low
      ? {
          mean,
          origin: low,
          factor: 1 / getUnit(high - low, Math.sqrt(squares / count) || high - low),
          fence: fences[column],
        }
      : { mean, origin: 0, factor: 0 };
  });
}

/** A sparse table may be narrower than the pool, and has zeros there. */
export function scaleTableRows(table: SeriesSet, columns: readonly ColumnScaling[]): Points {
  const [width, tableWidth] = [columns.length, getSeriesLength(table, 0)];
  const values = getValues(table);
  const points = allocatePoints(table.ids.length, { width, channels: 1, table: true });
  for (let row = 0; row < points.count; row++) {
    for (let column = 0; column < width; column++) {
      const { mean, origin, factor, fence } = columns[column];
      const value = column < tableWidth ? values[row * tableWidth + column] : 0;
      const imputed = Number.isNaN(value) ? mean : value;
      points.values[row * width + column] = ((fence ? compressOutlier(imputed, fence) : imputed) - origin) * factor;
    }
  }
  return points;
}
