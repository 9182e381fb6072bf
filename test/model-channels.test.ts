import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { selectChannels } from '../src/data/series/channels.ts';
import { seriesFromRows } from '../src/data/series/from-rows.ts';
import { summarize } from '../src/data/series/series-set.ts';
import { Classifier } from '../src/engine/classifier.ts';
import { Engine } from '../src/engine/engine.ts';
import { readModel, writeModel } from '../src/engine/inference/model-file.ts';
import { createModelChannelChoices, findModelChannels } from '../src/methods/pipeline/model-channels.ts';
import { describeStaleness } from '../src/project/predictions.ts';
import { buildMethodsText } from '../src/project/report/methods-text.ts';
import { createTempDirectory, runCli, writeTempFile } from './support/files.ts';
import { generateRandomWalks } from './support/pools.ts';
import { applyDecisions, createTestContents, openTestProject, trainTestProject } from './support/projects.ts';

function generateRows(count, seed) {
  const walks = generateRandomWalks(3 * count, 24, seed);
  return Array.from({ length: count }, (_, item) => walks.slice(3 * item, 3 * item + 3));
}

const createSeries = (rows) => ({ ...seriesFromRows(rows), named: ['x', 'y', 'z'].map((name) => ({ name })) });
const pool = createSeries(generateRows(30, 1));
const labels = [1, 2, 3, 4].map((id) => ({ id: `${id}`, label: `${id % 2}` }));

test.each(['auto', 'raw', 'spectrum'])(
  'under %s, a choice equals a pool of those channels alone',
  async (representation) => {
    const [engine, narrowEngine] = [new Engine(pool), new Engine(selectChannels(pool, [0, 2]))];
    const options = { representation, budget: 5, labels, modelChannels: ['Z', '1'] };
    // The view of all channels is cached first, and must not be reused.
    await engine.select({ ...options, modelChannels: undefined });
    for (const job of ['select', 'predict'])
      expect(await engine[job](options)).toEqual(await narrowEngine[job]({ ...options, modelChannels: [] }));
  },
);

test('stored features are not used for other channels', async () => {
  const saved = [];
  const store = { load: async () => saved.at(-1), save: (view) => saved.push(view) };
  for (const modelChannels of [undefined, ['x'], ['x'], ['y']])
    await new Engine(pool, undefined, store).prepare({ modelChannels });
  expect(saved).toHaveLength(3);
});

test('a saved model ignores the other channels, also in flagging unusual series', async () => {
  const model = await readModel(await writeModel(await new Engine(pool).train({ labels, modelChannels: ['y'] })));
  const rows = generateRows(9, 2);
  const [intact, disturbed] = [rows, rows.map(([x, y, z]) => [x.map((_, index) => index % 2), y, z.map(() => 0)])];
  const classifier = new Classifier(model);
  const answers = await classifier.answer(createSeries(intact));
  expect(answers.unusual).toContain(0);
  expect(await classifier.answer(createSeries(disturbed))).toEqual(answers);
});

test('a wrong choice is refused before any work', () => {
  const forecastWith = (modelChannels) => () => new Engine(pool).forecast({ budget: 2, modelChannels });
  expect(forecastWith(['w'])).toThrow(/no channel "w" \(--model-channels\).*x, y, z/);
  expect(forecastWith('x')).toThrow(/modelChannels must be a list/);
});

test('channels without a name of their own are chosen by number', () => {
  const series = { channels: 4, named: ['EEG', 'eeg', '', 'EOG'].map((name) => ({ name })) };
  const choices = createModelChannelChoices(series, [1, 2, 3]);
  expect([choices, findModelChannels(series, choices)]).toEqual([
    ['2', '3', 'EOG'],
    [1, 2, 3],
  ]);
});

test('another choice makes predictions stale, and the report names it', async () => {
  const project = applyDecisions(openTestProject(createTestContents({ series: pool })), 'abab');
  const chooseChannels = (modelChannels) => project.updateViewState({ comparison: { modelChannels } });
  chooseChannels(['x', 'z']);
  await trainTestProject(project);
  const staleness = [['x'], undefined, ['x', 'z']].map((choices) => {
    chooseChannels(choices);
    return describeStaleness(project.state) !== undefined;
  });
  expect(staleness).toEqual([true, true, false]);
  const { paragraph } = buildMethodsText({
    project: { summary: summarize(pool) },
    batches: [],
    counts: { person: 4, imported: 0, group: 0, model: 26 },
    readers: { colleagues: 0, pairs: [] },
    classes: 2,
    training: project.state.result,
  });
  expect(paragraph).toContain('of the channels x, z');
});

test('--model-channels gives the results of --channels in select, predict, apply and simulate', {
  timeout: 120_000,
}, () => {
  const writeSet = (name, rows) =>
    writeTempFile(
      name,
      `@classLabel true 0 1\n@data\n${rows.map((row, item) => `${row.join(':')}:${item % 2}\n`).join('')}`,
    );
  const [file, unseen] = [writeSet('pool.ts', generateRows(30, 1)), writeSet('new.ts', generateRows(9, 2))];
  const labelFile = writeTempFile('labels.csv', 'id,label\n1,0\n2,1\n3,0\n4,1\n');
  const [chosen, imported] = ['--model-channels', '--channels'].map((flag) => {
    const [model, setup] = ['m.exemplar-model', 'setup.json'].map((name) => join(createTempDirectory(), name));
    const outputs = [
      runCli('select', file, '--budget', 4, flag, 2),
      runCli('predict', file, '--labels', labelFile, '--save-model', model, flag, 2),
      runCli('apply', model, unseen),
      runCli('simulate', file, '--selector', 'auto', '--seeds', 1, '--budgets', '4,8', '--save-setup', setup, flag, 2),
    ];
    expect(outputs.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
    return { setup, outputs: outputs.map(({ stdout }) => stdout) };
  });
  expect(chosen.outputs.map((text) => text.replaceAll('"auto, channels 2"', 'auto'))).toEqual(imported.outputs);
  expect(JSON.parse(readFileSync(chosen.setup, 'utf8')).pipelines[0].modelChannels).toEqual(['2']);
  expect(runCli('simulate', file, '--setup', chosen.setup).stdout).toBe(chosen.outputs[3]);
});
