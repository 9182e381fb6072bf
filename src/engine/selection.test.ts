import { expect, test } from 'vitest';
import { createSpace, generateRandomWalks, sortNumbers } from '../../test/support/pools.ts';
import { seriesFromRows } from '../data/series/from-rows.ts';
import { cutTree } from '../numerics/clustering/tree.ts';
import { buildWardTree } from '../numerics/clustering/ward.ts';
import { Engine } from './engine.ts';
import { checkFeasible } from './forecast.ts';

const RAW = { representation: 'raw' };

test.each(['ward', 'kmeans', 'kmedoids', 'gmm'])(
  '%s with borders takes each centre and its farthest members',
  async (selector) => {
    const group = [-5, -2, -1, 0, 1, 2, 3, 2.5, -0.5];
    const engine = new Engine(
      seriesFromRows([...group, ...group.map((value) => value + 1000)].map((value) => [value])),
    );
    const { items } = await engine.select({ ...RAW, selector, budget: 6, settings: { be: 2 } });
    expect(sortNumbers(items)).toEqual([0, 3, 6, 9, 12, 15]);
  },
);

test('a small cluster does not shorten the batch: the large one gives more', async () => {
  const engine = new Engine(seriesFromRows([[1000], [-9], [-1], [0], [1], [2], [7]]));
  expect(
    sortNumbers((await engine.select({ ...RAW, selector: 'ward', budget: 4, settings: { be: 1 } })).items),
  ).toEqual([0, 1, 3, 6]);
});

test('the dendrogram is cut through as many branches as there are picks, one from each', async () => {
  const rows = generateRandomWalks(200, 10);
  const engine = new Engine(seriesFromRows(rows));
  const options = { ...RAW, selector: 'ward', budget: 17 };
  const { links, cutHeight } = (await engine.explain(options)).reason;
  expect(
    links.flatMap(({ height, children }) => children.filter(([, below]) => below < cutHeight && cutHeight < height)),
  ).toHaveLength(17);
  const clusterOf = cutTree(await buildWardTree(createSpace(rows), () => {}), 17);
  expect(new Set((await engine.select(options)).items.map((item) => clusterOf[item])).size).toBe(17);
});

test('the decision graph marks the batch, and coverage reaches 1 with every series picked', async () => {
  const engine = new Engine(seriesFromRows(generateRandomWalks(30, 10)));
  const options = { ...RAW, selector: 'density-peaks', budget: 6, seed: 2 };
  const { reason, coverage } = await engine.explain(options);
  expect(sortNumbers(reason.picks)).toEqual(sortNumbers((await engine.select(options)).items));
  expect(coverage.map((point) => point.coverage)).toEqual(sortNumbers(coverage.map((point) => point.coverage)));
  expect(coverage.at(-1)).toEqual({ budget: 30, coverage: 1 });
});

test.each([
  [
    'selector',
    { selector: 'degree', settings: { graph: 'full' } },
    10_000,
    /GB of memory.*degree with its default settings/,
  ],
  [
    'selector',
    { selector: 'kmedoids', distance: 'dtw', settings: { search: 'swap' } },
    50_000,
    /would take about \d+ hours.*kmedoids with its default/,
  ],
  ['selector', { selector: 'betweenness' }, 500_000, /not started.*auto would take about/],
  ['model', { model: 'self-training' }, 2_000_000, /not started.*model auto would take/],
])('a %s that cannot finish says so, and names one that can: %o', (step, pipeline, count, message) => {
  const job = { pool: { count, width: 256, channels: 1 }, labels: 100 };
  expect(() => checkFeasible(step, { ...RAW, ...pipeline }, job)).toThrow(message);
});
