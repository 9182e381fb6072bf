import { expect, test } from 'vitest';
import { createPoints, generateRandomWalks } from '../../../test/support/pools.ts';
import { seriesFromRows } from '../../data/series/from-rows.ts';
import { Engine } from '../../engine/engine.ts';
import { computeRowDots, getRowRange, multiplyMatrices } from '../linear/matrix.ts';
import { computeRightSingularVectors, computeSingularValues } from '../linear/singular.ts';
import { gatherPoints } from '../points.ts';
import { Random } from '../random.ts';
import { computeKernelMatrix } from './kernel.ts';
import { computeLowRankObjective, learnTransform } from './low-rank.ts';
import { trainMachines } from './machines.ts';

const createNoiseRows = (rows, columns, random) =>
  Array.from({ length: rows }, () => Array.from({ length: columns }, () => random.drawNormal()));

test.each([1, 2, 3])(
  'on classes from separate subspaces, P lowers the objective and widens their angles: seed %i',
  (seed) => {
    const random = new Random(seed);
    const shared = createNoiseRows(2, 12, random);
    // Three perturbations of a common plane, so the initial angles between them are small.
    const classPoints = [0, 1, 2].map(() => {
      const plane = createNoiseRows(2, 12, random).map((row, i) =>
        row.map((value, index) => 0.1 * value + 0.3 * shared[i][index]),
      );
      return [...multiplyMatrices(createPoints(createNoiseRows(20, 2, random)), createPoints(plane)).values];
    });
    const items = { count: 60, width: 12, channels: 1, values: Float64Array.from(classPoints.flat()) };
    const classes = [0, 1, 2].map((classIndex) => [...Array(20).keys()].map((row) => 20 * classIndex + row));
    const transform = learnTransform(items, classes, { delta: 0.01, eta: 0.02, epsilon: 0.1, passes: 1, steps: 10 });
    const transformed = computeRowDots(items, transform);

    const computeMinAngles = (points) => {
      const bases = classes.map((members) =>
        getRowRange(computeRightSingularVectors(gatherPoints(points, members)).vectors, 0, 2),
      );
      return bases.map((basis, i) => Math.acos(computeSingularValues(computeRowDots(basis, bases[(i + 1) % 3]))[0]));
    };
    expect(computeSingularValues(transform)[0]).toBeCloseTo(1, 10);
    expect(computeLowRankObjective(transformed, classes)).toBeLessThan(computeLowRankObjective(items, classes) / 2);
    for (const [pair, angle] of computeMinAngles(transformed).entries())
      expect(angle).toBeGreaterThan(1.5 * computeMinAngles(items)[pair]);
  },
);

test('a warm start takes fewer steps than a cold one', () => {
  const rows = generateRandomWalks(205, 8);
  const classOf = Int32Array.from(rows, (row) => Number(row[3] * row[7] > 1));
  const gram = computeKernelMatrix(
    { centre: new Float64Array(8), gamma: 0.05 },
    createPoints(rows),
    createPoints(rows),
  );
  const penalty = { c: 10, balanced: false };
  const previousMachines = trainMachines(gram, classOf.subarray(0, 200), penalty);
  expect(trainMachines(gram, classOf, penalty, previousMachines)[0].steps).toBeLessThan(
    trainMachines(gram, classOf, penalty)[0].steps,
  );
});

test('the grid search finds a gamma that the default misses', async () => {
  const rows = Array.from({ length: 400 }, (_, index) => [index]);
  const getStripeLabel = (item) => String(Math.floor(item / 40) % 2);
  const labels = [...rows.keys()]
    .filter((item) => item % 3 === 0)
    .map((item) => ({ id: String(item + 1), label: getStripeLabel(item) }));
  const countErrors = async (tune) => {
    const { classes, classOf } = await new Engine(seriesFromRows(rows)).predict({
      model: 'svm',
      representation: 'raw',
      labels,
      settings: { tune },
    });
    return classOf.filter((classIndex, item) => classes[classIndex] !== getStripeLabel(item)).length;
  };
  expect(await countErrors('grid')).toBeLessThan(20);
  expect(await countErrors('none')).toBeGreaterThan(60);
});
