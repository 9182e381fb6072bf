import { formatCountWithNoun } from '../common/text-format.ts';
import { countLabelsChangedSince, getEngineLabels } from './labels/label-state.ts';
import type { LabelClass } from './labels/log.ts';
import type { TrainingResult } from './project-contents.ts';
import type { ProjectState } from './project-state.ts';
import { getStepPipeline, matchesTrainingRun } from './settings.ts';

/** The options of `Engine.predict`. Labels name classes by id, so that a prediction stays valid after a rename. */
export function getTrainOptions({ place, labels, itemIds }: ProjectState) {
  return { ...getStepPipeline(place, 'training'), seed: Number(place.seed), labels: getEngineLabels(labels, itemIds) };
}

/** Adds the settings and classes of `state` to what the engine computed from `getTrainOptions(state)`. */
export function createTrainingResult(
  { place, labels, track }: ProjectState,
  trained: Pick<TrainingResult, 'prediction' | 'rounds' | 'profiles'>,
): TrainingResult {
  return {
    ...trained,
    track: track.id,
    pipeline: getStepPipeline(place, 'training'),
    seed: Number(place.seed),
    classes: trained.prediction.classes.flatMap((classId) => labels.classes.filter(({ id }) => id === classId)),
  };
}

/** Why the predictions no longer follow from the labels and the settings. Undefined if they do, or there are none. */
export function describeStaleness({ result, labels, place }: ProjectState): string | undefined {
  if (!result) return undefined;
  const changedCount = countLabelsChangedSince(result.prediction, labels);
  if (changedCount)
    return `These guesses are older than your labels: ${formatCountWithNoun(changedCount, 'label has', 'labels have')} changed since.`;
  if (matchesTrainingRun(place, result)) return undefined;
  return 'These guesses were made with other methods, settings or seed than are now chosen.';
}

/** Stale predictions are never exported, reported or audited. */
export function getFreshResult(state: ProjectState): TrainingResult | undefined {
  return describeStaleness(state) ? undefined : state.result;
}

export function hasFreshPredictions(state: ProjectState): boolean {
  return getFreshResult(state) !== undefined;
}

/** Whether an export would lack a class for some item that training would give one. */
export function needsTraining(state: ProjectState): boolean {
  return !hasFreshPredictions(state) && state.labels.labeledCount < state.itemIds.length;
}

/** The result's classes with their current names and colours. */
export function resolveResultClasses(result: TrainingResult, currentClasses: readonly LabelClass[]): LabelClass[] {
  return result.classes.map((trained) => currentClasses.find(({ id }) => id === trained.id) ?? trained);
}
