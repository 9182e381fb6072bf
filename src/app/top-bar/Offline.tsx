import { CloudOff, RefreshCw } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../components/controls.tsx';
import { Dialog } from '../components/Dialog.tsx';
import { downloadBlob } from '../state/download.ts';
import { useJob } from '../state/job.ts';
import { useSaving } from '../state/saving.ts';
import { activateUpdate, isSingleFile, useOffline } from './offline.ts';

const CACHE_STATUS_MESSAGES = {
  coming: 'This browser is fetching its copy of Exemplar. Stay online for a moment.',
  kept: 'This browser has its copy of Exemplar. This address now opens without a network.',
  refused: 'This browser keeps no copy of Exemplar from this address. To work without a network, use the single file.',
};

/** Shown in the top bar, so that it neither takes the focus nor covers content. */
export function UpdateButton() {
  const outdated = useOffline(({ outdated }) => outdated);
  const hasUnsavedChanges = useSaving(({ waiting, drafting }) => waiting.length > 0 || drafting);
  const busy = useJob(({ jobs }) => jobs.some(({ quiet }) => !quiet));
  if (!outdated) return null;
  return (
    <Button
      title="A new version is ready. Reload to use it."
      disabled={hasUnsavedChanges || busy}
      onClick={activateUpdate}
    >
      <RefreshCw />
      Update
    </Button>
  );
}

function HostedOfflineInfo() {
  const { copy, install } = useOffline();
  return (
    <>
      <p role="status">{CACHE_STATUS_MESSAGES[copy]}</p>
      <p className="muted">
        For a computer that is never online, copy the single file to it and open it with a double click. It keeps
        projects of its own.
      </p>
      <div className="row">
        {install && <Button onClick={install}>Install as an app</Button>}
        <a className="button" href="exemplar.html" download>
          Download the single file
        </a>
        <a className="button quiet" href="LICENSES.txt" target="_blank" rel="noopener">
          Licences
        </a>
      </div>
    </>
  );
}

function SingleFileInfo() {
  const saveLicences = () =>
    downloadBlob(new Blob([document.getElementById('licences')?.textContent ?? '']), 'LICENSES.txt');
  return (
    <>
      <p>This file is the whole of Exemplar, and needs no network.</p>
      <p className="muted">
        Projects are kept by this browser, not in the file. Leave the file where it is, under the same name: some
        browsers keep projects by its path.
      </p>
      <div className="row">
        <Button onClick={saveLicences}>Licences</Button>
      </div>
    </>
  );
}

export function OfflineButton() {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button look="quiet" onClick={() => setIsOpen(true)}>
        <CloudOff />
        Use offline
      </Button>
      {isOpen && (
        <Dialog title="Use offline" onClose={() => setIsOpen(false)}>
          {isSingleFile ? <SingleFileInfo /> : <HostedOfflineInfo />}
        </Dialog>
      )}
    </>
  );
}
