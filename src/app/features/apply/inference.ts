import { create } from 'zustand';
import { isHidden } from '../../../io/hidden.ts';
import type { ReadOptions } from '../../../io/read-options.ts';
import { type CallContext, callEngine } from '../../../platform/browser/workers/bridge.ts';
import type { InferenceResult, ModelSummary } from '../../../platform/browser/workers/models.ts';
import type { ChosenFile } from '../../../platform/browser/workers/reading.ts';
import { getModelOptions } from '../../../project/session/job-options.ts';
import { downloadBlob } from '../../state/download.ts';
import { cancelJob, runJob } from '../../state/job.ts';
import { MODEL_EXTENSION } from '../../state/project-download.ts';
import { navigateTo } from '../../state/route.ts';
import { callOnPool, useSession } from '../../state/session.ts';

interface InferenceState {
  readonly model?: { readonly file: ChosenFile; readonly summary: ModelSummary };
  readonly files: readonly ChosenFile[];
  /** The user's read options for the new files, which override the model's. */
  readonly options: ReadOptions;
  readonly application?: InferenceResult;
}

const INITIAL_STATE: InferenceState = { files: [], options: {} };

export const useInference = create<InferenceState>(() => INITIAL_STATE);

const JOB_KEYS = { model: 'model', apply: 'apply' };

export function clearModel(): void {
  for (const key of Object.values(JOB_KEYS)) cancelJob(key);
  useInference.setState(INITIAL_STATE, true);
}

async function loadModelSummary(file: ChosenFile, call: CallContext): Promise<InferenceState['model']> {
  return { file, summary: await callEngine(call, (api) => api.describeModel(file)) };
}

export async function openModel(file: ChosenFile): Promise<void> {
  cancelJob(JOB_KEYS.apply);
  const model = await runJob('Opening the model', (call) => loadModelSummary(file, call));
  if (!model) return;
  useInference.setState({ ...INITIAL_STATE, model }, true);
  navigateTo({ page: 'model' });
}

/** The open project's model, for the labels as they are now. */
export async function packModel(): Promise<void> {
  const { project } = useSession.getState();
  const options = getModelOptions(useSession.getState());
  const model = await runJob(
    'Preparing the model',
    async (call) => {
      const blob = await callOnPool(call, (api, progress) => api.modelFile(options, progress));
      return loadModelSummary({ name: project.name + MODEL_EXTENSION, blob }, call);
    },
    { supersedeKey: JOB_KEYS.model, reportsPageClose: true },
  );
  if (model) useInference.setState({ ...INITIAL_STATE, model }, true);
}

export function saveModel(): void {
  const { model } = useInference.getState();
  if (model) downloadBlob(model.file.blob, model.file.name);
}

export async function applyLoadedModel(changes: Partial<Pick<InferenceState, 'files' | 'options'>>): Promise<void> {
  // Options that were typed for the previous files do not apply to new ones.
  const replacesFiles = changes.files && useInference.getState().files.length > 0;
  useInference.setState({ ...(replacesFiles && { options: {} }), ...changes, application: undefined });
  const { model, files: chosenFiles, options } = useInference.getState();
  const files = chosenFiles.filter(({ name }) => !isHidden(name));
  if (!model || files.length === 0) return;
  const definedOptions = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const application = await runJob(
    'Classifying',
    (call) => callEngine(call, (api, progress) => api.applyModel(model.file, files, definedOptions, progress)),
    { supersedeKey: JOB_KEYS.apply, reportsPageClose: true },
  );
  if (application) useInference.setState({ application });
}
