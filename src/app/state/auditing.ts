import { getRunningAudit } from '../../project/audit-state.ts';
import type { Session } from './session.ts';

/** The series that the expert is asked about, while the Audit screen shows it. */
export function getCurrentAuditItem(session: Session): number | undefined {
  const audit = session.place.screen === 'audit' ? getRunningAudit(session) : undefined;
  return audit?.checks[audit.answers.length]?.item;
}
