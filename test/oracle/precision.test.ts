import { describe, expect, test } from 'vitest';
import { ignoreProgress } from '../../src/common/parallel.ts';
import { seriesFromRows } from '../../src/data/series/from-rows.ts';
import { Engine } from '../../src/engine/engine.ts';
import { runLloyd } from '../../src/numerics/clustering/kmeans.ts';
import { cutTree } from '../../src/numerics/clustering/tree.ts';
import { buildWardTree } from '../../src/numerics/clustering/ward.ts';
import { canonicalizeClusters, createSpace, sortNumbers } from '../support/pools.ts';
import { precision } from './answers.json';

describe.each(precision)('$name', (reference) => {
  const engine = new Engine(seriesFromRows(reference.pool));
  const labels = reference.labeled.map((row, i) => ({ id: String(row + 1), label: String(reference.classes[i]) }));

  /** The classes of the pool, then of the unseen series. */
  async function classify(options) {
    const predictions = [
      await engine.predict({ ...options, labels }),
      await engine.predict({ ...options, labels, apply: seriesFromRows(reference.unseen) }),
    ];
    return predictions.flatMap(({ classes, classOf }) =>
      Array.from(classOf, (classIndex) => Number(classes[classIndex])),
    );
  }

  test("Ward's heights, clusters and picks are SciPy's", async () => {
    const tree = await buildWardTree(createSpace(reference.pool), ignoreProgress);
    for (const [i, height] of reference.wardHeights.entries()) expect(tree.heights[i] / height).toBeCloseTo(1, 8);
    for (const [count, clusters] of Object.entries(reference.wardClusters)) {
      expect(canonicalizeClusters(cutTree(tree, Number(count)))).toEqual(canonicalizeClusters(clusters));
      const { items } = await engine.select({ selector: 'ward', representation: 'raw', budget: count });
      expect(sortNumbers(items)).toEqual(reference.wardPicks[count]);
    }
  });

  if (reference.shapePicks) {
    test("Ward on shapes picks as SciPy's does on z-scores", async () => {
      const { items } = await engine.select({ selector: 'ward', representation: 'shape', budget: 7 });
      expect(sortNumbers(items)).toEqual(reference.shapePicks);
    });
  }

  if (reference.lloyd) {
    test("k-means ends in scikit-learn's clusters from the same start", async () => {
      const { clusterOf } = await runLloyd(
        createSpace(reference.pool),
        Int32Array.from(reference.labeled),
        new Int32Array(),
        ignoreProgress,
      );
      expect([...clusterOf]).toEqual(reference.lloyd);
    });
  }

  test("1NN gives scikit-learn's classes", async () => {
    expect(await classify({ model: '1nn', representation: 'raw' })).toEqual(reference.nearestClass);
  });

  test.each(Object.keys(reference.selfTraining))(
    'self-training with S = %s equals a refit at every step',
    async (step) => {
      const options = { model: 'self-training', representation: 'raw', settings: { step } };
      expect(await classify(options)).toEqual(reference.selfTraining[step]);
    },
  );
});
