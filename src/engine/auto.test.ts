import { describe, expect, test } from 'vitest';
import { expectClose } from '../../test/support/close.ts';
import { createPoints, generateRandomWalks } from '../../test/support/pools.ts';
import { generateDemoDataset } from '../data/demos/demo.ts';
import { heartbeats } from '../data/demos/heartbeats.ts';
import { toFeatureTable } from '../data/series/features.ts';
import { seriesFromRows } from '../data/series/from-rows.ts';
import {
  Convolver,
  drawKernelBank,
  HYDRA_FEATURES_PER_SCALE,
  PPV_FEATURES_PER_SCALE,
} from '../methods/features/convolutions.ts';
import { QuantileExtractor } from '../methods/features/quantiles.ts';
import { computeMean } from '../numerics/arrays.ts';
import { invertCholeskyFactor } from '../numerics/linear/cholesky.ts';
import {
  addToDiagonal,
  computeColumnDots,
  computeRowDots,
  createIdentityMatrix,
  multiplyMatrices,
} from '../numerics/linear/matrix.ts';
import { Random } from '../numerics/random.ts';
import { Engine } from './engine.ts';

describe('the features equal their formulas', () => {
  test.each([
    [3, 1],
    [37, 1],
    [50, 4],
  ])('convolutions of %i samples with a gap of %i', (length, gap) => {
    const scale = { values: Float64Array.from(generateRandomWalks(1, length)[0]), gap };
    const bank = drawKernelBank(
      0,
      () => ({ values: Float64Array.from(generateRandomWalks(1, length, 2)[0]), gap }),
      new Random(1),
    );
    const row = new Float64Array(HYDRA_FEATURES_PER_SCALE + PPV_FEATURES_PER_SCALE);
    new Convolver([bank], length).writeFeatures(scale, 0, row, 0, HYDRA_FEATURES_PER_SCALE);

    const getClampedSample = (index) => scale.values[Math.max(0, Math.min(length - 1, index))];
    const convolve = (weights, sample) =>
      Array.from(scale.values, (_, index) =>
        weights.reduce((total, weight, tap) => total + weight * sample(index + (tap - 4) * gap), 0),
      );
    const computeTallies = (set, sample, windows) => {
      const responses = Array.from({ length: 32 }, (_, kernel) =>
        convolve([...bank.weights.subarray(9 * (32 * set + kernel)).subarray(0, 9)], sample),
      );
      return responses.flatMap((response, kernel) => {
        const getGroupResponses = (index) =>
          responses.slice(kernel & ~7, (kernel & ~7) + 8).map((other) => other[index]);
        const votes = [
          response.map((value, index) => (value === Math.max(...getGroupResponses(index)) ? value : 0)),
          response.map((value, index) => Number(value === Math.min(...getGroupResponses(index)))),
        ];
        return votes.flatMap((kernelVotes) =>
          windows.map((window) =>
            Math.sqrt(
              Math.max(
                0,
                kernelVotes.reduce((total, vote, index) => total + vote * window(index / (length - 1)), 0),
              ),
            ),
          ),
        );
      });
    };
    const tallies = [
      ...computeTallies(0, (index) => scale.values[index] ?? 0, [() => 1]),
      ...computeTallies(1, getClampedSample, [(position) => position, (position) => 1 - position]),
    ];
    expectClose(row.subarray(0, HYDRA_FEATURES_PER_SCALE), tallies, 2e-3, 1);

    const masks = [...Array(512).keys()]
      .reverse()
      .map((bits) => [...bits.toString(2).padStart(9, '0')].map((bit) => 3 * bit - 1));
    const kernels = masks.filter((weights) => weights.reduce((a, b) => a + b) === 0);
    const positiveFractions = kernels.flatMap((weights, kernel) =>
      [0, 1].map((biasIndex) =>
        computeMean(
          convolve(weights, getClampedSample).map((value) => Number(value > bank.biases[2 * kernel + biasIndex])),
        ),
      ),
    );
    expectClose(row.subarray(HYDRA_FEATURES_PER_SCALE), positiveFractions, 1e-6, 1);
  });

  test('quantiles of the whole, its halves and the half between them', () => {
    const [values] = generateRandomWalks(1, 34);
    const quantiler = new QuantileExtractor(34);
    const row = new Float64Array(quantiler.count);
    quantiler.writeQuantiles(Float64Array.from(values), row, 0);
    const computeQuantiles = (from, to, ranks) =>
      ranks.map(
        (rank, i) => values.slice(from, to).sort((a, b) => a - b)[rank] - (i % 2) * computeMean(values.slice(from, to)),
      );
    const expected = [
      computeQuantiles(0, 34, [0, 8, 17, 25, 33]),
      ...[0, 17, 8].map((from) => computeQuantiles(from, from + 17, [0, 8, 16])),
    ].flat();
    expectClose(row.subarray(0, expected.length), expected, 1e-12, 1);
  });

  test('the inverse Cholesky factor inverts', () => {
    const factor = createPoints(generateRandomWalks(23, 9));
    const matrix = addToDiagonal(computeRowDots(factor, factor), 0.1);
    const inverse = invertCholeskyFactor(matrix);
    expectClose(
      multiplyMatrices(computeColumnDots(inverse, inverse), matrix).values,
      [...createIdentityMatrix(23).values],
      1e-9,
      1,
    );
  });
});

/** Noisy series with a bump at a random position. Item `i` is of class `i % 3`. */
function generateBumps(count, seed, transform = (values) => values) {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, item) => {
    const center = random.drawUniform(12, 52);
    const values = Array.from(
      { length: 64 },
      (_, index) => 2 * Math.exp(-(((index - center) / 3) ** 2)) + random.drawNormal(0, 0.2),
    );
    return transform(values, item % 3, random, center);
  });
}

async function measureAccuracy(generateRows, pipeline = {}, budget = 12) {
  const engine = new Engine(seriesFromRows(generateRows(120, 1)));
  const { items } = await engine.select({ ...pipeline, budget });
  const labels = items.map((item) => ({ id: String(item + 1), label: String(item % 3) }));
  const { classes, classOf } = await engine.predict({
    ...pipeline,
    labels,
    apply: seriesFromRows(generateRows(90, 2)),
  });
  return computeMean(Array.from(classOf, (classIndex, item) => Number(classes[classIndex] === String(item % 3))));
}

const applyClassShape = (values, classIndex, _, center) =>
  values.map((value, index) =>
    classIndex === 1 ? -value : classIndex === 2 ? value * Math.cos(1.5 * (index - center)) : value,
  );

const CLASS_TRANSFORMS = {
  'shape, at any place': applyClassShape,
  'level alone': (values, classIndex) => values.map((value) => value + classIndex),
  'level alone, on a barometer': (values, classIndex) => values.map((value) => 101325 + (value + classIndex) / 100),
  'size alone': (values, classIndex) => values.map((value) => value * 1.6 ** classIndex),
  'duration alone': (_, classIndex, random) =>
    Array.from({ length: 40 + 25 * classIndex + random.drawInteger(4) }, (__, index) =>
      index ? random.drawNormal() : 0,
    ),
  'shape, whatever the level and size': (values, classIndex, random, center) => {
    const [level, size] = [random.drawNormal(0, 5), Math.exp(random.drawNormal())];
    return applyClassShape(values, classIndex, random, center).map((value) => level + size * value);
  },
  'shape, in the second channel': (values, classIndex, random, center) => [
    values.map(() => random.drawNormal(0, 100)),
    applyClassShape(values, classIndex, random, center),
  ],
  'shape, with gaps': (values, classIndex, random, center) =>
    applyClassShape(values, classIndex, random, center).map((value) => (random.drawUniform() < 0.1 ? null : value)),
};

test.each(Object.entries(CLASS_TRANSFORMS))('Auto separates classes that differ in %s', async (_, transform) => {
  expect(await measureAccuracy((count, seed) => generateBumps(count, seed, transform))).toBeGreaterThan(0.9);
});

test.each([120, 15])('a fill value in one series of %i does not stop Auto from separating by level', async (period) => {
  expect(
    await measureAccuracy((count, seed) =>
      generateBumps(count, seed, CLASS_TRANSFORMS['level alone']).map((row, item) =>
        item % period === 7 ? row.with(9, 9.97e36) : row,
      ),
    ),
  ).toBeGreaterThan(0.9);
});

test('where shape determines the class, a correlated amplitude does not mislead after a change of gain', async () => {
  const waves = [Math.sin, (angle) => Math.sign(Math.sin(angle)), (angle) => ((angle / Math.PI) % 2) - 1];
  // The seed is also the gain, so the unseen series are twice as large.
  const generateRows = (count, seed) =>
    generateBumps(count, seed, (values, classIndex, random, center) =>
      values.map((_, index) => seed * (waves[classIndex](0.3 * index + center) + random.drawNormal(0, 0.15))),
    );
  expect(await measureAccuracy(generateRows)).toBeGreaterThan(0.9);
});

describe('on a feature table', () => {
  const createTable = (rows) =>
    toFeatureTable(seriesFromRows(rows), { names: rows[0].map((_, index) => `${index}`), sparse: false });

  test('fill values do not hide the column that carries the class', async () => {
    const random = new Random(5);
    const rows = Array.from({ length: 150 }, (_, item) => [
      item % 50 ? 20 * (item % 3) + random.drawNormal(20, 2) : 9999,
      random.drawNormal(4e4, 1e4),
      random.drawUniform(),
    ]);
    const engine = new Engine(createTable(rows));
    const { items } = await engine.select({ budget: 15 });
    const labels = items.map((item) => ({ id: String(item + 1), label: String(item % 3) }));
    const { classes, classOf } = await engine.predict({ labels });
    expect(
      computeMean(Array.from(classOf, (classIndex, item) => Number(classes[classIndex] === String(item % 3)))),
    ).toBeGreaterThan(0.9);
  });

  test('a round selects no duplicates', async () => {
    const originals = generateRandomWalks(30, 4);
    const engine = new Engine(createTable(Array.from({ length: 300 }, (_, item) => originals[item % 30])));
    const labels = [0, 1, 2, 3].map((item) => ({ id: String(item + 1), label: String(item % 2) }));
    const { items } = await engine.select({ labels, budget: 20 });
    expect(new Set([0, 1, 2, 3, ...items.map((item) => item % 30)]).size).toBe(24);
  });
});

test('Auto beats the paper’s advice where features move in time', async () => {
  const generateRows = (count, seed) => generateBumps(count, seed, applyClassShape);
  expect(await measureAccuracy(generateRows)).toBeGreaterThan(
    0.05 + (await measureAccuracy(generateRows, { selector: 'ward', model: '1nn', representation: 'raw' })),
  );
});

test('a rare class keeps its series against a hundred labels of a common one', async () => {
  const rows = generateBumps(600, 3, applyClassShape).filter(
    (_, item) => item % 3 === 0 || (item % 3 === 2 && item < 30),
  );
  const isRare = (item) => item < 20 && item % 2 === 1;
  const labels = [...rows.keys()]
    .filter((item) => item === 1 || (item >= 20 && item < 120))
    .map((item) => ({ id: String(item + 1), label: isRare(item) ? 'rare' : 'common' }));
  const { classes, classOf } = await new Engine(seriesFromRows(rows)).predict({ labels });
  expect([...rows.keys()].filter((item) => classes[classOf[item]] === 'rare')).toEqual([...rows.keys()].filter(isRare));
});

test('a round selects no near-duplicates', async () => {
  const random = new Random(4);
  const originals = generateRandomWalks(30, 40);
  const rows = Array.from({ length: 300 }, (_, item) =>
    originals[item % 30].map((value) => value + random.drawNormal(0, 1e-4)),
  );
  const labels = [0, 1, 2, 3].map((item) => ({ id: String(item + 1), label: String(item % 2) }));
  const { items } = await new Engine(seriesFromRows(rows)).select({ labels, budget: 20 });
  expect(new Set([0, 1, 2, 3, ...items.map((item) => item % 30)]).size).toBe(24);
});

test('an unseen series gets the same prediction alone as in a batch', async () => {
  const engine = new Engine(seriesFromRows(generateBumps(60, 1, applyClassShape)));
  const labels = [0, 1, 2, 3].map((item) => ({ id: String(item + 1), label: String(item % 3) }));
  const unseen = generateBumps(70, 2, applyClassShape);
  const [batchPrediction, singlePrediction] = [
    await engine.predict({ labels, apply: seriesFromRows(unseen) }),
    await engine.predict({ labels, apply: seriesFromRows([unseen[66]]) }),
  ];
  expect(singlePrediction.confidence[0]).toBe(batchPrediction.confidence[66]);
});

test('stored features are used as they are, and not for another seed', async () => {
  const series = seriesFromRows(generateBumps(40, 1));
  const saved = [];
  const store = { load: async () => structuredClone(saved.at(-1)), save: (view) => saved.push(view) };
  const selectWithSeed = (seed) => new Engine(series, undefined, store).select({ budget: 5, seed });
  expect(await selectWithSeed(0)).toEqual(await selectWithSeed(0));
  expect(saved).toHaveLength(1);
  await selectWithSeed(1);
  expect(saved).toHaveLength(2);
});

test('a series of the pool gets the same prediction when it is passed as a new series', async () => {
  const engine = new Engine(seriesFromRows(generateBumps(80, 1, applyClassShape)));
  const labels = [0, 1, 2].map((item) => ({ id: String(item + 1), label: String(item) }));
  const [poolPrediction, appliedPrediction] = [
    await engine.predict({ labels }),
    await engine.predict({ labels, apply: engine.series }),
  ];
  expect(appliedPrediction.confidence.subarray(3)).toEqual(poolPrediction.confidence.subarray(3));
});

describe('a pool that is larger than the sample', () => {
  const { series, classes } = generateDemoDataset(heartbeats);
  const options = { sampleSize: 300 };

  test('is picked from and labeled whole, nearly as well, and says so', async () => {
    const engine = new Engine(series);
    const accuracies = [];
    for (const sizeOptions of [options, {}]) {
      const batch = await engine.select({ ...sizeOptions, budget: 60 });
      const labels = batch.items.map((item) => ({ id: series.ids[item], label: classes[item] }));
      const prediction = await engine.predict({ ...sizeOptions, labels });
      expect([new Set(batch.items).size, batch.standsFor.reduce((a, b) => a + b)]).toEqual([60, series.ids.length]);
      for (const { note = '' } of [batch, prediction])
        expect(note.includes('sample of 300')).toBe(sizeOptions === options);
      const next = await engine.select({
        ...sizeOptions,
        budget: 70,
        labels: labels.map(({ id }) => ({ id, label: 'one' })),
      });
      expect(next.items.filter((item) => !batch.items.includes(item))).toHaveLength(70);
      accuracies.push(
        computeMean(classes.map((name, item) => Number(name === prediction.classes[prediction.classOf[item]]))),
      );
    }
    expect(accuracies[0]).toBeGreaterThan(accuracies[1] - 0.04);
  });

  test('changes nothing for the named methods', async () => {
    const labels = [0, 50, 99, 700].map((item) => ({ id: series.ids[item], label: classes[item] }));
    for (const pipeline of [
      { selector: 'ward', model: '1nn' },
      { selector: 'random', model: 'svm' },
    ]) {
      const results = [options, {}].map(async (size) => {
        const [engine, allOptions] = [new Engine(series), { ...pipeline, ...size, representation: 'raw' }];
        return [await engine.select({ ...allOptions, budget: 20 }), await engine.predict({ ...allOptions, labels })];
      });
      expect(await results[0]).toEqual(await results[1]);
    }
  });
});
