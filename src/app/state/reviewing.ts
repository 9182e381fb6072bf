import type { CallContext } from '../../platform/browser/workers/bridge.ts';
import { countOpenItems, getSelectOptions } from '../../project/batches.ts';
import { getEngineLabels } from '../../project/labels/label-state.ts';
import type { History } from '../../project/labels/log.ts';
import { updateGalleryView } from './focus.ts';
import { cancelJob, runJob } from './job.ts';
import { useReview } from './review-lists.ts';
import { showScreen } from './route.ts';
import { callOnPool, getSignals, type Session, useSession } from './session.ts';
import type { ViewState } from './view-state.ts';
import { getFocusedItem } from './visible-items.ts';

const UNUSUAL_COUNT = 48;
const REVIEW_JOB_KEY = 'review';

type ReviewResults = ReturnType<typeof useReview.getState>;

export function getComparisonOptions({ place, labels }: Session) {
  return { ...place.comparison, seed: Number(place.seed), labels: getEngineLabels(labels, getSignals().series.ids) };
}

/** Returns the items that were given the same label twice in a row. They are no longer suspects. */
function findConfirmedItems({ start, done }: History): Set<number> {
  const [latest, confirmed] = [new Map<number, string>(), new Set<number>()];
  for (const change of [start, ...done].flat()) {
    if (change.type !== 'label' || change.source === 'group') continue;
    for (const item of change.items) {
      if (latest.get(item) === change.classId && change.source === 'person') confirmed.add(item);
      else confirmed.delete(item);
      latest.set(item, change.classId);
    }
  }
  return confirmed;
}

const FINDERS: Record<
  ViewState['reviewTab'],
  [title: string, find: (session: Session, call: CallContext) => Promise<ReviewResults>]
> = {
  map: [
    'Drawing the map',
    async (session, call) => ({
      places: await callOnPool(call, (api, progress) => api.map(getComparisonOptions(session), progress)),
    }),
  ],
  unusual: [
    'Looking for unusual series',
    async (session, call) => {
      const budget = Math.min(UNUSUAL_COUNT, countOpenItems(session));
      const options = {
        ...getComparisonOptions(session),
        skip: getSelectOptions(session).skip,
        selector: 'unusual',
        budget,
      };
      return {
        items: budget ? await callOnPool(call, (api, progress) => api.rank(options, progress)) : new Int32Array(),
      };
    },
  ],
  suspects: [
    'Comparing the labels',
    async (session, call) => {
      const confirmed = findConfirmedItems(session.history);
      const suspects = await callOnPool(call, (api, progress) => api.suspects(getComparisonOptions(session), progress));
      const doubts = new Map(
        suspects.filter(({ item }) => !confirmed.has(item)).map((suspect) => [suspect.item, suspect]),
      );
      return { items: Int32Array.from(doubts.keys()), doubts };
    },
  ],
  similar: [
    'Looking for similar series',
    async (session, call) => {
      const { similarTo: item, comparison, seed } = session.place;
      if (item === undefined) return { items: new Int32Array() };
      const options = { ...comparison, seed: Number(seed), item };
      return { items: Int32Array.from(await callOnPool(call, (api, progress) => api.similar(options, progress))) };
    },
  ],
};

/** Recomputes the current tab. */
export async function refreshReview(): Promise<void> {
  const session = useSession.getState();
  const { reviewTab, similarTo } = session.place;
  const [title, find] = FINDERS[reviewTab];
  useReview.setState({}, true);
  const results = await runJob(title, (call) => find(session, call), { supersedeKey: REVIEW_JOB_KEY });
  if (!results) return;
  useReview.setState(results, true);
  if (useSession.getState().place.screen === 'review')
    updateGalleryView({ focus: reviewTab === 'similar' ? similarTo : results.items?.[0] });
}

export function closeReview(): void {
  cancelJob(REVIEW_JOB_KEY);
  useReview.setState({}, true);
}

export function findSimilar(item = getFocusedItem(useSession.getState())): void {
  if (item === undefined) return;
  updateGalleryView({ reviewTab: 'similar', similarTo: item });
  showScreen('review');
}

/** Opens the series that were circled on the map. */
export function openLassoSelection(items: Int32Array | undefined): void {
  useReview.setState({ items: items?.length ? items : undefined });
  updateGalleryView({ focus: items?.[0] });
}
