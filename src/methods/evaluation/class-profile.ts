import type { Prediction } from '../../data/label.ts';
import { getCommonLength } from '../../data/series/align.ts';
import { type SeriesSet, subsetSeries } from '../../data/series/series-set.ts';
import { groupIndices } from '../../numerics/arrays.ts';
import { getEvenlySpacedRows, getPointRow, type Points } from '../../numerics/points.ts';
import { resampleInto } from '../../numerics/signal/resampling.ts';
import { getRangeUnit } from '../representations/columns.ts';
import { applyRowLayout, fitRowLayout } from '../representations/raw.ts';
import { standardizeRows } from '../representations/shape.ts';

/** A class is summarized from `members` members, or fewer if they would exceed `values` values, but at least `minMembers`. */
const MEMBER_SAMPLE_LIMITS = { members: 300, values: 2 ** 24, minMembers: 10 };
const MAX_SAMPLE_COUNT = 400;

/** A class summary by channel: one representative member, and the band from the 10th to the 90th percentile. */
export interface ClassProfile {
  readonly typicalItem: number;
  readonly channels: { typical: number[]; low: number[]; high: number[] }[];
}

/** The representative is the labeled member that is most often the `basis`. A mean would cancel oscillations. */
function findTypicalItem(members: readonly number[], basis: Int32Array): number {
  const votes = new Map<number, number>();
  for (const member of members) votes.set(basis[member], (votes.get(basis[member]) ?? 0) + 1);
  return [...votes].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

/** The first row of `points` is the representative, and the others are a sample of the class. */
function summarizeChannels(points: Points): ClassProfile['channels'] {
  const length = points.width / points.channels;
  const resampleChannel = (row: number, channel: number) => {
    const values = new Float64Array(Math.min(length, MAX_SAMPLE_COUNT));
    resampleInto(values, getPointRow(points, row).subarray(channel * length, (channel + 1) * length));
    return values;
  };
  return Array.from({ length: points.channels }, (_, channel) => {
    const rows = Array.from({ length: points.count - 1 }, (_, row) => resampleChannel(row + 1, channel));
    const columns = Array.from(rows[0], (_, column) =>
      new Float64Array(rows.length).map((_, row) => rows[row][column]).sort(),
    );
    const computeQuantileCurve = (fraction: number) =>
      columns.map((column) => column[Math.round(fraction * (column.length - 1))]);
    return {
      typical: [...resampleChannel(0, channel)],
      low: computeQuantileCurve(0.1),
      high: computeQuantileCurve(0.9),
    };
  });
}

/** Reads only a sample of each class. */
export function profileClasses(
  series: SeriesSet,
  { classOf, basis }: Prediction,
  standardizes = false,
): ClassProfile[] {
  const length = getCommonLength(series);
  const layout = series.features ? fitRowLayout(series, getRangeUnit) : Math.min(length, MAX_SAMPLE_COUNT);
  const { members: maxCount, values: maxValueCount, minMembers } = MEMBER_SAMPLE_LIMITS;
  const sampleSize = Math.max(minMembers, Math.min(maxCount, Math.floor(maxValueCount / (length * series.channels))));
  return groupIndices(classOf).map((members) => {
    const typicalItem = findTypicalItem(members, basis);
    const sample = getEvenlySpacedRows({ count: members.length }, sampleSize).map((index) => members[index]);
    const points = applyRowLayout(subsetSeries(series, Int32Array.of(typicalItem, ...sample)), layout);
    return { typicalItem, channels: summarizeChannels(standardizes ? standardizeRows(points) : points) };
  });
}
