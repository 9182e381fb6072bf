import { useEffect } from 'react';
import { CONVERGENCE_TEXT, describeRound, hasConverged } from '../../../methods/evaluation/rounds.ts';
import { countDecidedItems } from '../../../project/batches.ts';
import { describeStaleness } from '../../../project/predictions.ts';
import { Callout } from '../../components/display.tsx';
import { prepareRound, usePreparedRound } from '../../state/rounds.ts';
import { useSession } from '../../state/session.ts';
import { getVisibleBatch } from '../../state/visible-items.ts';

/** Long enough to outlast a burst of key presses. */
const DEBOUNCE_MS = 600;

/** Precomputes the next round while the last batch is labeled, and reports that batch's effect once it is complete. */
export function RoundReport() {
  const session = useSession();
  const { labels, batches, place } = session;
  const batch = getVisibleBatch(session);
  const prepared = usePreparedRound();
  const isLastBatch = batch !== undefined && batch === batches.at(-1);
  const completedCount = isLastBatch ? countDecidedItems(batch, labels) : 0;
  const isFinished = isLastBatch && completedCount === batch.items.length;
  // Opening a project must not start a job.
  const hasEditsSinceOpening = session.log.length > session.logAtOpening;
  const hasStarted = hasEditsSinceOpening && completedCount > 0;

  // An early run caches the trees, graphs and kernel values that speed up the final run.
  useEffect(() => {
    const timer = hasStarted ? setTimeout(prepareRound, DEBOUNCE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [hasStarted]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the round is prepared from the store
  useEffect(() => {
    if (isFinished && hasEditsSinceOpening) prepareRound();
  }, [isFinished, labels, place.roundSize]);

  if (!isFinished) return batch?.note ? <Callout>{batch.note}</Callout> : null;
  const rounds =
    prepared.labels === labels ? prepared.rounds : describeStaleness(session) ? undefined : session.result?.rounds;
  const getClassName = (classId: string) => labels.classes.find(({ id }) => id === classId)?.name ?? '';
  if (!rounds)
    return (
      <Callout>
        Batch {batch.number} is done.{' '}
        {labels.labeledCount === 0 && 'A model needs labels, so pick another batch on the Select screen.'}
      </Callout>
    );
  return (
    <Callout>
      {describeRound(rounds, getClassName)} {hasConverged(rounds) && CONVERGENCE_TEXT}
    </Callout>
  );
}
