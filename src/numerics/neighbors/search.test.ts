import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  computeSquaredDistance,
  createPoints,
  createSpace,
  edgeCasePools,
  generateRandomWalks,
} from '../../../test/support/pools.ts';
import { EUCLIDEAN } from '../distances/index.ts';
import { chooseSketchSegmentLength } from '../distances/segments.ts';
import { LowerBoundFilter } from './lower-bound-filter.ts';

/** All rows in ascending order of distance from `query`. The lower index breaks ties. */
function rankByDistance(space, query) {
  return [...space.allRows]
    .map((row) => ({ row, squared: space.metric.computeSquaredDistance(query, row) }))
    .sort((a, b) => a.squared - b.squared || a.row - b.row);
}

test('an exact distance is the float64 sum, and no bound is above it', async () => {
  await fc.assert(
    fc.property(edgeCasePools, (rows) => {
      const { metric, allRows: all } = createSpace(rows);
      const boundFilter = new LowerBoundFilter(metric, all);
      boundFilter.forEachQuery(all, (query) => {
        const exact = rows.map((row) => computeSquaredDistance(rows[query], row));
        expect(
          exact.every((value, row) => Math.abs(metric.computeSquaredDistance(query, row) - value) <= 1e-13 * value),
        ).toBe(true);
        expect(exact.every((value, row) => boundFilter.bounds[row] <= value * metric.boundScale)).toBe(true);
      });
    }),
  );
});

test('bounds are within 1% of the distance, also on a large offset', () => {
  const { metric, allRows: all } = createSpace(
    generateRandomWalks(40, 256).map((row) => row.map((value) => 101325 + value / 100)),
  );
  const boundFilter = new LowerBoundFilter(metric, all);
  boundFilter.forEachQuery([0], () => {
    for (const row of all.slice(1))
      expect(boundFilter.bounds[row]).toBeGreaterThan(0.99 * metric.computeSquaredDistance(0, row) * metric.boundScale);
  });
});

const DISTANCES = [EUCLIDEAN, ...[0, 15, 100].map((warp) => ({ id: 'dtw', settings: { warp } }))];

test.each(DISTANCES)('neighbours under $id $settings are those of a full sort, ties included', async (distance) => {
  await fc.assert(
    fc.property(edgeCasePools, fc.integer({ min: 1, max: 9 }), async (rows, k) => {
      const { columns } = await createSpace(rows, distance).findNeighbors(k);
      const space = createSpace(rows, distance);
      const expected = rows.flatMap((_, query) => {
        const others = rankByDistance(space, query).filter(({ row }) => row !== query);
        return Array.from({ length: k }, (_, rank) => others[rank]?.row ?? -1);
      });
      expect([...columns]).toEqual(expected);
    }),
    { numRuns: 200 },
  );
});

test('a search by groups finds the nearest of each, for rows from outside the pool too', async () => {
  await fc.assert(
    fc.property(edgeCasePools, async (rows) => {
      const space = createSpace(rows);
      const groups = space.allRows.map((row) => row % 3);
      const { columns } = await space.findNearest({
        queries: createPoints(rows),
        references: space.allRows,
        k: 2,
        groups,
      });
      const expected = rows.flatMap((_, query) => {
        const [first, ...rest] = rankByDistance(space, query);
        return [first.row, rest.find(({ row }) => groups[row] !== groups[first.row]).row];
      });
      expect([...columns]).toEqual(expected);
    }),
  );
});

test.each(DISTANCES)(
  'a range search under $id $settings finds all within the limit, the limit included',
  async (distance) => {
    await fc.assert(
      fc.property(edgeCasePools, async (rows) => {
        const space = createSpace(rows, distance);
        const exact = rows.map((_, query) => rows.map((_, row) => space.metric.computeSquaredDistance(query, row)));
        const actual = [];
        const limits = Float64Array.from(exact, ([toFirst]) => toFirst);
        await createSpace(rows, distance).findWithinLimits(
          { queries: space.allRows, limits },
          (lists) => actual.push(...lists.rows),
          () => {},
        );
        expect(actual).toEqual(exact.flatMap((toAll) => [...space.allRows].filter((row) => toAll[row] <= toAll[0])));
      }),
    );
  },
);

test.each([37, 256])('is exact where smooth rows of %i values are bounded by the sums of segments', async (width) => {
  const rows = generateRandomWalks(700, width).map((row, i) => row.map((value) => value + 1e6 + (i % 50 ? 0 : 1e3)));
  expect(
    chooseSketchSegmentLength(createPoints(rows), (sketchWidth, exactFraction) => sketchWidth + 100 * exactFraction),
  ).toBeGreaterThan(1);
  const { columns } = await createSpace(rows).findNeighbors(3);
  for (let row = 0; row < rows.length; row += 7) {
    const squaredDistances = rows.map((other) => computeSquaredDistance(rows[row], other));
    expect([...columns.subarray(3 * row, 3 * row + 3)]).toEqual(
      [...squaredDistances.keys()].sort((a, b) => squaredDistances[a] - squaredDistances[b]).slice(1, 4),
    );
  }
});
