import { type Features, getChannel, type SeriesSet } from '../../data/series/series-set.ts';
import { getRangeUnit, measureColumns } from '../../methods/representations/columns.ts';

/** More lanes would be too thin to read. The large plot shows the remaining channels. */
export const MAX_THUMBNAIL_LANE_COUNT = 3;

const columnScaleCache = new WeakMap<SeriesSet, NonNullable<Features['scales']>>();

/** Returns a row of a feature table, scaled to its columns' ranges. A table is always in memory. */
export function getScaledFeatures(table: SeriesSet, item: number): Float64Array {
  const columnScales =
    table.features?.scales ?? columnScaleCache.getOrInsertComputed(table, () => measureColumns(table, getRangeUnit));
  return getChannel(table, item, 0).map(
    (value, featureIndex) => (value - columnScales[featureIndex].origin) * columnScales[featureIndex].factor,
  );
}
