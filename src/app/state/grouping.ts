import { create } from 'zustand';
import { formatCountWithNoun } from '../../common/text-format.ts';
import { UNSURE } from '../../data/label.ts';
import type { GroupChoice } from '../../engine/inspection.ts';
import { clearSelection } from './focus.ts';
import { cancelJob, runJob } from './job.ts';
import { showNotice } from './notice.ts';
import { getComparisonOptions } from './reviewing.ts';
import { callOnPool, getOpenProject, type Session, useSession } from './session.ts';
import { getFocusedItem, getVisibleBatch, getVisibleItems } from './visible-items.ts';

/** The group that is being looked at: its series, the least typical first, and the class that it seems to have. */
export const useGroup = create<{ group?: { readonly items: Int32Array; readonly className: string } }>(() => ({}));

const GROUP_JOB_KEY = 'group';

export function closeGroup(): void {
  cancelJob(GROUP_JOB_KEY);
  useGroup.setState({ group: undefined });
}

/** The selection, else what was circled or found alike, else the series that the focused one stands for. */
function getGroupChoice(session: Session, around: number): GroupChoice {
  const { selection, place } = session;
  if (selection.size > 1) return { items: Int32Array.from(selection) };
  if (place.screen === 'review' && ['map', 'similar'].includes(place.reviewTab))
    return { items: getVisibleItems(session) };
  return { around, picks: (place.screen === 'label' && getVisibleBatch(session)?.items) || [] };
}

export async function openGroup(): Promise<void> {
  const session = useSession.getState();
  const { classes, classOf } = session.labels;
  const focused = getFocusedItem(session);
  if (focused === undefined) return;
  const members = await runJob(
    'Gathering the group',
    (call) =>
      callOnPool(call, (api, progress) =>
        api.group(getGroupChoice(session, focused), getComparisonOptions(session), progress),
      ),
    { supersedeKey: GROUP_JOB_KEY },
  );
  const items = members?.filter((item) => classOf[item] !== UNSURE);
  if (items?.length) useGroup.setState({ group: { items, className: classes[classOf[focused]]?.name ?? '' } });
  else if (items) showNotice('Every series of this group has a label of its own.');
}

/** One step to undo. A name that no class has makes one. */
export function labelGroup(items: Int32Array, name: string): void {
  const { changedCount } = getOpenProject().decideItems([...items.toSorted()], { name }, { asGroup: true });
  clearSelection();
  closeGroup();
  showNotice(`Labeled ${formatCountWithNoun(changedCount, 'series', 'series')} as a group.`);
}
