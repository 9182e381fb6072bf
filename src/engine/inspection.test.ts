import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeSquaredDistance, edgeCasePools, generateRandomWalks, sortNumbers } from '../../test/support/pools.ts';
import { seriesFromRows } from '../data/series/from-rows.ts';
import { Engine } from './engine.ts';
import { findGroupMembers, mapOf, similarTo, suspectsOf } from './inspection.ts';
import { resolveLabels } from './labeling.ts';

const RAW = { representation: 'raw' };

/** Item `i` is in cluster `i % 3`. */
const generateClusteredRows = (count) =>
  generateRandomWalks(count, 24, 5).map((noise, i) =>
    noise.map((value, index) => 0.2 * value + 5 * Math.sin((index * ((i % 3) + 1)) / 4)),
  );
const createLabels = (items, getClass = (item) => item % 3, source?) =>
  items.map((item) => ({ id: `${item + 1}`, label: `${getClass(item)}`, source }));
const listIndices = (count) => [...Array(count).keys()];

test.each([{}, { sampleSize: 150 }])(
  'on the map, each series lies beside one of its family, with %o',
  async (options) => {
    const coordinates = await mapOf(new Engine(seriesFromRows(generateClusteredRows(450))), options);
    const positions = listIndices(450).map((item) => [coordinates[2 * item], coordinates[2 * item + 1]]);
    for (const [item, position] of positions.entries()) {
      const distances = positions.map((other) =>
        other === position ? Infinity : computeSquaredDistance(position, other),
      );
      expect(distances.indexOf(Math.min(...distances)) % 3).toBe(item % 3);
    }
  },
);

test('awkward pools have a finite map, and the similar series are the nearest', async () => {
  await fc.assert(
    fc.property(edgeCasePools, async (rows) => {
      const engine = new Engine(seriesFromRows(rows));
      expect((await mapOf(engine, RAW)).every(Number.isFinite)).toBe(true);
      const [first, ...others] = await similarTo(engine, { ...RAW, item: 1, count: 5 });
      const distances = rows.map((row) => computeSquaredDistance(row, rows[1]));
      expect(first).toBe(1);
      const nearest = sortNumbers(distances).slice(1, 6);
      expect(others).toHaveLength(nearest.length);
      for (const [index, item] of others.entries())
        expect(Math.abs(distances[item] - nearest[index])).toBeLessThanOrEqual(1e-9 * nearest[index]);
    }),
    { numRuns: 40 },
  );
  expect(await mapOf(new Engine(seriesFromRows(generateRandomWalks(1, 9))))).toHaveLength(2);
});

test.each([{}, { sampleSize: 200 }])(
  'the unusual queue has one from each odd group first, with %o',
  async (options) => {
    const outliers = [(index) => (index % 2) * 8, (index) => (index === 9) * 30].flatMap((shape, seed) =>
      generateRandomWalks(4, 24, seed).map((noise) => noise.map((value, index) => shape(index) + 0.05 * value)),
    );
    const engine = new Engine(seriesFromRows([...generateClusteredRows(600), ...outliers]));
    const request = { ...options, ...RAW, selector: 'unusual', budget: 2, labels: createLabels(listIndices(9)) };
    const getOutlierGroups = (items) => sortNumbers([...items].map((item) => (item - 600) >> 2));
    expect(getOutlierGroups(await engine.rank(request))).toEqual([0, 1]);
    expect(getOutlierGroups(await engine.rank({ ...request, budget: 1, skip: ['601'] }))).toEqual([1]);
  },
);

test.each([
  ['by regression', 90, {}],
  ['under DTW', 90, { distance: 'dtw' }],
  ['by vote, among many labels', 2100, RAW],
])('the suspects are the wrong labels, each with its true class and its neighbours, %s', async (_, count, options) => {
  const wrong = [4, 30, 62];
  const labels = createLabels(listIndices(count), (item) => (item + wrong.includes(item)) % 3);
  const suspects = await suspectsOf(new Engine(seriesFromRows(generateClusteredRows(count))), { ...options, labels });
  expect(sortNumbers(suspects.map(({ item }) => item))).toEqual(wrong);
  for (const { item, rival, neighbors } of suspects) {
    expect(rival).toBe(`${item % 3}`);
    expect(neighbors.map((other) => other % 3)).toEqual(Array(5).fill(item % 3));
  }
});

test('a class’s only label, and labels given to a group, are no suspects', async () => {
  const labels = [
    ...createLabels(listIndices(30), (item) => (item ? item % 3 : 'alone')),
    ...createLabels([40, 43], () => 0, 'group'),
  ];
  expect(await suspectsOf(new Engine(seriesFromRows(generateClusteredRows(60))), { labels })).toEqual([]);
  expect(await suspectsOf(new Engine(seriesFromRows(generateClusteredRows(60))), { labels: [] })).toEqual([]);
});

test('a group is what a pick stands for, less the labeled, with the odd one first', async () => {
  const rows = generateClusteredRows(60);
  rows[33] = rows[33].map((value, index) => value + (index % 2) * 2);
  const options = { ...RAW, labels: [...createLabels([0]), ...createLabels([6], undefined, 'group')] };
  const members = await findGroupMembers(new Engine(seriesFromRows(rows)), { around: 0, picks: [0, 1, 2] }, options);
  expect(sortNumbers(members)).toEqual(listIndices(60).filter((item) => item && item % 3 === 0));
  expect(members[0]).toBe(33);
});

test('of thousands of group labels a few hundred are used for training, and all are kept', async () => {
  const engine = new Engine(seriesFromRows(generateClusteredRows(3300)));
  const labels = [...createLabels([0, 1, 2]), ...createLabels(listIndices(3200).slice(3), undefined, 'group')];
  expect(resolveLabels(engine, labels).labeled).toHaveLength(603);
  const { source, classOf } = await engine.predict({ ...RAW, labels });
  expect(source.filter(Boolean)).toHaveLength(3200);
  expect([...classOf]).toEqual(listIndices(3300).map((item) => item % 3));
  // Confirming a label changes the training subset, so an earlier fit must not be reused.
  const confirmed = {
    ...RAW,
    labels: labels.map((label, index) => (index === 4 ? { ...label, source: 'person' } : label)),
  };
  expect(await engine.train(confirmed)).toEqual(await new Engine(engine.series).train(confirmed));
  expect(sortNumbers((await engine.select({ ...RAW, labels, budget: 100 })).items)).toEqual(
    listIndices(3300).slice(3200),
  );
});
