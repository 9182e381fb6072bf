// Benchmarks a saved model on new files: unusual flags, accuracy at other sample rates, and time and memory.
import { execFile } from 'node:child_process';
import { linkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import {
  Classifier,
  channelsOf,
  type Dataset,
  Engine,
  loadFiles,
  readSeries,
  type SeriesSet,
  seriesFromRows,
  threads,
  writeModel,
} from 'exemplar';
import { formatCount, formatPercent } from '../src/common/text-format.ts';
import { getSeriesMetadata } from '../src/data/series/metadata.ts';
import { getSeriesLength, subsetSeries } from '../src/data/series/series-set.ts';
import { computeMean, computeQuantile } from '../src/numerics/arrays.ts';
import { Random } from '../src/numerics/random.ts';
import { resampleInto } from '../src/numerics/signal/resampling.ts';
import { PAPER_SETS } from './published/selection.ts';
import {
  createBenchDirectory,
  generateDataset,
  loadUcrSet,
  PUBLIC_DATA,
  writeBenchFile,
  writeSeriesCsvFile,
} from './support/inputs.ts';
import { formatMarkdownTable, formatSeconds, measureTime, printMachine, publishResults } from './support/report.ts';
import { formatBytes, measureMemoryIncrease } from './support/resource-monitoring.ts';

async function trainModel({ series, classes = [] }: Dataset, budget: string | number, options = {}) {
  const engine = new Engine(series, threads());
  const { items } = await engine.select({ budget });
  const labels = items.map((item) => ({ id: series.ids[item], label: classes[item] ?? 'none' }));
  return engine.train({ labels, reading: { options, several: false } }).finally(() => engine.close());
}

function resampleToLength(values: Float64Array, length: number): Float64Array {
  const target = new Float64Array(length);
  resampleInto(target, values);
  return target;
}

async function benchmarkUnusualFlags(): Promise<void> {
  const flaggedFractions: Record<string, number[]> = {};
  const random = new Random(1);
  for (const [index, name] of PAPER_SETS.entries()) {
    const [train, test] = [await loadUcrSet(name, 'TRAIN'), await loadUcrSet(name, 'TEST')];
    const otherDataset = await loadUcrSet(PAPER_SETS[(index + 7) % PAPER_SETS.length], 'TEST');
    const length = getSeriesLength(train.series, 0);
    const transformSeries = (series: SeriesSet, transform: (values: Float64Array) => Float64Array) =>
      seriesFromRows(series.ids.slice(0, 300).map((_, item) => transform(channelsOf(series, item)[0])));
    const classifier = new Classifier(await trainModel(train, '10%'), threads());
    const recordFlaggedFraction = async (title: string, series: SeriesSet, activeClassifier = classifier) => {
      flaggedFractions[title] = [
        ...(flaggedFractions[title] ?? []),
        computeMean((await activeClassifier.answer(series)).unusual),
      ];
    };
    await recordFlaggedFraction('The set’s own test split', test.series);
    await recordFlaggedFraction(
      'Another set, at the same length',
      transformSeries(otherDataset.series, (values) => resampleToLength(values, length)),
    );
    await recordFlaggedFraction(
      'White noise',
      transformSeries(test.series, (values) => values.map(() => random.drawNormal())),
    );
    await recordFlaggedFraction(
      'A flat line',
      transformSeries(test.series, (values) => values.map(() => 0)),
    );
    await recordFlaggedFraction(
      'Ten times the gain',
      transformSeries(test.series, (values) => values.map((value) => 10 * value)),
    );
    const filterByFirstClass = ({ classes }: typeof train, isFirstClass: boolean) =>
      Int32Array.from([...classes.keys()].filter((item) => (classes[item] === train.classes[0]) === isFirstClass));
    const knownClassItems = filterByFirstClass(train, false);
    const modelWithoutClass = await trainModel(
      {
        series: subsetSeries(train.series, knownClassItems),
        classes: Array.from(knownClassItems, (item) => train.classes[item]),
      },
      '10%',
    );
    await recordFlaggedFraction(
      'A class that training lacked',
      subsetSeries(test.series, filterByFirstClass(test, true)),
      new Classifier(modelWithoutClass),
    );
    classifier.close();
  }
  const rows = Object.entries(flaggedFractions).map(([title, fractions]) => [
    title,
    ...[computeMean(fractions), computeQuantile(fractions, 0), computeQuantile(fractions, 1)].map((fraction) =>
      formatPercent(fraction, 1),
    ),
  ]);
  publishResults('models', 'flags', formatMarkdownTable(['New series', 'Flagged, on average', 'Least', 'Most'], rows));
}

/** Trained on the first half of MIT-BIH record 100, and applied to the second at other rates. */
async function benchmarkSampleRates(): Promise<void> {
  const files = await loadFiles([join(PUBLIC_DATA, 'formats/wfdb/100.hea')]);
  const [{ series: recordings }, beats] = [await readSeries(files), await readSeries(files, { cut: 'beats' })];
  const [{ rate: nativeRate = 0 }, halfLength] = [getSeriesMetadata(recordings, 0), getSeriesLength(recordings, 0) / 2];
  const anchors = beats.series.facts?.anchor as number[];
  const firstHalfItems = Int32Array.from([...anchors.keys()].filter((item) => anchors[item] < halfLength));
  const classifier = new Classifier(
    await trainModel({ series: subsetSeries(beats.series, firstHalfItems), classes: beats.classes }, 30, {
      cut: 'beats',
    }),
  );
  const rows: string[][] = [];
  for (const rate of [nativeRate, 128, 250, 500, 1000]) {
    const leads = channelsOf(recordings, 0).map((values) =>
      resampleToLength(values.subarray(halfLength), Math.round((halfLength * rate) / nativeRate)),
    );
    const text = `time,MLII,V5\n${Array.from(leads[0], (value, index) => `${index / rate},${value},${leads[1][index]}\n`).join('')}`;
    const counts = { beats: 0, right: 0, early: 0, found: 0, unusual: 0 };
    for await (const part of classifier.apply([{ name: 'later.csv', bytes: Buffer.from(text) }])) {
      if (!('answers' in part)) continue;
      for (const [item, anchor = 0] of part.series.facts?.anchor?.entries() ?? []) {
        const trueClass =
          beats.classes?.[
            anchors.findIndex(
              (referenceAnchor) =>
                Math.abs(referenceAnchor - halfLength - (anchor * nativeRate) / rate) < 0.15 * nativeRate,
            )
          ];
        const correctCount = Number(trueClass === part.answers.classes[part.answers.classOf[item]]);
        counts.beats++;
        counts.right += correctCount;
        counts.early += Number(trueClass === 'A');
        counts.found += Number(trueClass === 'A') * correctCount;
        counts.unusual += part.answers.unusual[item];
      }
    }
    rows.push([
      `${rate} Hz`,
      `${formatCount(counts.right)} of ${formatCount(counts.beats)}`,
      `${counts.found} of ${counts.early}`,
      `${counts.unusual}`,
    ]);
  }
  publishResults('models', 'rates', formatMarkdownTable(['Rate', 'Beats right', 'A beats found', 'Flagged'], rows));
}

async function benchmarkStreaming(): Promise<void> {
  const pool = generateDataset('families', 2000, 256);
  const clips = await readSeries(await loadFiles([join(PUBLIC_DATA, 'audio/wingbeats')]));
  const cases = [
    ['tables of 2,000 x 256', pool, writeSeriesCsvFile(pool.series), 'csv', [2, 20, 200]],
    ['WAV clips', clips, join(PUBLIC_DATA, 'audio/wingbeats', clips.files[0]), 'wav', [200, 2000, 20_000]],
  ] as const;
  const rows: string[][] = [];
  for (const [title, data, source, extension, counts] of cases) {
    const model = writeBenchFile(
      'model',
      new Uint8Array(await (await writeModel(await trainModel(data, 60))).arrayBuffer()),
    );
    const [{ read, size }] = await loadFiles([source]);
    for (const count of counts) {
      const directory = createBenchDirectory();
      writeFileSync(join(directory, `0.${extension}`), read(0, size));
      for (let copyIndex = 1; copyIndex < count; copyIndex++)
        linkSync(join(directory, `0.${extension}`), join(directory, `${copyIndex}.${extension}`));
      const runApply = () =>
        promisify(execFile)(process.execPath, ['dist/lib/cli.js', 'apply', model, directory], { maxBuffer: 2 ** 30 });
      const { seconds, result } = await measureTime(() => measureMemoryIncrease(runApply));
      rows.push([`${formatCount(count)} ${title}`, formatSeconds(seconds), formatBytes(result)]);
    }
  }
  publishResults('models', 'streaming', formatMarkdownTable(['Files', 'Time', 'Memory'], rows));
}

printMachine();
const parts = { flags: benchmarkUnusualFlags, rates: benchmarkSampleRates, streaming: benchmarkStreaming };
const requestedParts = process.argv.slice(2).filter((argument) => argument in parts);
for (const [name, runPart] of Object.entries(parts))
  if (!requestedParts.length || requestedParts.includes(name)) await runPart();
