import { create } from 'zustand';
import type { RoundSummary } from '../../methods/evaluation/rounds.ts';
import type { Batch } from '../../methods/selectors/batch.ts';
import type { CallContext } from '../../platform/browser/workers/bridge.ts';
import { countDecidedItems, countOpenItems, getSelectOptions } from '../../project/batches.ts';
import type { TrainingResult } from '../../project/project-contents.ts';
import { updateGalleryView } from './focus.ts';
import { cancelJob, findJob, isBusy, revealJob, runJob } from './job.ts';
import { showNotice } from './notice.ts';
import { showScreen } from './route.ts';
import { addBatch } from './selecting.ts';
import { callOnPool, type Session, useSession } from './session.ts';
import { computeResult, storeTrainingResult, trainOpenProject } from './training.ts';

const ROUND_JOB_KEY = 'round';

/** The model for the labels so far, and the batch that follows from it. */
interface Round {
  readonly result: TrainingResult;
  readonly batch: Batch;
}

/** What the latest labels changed, for as long as they are the latest. */
export const usePreparedRound = create<{ labels?: Session['labels']; rounds?: readonly RoundSummary[] }>(() => ({}));

let prepared: { key: string; round: Promise<Round | undefined>; isReady?: boolean } | undefined;

export function clearPreparedRound(): void {
  cancelJob(ROUND_JOB_KEY);
  prepared = undefined;
  usePreparedRound.setState({}, true);
}

function getRoundOptions(session: Session) {
  return { ...getSelectOptions(session), budget: Math.min(session.place.roundSize, countOpenItems(session)) };
}

async function computeRound(session: Session, call: CallContext): Promise<Round> {
  const getPrioritizedCall = () => ({ ...call, isBackground: findJob(ROUND_JOB_KEY)?.quiet });
  const result = await computeResult(session, getPrioritizedCall(), usePreparedRound.getState().rounds);
  usePreparedRound.setState({ labels: session.labels, rounds: result.rounds });
  return {
    result,
    batch: await callOnPool(getPrioritizedCall(), (api, progress) => api.select(getRoundOptions(session), progress)),
  };
}

function getOrStartRound(session: Session, quiet: boolean): Promise<Round | undefined> {
  const key = JSON.stringify([session.place.training, getRoundOptions(session)]);
  if (prepared?.key === key && (prepared.isReady || findJob(ROUND_JOB_KEY))) return prepared.round;
  const entry: NonNullable<typeof prepared> = {
    key,
    round: runJob('Preparing the next round', (call) => computeRound(session, call), {
      quiet,
      supersedeKey: ROUND_JOB_KEY,
    }),
  };
  void entry.round.then((round) => Object.assign(entry, { isReady: round !== undefined }));
  prepared = entry;
  return entry.round;
}

export function canLabelMore(session: Session): boolean {
  return session.labels.labeledCount > 0 && countOpenItems(session) > 0;
}

/** Precomputes the next round in the background. */
export function prepareRound(): void {
  const session = useSession.getState();
  if (canLabelMore(session) && !isBusy()) void getOrStartRound(session, true);
}

/** Retrains, and offers the next few series. */
export async function labelMore(): Promise<void> {
  const session = useSession.getState();
  if (!canLabelMore(session)) return;
  const pending = getOrStartRound(session, false);
  revealJob(ROUND_JOB_KEY);
  const round = await pending;
  // The same round is never added twice.
  if (!round || prepared?.round !== pending) return;
  prepared = undefined;
  void storeTrainingResult(round.result);
  addBatch(round.batch, session);
}

/** A stray key must not leave a batch half done. */
export function labelMoreOnceDone(): void {
  const { batches, labels } = useSession.getState();
  const last = batches.at(-1);
  if (last && countDecidedItems(last, labels) < last.items.length)
    showNotice(`Batch ${last.number} is not done. Finish it, or press the Label more button.`);
  else void labelMore();
}

export function predictRemaining(): void {
  updateGalleryView({ trainTab: 'summary' });
  showScreen('train');
  void trainOpenProject();
}
