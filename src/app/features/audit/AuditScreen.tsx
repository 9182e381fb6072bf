import { useEffect, useMemo } from 'react';
import { getAuditAnswers, getAudits, getCurrentAudit, getRunningAudit } from '../../../project/audit-state.ts';
import { computeAuditResult } from '../../../project/labels/audit-log.ts';
import { hasFreshPredictions } from '../../../project/predictions.ts';
import { Button } from '../../components/controls.tsx';
import { Callout, EmptyState, Heading } from '../../components/display.tsx';
import { useBusy } from '../../state/job.ts';
import { showScreen } from '../../state/route.ts';
import { getOpenProject, useSession } from '../../state/session.ts';
import { trainOpenProject } from '../../state/training.ts';
import { AuditFindings } from '../report/AuditFindings.tsx';
import { ReportButton } from '../report/ReportButton.tsx';
import { StalePredictionsNote } from '../train/StalePredictionsNote.tsx';
import { AuditPlan } from './AuditPlan.tsx';
import './audit.css';
import { AuditCheckView } from './AuditCheckView.tsx';

export function AuditScreen() {
  const session = useSession();
  const { log, labels, result } = session;
  const busy = useBusy();
  const runningAudit = getRunningAudit(session);
  const currentAudit = getCurrentAudit(session);
  const displayedAudit = runningAudit ? undefined : (currentAudit ?? getAudits(log).at(-1));
  const findings = useMemo(
    () => displayedAudit && computeAuditResult(displayedAudit, labels.classes),
    [displayedAudit, labels],
  );
  // Predictions are a cache that a restored project lacks. Training on the same labels reproduces the audited ones.
  const lacksPredictions = !result && displayedAudit !== undefined && labels.labeledCount > 0;
  useEffect(() => void (lacksPredictions && trainOpenProject()), [lacksPredictions]);
  if (runningAudit) return <AuditCheckView audit={runningAudit} />;

  if (!result && !displayedAudit) {
    const action = labels.labeledCount ? (
      <Button look="primary" disabled={busy} onClick={trainOpenProject}>
        Label the rest
      </Button>
    ) : (
      <Button look="primary" onClick={() => showScreen(session.batches.length ? 'label' : 'select')}>
        Start labeling
      </Button>
    );
    return (
      <EmptyState title="There are no guesses to audit yet" action={action}>
        An audit tells how often the model is right, from a blind sample of its guesses.
      </EmptyState>
    );
  }
  const auditAnswers = getAuditAnswers(session);
  return (
    <div className="page stack">
      <div className="row wrap">
        <div className="grow">
          <Heading title="Audit">
            Picked series are not typical ones, so only a blind random sample can tell how good the guesses are.
          </Heading>
        </div>
        <ReportButton look={currentAudit ? 'primary large' : 'large'} />
      </div>
      <StalePredictionsNote />
      {lacksPredictions && !busy && (
        <Callout tone="warning" action={<Button onClick={trainOpenProject}>Label the rest</Button>}>
          The guesses have to be made again before this audit can be matched with them.
        </Callout>
      )}
      <div className="beside">
        <div className="stack">
          {result && hasFreshPredictions(session) && (
            <AuditPlan key={currentAudit?.endedAt} result={result} earlier={currentAudit} />
          )}
          {auditAnswers.size > 0 && (
            <section className="panel stack tight">
              <Button onClick={() => getOpenProject().labelAuditAnswers()}>Learn from my answers</Button>
              <p className="muted small">
                Exports take your answers in place of the guesses. As labels they also improve the model, whose new
                guesses then need an audit of their own.
              </p>
            </section>
          )}
        </div>
        {displayedAudit && findings ? (
          <section className="panel stack">
            {!currentAudit && result && (
              <Callout tone="warning">
                This audit was of earlier guesses. It does not describe the present ones.
              </Callout>
            )}
            <AuditFindings audit={displayedAudit} result={findings} />
          </section>
        ) : (
          <section className="panel stack tight how">
            <h2>How it works</h2>
            <ol>
              <li>The guesses are frozen, and series are drawn at random from those that nobody has looked at.</li>
              <li>You give each one its class, without seeing the guess or a running score.</li>
              <li>You get the accuracy, each class’s precision and its corrected count, all with 95% intervals.</li>
            </ol>
            <p className="muted">
              “Unsure” counts as a wrong guess. You can stop at any time, which only widens the intervals. Review your
              labels first: changing them later makes new guesses, which the audit does not describe.
            </p>
          </section>
        )}
      </div>
    </div>
  );
}
