import { Pencil, Plus } from 'lucide-react';
import { useState } from 'react';
import { findTrackNameProblem, type Track } from '../../../project/tracks.ts';
import { Button, Form, IconButton, TextField } from '../../components/controls.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { useBusy } from '../../state/job.ts';
import { getOpenProject, useSession } from '../../state/session.ts';
import { switchTrack } from '../../state/tracks.ts';

/** Renames `track`, or creates a track and switches to it. */
function TrackDialog({ track, onClose }: { track?: Track; onClose(): void }) {
  const otherTracks = useSession(({ tracks }) => tracks).filter((other) => other !== track);
  const [text, setText] = useState(track?.name ?? '');
  const name = text.trim();
  const problem = findTrackNameProblem(name, otherTracks);

  function saveTrack() {
    if (problem) return;
    onClose();
    if (!track) switchTrack(getOpenProject().createTrack(name));
    else if (name !== track.name) getOpenProject().nameTrack(track.id, name);
  }

  return (
    <Dialog title={track ? 'Rename the track' : 'New track'} onClose={onClose}>
      <Form className="stack" onSubmit={saveTrack}>
        <TextField
          label="Track name"
          about={
            (name && problem) || 'A track is one question about the data, with its own classes, labels and batches.'
          }
          placeholder="Such as Rhythm, or Signal quality"
          maxLength={60}
          value={text}
          onChange={setText}
        />
        <Button type="submit" look="primary" disabled={problem !== undefined}>
          {track ? 'Rename' : 'Create the track'}
        </Button>
      </Form>
    </Dialog>
  );
}

export function TrackPanel() {
  const track = useSession((session) => session.track);
  const [dialog, setDialog] = useState<'create' | 'rename'>();
  const isBusy = useBusy();
  return (
    <div className="row wrap">
      <span className="muted">Track</span>
      <strong className="clipped">{track.name}</strong>
      <IconButton icon={Pencil} label="Rename the track" onClick={() => setDialog('rename')} />
      <Button disabled={isBusy} onClick={() => setDialog('create')}>
        <Plus /> New track
      </Button>
      <span className="muted small">Add a track to label the same data for another question.</span>
      {dialog && <TrackDialog track={dialog === 'rename' ? track : undefined} onClose={() => setDialog(undefined)} />}
    </div>
  );
}
