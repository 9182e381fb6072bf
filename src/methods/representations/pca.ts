import type { Schema } from '../../common/method.ts';
import { getRowRange } from '../../numerics/linear/matrix.ts';
import { computePrincipalAxes, type Projection, projectPoints } from '../../numerics/linear/singular.ts';
import { gatherPoints, getEvenlySpacedRows } from '../../numerics/points.ts';
import { getRangeUnit } from './columns.ts';
import { applyRowLayout, estimateLayoutBytes, fitRowLayout, type RowLayout } from './raw.ts';
import type { Representation } from './representation.ts';

/** The axes are fitted on `values` values, or on `wideSeriesCount` series if the width exceeds that count. */
const FIT_SAMPLE_LIMITS = { values: 4e6, wideSeriesCount: 1000 };

const settings = {
  variance: {
    kind: 'number',
    name: 'Variance kept, in percent',
    about: 'Components are kept until they hold this much.',
    default: 95,
    min: 1,
    max: 100,
  },
  components: {
    kind: 'integer',
    name: 'Components',
    about: 'How many to keep, in place of a share of the variance.',
    default: undefined,
    min: 1,
    max: Infinity,
  },
  columns: {
    kind: 'choice',
    name: 'Columns of a feature table',
    about: 'Whether they are scaled from 0 to 1 first.',
    default: 'scaled',
    options: ['scaled', 'raw'],
  },
} as const satisfies Schema;

export const pca: Representation<typeof settings, { layout: RowLayout } & Projection> = {
  id: 'pca',
  name: 'Principal components',
  about: 'Keeps the main ways in which the series vary, and drops the rest as noise.',
  settings,
  unordered: true,
  invertible: true,
  cost(pool) {
    const { count, width, channels } = pool;
    return {
      seconds: 2e-10 * Math.min(width, FIT_SAMPLE_LIMITS.wideSeriesCount, count) * (width * (count + 5000)),
      width: Math.min(width, count),
      channels,
      // Fitting and projecting each load the pool, and centre a copy of it.
      bytes: 3 * estimateLayoutBytes(pool),
    };
  },
  fit(pool, { variance, components, columns }) {
    const layout = fitRowLayout(pool, columns === 'scaled' ? getRangeUnit : undefined);
    const points = applyRowLayout(pool, layout);
    const count =
      points.width > FIT_SAMPLE_LIMITS.wideSeriesCount
        ? FIT_SAMPLE_LIMITS.wideSeriesCount
        : FIT_SAMPLE_LIMITS.values / points.width;
    const {
      centre,
      axes,
      shares: varianceFractions,
    } = computePrincipalAxes(gatherPoints(points, getEvenlySpacedRows(points, Math.floor(count))));
    let componentCount = 0;
    for (let explainedFraction = 0; componentCount < varianceFractions.length && explainedFraction < variance / 100; )
      explainedFraction += varianceFractions[componentCount++];
    return { state: { layout, centre, axes: getRowRange(axes, 0, components ?? componentCount) } };
  },
  transform: (series, state) => ({
    ...projectPoints(applyRowLayout(series, state.layout), state),
    table: Boolean(series.features),
  }),
};
