import type { RoundSummary } from '../../methods/evaluation/rounds.ts';
import type { CallContext } from '../../platform/browser/workers/bridge.ts';
import { createTrainingResult, getTrainOptions } from '../../project/predictions.ts';
import type { TrainingResult } from '../../project/project-contents.ts';
import { runJob } from './job.ts';
import { saveCache } from './saving.ts';
import { callOnPool, getOpenProject, RESULT_CACHE_KEY, type Session, useSession } from './session.ts';

export async function computeResult(
  session: Session,
  call: CallContext,
  knownRounds: readonly RoundSummary[] = [],
): Promise<TrainingResult> {
  const cachedRounds = [...knownRounds, ...(session.result?.rounds ?? [])];
  const trained = await callOnPool(call, (api, progress) =>
    api.train(getTrainOptions(session), cachedRounds, progress),
  );
  return createTrainingResult(session, trained);
}

export function storeTrainingResult(result: TrainingResult): Promise<void> {
  getOpenProject().setTrainingResult(result);
  return saveCache(useSession.getState().project.id, RESULT_CACHE_KEY, result);
}

export async function trainOpenProject(): Promise<void> {
  const result = await runJob('Training', (call) => computeResult(useSession.getState(), call));
  if (result) await storeTrainingResult(result);
}
