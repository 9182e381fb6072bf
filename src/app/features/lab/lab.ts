import { create } from 'zustand';
import { demos } from '../../../data/demos/index.ts';
import { isHidden } from '../../../io/hidden.ts';
import { isSoundFile } from '../../../io/source.ts';
import type { Results } from '../../../lab/analysis.ts';
import { getDatasetName, isTestSplit } from '../../../lab/data.ts';
import type { Split } from '../../../lab/held-out.ts';
import {
  countTrials,
  DEFAULT_BUDGETS,
  DEFAULT_DESIGN,
  type Design,
  formatPipelineName,
  parseBudgets,
  parseSeeds,
  type Rounds,
} from '../../../lab/setup.ts';
import type { Pipeline } from '../../../methods/pipeline/pipeline.ts';
import { describeStorageFailure } from '../../../platform/browser/storage/database.ts';
import { deleteLabFile, loadLab, saveLab } from '../../../platform/browser/storage/lab.ts';
import { tryLock, waitForLock } from '../../../platform/browser/storage/lock.ts';
import { listProjects } from '../../../platform/browser/storage/projects.ts';
import { type CallContext, callback, callEngine } from '../../../platform/browser/workers/bridge.ts';
import { runInSeparateWorker } from '../../../platform/browser/workers/file-bridge.ts';
import type { ChosenFile } from '../../../platform/browser/workers/reading.ts';
import { downloadBlob } from '../../state/download.ts';
import { runJob } from '../../state/job.ts';
import { showError } from '../../state/notice.ts';
import { createDemoDataset, createProjectDataset, type LabDataset, loadLabDataset, storeLabFiles } from './lab-data.ts';

/** No project id contains a space, so this lock name cannot collide with a project's. */
const LOCK_ID = 'the lab';
const RUN_JOB_OPTIONS = { supersedeKey: 'lab-run', reportsPageClose: true };

/** The demos are nearly solved by 20%, and the contrast with random lies below that. */
const DEMO_BUDGETS = '0.5%, 1%, ..., 3%, 4%, 5%, 7.5%, 10%, 15%, 20%';
/** Auto and the paper's advice, each beside its own model on random picks. */
const DEMO_PIPELINES = [...DEFAULT_DESIGN.pipelines, { selector: 'random' }];
const DEMO_SEEDS = '0, 1, 2';

/** The form, as typed. */
export interface LabDraft {
  readonly sources: readonly LabDataset[];
  readonly pipelines: readonly Pipeline[];
  readonly budgets: string;
  readonly seeds: string;
  readonly holdOut: string;
  readonly split?: Split;
  readonly rounds?: Rounds;
}

export interface Run extends Results {
  readonly sources: readonly LabDataset[];
  /** Set while it runs, so that it goes on after a reload. */
  readonly running: boolean;
}

export interface LabView {
  readonly tab: 'curves' | 'table' | 'pairs' | 'ranks';
  readonly dataset: number;
  /** The budget that data sets are compared at, or the mean over all. */
  readonly budget?: number;
  readonly pair?: readonly [x: number, y: number];
  /** The accuracy to reach, in percent. */
  readonly target?: string;
  /** By default, rounds are shown as error and batches as accuracy. */
  readonly measure?: 'accuracy' | 'error';
}

interface Lab {
  readonly draft: LabDraft;
  readonly view: LabView;
  readonly run?: Run;
}

const INITIAL_STATE: Lab = {
  draft: {
    sources: [],
    pipelines: DEFAULT_DESIGN.pipelines,
    budgets: DEFAULT_BUDGETS,
    seeds: DEFAULT_DESIGN.seeds.join(', '),
    holdOut: String(DEFAULT_DESIGN.holdOut),
  },
  view: { tab: 'curves', dataset: 0 },
};

/** One tab at a time has the Lab `open`, because the stored state holds one run. */
export const useLab = create<Lab & { status: 'closed' | 'elsewhere' | 'open' }>(() => ({
  ...INITIAL_STATE,
  status: 'closed',
}));

/** Resolves to whether the latest state was stored. */
let lastSave = Promise.resolve(true);

function listFileIds({ draft, run }: Lab): string[] {
  return [...draft.sources, ...(run?.sources ?? [])]
    .flatMap(({ train, test }) => [train, test])
    .flatMap((origin) => (origin?.kind === 'file' ? origin.id : []));
}

function updateLab(changes: Partial<Lab>): void {
  const before = useLab.getState();
  if (before.status !== 'open') return;
  useLab.setState(changes);
  const { draft, view, run } = useLab.getState();
  const dropped = listFileIds(before).filter((id) => !listFileIds({ draft, view, run }).includes(id));
  lastSave = Promise.all([saveLab('state', { draft, view, run }), ...dropped.map(deleteLabFile)]).then(
    () => true,
    (error) => {
      showError(describeStorageFailure(error));
      return false;
    },
  );
}

export function editDraft(changes: Partial<LabDraft>): void {
  updateLab({ draft: { ...useLab.getState().draft, ...changes } });
}

export function editView(changes: Partial<LabView>): void {
  updateLab({ view: { ...useLab.getState().view, ...changes } });
}

/** Replaces any data set of the same name. */
export function addSource(source: LabDataset): void {
  const { sources } = useLab.getState().draft;
  const index = sources.findIndex(({ name }) => name === source.name);
  editDraft({ sources: index < 0 ? [...sources, source] : sources.with(index, source) });
}

/** Each file is a data set, and `X_TEST` the test split of `X_TRAIN`. Clips are one data set together. */
export function addFiles(files: readonly ChosenFile[]): Promise<unknown> {
  const isTest = ({ name }: ChosenFile) => isTestSplit(name);
  return runJob('Reading', async (call) => {
    const dataFiles = files.filter(({ name }) => !isHidden(name) && !/\.md$/i.test(name));
    if (dataFiles.some(isSoundFile)) return addSource({ name: 'Clips', train: await storeLabFiles(dataFiles, call) });
    for (const file of dataFiles.toSorted((a, b) => Number(isTest(a)) - Number(isTest(b)))) {
      const name = getDatasetName(file.name);
      const origin = await storeLabFiles([file], call);
      const trainDataset = isTest(file) && useLab.getState().draft.sources.find((source) => source.name === name);
      addSource(trainDataset ? { ...trainDataset, test: origin } : { name, train: origin });
    }
  });
}

export function addTestSplit(source: LabDataset, file: ChosenFile): Promise<unknown> {
  return runJob('Reading', async (call) => addSource({ ...source, test: await storeLabFiles([file], call) }));
}

async function loadDatasets(sources: readonly LabDataset[], call: CallContext) {
  const data = [];
  for (const source of sources)
    data.push(await loadLabDataset(source, (index) => callEngine(call, (api) => api.demo(index))));
  return data;
}

function markStopped(): void {
  const { run } = useLab.getState();
  if (run) updateLab({ run: { ...run, running: false } });
}

async function continueRun(
  run: Run,
  call: CallContext,
  data?: Awaited<ReturnType<typeof loadDatasets>>,
): Promise<void> {
  // At once, since a cancelled job may take a moment to stop, and another run may have started by then.
  call.signal.addEventListener('abort', markStopped);
  let finished = false;
  const showAccuracies = (accuracies: Float64Array) => {
    // Partial results travel on a channel of their own, so one can arrive after the whole.
    if (!finished && !call.signal.aborted) updateLab({ run: { ...run, accuracies, running: true } });
  };
  showAccuracies(run.accuracies);
  try {
    const loaded = data ?? (await loadDatasets(run.sources, call));
    showAccuracies(
      await callEngine(call, (api, progress) =>
        api.simulate(loaded, run.setup, run.accuracies, callback(showAccuracies), progress),
      ),
    );
  } finally {
    finished = true;
    if (!call.signal.aborted) markStopped();
  }
}

function parseDesign({ pipelines, budgets, seeds, holdOut, split, rounds }: LabDraft): Design {
  return {
    pipelines,
    rounds,
    split,
    budgets: parseBudgets(budgets),
    seeds: parseSeeds(seeds),
    holdOut: Number.parseFloat(holdOut.replace(',', '.')) || 0,
  };
}

export function startRun(): Promise<unknown> {
  const { draft } = useLab.getState();
  const { sources } = draft;
  return runJob(
    'Simulating',
    async (call) => {
      const design = parseDesign(draft);
      const data = await loadDatasets(sources, call);
      const setup = await callEngine(call, (api) => api.planExperiment(data, design));
      updateLab({ view: { ...INITIAL_STATE.view, tab: useLab.getState().view.tab }, run: undefined });
      await continueRun(
        { setup, sources, accuracies: new Float64Array(countTrials(setup)).fill(Number.NaN), running: true },
        call,
        data,
      );
    },
    RUN_JOB_OPTIONS,
  );
}

export function resumeRun(): void {
  const { run } = useLab.getState();
  if (run) void runJob('Simulating', (call) => continueRun(run, call), RUN_JOB_OPTIONS);
}

function serializeExperiment(sources: readonly LabDataset[], design: Design): string {
  const { pipelines, budgets, seeds, holdOut, rounds, split = 'random' } = design;
  return JSON.stringify([
    sources,
    pipelines.map(formatPipelineName),
    budgets,
    seeds,
    holdOut,
    rounds?.size,
    rounds?.start,
    split,
  ]);
}

/**
 * Fills the form with `draft` and runs it, or resumes the stored run if that is the same experiment.
 * Asks first if results, or data sets that the user added, would be discarded. Returns whether it proceeded.
 */
function replaceExperiment(draft: LabDraft, description: string): boolean {
  const { run, draft: current } = useLab.getState();
  const isSameRun =
    run && serializeExperiment(run.sources, run.setup) === serializeExperiment(draft.sources, parseDesign(draft));
  const discardsResults = !isSameRun && run?.accuracies.some((accuracy) => !Number.isNaN(accuracy));
  const discardsData = current.sources.some(
    ({ train }) => train.kind !== 'demo' && !draft.sources.some((source) => source.train.id === train.id),
  );
  const discarded = discardsResults ? 'the results of another run' : discardsData && 'an experiment on your own data';
  if (discarded && !confirm(`The Lab holds ${discarded}. Replace that with ${description}?`)) return false;
  updateLab({ draft });
  if (isSameRun) resumeRun();
  else void startRun();
  return true;
}

/** With `preset`, the address has asked for a demo's comparison or a project's data. */
async function applyPreset(preset: string | undefined, closeSignal: AbortSignal): Promise<void> {
  const demoIndex = demos.findIndex(({ id }) => id === preset);
  if (demoIndex >= 0) {
    const demoDraft = {
      sources: [createDemoDataset(demoIndex)],
      pipelines: DEMO_PIPELINES,
      budgets: DEMO_BUDGETS,
      seeds: DEMO_SEEDS,
    };
    if (replaceExperiment({ ...INITIAL_STATE.draft, ...demoDraft }, 'the demo'))
      return updateLab({ view: INITIAL_STATE.view });
  }
  const project =
    preset && (await listProjects().catch(() => [])).find(({ id, hasAnswerKey }) => id === preset && hasAnswerKey);
  if (closeSignal.aborted) return;
  if (project) addSource(createProjectDataset(project));
  if (useLab.getState().run?.running) resumeRun();
}

/** Waits until no other tab has the Lab, loads it as it was left, and holds its lock until `closed` aborts. */
export async function openLab(preset: string | undefined, closeSignal: AbortSignal): Promise<void> {
  closeSignal.addEventListener('abort', () => useLab.setState({ status: 'closed' }));
  let release = await tryLock(LOCK_ID);
  if (!release && !closeSignal.aborted) {
    useLab.setState({ status: 'elsewhere' });
    release = await waitForLock(LOCK_ID, closeSignal);
  }
  // After a failed save, the state in memory is newer than the stored one.
  const stored = (await lastSave) ? await loadLab<Lab>('state').catch(() => undefined) : undefined;
  if (closeSignal.aborted) return release?.();
  closeSignal.addEventListener('abort', () => lastSave.then(release));
  useLab.setState({ ...stored, status: 'open' });
  await applyPreset(preset, closeSignal);
}

export async function saveSetup({ setup }: Results): Promise<void> {
  const file = await runJob('Writing the file', (call) => callEngine(call, (api) => api.setupFile(setup)), {
    outlivesPage: true,
  });
  if (file) downloadBlob(file, 'lab set-up.json');
}

/** Finds the file's data sets by their checksums, among all that this browser has, and runs it. */
export async function openSetup(file: ChosenFile): Promise<void> {
  const draft = await runJob('Opening the set-up', async ({ signal }): Promise<LabDraft> => {
    const projects = (await listProjects()).filter(({ hasAnswerKey }) => hasAnswerKey);
    const candidates = [
      ...useLab.getState().draft.sources,
      ...demos.map((_, index) => createDemoDataset(index)),
      ...projects.map(createProjectDataset),
    ];
    // Outside the engine's queue: the callback calls the worker again, and a run may occupy the queue.
    const { setup, found } = await runInSeparateWorker(signal, (api) =>
      api.openSetup(
        file,
        candidates.length,
        callback((index: number) => loadLabDataset(candidates[index], (demoIndex) => api.demo(demoIndex))),
      ),
    );
    return {
      sources: found.map((index, datasetIndex) => ({ ...candidates[index], name: setup.datasets[datasetIndex].name })),
      pipelines: setup.pipelines,
      budgets: setup.budgets.join(', '),
      seeds: setup.seeds.join(', '),
      rounds: setup.rounds,
      split: setup.split,
      holdOut: String(setup.holdOut),
    };
  });
  if (draft) replaceExperiment(draft, file.name);
}
