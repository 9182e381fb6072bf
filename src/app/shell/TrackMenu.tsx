import { Menu } from '../components/controls.tsx';
import { useBusy } from '../state/job.ts';
import { useSession } from '../state/session.ts';
import { switchTrack } from '../state/tracks.ts';

/** It is disabled during a job, whose result belongs to the current track. */
export function TrackMenu() {
  const [tracks, track] = [useSession((session) => session.tracks), useSession((session) => session.track)];
  const isBusy = useBusy();
  if (tracks.length === 1) return null;
  return (
    <Menu
      aria-label="Track"
      style={{ maxWidth: '12em' }}
      disabled={isBusy}
      value={track.id ?? ''}
      options={tracks.map(({ id = '', name }) => [id, name])}
      onChange={(trackId) => switchTrack(trackId || undefined)}
    />
  );
}
