import { expose } from 'comlink';
import { type Progress, scaleProgress } from '../../../common/parallel.ts';
import { generateDemoDataset } from '../../../data/demos/demo.ts';
import { demos } from '../../../data/demos/index.ts';
import { summarize } from '../../../data/series/series-set.ts';
import type { PredictOptions, SelectOptions } from '../../../engine/engine.ts';
import { computeLabDataChecksum, type LabData } from '../../../lab/data.ts';
import { findSetupDatasets, planExperiment, simulate } from '../../../lab/lab.ts';
import { readSetup, writeSetup } from '../../../lab/lab-setup.ts';
import type { Setup } from '../../../lab/setup.ts';
import type { RoundSummary } from '../../../methods/evaluation/rounds.ts';
import { resolvePipeline } from '../../../methods/pipeline/pipeline.ts';
import { createIndexRange } from '../../../numerics/arrays.ts';
import { exportApi } from './exporting.ts';
import { cancel, createJobProgress } from './job.ts';
import { labelFileApi } from './label-files.ts';
import { modelApi } from './models.ts';
import { getEngine, poolApi } from './open-pool.ts';
import { projectFileApi } from './project-files.ts';
import {
  type ChosenFile,
  createBlobSource,
  type ReadRequest,
  readChosenFiles,
  type SegmentationRequest,
  segmentChosenFiles,
} from './reading.ts';
import { resegmentationApi } from './resegmenting.ts';
import { reviewApi } from './reviewing.ts';
import { workerPool } from './threads.ts';

const UPDATE_INTERVAL_MS = 200;

const api = {
  ...poolApi,
  ...reviewApi,
  ...modelApi,
  ...exportApi,
  ...projectFileApi,
  ...resegmentationApi,

  cancel,

  read: (request: ReadRequest, progress: Progress) => readChosenFiles(request, createJobProgress(progress)),

  cut: (request: SegmentationRequest, progress: Progress) => segmentChosenFiles(request, createJobProgress(progress)),

  ...labelFileApi,

  demo(index: number) {
    const dataset = generateDemoDataset(demos[index]);
    return { ...dataset, summary: summarize(dataset.series) };
  },

  select: (options: SelectOptions, progress: Progress) => getEngine().select(options, createJobProgress(progress)),

  async train(options: PredictOptions, cachedRounds: readonly RoundSummary[], report: Progress) {
    const progress = createJobProgress(report);
    const hasSeveralRounds = options.labels.some(({ round }) => round !== options.labels[0].round);
    const prediction = await getEngine().predict(
      { ...options, stages: true },
      scaleProgress(progress, 0, hasSeveralRounds ? 0.5 : 1),
    );
    const rounds = await getEngine().review(
      { ...options, known: cachedRounds },
      scaleProgress(progress, hasSeveralRounds ? 0.5 : 1, 1),
    );
    return { prediction, rounds, profiles: getEngine().profiles(prediction, options) };
  },

  setBackgroundPriority(isBackground: boolean): void {
    workerPool.isBackground = isBackground;
  },

  /** It reports no progress, so it runs to its end when cancelled: the next job needs its result. */
  prepare: (options: SelectOptions) => getEngine().prepare(options),

  forecast: (options: SelectOptions) => getEngine().forecast(options),

  explain: (options: SelectOptions, progress: Progress) => getEngine().explain(options, createJobProgress(progress)),

  planExperiment,

  async simulate(
    data: readonly LabData[],
    setup: Setup,
    resume: Float64Array,
    onUpdate: (accuracies: Float64Array) => void,
    report: Progress,
  ) {
    const progress = createJobProgress(report);
    let nextUpdateMs = 0;
    const onTrial = (accuracies: Float64Array, fraction: number) => {
      progress(fraction);
      if (performance.now() < nextUpdateMs) return;
      // Drawing and saving a large experiment takes longer, so it is shown less often.
      nextUpdateMs = performance.now() + UPDATE_INTERVAL_MS + accuracies.length / 100;
      onUpdate(accuracies);
    };
    return (await simulate(data, setup, { executor: workerPool, resume, onTrial })).accuracies;
  },

  setupFile: (setup: Setup) => new Blob([writeSetup(setup)], { type: 'application/json' }),

  /** The set-up, and which of the numbered candidates holds each of its data sets. */
  async openSetup(file: ChosenFile, candidateCount: number, loadCandidate: (candidate: number) => Promise<LabData>) {
    const setup = readSetup(createBlobSource(file));
    for (const pipeline of setup.pipelines) resolvePipeline(pipeline);
    return {
      setup,
      found: await findSetupDatasets(setup, [...createIndexRange(candidateCount)], async (candidate) =>
        computeLabDataChecksum(await loadCandidate(candidate)),
      ),
    };
  },
};

export type EngineApi = typeof api;

expose(api);
