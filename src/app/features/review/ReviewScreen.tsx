import { useLayoutEffect } from 'react';
import { formatCountWithNoun } from '../../../common/text-format.ts';
import { Button, Segmented } from '../../components/controls.tsx';
import { EmptyState, IdTag } from '../../components/display.tsx';
import { updateGalleryView } from '../../state/focus.ts';
import { useBusy } from '../../state/job.ts';
import { useReview } from '../../state/review-lists.ts';
import { closeReview, openLassoSelection, refreshReview } from '../../state/reviewing.ts';
import { getSignals, useSession } from '../../state/session.ts';
import type { ViewState } from '../../state/view-state.ts';
import { getFocusedItem } from '../../state/visible-items.ts';
import { FocusPanel } from '../gallery/FocusPanel.tsx';
import { type CardAppearance, Gallery } from '../gallery/Gallery.tsx';
import { ScaleMenu } from '../gallery/scale.tsx';
import { ClassPanel } from '../label/ClassPanel.tsx';
import { Decision } from '../label/Decision.tsx';
import { StalePredictionsNote } from '../train/StalePredictionsNote.tsx';
import { MapColoring, MapView } from './MapView.tsx';
import './review.css';
import { SuspectNeighbors } from './SuspectNeighbors.tsx';

const TABS: Record<ViewState['reviewTab'], { name: string; about: string; none?: readonly [string, string] }> = {
  map: {
    name: 'Map',
    about:
      'Alike series lie together, and rings mark the picks. Drag around some to open them. Scroll to zoom, Shift-drag to move.',
  },
  unusual: {
    name: 'Unusual',
    about: 'Far from every label, one from each odd group. Rare classes and artefacts show here first.',
    none: ['No series is left', 'Every series is labeled, or marked as unsure.'],
  },
  suspects: {
    name: 'Suspect labels',
    about: 'Your other labels would give these another class. Correct a label, or give it again if it is right.',
    none: ['No label is contradicted', 'Each one agrees with the labels around it, or has been confirmed.'],
  },
  similar: {
    name: 'Similar',
    about: 'The first series, and then those most like it.',
    none: ['Choose a series first', 'Press F, or Find similar, on any series.'],
  },
};

export function ReviewScreen() {
  const session = useSession();
  const { labels, place } = session;
  const { reviewTab, similarTo } = place;
  const { items, places, doubts } = useReview();
  const busy = useBusy();
  const focused = getFocusedItem(session);
  const { name, about, none } = TABS[reviewTab];

  // biome-ignore lint/correctness/useExhaustiveDependencies: the lists are made from the store
  useLayoutEffect(() => {
    void refreshReview();
    return closeReview;
  }, [reviewTab, similarTo]);

  function getCardAppearance(item: number): CardAppearance {
    const color = labels.classes[labels.classOf[item]]?.color;
    const footer = (
      <>
        <Decision labels={labels} item={item} />
        <span className="grow" />
        {!color && <IdTag id={getSignals().series.ids[item]} />}
      </>
    );
    return { color, labeled: color !== undefined, footer };
  }

  const suspectDetails = doubts?.get(focused ?? -1);
  return (
    <div className="workspace">
      <div>
        <div className="toolbar">
          <h1 className="unseen">Review</h1>
          <Segmented
            label="View"
            value={reviewTab}
            options={Object.entries(TABS).map(([id, tab]) => [id as ViewState['reviewTab'], tab.name] as const)}
            onChange={(tab) => updateGalleryView({ reviewTab: tab })}
          />
          {reviewTab === 'map' ? <MapColoring /> : <ScaleMenu />}
          <span className="grow" />
          {items && <span className="muted">{formatCountWithNoun(items.length, 'series', 'series')}</span>}
          {reviewTab === 'map' && items && <Button onClick={() => openLassoSelection(undefined)}>Close them</Button>}
          {(reviewTab === 'unusual' || reviewTab === 'suspects') && (
            <Button disabled={busy} onClick={refreshReview}>
              Look again
            </Button>
          )}
        </div>
        {reviewTab === 'map' && place.mapColor !== 'label' && <StalePredictionsNote />}
        {!(reviewTab === 'map' && items) && <p className="muted small about">{about}</p>}
        {!items && !places && !busy && (
          <EmptyState title="This was not finished" action={<Button onClick={refreshReview}>Try again</Button>} />
        )}
        {items?.length === 0 && none && <EmptyState title={none[0]}>{none[1]}</EmptyState>}
        {(places || focused !== undefined) && (
          <div className="found">
            {places && <MapView places={places} />}
            {focused !== undefined && <Gallery label={name} getCardAppearance={getCardAppearance} />}
          </div>
        )}
        {suspectDetails && <SuspectNeighbors doubt={suspectDetails} />}
        {focused !== undefined && (
          <FocusPanel
            item={focused}
            color={labels.classes[labels.classOf[focused]]?.color}
            beside={
              suspectDetails?.neighbors[0] ?? (reviewTab === 'similar' && focused !== similarTo ? similarTo : undefined)
            }
          >
            <Decision labels={labels} item={focused} />
          </FocusPanel>
        )}
      </div>
      <ClassPanel />
    </div>
  );
}
