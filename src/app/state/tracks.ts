import { clearSelection } from './focus.ts';
import { commitNote } from './notes.ts';
import { getOpenProject, useSession } from './session.ts';

/** The view state that names one track's batches and classes is reset. The shell then remounts the screen. */
export function switchTrack(trackId: string | undefined): void {
  commitNote();
  clearSelection();
  const project = getOpenProject();
  project.selectTrack(trackId, { filter: '', guessClass: '', settling: false, focus: undefined });
  project.updateViewState({ batch: project.state.batches.findLastIndex(({ items }) => items.length) + 1 });
  useSession.setState({ logAtOpening: project.state.log.length });
}
