// Benchmarks Exemplar in Node and Chromium against the fastest Python libraries, on the same inputs and cores, and
// compares the results.

import { materializeSeries } from '../src/data/series/series-views.ts';
import type { LabeledSeries } from '../src/lab/data.ts';
import { computeMean, computeSum, groupIndices } from '../src/numerics/arrays.ts';
import { computeSquaredDistancesToMean } from '../src/numerics/linear/means.ts';
import { Random } from '../src/numerics/random.ts';
import type { PeerJobRequest, PeerJobResult } from './peers/jobs.ts';
import { runJobInBrowser, runJobInNode, runJobInPython, writeInputValues } from './peers/runners.ts';
import { generateDataset, hasPublicData, loadUcrSet } from './support/inputs.ts';
import { formatMarkdownTable, formatSeconds, printMachine, publishResults } from './support/report.ts';
import { formatBytes } from './support/resource-monitoring.ts';

type JobOutput = PeerJobResult['answer'];
type OutputComparison = (ours: JobOutput, theirs: JobOutput, data: LabeledSeries) => string;

const comparePicks: OutputComparison = (ours, theirs) =>
  `${ours.filter((row) => theirs.includes(row)).length} of ${ours.length} picks equal`;

const compareAccuracies: OutputComparison = (ours, theirs, { classes }) =>
  `accuracy ${[ours, theirs].map((predictions) => computeMean(predictions.map((prediction, row) => Number(prediction === classes[row]))).toFixed(3)).join(' / ')}`;

const compareInertias: OutputComparison = (ours, theirs, { series }) => {
  const { ids, values } = materializeSeries(series);
  const points = { count: ids.length, width: values.length / ids.length, channels: 1, values };
  const computeInertia = (clusters: JobOutput) =>
    computeSum(
      groupIndices(clusters as number[]).map((rows) =>
        rows.length ? computeSum(computeSquaredDistancesToMean(points, rows)) : 0,
      ),
    );
  return `${(computeInertia(ours) / computeInertia(theirs)).toFixed(3)} of the inertia`;
};

const compareNeighbors: OutputComparison = (ours, theirs) =>
  `recall ${computeMean(theirs.map((row, index) => Number(ours.slice(index - (index % 15), index - (index % 15) + 15).includes(row)))).toFixed(4)}`;

const JOBS: Record<
  PeerJobRequest['job'],
  { name: string; check: OutputComparison; count?: number; quadratic?: boolean }
> = {
  ward: { name: 'Ward selection, fastcluster', check: comparePicks, quadratic: true },
  kmeans: { name: 'k-means, scikit-learn', check: compareInertias },
  mixture: {
    name: 'Gaussian mixture, scikit-learn',
    check: (...outputs) => `log-likelihood ${Number(outputs[0][0]).toFixed(1)} / ${Number(outputs[1][0]).toFixed(1)}`,
    quadratic: true,
  },
  graph: { name: '15-NN graph, scikit-learn', check: compareNeighbors },
  spreading: { name: 'Label spreading, scikit-learn', check: compareAccuracies, quadratic: true },
  svm: { name: 'SVM, scikit-learn', check: compareAccuracies },
  nearest: { name: '1NN, scikit-learn', check: compareAccuracies, count: 100_000 },
  convolution: { name: 'Convolution features, sktime', check: (ours, theirs) => `${ours[0]} / ${theirs[0]} features` },
  warping: { name: '1NN under DTW, tslearn', check: compareAccuracies, count: 1000, quadratic: true },
  betweenness: { name: 'Betweenness, igraph', check: comparePicks, count: 2000, quadratic: true },
};
const ALL_JOBS = Object.keys(JOBS) as PeerJobRequest['job'][];

async function benchmarkJob(job: PeerJobRequest['job'], data: LabeledSeries) {
  const count = data.series.ids.length;
  const labeled = [
    ...new Random(1)
      .drawPermutation(count)
      .subarray(0, Math.min(1000, count / 10))
      .sort(),
  ];
  const budget = Math.min(500, Math.round(count / 20));
  const request = {
    job,
    count,
    budget,
    labeled,
    classes: labeled.map((row) => data.classes[row]),
    runs: count > 50_000 && job !== 'nearest' ? 2 : 3,
  };
  writeInputValues(materializeSeries(data.series).values);
  const node = runJobInNode(request);
  const chromium = await runJobInBrowser(request);
  if (
    chromium.answer.some(
      (value, index) =>
        value !== node.answer[index] && !(Math.abs(Number(value) / Number(node.answer[index]) - 1) < 1e-9),
    )
  )
    throw new Error(`${job} returned different results in Chromium and Node.`);
  const peer = runJobInPython(request, node.answer[0]);
  const result = {
    node,
    chromium,
    peer,
    ratios: [node, chromium].map(({ seconds }) => peer.seconds / seconds),
    check: JOBS[job].check(node.answer, peer.answer, data),
  };
  console.log(
    job,
    count,
    [peer, node, chromium].map(({ seconds }) => formatSeconds(seconds)).join(' | '),
    result.check,
  );
  return result;
}

const formatSpeedup = (ratio: number) => `${ratio.toFixed(ratio < 10 ? 1 : 0)}x`;
const formatMeanSpeedups = (ratios: number[][]) =>
  [0, 1].map((runtimeIndex) =>
    formatSpeedup(Math.exp(computeMean(ratios.map((jobRatios) => Math.log(jobRatios[runtimeIndex]))))),
  );

async function main(jobs: PeerJobRequest['job'][]): Promise<void> {
  const rows: string[][] = [];
  const allRatios: number[][] = [];
  for (const job of jobs) {
    const { name, count = 10_000 } = JOBS[job];
    const { node, chromium, peer, ratios, check } = await benchmarkJob(job, generateDataset('families', count, 256));
    allRatios.push(ratios);
    const timingCells = [node, chromium].map(
      ({ seconds }, runtimeIndex) => `${formatSeconds(seconds)}, **${formatSpeedup(ratios[runtimeIndex])}**`,
    );
    rows.push([
      name,
      count.toLocaleString('en'),
      formatSeconds(peer.seconds),
      ...timingCells,
      [node, peer].map(({ bytes = 0 }) => formatBytes(bytes)).join(' / '),
      check,
    ]);
  }
  rows.push(['Geometric mean', '', '', ...formatMeanSpeedups(allRatios).map((ratio) => `**${ratio}**`), '', '']);
  const table = formatMarkdownTable(
    ['Job and peer', 'Series', 'Peer', 'Node', 'Chromium', 'Memory, Node / peer', 'Check, ours / peer'],
    rows,
  );
  if (jobs === ALL_JOBS) publishResults('speed', 'peers', table);
  else console.log(table);
}

async function benchmarkOtherInputs(): Promise<void> {
  const inputs: Record<string, LabeledSeries> = {
    ...(hasPublicData && {
      'Crop, 7,200 x 46': await loadUcrSet('Crop', 'TRAIN'),
      'ECG5000, 5,000 x 140': await loadUcrSet('ECG5000', 'TRAIN', 'TEST'),
    }),
    '1,000 x 1,024': generateDataset('families', 1000, 1024),
    'Noise, 10,000 x 256': generateDataset('noise', 10_000, 256),
    '100,000 x 32': generateDataset('families', 100_000, 32),
  };
  const rows: string[][] = [];
  for (const job of ALL_JOBS) {
    const cells = [JOBS[job].name];
    for (const data of Object.values(inputs)) {
      const { ids, values } = materializeSeries(data.series);
      const isTooSlow =
        (JOBS[job].quadratic && ids.length > 10_000) ||
        (job === 'warping' && ids.length * (values.length / ids.length) ** 2 > 1e8) ||
        (job === 'betweenness' && ids.length > 5000);
      cells.push(isTooSlow ? '' : (await benchmarkJob(job, data)).ratios.map(formatSpeedup).join(' / '));
    }
    rows.push(cells);
  }
  publishResults(
    'speed',
    'other inputs',
    formatMarkdownTable(['Times the peer’s speed, Node / Chromium', ...Object.keys(inputs)], rows),
  );
}

printMachine();
const args = process.argv.slice(2);
const requestedJobs = ALL_JOBS.filter((job) => args.includes(job));
if (!args.includes('others')) await main(requestedJobs.length ? requestedJobs : ALL_JOBS);
if (args.length === 0 || args.includes('others')) await benchmarkOtherInputs();
