// Heartbeats and sound on public data: the figures of docs/signals.md.
import { join } from 'node:path';
import {
  curveOf,
  type Dataset,
  Engine,
  loadFiles,
  planExperiment,
  readSeries,
  seriesFromRows,
  simulate,
  threads,
} from 'exemplar';
import { getSeriesMetadata } from '../src/data/series/metadata.ts';
import { channelsOf } from '../src/data/series/series-set.ts';
import { presets } from '../src/lab/presets.ts';
import { formatPipelineName } from '../src/lab/setup.ts';
import type { Pipeline } from '../src/methods/pipeline/pipeline.ts';
import { isBeat } from '../src/methods/segmentation/beats.ts';
import { segmentRecordings } from '../src/methods/segmentation/segment-recordings.ts';
import { computeMean } from '../src/numerics/arrays.ts';
import { Random } from '../src/numerics/random.ts';
import { resampleInto } from '../src/numerics/signal/resampling.ts';
import { PUBLIC_DATA } from './support/inputs.ts';
import { formatMarkdownTable, publishResults } from './support/report.ts';

const SEEDS = [...Array(10).keys()];
const readPublicData = async (path: string) => readSeries(await loadFiles([join(PUBLIC_DATA, path)]));

/** Labels one batch, and returns each item's true class, assigned class, and whether the model predicted it. */
async function simulateBatch(
  { series, classes = [] }: Dataset,
  budget: number | string,
  seed: number,
  pipeline: Pipeline = {},
) {
  const engine = new Engine(series, threads());
  const { items } = await engine.select({ ...pipeline, budget, seed });
  const labels = items.map((item) => ({ id: series.ids[item], label: classes[item] ?? 'no beat' }));
  const prediction = await engine.predict({ ...pipeline, labels, seed });
  engine.close();
  return classes.map((trueClass, item) => ({
    truth: trueClass,
    given: prediction.classes[prediction.classOf[item]],
    guessed: !prediction.source[item],
  }));
}

interface Perturbation {
  rate?: number;
  leads?: number[];
  alter?(value: number, time: number): number;
}

async function benchmarkBeats(): Promise<void> {
  const { series } = await readPublicData('formats/wfdb/100.hea');
  const { marks = [], rate: nativeRate = 0 } = getSeriesMetadata(series, 0);
  const random = new Random(1);
  const computeSine = (hertz: number, time: number) => Math.sin(2 * Math.PI * hertz * time);
  const perturbations: Record<string, Perturbation> = {
    'As recorded': {},
    'The first lead alone': { leads: [0] },
    'The second lead alone': { leads: [1] },
    Inverted: { alter: (value) => -value },
    'Wander of 1 mV, and 0.3 mV of hum at 50 Hz': {
      alter: (value, time) => value + computeSine(0.3, time) + 0.3 * computeSine(50, time),
    },
    'The same at 60 Hz, one lead, inverted': {
      leads: [0],
      alter: (value, time) => computeSine(0.3, time) + 0.3 * computeSine(60, time) - value,
    },
    'White noise of 0.1 mV': { alter: (value) => random.drawNormal(value, 0.1) },
    ...Object.fromEntries([128, 250, 500, 1000].map((rate) => [`At ${rate} Hz`, { rate }])),
  };
  const rows: string[][] = [];
  for (const [name, { rate = nativeRate, leads = [0, 1], alter = (value: number) => value }] of Object.entries(
    perturbations,
  )) {
    const channels = leads.map((lead) => {
      const original = channelsOf(series, 0)[lead];
      const values = new Float64Array(Math.round((original.length * rate) / nativeRate));
      resampleInto(values, original);
      return values.map((value, index) => alter(value, index / rate));
    });
    const reference = marks
      .filter(isBeat)
      .map((mark) => ({ ...mark, start: Math.round((mark.start * rate) / nativeRate) }));
    const segmented = segmentRecordings(
      { series: { ...seriesFromRows([channels]), facts: { rate: [rate], marks: [reference] } } },
      { cut: 'beats' },
    );
    const anchors = (segmented.series.facts?.anchor ?? []) as number[];
    const hits = new Set(
      reference.map(({ start }) => anchors.findIndex((anchor) => Math.abs(anchor - start) <= 0.15 * rate)),
    );
    hits.delete(-1);
    const counts: number[][] = [];
    for (const seed of SEEDS.slice(0, 5)) {
      const itemResults = await simulateBatch(segmented, 30, seed);
      const countCorrect = (kind: string) =>
        itemResults.filter(({ truth, given }) => truth === kind && given === kind).length;
      counts.push([
        countCorrect('A'),
        countCorrect('V'),
        itemResults.filter(({ truth, given }) => /^[AV]$/.test(given) && given !== truth).length,
      ]);
    }
    const formatWorst = (column: number, selectExtreme: typeof Math.min) =>
      `${selectExtreme(...counts.map((row) => row[column]))}`;
    const formatHitPercent = (total: number) => `${((100 * hits.size) / total).toFixed(2)}%`;
    rows.push([
      name,
      formatHitPercent(reference.length),
      formatHitPercent(anchors.length),
      formatWorst(0, Math.min),
      formatWorst(1, Math.min),
      formatWorst(2, Math.max),
    ]);
  }
  publishResults(
    'signals',
    'beats',
    formatMarkdownTable(['Record 100', 'Sensitivity', 'Precision', 'A of 33', 'V of 1', 'False A or V'], rows),
  );
}

async function benchmarkSound(): Promise<void> {
  const clips = await readPublicData('audio/wingbeats');
  const rows: string[][] = [];
  const pipelines = [
    {},
    { representation: 'spectrum' },
    { representation: 'mfcc' },
    ...['mfcc', 'raw'].map((representation) => ({ selector: 'ward', model: '1nn', representation })),
  ];
  for (const pipeline of pipelines) {
    const cells = [`\`${formatPipelineName(pipeline)}\``];
    for (const budget of ['5%', '10%', '20%']) {
      const scores: number[] = [];
      for (const seed of SEEDS)
        scores.push(
          computeMean(
            (await simulateBatch(clips, budget, seed, pipeline))
              .filter(({ guessed }) => guessed)
              .map(({ truth, given }) => Number(truth === given)),
          ),
        );
      cells.push(computeMean(scores).toFixed(3));
    }
    rows.push(cells);
  }
  publishResults(
    'signals',
    'wingbeats',
    formatMarkdownTable(['Accuracy on the rest, labeling', '5%', '10%', '20%'], rows),
  );

  const data = [{ name: 'Wingbeats', train: clips }];
  const study = [...(presets.find(({ id }) => id === 'insect-study')?.pipelines ?? []), {}];
  const columns: string[][][] = [];
  for (const split of ['later-by-class', 'later', 'random'] as const) {
    const setup = planExperiment(data, { pipelines: study, seeds: SEEDS, split, budgets: ['10%', '35%'] });
    const results = await simulate(data, setup, { executor: threads() });
    columns.push(
      study.map((_, pipeline) => curveOf(results, 0, pipeline).points.map((point) => point.mean.toFixed(3))),
    );
  }
  const header = ['Pipeline', 'Later in each species, 10%', '35%', 'Later of all, 10%', '35%', 'By chance, 10%', '35%'];
  const lines = study.map((pipeline, index) => [
    `\`${formatPipelineName(pipeline)}\``,
    ...columns.flatMap((column) => column[index]),
  ]);
  publishResults('signals', 'study', formatMarkdownTable(header, lines));
}

await benchmarkBeats();
await benchmarkSound();
