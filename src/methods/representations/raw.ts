import type { Schema } from '../../common/method.ts';
import { alignSeries, getCommonLength } from '../../data/series/align.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import type { Points } from '../../numerics/points.ts';
import { type ColumnScaling, type ColumnUnitFunction, measureColumns, scaleTableRows } from './columns.ts';
import type { PoolShape, Representation } from './representation.ts';

/** The length that series are resampled to, or the scaling of a table's columns. */
export type RowLayout = number | readonly ColumnScaling[];

export function fitRowLayout(pool: SeriesSet, getUnit?: ColumnUnitFunction): RowLayout {
  return pool.features ? measureColumns(pool, getUnit) : getCommonLength(pool);
}

export function applyRowLayout(series: SeriesSet, layout: RowLayout): Points {
  return typeof layout === 'number' ? alignSeries(series, layout) : scaleTableRows(series, layout);
}

/** The memory of `applyRowLayout` on a pool that is read by range. A dense pool is in memory already. */
export function estimateLayoutBytes({ count, width, isLazy }: PoolShape): number {
  return isLazy ? Float64Array.BYTES_PER_ELEMENT * count * width : 0;
}

export const raw: Representation<Schema, RowLayout> = {
  id: 'raw',
  name: 'Raw values',
  about: 'Compares the values as they are, so level and size count.',
  settings: {},
  invertible: true,
  cost: (pool) => ({ ...pool, seconds: 0, bytes: estimateLayoutBytes(pool) }),
  fit: (pool) => ({ state: fitRowLayout(pool) }),
  transform: applyRowLayout,
};
