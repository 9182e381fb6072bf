import { Download, FileCheck, FileClock } from 'lucide-react';
import { useEffect, useState } from 'react';
import { formatCountWithNoun } from '../../../common/text-format.ts';
import { Button } from '../../components/controls.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Callout } from '../../components/display.tsx';
import { formatLocalTimestamp } from '../../components/format-timestamp.ts';
import { downloadProject } from '../../state/project-download.ts';
import { getHeldContents } from '../../state/saving.ts';
import { canAutoBackUp, chooseBackupFile, isLabelsFileName, resumeBackups, stopBackups, useBackup } from './backups.ts';
import { downloadLabels, hasSourceFiles, isLargeProject } from './labels-backups.ts';

function PersistenceNote() {
  const [persistent, setPersistent] = useState<boolean>();
  useEffect(() => {
    Promise.resolve(navigator.storage?.persisted() ?? false).then(setPersistent, () => setPersistent(false));
  }, []);
  return (
    <p className="muted small">
      {persistent
        ? 'The browser has agreed to keep your projects, but clearing its data erases them.'
        : 'The browser has not promised to keep your projects. It may erase them when the disk runs low.'}
    </p>
  );
}

/** `kinds` lists the values of `isLabelsOnly` that are offered, the recommended one first. */
function AutomaticBackupControls({ kinds }: { kinds: readonly boolean[] }) {
  const { fileName, needsPermission, failure } = useBackup();
  if (!canAutoBackUp())
    return <p className="muted">This browser cannot write backups by itself. Chrome and Edge can.</p>;
  return (
    <>
      {failure && <Callout tone="problem">{failure}</Callout>}
      <p className="muted">
        {!fileName
          ? `Choose a file, on a stick for instance, and it is kept up to date as you work.${kinds[0] ? ' This project is large, so only a labels-only file can be written after every step.' : ''}`
          : needsPermission
            ? `The browser needs your permission to go on writing “${fileName}”.`
            : `${isLabelsFileName(fileName) ? 'Your labels, without the samples,' : 'Backups'} go to “${fileName}” as you work.`}
      </p>
      <div className="row wrap">
        {(needsPermission || failure) && (
          <Button look="primary" onClick={resumeBackups}>
            {needsPermission ? 'Resume backups' : 'Try again'}
          </Button>
        )}
        {kinds.map((isLabelsOnly, index) => (
          <Button
            key={String(isLabelsOnly)}
            look={fileName || index > 0 ? '' : 'primary'}
            onClick={() => chooseBackupFile({ isLabelsOnly })}
          >
            {isLabelsOnly ? 'Choose a labels-only file' : 'Choose a backup file'}
          </Button>
        ))}
        {fileName && <Button onClick={stopBackups}>Stop backups</Button>}
      </div>
    </>
  );
}

function BackupDialog({ projectId, onClose }: { projectId: string; onClose(): void }) {
  const { behind: pendingChangeCount, at: backedUpAt, hasSamples } = useBackup();
  const contents = getHeldContents(projectId);
  const offersLabelsOnly = contents !== undefined && hasSourceFiles(contents.project);
  const isLarge = offersLabelsOnly && isLargeProject(contents);
  const projectFileAt = contents?.project.backedUp?.at;
  const changesText = pendingChangeCount
    ? `${formatCountWithNoun(pendingChangeCount, 'change')} since`
    : 'no change since';
  function saveFile(download: typeof downloadProject) {
    // The dialog would cover the progress and its Cancel button.
    onClose();
    void download(projectId);
  }
  return (
    <Dialog title="Backup" onClose={onClose}>
      <div className="stack tight">
        <p>
          {backedUpAt
            ? `Last backup${hasSamples ? '' : ' of the labels'}: ${formatLocalTimestamp(backedUpAt)}, with ${changesText}.`
            : 'This project is only in this browser.'}
        </p>
        {backedUpAt && !hasSamples && (
          <p>
            It has no samples, so keep the source files.
            {projectFileAt && ` The last project file is from ${formatLocalTimestamp(projectFileAt)}.`}
          </p>
        )}
        <PersistenceNote />
      </div>
      <section className="stack tight">
        <h3>Automatic backups</h3>
        <AutomaticBackupControls kinds={offersLabelsOnly ? [isLarge, !isLarge] : [false]} />
      </section>
      <section className="stack tight">
        <h3>A copy now</h3>
        <p className="muted">
          A project file has the signals, labels and settings, and opens on any other machine.
          {offersLabelsOnly && ' A labels-only file is small, and opens together with the source files.'}
        </p>
        <div className="row wrap">
          <Button onClick={() => saveFile(downloadProject)}>
            <Download /> Save the project file
          </Button>
          {offersLabelsOnly && (
            <Button onClick={() => saveFile(downloadLabels)}>
              <Download /> Save the labels only
            </Button>
          )}
        </div>
      </section>
    </Dialog>
  );
}

/** Shows the number of changes since the last backup, and opens the backup dialog. */
export function BackupButton({ projectId }: { projectId: string }) {
  const { behind: pendingChangeCount, at: backedUpAt, hasSamples, needsPermission, failure } = useBackup();
  const [isOpen, setIsOpen] = useState(false);
  const warningText = needsPermission ? 'Backups paused' : failure && 'Backup failed';
  const backedUpText = hasSamples ? 'Backed up' : 'Labels backed up';
  const statusText = pendingChangeCount
    ? `${formatCountWithNoun(pendingChangeCount, 'change')} not backed up`
    : backedUpAt
      ? backedUpText
      : 'No backup';
  const text = warningText && pendingChangeCount ? `${warningText}: ${statusText}` : warningText || statusText;
  return (
    <>
      <Button look={`quiet backup ${warningText ? 'trouble' : ''}`} title={text} onClick={() => setIsOpen(true)}>
        {backedUpAt && !pendingChangeCount && !warningText ? <FileCheck /> : <FileClock />}
        <span className="numeric">{text}</span>
      </Button>
      {isOpen && <BackupDialog projectId={projectId} onClose={() => setIsOpen(false)} />}
    </>
  );
}
