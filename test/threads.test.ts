import { expect, test } from 'vitest';
import { Engine, seriesFromRows, threads } from '../dist/lib/node.js';
import { currentThreadExecutor } from '../src/common/parallel.ts';
import { Pool } from '../src/platform/pool.ts';
import { generateRandomWalks } from './support/pools.ts';

const series = seriesFromRows(generateRandomWalks(3000, 120));

async function computeResults(executor) {
  const engine = new Engine(series, executor);
  const batches = [
    await engine.select({ selector: 'ward', budget: 60 }),
    await engine.select({ selector: 'kmeans', budget: 20 }),
  ];
  const labels = batches[0].items.map((item, i) => ({ id: series.ids[item], label: `class ${i % 4}` }));
  return { batches, prediction: await engine.predict({ model: 'self-training', labels }) };
}

test('results are the same with any number of threads', async () => {
  const singleThreaded = await computeResults(threads(1));
  expect(await computeResults(threads(2))).toEqual(singleThreaded);
  expect(await computeResults(threads(5))).toEqual(singleThreaded);
});

test('the parts of a crashed worker are still completed', async () => {
  let crash: () => void;
  let lostPartCount = 0;
  const api = {
    ready: async () => {},
    open: async () => {},
    run() {
      lostPartCount++;
      setTimeout(crash);
      return new Promise(() => {});
    },
  };
  const spawn = () => ({
    api,
    onCrash(listener) {
      crash = listener;
    },
  });
  const pool = new Pool({ cores: 2, spawn, yieldToEventLoop: () => new Promise((resolve) => setTimeout(resolve)) });
  const task = { id: 'double', start: (factor) => (part) => factor * part };
  for (const executor of [pool, currentThreadExecutor]) {
    const doubled = [];
    await executor.open(task, 2, { inputBytes: 8 }).run(
      6,
      (index) => index,
      (result, index) => doubled.push([index, result]),
    );
    expect(doubled.sort()).toEqual([0, 1, 2, 3, 4, 5].map((index) => [index, 2 * index]));
  }
  expect(lostPartCount).toBeGreaterThan(0);
});

test('slow parts wait for a worker that is still starting, so that it receives some', async () => {
  const api = {
    ready: () => new Promise((resolve) => setTimeout(resolve, 20)),
    open: async () => {},
    run: async () => 'helper',
  };
  const pool = new Pool({ cores: 2, spawn: () => ({ api, onCrash() {} }), yieldToEventLoop: async () => {} });
  const threadsUsed = [];
  await pool.open({ id: 'where', slowParts: true, start: () => () => 'here' }, null, { inputBytes: 0 }).run(
    2,
    (index) => index,
    (thread) => threadsUsed.push(thread),
  );
  expect(threadsUsed.sort()).toEqual(['helper', 'here']);
});
