import { version } from '../../../../package.json';
import { type ClassSource, SOURCES } from '../../../data/label.ts';
import { getAudits, getCurrentAudit } from '../../../project/audit-state.ts';
import { computePairwiseAgreements } from '../../../project/labels/annotators.ts';
import { computeAuditResult } from '../../../project/labels/audit-log.ts';
import { hasFreshPredictions } from '../../../project/predictions.ts';
import type { Study } from '../../../project/report/methods-text.ts';
import type { Session } from '../../state/session.ts';

/** Reports only fresh predictions, and only an audit of those predictions. */
export function createStudy(session: Session): Study {
  const { project, batches, labels, log } = session;
  const training = hasFreshPredictions(session) ? session.result : undefined;
  const counts: Record<ClassSource, number> = { model: 0, person: 0, group: 0, imported: 0 };
  for (const sourceIndex of labels.source) if (sourceIndex || training) counts[SOURCES[sourceIndex]]++;
  const audit = getCurrentAudit(session);
  return {
    version,
    project,
    batches,
    classes: labels.classes.filter(({ count }) => count).length,
    counts,
    readers: { colleagues: labels.readers.colleagues.length, pairs: computePairwiseAgreements(labels.readers, '') },
    training,
    audit: audit?.endedAt
      ? { audit, result: computeAuditResult(audit, labels.classes), others: getAudits(log).length - 1 }
      : undefined,
  };
}
