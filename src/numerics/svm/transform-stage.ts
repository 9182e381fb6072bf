import { computeSum, groupIndices } from '../arrays.ts';
import { getRowRange } from '../linear/matrix.ts';
import { computePrincipalAxes, computeSingularValues, projectPoints } from '../linear/singular.ts';
import { gatherPoints, getEvenlySpacedRows, getPointRow, type Points } from '../points.ts';
import { resampleInto } from '../signal/resampling.ts';
import { computeLowRankObjective } from './low-rank.ts';

const DISPLAY_LIMITS = { items: 300, samples: 200 };

/** The labeled series at one stage of a model's transform. */
export interface TransformStage {
  /** Each series' class, its coordinates on the first two principal axes, and its values. */
  readonly items: { class: number; at: [number, number]; values: number[] }[];
  /** The low-rank objective divided by the nuclear norm, so that it is scale-invariant. */
  readonly overlap: number;
}

export function describeStage(labeled: Points, classOf: Int32Array): TransformStage {
  const sampledRows = getEvenlySpacedRows(labeled, DISPLAY_LIMITS.items);
  const points = gatherPoints(labeled, sampledRows);
  const { centre, axes } = computePrincipalAxes(points);
  const coordinates = projectPoints(points, { centre, axes: getRowRange(axes, 0, 2) });
  const items = sampledRows.map((item, i): TransformStage['items'][number] => {
    const values = new Float64Array(Math.min(points.width, DISPLAY_LIMITS.samples));
    resampleInto(values, getPointRow(points, i));
    const [x, y = 0] = getPointRow(coordinates, i);
    return { class: classOf[item], at: [x, y], values: [...values] };
  });
  const classes = groupIndices(items.map((item) => item.class)).filter((members) => members.length);
  return { items, overlap: computeLowRankObjective(points, classes) / computeSum(computeSingularValues(points)) || 0 };
}
