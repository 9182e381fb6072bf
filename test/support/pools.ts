import * as fc from 'fast-check';
import { currentThreadExecutor } from '../../src/common/parallel.ts';
import { EUCLIDEAN } from '../../src/numerics/distances/index.ts';
import { Space } from '../../src/numerics/neighbors/space.ts';
import { Random } from '../../src/numerics/random.ts';

export const createPoints = (rows) => ({
  count: rows.length,
  width: rows[0].length,
  channels: 1,
  values: Float64Array.from(rows.flat()),
});

export const createSpace = (rows, distance = EUCLIDEAN) =>
  new Space(createPoints(rows), distance, currentThreadExecutor);

export const computeSquaredDistance = (a, b) => a.reduce((total, value, index) => total + (value - b[index]) ** 2, 0);

export const sortNumbers = (numbers) => [...numbers].sort((a, b) => a - b);

/** Renumbers clusters by their first member, so that equal partitions are equal arrays. */
export function canonicalizeClusters(clusterOf) {
  const seen = [...new Set(clusterOf)];
  return Array.from(clusterOf, (cluster) => seen.indexOf(cluster));
}

export function generateRandomWalks(count, length, seed = 1) {
  const random = new Random(seed);
  return Array.from({ length: count }, () => {
    let level = 0;
    return Array.from({ length }, () => {
      level += random.drawNormal();
      return level;
    });
  });
}

/** Pools that stress bounds and ties: extreme scales, large offsets, outliers, duplicates and quantized values. */
export const edgeCasePools = fc
  .record({
    seed: fc.nat(),
    count: fc.integer({ min: 2, max: 70 }),
    length: fc.integer({ min: 1, max: 35 }),
    scale: fc.constantFrom(1, 1e-2, 1e-40, 1e40),
    offsets: fc.constantFrom([0], [1e7], [0, 1e7], [0, 0, 0, 0, 0, 0, 1e25]),
    coarse: fc.boolean(),
    copies: fc.boolean(),
  })
  .map(({ seed, count, length, scale, offsets, coarse, copies }) => {
    const rows = generateRandomWalks(count, length, seed).map((row, i) =>
      row.map((value) => scale * ((coarse ? Math.round(value) : value) + offsets[i % offsets.length])),
    );
    return copies ? rows.map((_, i) => rows[i % Math.ceil(count / 3)]) : rows;
  });
