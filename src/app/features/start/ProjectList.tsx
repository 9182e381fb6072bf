import { Download, Pencil, Trash2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import { formatCount, formatCountWithNoun } from '../../../common/text-format.ts';
import type { ProjectInfo } from '../../../project/project-contents.ts';
import { getLatestBackup } from '../../../project/project-versions.ts';
import { Button, Form, IconButton, TextField } from '../../components/controls.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Callout } from '../../components/display.tsx';
import { formatLocalTimestamp } from '../../components/format-timestamp.ts';
import { downloadProject } from '../../state/project-download.ts';
import {
  deleteProject,
  erasePermanently,
  refreshProjects,
  renameProject,
  restoreProject,
  useProjects,
} from '../../state/projects.ts';
import { formatHref } from '../../state/route.ts';

interface DialogProps {
  project: ProjectInfo;
  onClose(): void;
}

function RenameDialog({ project, onClose }: DialogProps) {
  const [name, setName] = useState(project.name);
  return (
    <Dialog title="Rename the project" onClose={onClose}>
      <Form className="stack" onSubmit={() => renameProject(project, name.trim()).then(onClose)}>
        <TextField label="Name" value={name} maxLength={200} onChange={setName} />
        <div className="row actions">
          <Button type="submit" look="primary" disabled={!name.trim()}>
            Rename
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

function EraseDialog({ project, onClose }: DialogProps) {
  return (
    <Dialog title={`Erase “${project.name}”?`} onClose={onClose}>
      {!project.deletedAt && <p>Storage is too full to keep a deleted project.</p>}
      <p>
        Its {formatCountWithNoun(project.summary.items, 'series', 'series')} and{' '}
        {formatCountWithNoun(project.labeledCount, 'label')} will be erased from this browser. This cannot be undone.
      </p>
      <div className="row actions">
        <Button onClick={onClose}>Keep it</Button>
        <Button look="danger" onClick={() => erasePermanently(project).then(onClose)}>
          Erase for good
        </Button>
      </div>
    </Dialog>
  );
}

type OpenDialog = (project: ProjectInfo, Question: typeof RenameDialog) => void;

function LabeledCount({ project }: { project: ProjectInfo }) {
  return (
    <span className="muted numeric">
      {formatCount(project.labeledCount)} of {formatCount(project.summary.items)} labeled
    </span>
  );
}

function describeBackup(project: ProjectInfo): string {
  const backup = getLatestBackup(project);
  if (!backup) return 'No backup';
  if (backup.mark.changedAt !== project.changedAt) return 'Backup is older';
  return backup.hasSamples ? 'Backed up' : 'Labels backed up';
}

function ProjectRow({ project, ask: openDialog }: { project: ProjectInfo; ask: OpenDialog }) {
  const { id, name, changedAt } = project;
  return (
    <li className="row">
      <a className="row grow" href={formatHref({ page: 'project', projectId: id })}>
        <strong className="clipped">{name}</strong>
        {project.synthetic && <span className="badge">Synthetic</span>}
        <span className="grow" />
        <LabeledCount project={project} />
        <span className="muted backed-up">{describeBackup(project)}</span>
        <time className="muted numeric">{formatLocalTimestamp(changedAt)}</time>
      </a>
      <IconButton icon={Download} label={`Save ${name} as a file`} onClick={() => downloadProject(id)} />
      <IconButton icon={Pencil} label={`Rename ${name}`} onClick={() => openDialog(project, RenameDialog)} />
      <IconButton
        icon={Trash2}
        label={`Delete ${name}`}
        onClick={() => deleteProject(project, () => openDialog(project, EraseDialog))}
      />
    </li>
  );
}

function DeletedProjects({ projects, ask: openDialog }: { projects: readonly ProjectInfo[]; ask: OpenDialog }) {
  return (
    <details>
      <summary>{formatCountWithNoun(projects.length, 'deleted project')}</summary>
      <ul className="panel projects deleted">
        {projects.map((project) => (
          <li key={project.id} className="row">
            <strong className="clipped grow">{project.name}</strong>
            <LabeledCount project={project} />
            <Button aria-label={`Restore ${project.name}`} onClick={() => restoreProject(project)}>
              Restore
            </Button>
            <Button look="danger" aria-label={`Erase ${project.name}`} onClick={() => openDialog(project, EraseDialog)}>
              Erase
            </Button>
          </li>
        ))}
      </ul>
    </details>
  );
}

export function ProjectList() {
  const { projects = [], deleted = [], failure } = useProjects();
  const [activeDialog, setActiveDialog] = useState<{ project: ProjectInfo; Question: typeof RenameDialog }>();
  const openDialog: OpenDialog = (project, Question) => setActiveDialog({ project, Question });

  useEffect(() => {
    // Another tab may have changed the list meanwhile.
    const handleFocus = () => void refreshProjects();
    handleFocus();
    addEventListener('focus', handleFocus);
    return () => removeEventListener('focus', handleFocus);
  }, []);

  return (
    <>
      {failure && (
        <Callout tone="problem">
          {failure} You can still work, but save a project file before you close this tab.
        </Callout>
      )}
      {projects.length > 0 && (
        <section className="stack tight">
          <h2>Your projects</h2>
          <ul className="panel projects">
            {projects.map((project) => (
              <ProjectRow key={project.id} project={project} ask={openDialog} />
            ))}
          </ul>
        </section>
      )}
      {deleted.length > 0 && <DeletedProjects projects={deleted} ask={openDialog} />}
      {activeDialog && (
        <activeDialog.Question project={activeDialog.project} onClose={() => setActiveDialog(undefined)} />
      )}
    </>
  );
}
