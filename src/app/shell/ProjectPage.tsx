import { Check, CircleAlert, FlaskConical, Keyboard, LoaderCircle, Search } from 'lucide-react';
import { useEffect, useLayoutEffect } from 'react';
import { formatCount } from '../../common/text-format.ts';
import { IconButton } from '../components/controls.tsx';
import { EmptyState } from '../components/display.tsx';
import { OpenAuditNote } from '../features/audit/OpenAuditNote.tsx';
import { BackupButton } from '../features/backup/BackupButton.tsx';
import { startAutoBackup } from '../features/backup/backups.ts';
import { useCommands } from '../features/commands/useCommands.ts';
import { updateGalleryView } from '../state/focus.ts';
import { recoverNote } from '../state/notes.ts';
import { closePanel, usePanel } from '../state/panels.ts';
import { formatHref, navigateTo } from '../state/route.ts';
import { useSaving } from '../state/saving.ts';
import { type OpenStatus, openProject, useOpening, useSession } from '../state/session.ts';
import { TopBar } from '../top-bar/TopBar.tsx';
import { CommandPalette } from './CommandPalette.tsx';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { HelpDialog } from './HelpDialog.tsx';
import { clearProjectCaches } from './project-caches.ts';
import { screens } from './screens.ts';
import { TrackMenu } from './TrackMenu.tsx';

interface Props {
  projectId: string;
  screenId?: string;
}

function SaveState({ projectId }: { projectId: string }) {
  const { waiting, drafting } = useSaving();
  const pendingSave = waiting.find(({ project }) => project.id === projectId);
  const [Icon, text] =
    !pendingSave && !drafting
      ? [Check, 'Saved']
      : pendingSave?.failure
        ? [CircleAlert, 'Not saved']
        : [LoaderCircle, 'Saving'];
  return (
    <span className="save-state row muted" data-testid="save-state">
      <Icon />
      {text}
    </span>
  );
}

function LabelingProgress() {
  const { project, labels } = useSession();
  return (
    <span className="muted numeric labeled-count">
      {formatCount(labels.labeledCount)} of {formatCount(project.summary.items)} labeled
    </span>
  );
}

function Workbench({ projectId, screenId }: Props) {
  const project = useSession((session) => session.project);
  const trackId = useSession(({ track }) => track.id);
  const storedScreenId = useSession(({ place }) => place.screen);
  const screen =
    screens.find(({ id }) => id === screenId) ?? screens.find(({ id }) => id === storedScreenId) ?? screens[0];
  const { panel } = usePanel();
  useCommands({ inGallery: false });
  useEffect(() => startAutoBackup(projectId), [projectId]);
  useEffect(() => {
    const closing = new AbortController();
    void recoverNote(closing.signal);
    return () => closing.abort();
  }, []);
  // A layout effect, so that the caches are cleared before the next track's screen starts its jobs.
  // biome-ignore lint/correctness/useExhaustiveDependencies: the caches belong to one track
  useLayoutEffect(() => clearProjectCaches, [trackId]);

  useLayoutEffect(() => {
    navigateTo({ page: 'project', projectId, screen: screen.id }, { replace: true });
    updateGalleryView({ screen: screen.id });
  }, [projectId, screen]);

  return (
    <>
      <TopBar title={project.name}>
        {project.synthetic && <span className="badge">Synthetic data</span>}
        <TrackMenu />
        <span className="grow" />
        <LabelingProgress />
        <SaveState projectId={projectId} />
        <BackupButton projectId={projectId} />
        <IconButton icon={Search} label="Commands" onClick={() => usePanel.setState({ panel: 'palette' })} />
        <IconButton icon={Keyboard} label="Keys" onClick={() => usePanel.setState({ panel: 'help' })} />
      </TopBar>
      <div className="workbench">
        <nav aria-label="Steps">
          {screens.map(({ id, name, icon: Icon }) => (
            <a
              key={id}
              href={formatHref({ page: 'project', projectId, screen: id })}
              aria-current={id === screen.id ? 'page' : undefined}
            >
              <Icon />
              {name}
            </a>
          ))}
          <a className="apart" href={formatHref({ page: 'lab', preset: projectId })}>
            <FlaskConical />
            Lab
          </a>
        </nav>
        <main key={`${screen.id} ${trackId}`}>
          <OpenAuditNote showsPredictions={screen.showsPredictions} />
          <ErrorBoundary>{storedScreenId === screen.id && <screen.view />}</ErrorBoundary>
        </main>
      </div>
      {panel === 'palette' && <CommandPalette />}
      {panel === 'help' && <HelpDialog onClose={closePanel} />}
    </>
  );
}

function OpeningStatus({ opening }: { opening: OpenStatus }) {
  const backLink = (
    <a className="button" href={formatHref({ page: 'start' })}>
      All projects
    </a>
  );
  if (opening.status === 'elsewhere') {
    return (
      <EmptyState title="This project is open in another tab" action={backLink}>
        One tab writes at a time, so that no label is overwritten. Close the other, and it opens here.
      </EmptyState>
    );
  }
  if (opening.status === 'missing') {
    return (
      <EmptyState title="This project is not in this browser" action={backLink}>
        It may have been deleted, and the start page can then restore it. Projects stay in the browser, and at the
        address, where they were made.
      </EmptyState>
    );
  }
  if (opening.status !== 'failed') return <p className="empty muted late">Opening…</p>;
  return (
    <EmptyState title="This project could not be opened" action={backLink}>
      {opening.reason}
    </EmptyState>
  );
}

export function ProjectPage(props: Props) {
  const opening = useOpening();
  useEffect(() => openProject(props.projectId), [props.projectId]);
  if (opening.status === 'open' && opening.projectId === props.projectId) return <Workbench {...props} />;
  return (
    <>
      <TopBar />
      <main>
        <OpeningStatus opening={opening} />
      </main>
    </>
  );
}
