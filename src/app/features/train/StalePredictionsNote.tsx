import { describeStaleness } from '../../../project/predictions.ts';
import { Button } from '../../components/controls.tsx';
import { Callout } from '../../components/display.tsx';
import { useBusy } from '../../state/job.ts';
import { useSession } from '../../state/session.ts';
import { trainOpenProject } from '../../state/training.ts';

/** Shows a warning if the predictions are stale. */
export function StalePredictionsNote() {
  const session = useSession();
  const busy = useBusy();
  const staleReason = describeStaleness(session);
  const action = (
    <Button disabled={busy || session.labels.labeledCount === 0} onClick={trainOpenProject}>
      Update the guesses
    </Button>
  );
  return (
    staleReason && (
      <Callout tone="warning" action={action}>
        {staleReason}
      </Callout>
    )
  );
}
