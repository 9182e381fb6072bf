import type { Batch } from '../../methods/selectors/batch.ts';
import { getSelectOptions } from '../../project/batches.ts';
import { updateGalleryView } from './focus.ts';
import { runJob } from './job.ts';
import { showScreen } from './route.ts';
import { callOnPool, getOpenProject, type Session, useSession } from './session.ts';

/** Opens a batch that was picked from this session. */
export function addBatch(picked: Batch, { place }: Session): void {
  const { number, items } = getOpenProject().addBatch(picked, place);
  updateGalleryView({ batch: number, focus: items[0] });
  showScreen('label');
}

export async function selectBatch(): Promise<void> {
  const session = useSession.getState();
  const picked = await runJob('Picking', (call) =>
    callOnPool(call, (api, progress) => api.select(getSelectOptions(session), progress)),
  );
  if (picked) addBatch(picked, session);
}
