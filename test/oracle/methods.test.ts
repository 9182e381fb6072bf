import { describe, expect, test } from 'vitest';
import { currentThreadExecutor, ignoreProgress } from '../../src/common/parallel.ts';
import { alignSeries } from '../../src/data/series/align.ts';
import { seriesFromRows } from '../../src/data/series/from-rows.ts';
import { Engine } from '../../src/engine/engine.ts';
import { rankMethods } from '../../src/methods/evaluation/friedman.ts';
import { computeSum, groupIndices } from '../../src/numerics/arrays.ts';
import { computeDensityPeaks } from '../../src/numerics/clustering/density.ts';
import { runAlternatingMedoids, runFasterPam } from '../../src/numerics/clustering/medoids.ts';
import { fitMixture } from '../../src/numerics/clustering/mixture.ts';
import { computeBetweenness } from '../../src/numerics/graphs/betweenness.ts';
import { buildGraph, computeDegrees } from '../../src/numerics/graphs/graph.ts';
import { computePageRanks } from '../../src/numerics/graphs/pagerank.ts';
import { Space } from '../../src/numerics/neighbors/space.ts';
import { expectClose } from '../support/close.ts';
import { createSpace, sortNumbers } from '../support/pools.ts';
import { distances, friedman, scikitLearn } from './answers.json';

describe.each(distances)('under $name', (reference) => {
  const series = seriesFromRows(reference.pool);
  const space = new Space(alignSeries(series, reference.pool[0][0].length), reference.distance, currentThreadExecutor);
  const engine = new Engine(series);
  const createPipeline = (settings = {}) => ({
    representation: 'raw',
    distance: reference.distance.id,
    settings: { ...reference.distance.settings, ...settings },
  });
  const labels = reference.labeled.map((row, i) => ({ id: String(row + 1), label: String(reference.classes[i]) }));

  async function classify(model, settings) {
    const options = { ...createPipeline(settings), model, labels };
    const [poolPrediction, unseen] = [
      await engine.predict(options),
      await engine.predict({ ...options, apply: seriesFromRows(reference.unseen) }),
    ];
    return { classes: [...poolPrediction.classOf, ...unseen.classOf], unseenShares: unseen.confidence };
  }

  test('distances and 1NN', async () => {
    expectClose(
      Array.from(space.allRows, (row) => Math.sqrt(space.metric.computeSquaredDistance(0, row))),
      reference.fromFirst,
      1e-8,
    );
    expect((await classify('1nn')).classes).toEqual(reference.nearestClass);
  });

  test('farthest-first from the most central series', async () => {
    for (const budget of [1, 7, 30]) {
      const { items } = await engine.select({
        ...createPipeline({ start: 'central' }),
        selector: 'farthest-first',
        budget,
      });
      expect(sortNumbers(items)).toEqual(sortNumbers(reference.farthestFirst.slice(0, budget)));
    }
  });

  test.each(Object.entries({ alternate: runAlternatingMedoids, swap: runFasterPam }))(
    'k-medoids by %s, from the same start',
    async (name, improve) => {
      const medoids = Int32Array.from(reference.labeled);
      await improve({
        space,
        medoids,
        free: medoids.length,
        open: new Uint8Array(space.size).fill(1),
        progress: ignoreProgress,
      });
      expect(sortNumbers(medoids)).toEqual(sortNumbers(reference[name]));
    },
  );

  test('density peaks', async () => {
    const { density, separation } = await computeDensityPeaks(space, undefined, ignoreProgress);
    expect([...density]).toEqual(reference.densityPeaks.density);
    expectClose(separation, reference.densityPeaks.separation);
  });

  describe.each(reference.graphs)('on the graph $settings', (expected) => {
    test("centralities are networkx's, and the selectors take the highest", async () => {
      const graph = await buildGraph(space, expected.settings, ignoreProgress);
      const ranks = computePageRanks(graph, 0.85);
      expectClose(computeDegrees(graph), expected.degree);
      expectClose(
        ranks.map((rank) => rank / computeSum(ranks)),
        expected.pagerank,
      );
      expectClose(
        await computeBetweenness(graph, expected.settings.weighted === 'yes', currentThreadExecutor, ignoreProgress),
        expected.betweenness,
        1e-5,
      );
      for (const selector of ['degree', 'pagerank', 'betweenness']) {
        const { items } = await engine.select({ ...createPipeline(expected.settings), selector, budget: 5 });
        expect(sortNumbers(items.map((item) => expected[selector][item]))).toEqual(
          sortNumbers(expected[selector]).slice(-5),
        );
      }
    });

    test.each([
      ['gfhf', {}],
      ['llgc', { alpha: 0.7 }],
    ])('%s and Equation 8 equal a direct solution', async (model, modelSettings) => {
      const { classes, unseenShares } = await classify(model, { ...expected.settings, ...modelSettings });
      expect(classes).toEqual(expected[model].classes);
      expectClose(unseenShares, expected[model].unseenShares, 1e-5);
    });
  });
});

test("the Gaussian mixture has scikit-learn's likelihood and clusters, from the same start", () => {
  const { clusterOf, logLikelihood } = fitMixture(
    createSpace(scikitLearn.pool),
    groupIndices(scikitLearn.start),
    0.01,
    ignoreProgress,
  );
  expect(logLikelihood).toBeCloseTo(scikitLearn.logLikelihood, 8);
  expect([...clusterOf]).toEqual(scikitLearn.clusters);
});

test.each([
  ['gfhf', {}],
  ['llgc', { alpha: 0.7 }],
])("%s gives scikit-learn's scores on the full graph", async (model, modelSettings) => {
  const { pool, classOf } = scikitLearn;
  const labels = classOf.flatMap((label, row) => (label < 0 ? [] : { id: String(row + 1), label: String(label) }));
  const { confidence } = await new Engine(seriesFromRows(pool)).predict({
    model,
    representation: 'raw',
    labels,
    settings: { graph: 'full', sigma: 0.8, ...modelSettings },
  });
  const isPredicted = (_, row) => classOf[row] < 0;
  expectClose(confidence.filter(isPredicted), scikitLearn[model].filter(isPredicted), 1e-5);
});

test.each(friedman)(
  "the Friedman test and Nemenyi's critical difference are SciPy's, ties included: %#",
  ({ scores, ...expected }) => {
    const { meanRanks, statistic, p, criticalDifference } = rankMethods(scores);
    expectClose(meanRanks, expected.meanRanks);
    expectClose(
      [statistic, p, criticalDifference],
      [expected.statistic, expected.p, expected.criticalDifference],
      1e-4,
    );
  },
);
