import { X } from 'lucide-react';
import { useEffect } from 'react';
import type { ProjectInfo } from '../../project/project-contents.ts';
import { getLatestBackup } from '../../project/project-versions.ts';
import { Button, IconButton } from '../components/controls.tsx';
import { Callout } from '../components/display.tsx';
import { downloadLabels, hasSourceFiles } from '../features/backup/labels-backups.ts';
import { useJob } from '../state/job.ts';
import { dismissNotice, type Notice, useNotice } from '../state/notice.ts';
import { downloadProject } from '../state/project-download.ts';
import { flushAllProjects, useSaving } from '../state/saving.ts';

/** Long enough to read the notice, or to click its button. */
const NOTICE_DURATION_MS = { least: 2500, letter: 60, withAction: 10_000 };

function NoticeAction({ problem, action }: Notice) {
  if (problem) return <IconButton icon={X} label="Dismiss" onClick={dismissNotice} />;
  const runAction = () => {
    dismissNotice();
    action?.run();
  };
  return action && <Button onClick={runAction}>{action.name}</Button>;
}

/** Laid out above the page rather than overlaid, because it stays for as long as storage is failing. */
function SaveFailureBanner({ project, failure }: { project: ProjectInfo; failure: string }) {
  const actions = (
    <div className="row wrap">
      <Button look="primary" onClick={() => downloadProject(project.id)}>
        Save the project file
      </Button>
      {hasSourceFiles(project) && <Button onClick={() => downloadLabels(project.id)}>Save the labels only</Button>}
      <Button onClick={flushAllProjects}>Try again</Button>
    </div>
  );
  const backup = getLatestBackup(project);
  return (
    <Callout tone="problem" action={actions}>
      {backup?.mark.changedAt === project.changedAt
        ? `Your latest labels in “${project.name}” are in a ${backup.hasSamples ? 'project' : 'labels-only'} file, but not in this browser.`
        : `Your latest work on “${project.name}” is not saved, so keep this tab open.`}{' '}
      {failure}
    </Callout>
  );
}

/** Shows job progress, errors and transient notices over the current page. */
export function StatusOverlay() {
  const { jobs } = useJob();
  const { notice } = useNotice();
  const { waiting } = useSaving();

  useEffect(() => {
    if (!notice || notice.problem) return;
    const minDurationMs = notice.action ? NOTICE_DURATION_MS.withAction : NOTICE_DURATION_MS.least;
    const timer = setTimeout(dismissNotice, Math.max(minDurationMs, NOTICE_DURATION_MS.letter * notice.text.length));
    return () => clearTimeout(timer);
  }, [notice]);

  return (
    <aside aria-label="Status">
      <div className="unsaved">
        {waiting.map(
          ({ project, failure }) =>
            failure && <SaveFailureBanner key={project.id} project={project} failure={failure} />,
        )}
      </div>
      <div className="status">
        {notice && (
          <Callout tone={notice.problem ? 'problem' : undefined} action={<NoticeAction {...notice} />}>
            {notice.text}
          </Callout>
        )}
        {jobs
          .filter(({ quiet }) => !quiet)
          .map(({ id, title, progress, controller }) => (
            <fieldset key={id} className="job row" aria-label={`${title}…`}>
              <span className="grow">{title}…</span>
              <progress aria-label={title} value={progress} />
              <Button onClick={() => controller.abort()}>Cancel</Button>
            </fieldset>
          ))}
      </div>
    </aside>
  );
}
