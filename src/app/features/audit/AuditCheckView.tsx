import { formatCount } from '../../../common/text-format.ts';
import { type Audit, hasFreshAnswers } from '../../../project/labels/audit-log.ts';
import { Button } from '../../components/controls.tsx';
import { EmptyState } from '../../components/display.tsx';
import { getOpenProject } from '../../state/session.ts';
import { FocusPanel } from '../gallery/FocusPanel.tsx';
import { ClassPanel } from '../label/ClassPanel.tsx';

/** Shows one series at a time in sampling order, and hides the prediction and the running accuracy. */
export function AuditCheckView({ audit }: { audit: Audit }) {
  const { checks, answers } = audit;
  const nextCheck = checks.at(answers.length);
  const endAudit = () => getOpenProject().endAudit();
  const finishButton = (
    <Button look="primary large" autoFocus onClick={endAudit}>
      Show the figures
    </Button>
  );
  return (
    <div className="workspace checking">
      <div>
        <div className="toolbar">
          <h1 className="unseen">Audit</h1>
          <strong>Which class is this?</strong>
          <progress aria-label="Checks done" value={answers.length} max={checks.length} />
          <span className="muted numeric" role="status">
            {formatCount(answers.length)} of {formatCount(checks.length)} checked
          </span>
          <span className="grow" />
          <Button disabled={!hasFreshAnswers(audit)} onClick={() => getOpenProject().retractAnswer()}>
            Back
          </Button>
          {nextCheck && (
            <Button onClick={endAudit}>{hasFreshAnswers(audit) ? 'Stop early, and show the figures' : 'Cancel'}</Button>
          )}
        </div>
        {nextCheck ? (
          <FocusPanel item={nextCheck.item} blind />
        ) : (
          <EmptyState title="Every check is done" action={finishButton}>
            Once you have seen the figures, these answers cannot be changed.
          </EmptyState>
        )}
      </div>
      <ClassPanel auditing />
    </div>
  );
}
