import { StickyNote } from 'lucide-react';
import { formatCount, formatCountWithNoun } from '../../../common/text-format.ts';
import { countDecidedItems } from '../../../project/batches.ts';
import { Button, Menu, type Options } from '../../components/controls.tsx';
import { EmptyState, IdTag } from '../../components/display.tsx';
import { handleInputExitKey } from '../../components/keys.ts';
import { updateGalleryView } from '../../state/focus.ts';
import { useBusy } from '../../state/job.ts';
import { canLabelMore, labelMore, predictRemaining } from '../../state/rounds.ts';
import { getSignals, type Session, updateViewState, useSession } from '../../state/session.ts';
import { getFocusedItem, getVisibleBatch, getVisibleItems } from '../../state/visible-items.ts';
import { ExtraFilter } from '../gallery/ExtraFilter.tsx';
import { FocusPanel } from '../gallery/FocusPanel.tsx';
import { type CardAppearance, Gallery } from '../gallery/Gallery.tsx';
import { ScaleMenu } from '../gallery/scale.tsx';
import { ClassPanel } from './ClassPanel.tsx';
import { Decision } from './Decision.tsx';
import { RoundReport } from './RoundReport.tsx';
import { SaveSubmissionButton } from './SaveSubmissionButton.tsx';

const ROUND_SIZE_OPTIONS = ['1', '3', '5', '10', '25', '50', '100'].map((size) => [size, size] as const);

function Filters({ session }: { session: Session }) {
  const { place, labels } = session;
  const filterOptions: Options<string> = [
    ['', 'Any label'],
    ['unlabeled', 'Unlabeled'],
    ['unsure', 'Unsure'],
    ['noted', 'With a note'],
    ...labels.classes.map(({ id, name }) => [id, name] as const),
  ];
  return (
    <>
      <Menu
        aria-label="Filter"
        value={place.filter}
        options={filterOptions}
        onChange={(filter) => updateGalleryView({ filter })}
      />
      <ExtraFilter />
      <input
        type="search"
        size={10}
        aria-label="Find by id"
        placeholder="Find by id"
        value={place.search}
        onKeyDown={handleInputExitKey}
        onChange={({ target }) => updateGalleryView({ search: target.value })}
      />
      <span className="muted">{formatCountWithNoun(getVisibleItems(session).length, 'series', 'series')}</span>
    </>
  );
}

function Toolbar({ session }: { session: Session }) {
  const { batches, labels } = session;
  const batch = getVisibleBatch(session);
  const busy = useBusy();
  const completedCount = batch ? countDecidedItems(batch, labels) : 0;
  const look = batch && completedCount < batch.items.length ? '' : 'primary';
  const isAssignment = session.project.assignedTo !== undefined;
  const viewOptions: Options<string> = [
    ...batches.filter(({ items }) => items.length).map(({ number }) => [`${number}`, `Batch ${number}`] as const),
    ['0', 'All series'],
  ];

  return (
    <div className="toolbar">
      <h1 className="unseen">Label</h1>
      <Menu
        aria-label="Show"
        value={String(batch?.number ?? 0)}
        options={viewOptions}
        onChange={(view) => updateGalleryView({ batch: Number(view) })}
      />
      {batch ? (
        <>
          <progress aria-label="Done in this batch" value={completedCount} max={batch.items.length} />
          <span className="muted numeric">
            {formatCount(completedCount)} of {formatCount(batch.items.length)} done
          </span>
        </>
      ) : (
        <Filters session={session} />
      )}
      <span className="grow" />
      <ScaleMenu />
      {batch && !isAssignment && (
        <span className="row joined">
          <Button disabled={busy || !canLabelMore(session)} onClick={labelMore}>
            Label more
          </Button>
          <Menu
            aria-label="How many more"
            value={`${session.place.roundSize}`}
            options={ROUND_SIZE_OPTIONS}
            onChange={(size) => updateViewState({ roundSize: Number(size) })}
          />
        </span>
      )}
      {isAssignment ? (
        <SaveSubmissionButton look={look} />
      ) : (
        <Button look={look} disabled={labels.labeledCount === 0} onClick={predictRemaining}>
          Label the rest
        </Button>
      )}
    </div>
  );
}

export function LabelScreen() {
  const session = useSession();
  const { labels } = session;
  const isAssignment = session.project.assignedTo !== undefined;
  // An annotator's project contains only the assigned batch, so its items represent no other series.
  const batch = isAssignment ? undefined : getVisibleBatch(session);
  const focused = getFocusedItem(session);

  function getCardAppearance(item: number, position: number): CardAppearance {
    const color = labels.classes[labels.classOf[item]]?.color;
    const footer = (
      <>
        <Decision labels={labels} item={item} />
        <span className="grow" />
        {(labels.notes.has(item) || labels.readers.notes.has(item)) && <StickyNote aria-label="Has a note" />}
        {batch ? (
          <span className="muted numeric">×{formatCount(batch.standsFor[position])}</span>
        ) : (
          !color && <IdTag id={getSignals().series.ids[item]} />
        )}
      </>
    );
    return { color, labeled: color !== undefined, footer };
  }

  return (
    <div className="workspace">
      <div>
        <Toolbar session={session} />
        {!isAssignment && <RoundReport />}
        {focused === undefined ? (
          <EmptyState
            title="No series match"
            action={
              <Button onClick={() => updateGalleryView({ filter: '', search: '', extra: undefined })}>
                Show all series
              </Button>
            }
          />
        ) : (
          <>
            <Gallery label={batch ? `Batch ${batch.number}` : 'All series'} getCardAppearance={getCardAppearance} />
            <FocusPanel item={focused} color={labels.classes[labels.classOf[focused]]?.color}>
              <Decision labels={labels} item={focused} />
              {batch && (
                <span className="muted clipped">
                  stands for {formatCountWithNoun(batch.standsFor[batch.items.indexOf(focused)], 'series', 'series')}
                </span>
              )}
            </FocusPanel>
          </>
        )}
      </div>
      <ClassPanel />
    </div>
  );
}
