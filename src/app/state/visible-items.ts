import { memoizeLast } from '../../common/memoize-last.ts';
import { UNLABELED, UNSURE } from '../../data/label.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import { createIndexRange, findIndices } from '../../numerics/arrays.ts';
import type { SavedBatch } from '../../project/project-contents.ts';
import { getCurrentAuditItem } from './auditing.ts';
import { useReview } from './review-lists.ts';
import { getSignals, type Session } from './session.ts';

const NO_ITEMS = new Int32Array();

const toItemArray = memoizeLast((item: number | undefined) => (item === undefined ? NO_ITEMS : Int32Array.of(item)));

const getBatchItems = memoizeLast((batch: SavedBatch) => Int32Array.from(batch.items));

const searchItems = memoizeLast(({ ids, extras = [] }: SeriesSet, search: string) => {
  const query = search.trim().toLowerCase();
  const columns = [ids, ...extras.map(({ cells }) => cells)];
  return query
    ? findIndices(ids.length, (item) => columns.some((cells) => cells[item].toLowerCase().includes(query)))
    : createIndexRange(ids.length);
});

const filterByExtraColumn = memoizeLast(
  (items: Int32Array, { extras }: SeriesSet, extra: Session['place']['extra']) => {
    const cells = extras?.find(({ name }) => name === extra?.[0])?.cells;
    return cells ? items.filter((item) => cells[item] === extra?.[1]) : items;
  },
);

const filterByLabel = memoizeLast((items: Int32Array, labels: Session['labels'], filter: string) => {
  if (filter === 'noted') return items.filter((item) => labels.notes.has(item) || labels.readers.notes.has(item));
  const classIndex = labels.classes.findIndex(({ id }) => id === filter);
  const targetClassIndex = classIndex >= 0 ? classIndex : { unlabeled: UNLABELED, unsure: UNSURE }[filter];
  return targetClassIndex === undefined ? items : items.filter((item) => labels.classOf[item] === targetClassIndex);
});

const getPredictedItems = memoizeLast((result: NonNullable<Session['result']>, classId: string, order: string) => {
  const { classes, classOf, source, confidence } = result.prediction;
  const targetClassIndex = classes.indexOf(classId);
  const items = findIndices(
    classOf.length,
    (item) => !source[item] && (targetClassIndex < 0 || classOf[item] === targetClassIndex),
  );
  const direction = order === 'least' ? 1 : -1;
  return order === 'input' ? items : items.sort((a, b) => direction * (confidence[a] - confidence[b]) || a - b);
});

export function getVisibleBatch({ batches, place }: Session): SavedBatch | undefined {
  return batches[place.batch - 1];
}

/** The series in the gallery of the present screen, in order. */
export function getVisibleItems(session: Session): Int32Array {
  const { place, labels, result } = session;
  const { series } = getSignals();
  if (place.screen === 'audit') return toItemArray(getCurrentAuditItem(session));
  if (place.screen === 'readers') return labels.readers.disputed;
  if (place.screen === 'review') return useReview.getState().items ?? NO_ITEMS;
  if (place.screen === 'train' && result)
    return filterByExtraColumn(getPredictedItems(result, place.guessClass, place.guessOrder), series, place.extra);
  const batch = getVisibleBatch(session);
  return batch
    ? getBatchItems(batch)
    : filterByLabel(filterByExtraColumn(searchItems(series, place.search), series, place.extra), labels, place.filter);
}

/** The remembered focus if it is in the gallery, and else the first undecided series there. */
export function getFocusedItem(session: Session): number | undefined {
  const items = getVisibleItems(session);
  const { focus } = session.place;
  return focus !== undefined && items.includes(focus)
    ? focus
    : (items.find((item) => session.labels.classOf[item] === UNLABELED) ?? items.at(0));
}
