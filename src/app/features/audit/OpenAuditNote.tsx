import { findAuditInvalidation, getRunningAudit, hasStepSinceAuditStart } from '../../../project/audit-state.ts';
import { Button } from '../../components/controls.tsx';
import { Callout } from '../../components/display.tsx';
import { navigateHistory } from '../../state/labeling.ts';
import { showScreen } from '../../state/route.ts';
import { getOpenProject, useSession } from '../../state/session.ts';

const INVALIDATION_MESSAGES = {
  labels:
    'Your labels have changed, so the open audit no longer describes the guesses. Undo the change to go on with it.',
  methods:
    'The methods or the seed have changed, so the open audit no longer describes the guesses. Change them back to go on with it.',
  series: 'Series have been added, so the open audit no longer describes the guesses.',
};

/** Shown on every screen while an audit is open, as a change on any of them can invalidate it. */
export function OpenAuditNote({ showsPredictions }: { showsPredictions?: boolean }) {
  const session = useSession();
  if (!getRunningAudit(session)) return null;
  const invalidation = findAuditInvalidation(session);
  const isOnAuditScreen = session.place.screen === 'audit';
  if (invalidation) {
    const undoLabelChange = () => {
      // On the Audit screen, the undo command retracts an answer instead.
      if (isOnAuditScreen) getOpenProject().undoStep();
      else navigateHistory('undo');
    };
    const canUndo = invalidation === 'labels' && hasStepSinceAuditStart(session);
    const actions = (
      <>
        {canUndo && <Button onClick={undoLabelChange}>Undo the last change</Button>}
        <Button onClick={() => getOpenProject().endAudit()}>End the audit</Button>
      </>
    );
    return (
      <Callout tone="problem" action={actions}>
        {INVALIDATION_MESSAGES[invalidation]}
      </Callout>
    );
  }
  if (isOnAuditScreen) return null;
  return (
    <Callout tone="warning" action={<Button onClick={() => showScreen('audit')}>Back to the audit</Button>}>
      An audit is open. Changing a label or a method voids it.
      {showsPredictions && ' It is only blind if you finish it before you look at the guesses.'}
    </Callout>
  );
}
