import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  canonicalizeClusters,
  computeSquaredDistance,
  createSpace,
  edgeCasePools,
  generateRandomWalks,
} from '../../../test/support/pools.ts';
import { ignoreProgress } from '../../common/parallel.ts';
import { cutTree } from './tree.ts';
import { buildWardTree } from './ward.ts';

/** The textbook algorithm: merges the minimum-cost pair, with Lance-Williams updates. */
function runReferenceWard(rows) {
  const squared = rows.map((a) => rows.map((b) => computeSquaredDistance(a, b)));
  const sizes = rows.map(() => 1);
  let clusterOf = rows.map((_, row) => row);
  const steps = [];
  for (let active = [...clusterOf]; active.length > 1; ) {
    let [a, b] = active;
    for (const i of active) for (const j of active) if (i < j && squared[i][j] < squared[a][b]) [a, b] = [i, j];
    active = active.filter((cluster) => cluster !== b);
    for (const x of active.filter((cluster) => cluster !== a)) {
      const weightedSum =
        (sizes[a] + sizes[x]) * squared[a][x] + (sizes[b] + sizes[x]) * squared[b][x] - sizes[x] * squared[a][b];
      squared[a][x] = squared[x][a] = weightedSum / (sizes[a] + sizes[b] + sizes[x]);
    }
    sizes[a] += sizes[b];
    clusterOf = clusterOf.map((cluster) => (cluster === b ? a : cluster));
    steps.unshift({ height: Math.sqrt(squared[a][b]), clusterOf });
  }
  return steps;
}

test('every cut is that of the textbook algorithm', async () => {
  const shapes = fc.tuple(fc.integer({ min: 2, max: 160 }), fc.integer({ min: 1, max: 40 }), fc.nat(), fc.boolean());
  await fc.assert(
    fc.property(shapes, async ([count, length, seed, isNoise]) => {
      const rows = generateRandomWalks(count, length, seed).map((row) =>
        isNoise ? row.map((value, index) => value - (row[index - 1] ?? 0)) : row,
      );
      const tree = await buildWardTree(createSpace(rows), ignoreProgress);
      const steps = runReferenceWard(rows);
      expect(steps.every(({ height }, i) => Math.abs(tree.heights[i] - height) <= 1e-9 * height)).toBe(true);
      expect(steps.map((_, i) => canonicalizeClusters(cutTree(tree, i + 1)).join())).toEqual(
        steps.map((step) => canonicalizeClusters(step.clusterOf).join()),
      );
    }),
    { numRuns: 30 },
  );
});

test('with ties and duplicates, the tree contains each row once and its heights are non-increasing', async () => {
  await fc.assert(
    fc.property(edgeCasePools, async (rows) => {
      const { order, breaks, heights } = await buildWardTree(createSpace(rows), ignoreProgress);
      expect(new Set(order).size).toBe(rows.length);
      expect(new Set(breaks).size).toBe(rows.length - 1);
      expect(heights.every((height, i) => height >= (heights[i + 1] ?? 0))).toBe(true);
    }),
    { numRuns: 300 },
  );
});
