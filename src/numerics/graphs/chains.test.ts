import { describe, expect, test } from 'vitest';
import { createSpace } from '../../../test/support/pools.ts';
import { currentThreadExecutor, ignoreProgress } from '../../common/parallel.ts';
import { seriesFromRows } from '../../data/series/from-rows.ts';
import { Engine } from '../../engine/engine.ts';
import { computeBetweenness } from './betweenness.ts';
import { buildGraph } from './graph.ts';

const LENGTH = 1500;
const createChain = (height) => Array.from({ length: LENGTH }, (_, index) => [index, height]);
const createLabel = (item, name) => ({ id: String(item + 1), label: name });

async function predictClassNames(rows, labels, model, settings, unseen) {
  const apply = unseen && seriesFromRows(unseen);
  const { classes, classOf } = await new Engine(seriesFromRows(rows)).predict({
    model,
    representation: 'raw',
    labels,
    settings,
    apply,
  });
  return Array.from(classOf, (classIndex) => classes[classIndex]);
}

describe.each([
  ['gfhf', {}],
  ['llgc', { alpha: 0.1 }],
  ['llgc', { alpha: 0.9 }],
])('%s %o', (model, modelSettings) => {
  const settings = { k: 4, ...modelSettings };

  test('a label reaches the far end of its chain, although another label is nearer there', async () => {
    const rows = [...createChain(0), ...createChain(10)];
    const labels = [createLabel(0, 'lower'), createLabel(2 * LENGTH - 1, 'upper')];
    expect(await predictClassNames(rows, labels, model, settings)).toEqual(
      rows.map(([, height]) => (height ? 'upper' : 'lower')),
    );
    const unseen = [
      [LENGTH, 1],
      [-1, 9],
      [0, 1e6],
    ];
    expect(await predictClassNames(rows, labels, model, settings, unseen)).toEqual(['lower', 'upper', 'upper']);
  });

  test('two labels on one chain split it at the midpoint', async () => {
    const names = await predictClassNames(
      createChain(0),
      [createLabel(0, 'left'), createLabel(LENGTH - 1, 'right')],
      model,
      settings,
    );
    expect(names).toEqual(createChain(0).map(([index]) => (index < LENGTH / 2 ? 'left' : 'right')));
  });

  test('a group connected by one very weak edge gets its class through that edge', async () => {
    const rows = [
      [0, 0],
      ...createChain(20).slice(0, 30),
      ...createChain(0)
        .slice(0, 3)
        .map(([index]) => [index + 30, 25]),
      [33, 36],
    ];
    const labels = [createLabel(1, 'chain'), createLabel(34, 'near')];
    const names = await predictClassNames(rows, labels, model, {
      ...modelSettings,
      graph: 'epsilon',
      epsilon: 5.2,
      sigma: 0.5,
    });
    expect(names.slice(31, 34)).toEqual(['chain', 'chain', 'chain']);
  });

  test('a series that no label reaches takes its nearest label', async () => {
    const rows = [[0], [1], [50], [51], [90], [91]];
    expect(
      await predictClassNames(rows, [createLabel(0, 'first'), createLabel(2, 'second')], model, {
        ...modelSettings,
        k: 1,
      }),
    ).toEqual(['first', 'first', 'second', 'second', 'second', 'second']);
  });
});

test('betweenness is correct when the shortest path count overflows float64', async () => {
  // Three duplicates at each of 700 positions give 3^698 paths from end to end.
  const rows = createChain(0)
    .slice(0, 700)
    .flatMap((row) => [row, row, row]);
  const graph = await buildGraph(
    createSpace(rows),
    { graph: 'epsilon', epsilon: 1, k: 1, weighted: 'no' },
    ignoreProgress,
  );
  const scores = await computeBetweenness(graph, false, currentThreadExecutor, ignoreProgress);
  for (const position of [0, 1, 350, 699]) expect(scores[3 * position]).toBeCloseTo(3 * position * (699 - position), 4);
});
