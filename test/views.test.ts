import { describe, expect, test } from 'vitest';
import { currentThreadExecutor } from '../src/common/parallel.ts';
import { channelsOf, subsetSeries } from '../src/data/series/series-set.ts';
import { materializeSeries } from '../src/data/series/series-views.ts';
import { Classifier } from '../src/engine/classifier.ts';
import { Engine } from '../src/engine/engine.ts';
import { exportOf } from '../src/io/exports/export.ts';
import { exportFormats } from '../src/io/exports/index.ts';
import { readSeries } from '../src/io/import/read.ts';
import { planExperiment, simulate } from '../src/lab/lab.ts';
import { segmentRecordings } from '../src/methods/segmentation/segment-recordings.ts';
import { createAdversarialSeries, createTestPrediction, writeExport } from './support/exports.ts';
import { createFileRecording, createFileViews } from './support/views.ts';

const PERIOD = Int16Array.from({ length: 1009 }, (_, index) => 900 * Math.sin((index * index) / 5000));

function createWindows(repeatCount, options, fields?) {
  const { series, reads } = createFileRecording(PERIOD, repeatCount, fields);
  const dataset = segmentRecordings({ series }, options);
  return { dataset, reads, prediction: createTestPrediction(dataset.series, ['a', 'b', 'c']) };
}

describe('exports of views', () => {
  const original = createAdversarialSeries({ ragged: true });
  const formats = exportFormats.filter(({ obstacle }) => !obstacle?.(original)).map(({ id }) => id);

  test.each(formats)('%s is planned without a read, and equals that of values in memory', async (format) => {
    const { series, reads } = createFileViews(original);
    const prediction = createTestPrediction(series, ['a', 'b']);
    exportOf({ series }, prediction, { format });
    expect(reads.byteCount).toBe(0);
    expect((await writeExport({ series }, prediction, { format })).files).toEqual(
      (await writeExport({ series: original }, prediction, { format })).files,
    );
  });

  test.each(['table', 'ucr', 'ts', 'npz'])('%s of a series of several blocks reads back', async (format) => {
    const { series } = createFileRecording(PERIOD, 40);
    const { file } = await writeExport({ series }, createTestPrediction(series, ['a']), { format });
    expect(channelsOf((await readSeries([file])).series, 0)).toEqual(channelsOf(series, 0));
  });

  test('a table gives each sample the class of the nearest window', async () => {
    const { dataset, prediction } = createWindows(40, { window: 3000, step: 1000 });
    const { text } = await writeExport(dataset, prediction, { format: 'table' });
    const labels = text
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(',')[1]);
    const getWindow = (sample) => Math.max(0, Math.min(37, Math.floor(sample / 1000) - 1));
    const getLabel = (sample) => (sample < 40_000 ? 'abc'[getWindow(sample) % 3] : '');
    expect(labels).toEqual(Array.from({ length: 40_360 }, (_, sample) => getLabel(sample)));
  });

  test.each(['table', 'ucr'])('%s of a huge recording says its size, and starts after a short read', async (format) => {
    const { dataset, reads, prediction } = createWindows(1e6, { window: 5e8 });
    const { notes, stream } = exportOf(dataset, prediction, { format });
    expect(notes.join()).toMatch(/roughly \d+ GB/);
    const reader = stream().getReader();
    await reader.read();
    await reader.cancel();
    expect(reads.byteCount).toBeLessThan(1e7);
  });

  test.each(['ucr', 'ts', 'npz', 'label-studio'])('%s is refused at an absurd size', (format) => {
    const { dataset, prediction } = createWindows(1e5, { window: 5e7, step: 5e4 });
    expect(() => exportOf(dataset, prediction, { format })).toThrow('the limit is 200 GB');
  });
});

test('a faster recording of several batches gets the answers that its items get in one', async () => {
  const pool = createWindows(2, { window: 20 }, { facts: { rate: [10] } }).dataset.series;
  const labels = pool.ids.slice(0, 40).map((id, item) => ({ id, label: `${item % 3}` }));
  const [engine, options] = [new Engine(pool), { labels, model: '1nn', representation: 'raw' }];
  const classifier = new Classifier(await engine.train(options));
  const { series } = createWindows(9, { window: 40, step: 1 }, { facts: { rate: [20] } }).dataset;
  const answers = await classifier.answer(series);
  const items = Int32Array.from({ length: 90 }, (_, index) => 100 * index + 91);
  const expected = await engine.predict({ ...options, apply: subsetSeries(series, items) });
  expect(items.map((item) => answers.classOf[item])).toEqual(expected.classOf);
  for (const [index, item] of items.entries()) expect(answers.confidence[item]).toBeCloseTo(expected.confidence[index]);
});

test.each([
  ['small', 20],
  ['large', 300_000],
])('the Lab posts no file of a %s set of views, and gives the results of values in memory', async (_, window) => {
  const { dataset } = createWindows(300, { window, step: window > 20 ? 45 : 5000 });
  const withClasses = (fields) => ({ ...fields, classes: fields.series.ids.map((_, item) => `${item % 2}`) });
  const test = withClasses({ series: { ...subsetSeries(dataset.series, Int32Array.of(0, 1, 2)), facts: {} } });
  const executor = {
    open: (task, input, options) => currentThreadExecutor.open(task, structuredClone(input), options),
  };
  const design = {
    pipelines: [{ selector: 'random', model: '1nn', representation: 'raw' }],
    budgets: ['5'],
    seeds: [1],
  };
  const data = [{ name: 'views', train: withClasses(dataset), test }];
  const setup = planExperiment(data, design);
  const { accuracies } = await simulate(data, setup, { executor });
  const dense = [{ ...data[0], train: withClasses({ series: materializeSeries(dataset.series) }) }];
  expect(accuracies).toEqual((await simulate(dense, setup)).accuracies);
});
