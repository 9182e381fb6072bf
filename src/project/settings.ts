import { getPipelineMethod, listPipelineMethods, type Pipeline } from '../methods/pipeline/pipeline.ts';

/** The choices that decide a project's picks and predictions. They are stored in `ProjectInfo.place`. */
export interface ProjectSettings {
  /** The representation, the model's channels and the distance, which selecting and training share. */
  readonly comparison: Pipeline;
  readonly selecting: Pipeline;
  readonly training: Pipeline;
  /** As typed. If undefined, a budget is suggested. */
  readonly budget?: { readonly amount: string; readonly unit: 'count' | 'share' };
  /** As typed. */
  readonly seed: string;
  /** How many series "Label more" offers. */
  readonly roundSize: number;
  /** The id of the current track. Undefined for the first. */
  readonly track?: string;
}

export const DEFAULT_SETTINGS: ProjectSettings = {
  comparison: {},
  selecting: {},
  training: {},
  seed: '0',
  roundSize: 10,
};

/** A selector that consults the model gets the model that is chosen for training. */
export function getStepPipeline(settings: ProjectSettings, step: 'selecting' | 'training'): Pipeline {
  const usesModel = step === 'selecting' && getPipelineMethod('selector', settings.selecting).consultsModel;
  const parts = [settings.comparison, usesModel ? settings.training : {}, settings[step]];
  return Object.assign({}, ...parts, { settings: Object.assign({}, ...parts.map((part) => part.settings)) });
}

/** Whether `settings` would train with the same methods, channels, method settings and seed as `run` did. */
export function matchesTrainingRun(settings: ProjectSettings, run: { pipeline: Pipeline; seed: number }): boolean {
  const serialize = (pipeline: Pipeline) =>
    JSON.stringify([listPipelineMethods(pipeline).map(({ id }) => id), pipeline.settings, pipeline.modelChannels]);
  return (
    serialize(run.pipeline) === serialize(getStepPipeline(settings, 'training')) && run.seed === Number(settings.seed)
  );
}

/** Omits the view state, and fills in defaults. */
function serializeSettings(storedPlace: object): string {
  const { comparison, selecting, training, budget, seed, roundSize } = { ...DEFAULT_SETTINGS, ...storedPlace };
  return JSON.stringify([comparison, selecting, training, budget, seed, roundSize]);
}

interface NamedSettings {
  readonly name: string;
  readonly place: object;
}

export function hasSameNameAndSettings(a: NamedSettings, b: NamedSettings): boolean {
  return a.name === b.name && serializeSettings(a.place) === serializeSettings(b.place);
}
