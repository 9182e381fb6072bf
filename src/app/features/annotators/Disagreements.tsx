import { formatCountWithNoun } from '../../../common/text-format.ts';
import { SOURCES, UNLABELED } from '../../../data/label.ts';
import type { LabelState } from '../../../project/labels/label-state.ts';
import { Button } from '../../components/controls.tsx';
import { ClassTag, EmptyState } from '../../components/display.tsx';
import { updateGalleryView } from '../../state/focus.ts';
import { useSession } from '../../state/session.ts';
import { getFocusedItem } from '../../state/visible-items.ts';
import { getSlotKey } from '../commands/commands.ts';
import { FocusPanel } from '../gallery/FocusPanel.tsx';
import { Gallery } from '../gallery/Gallery.tsx';
import { ClassPanel } from '../label/ClassPanel.tsx';

/** Lists the decisions on `item`, the project's first. `labelClass` is undefined for "unsure". */
function listOpinions({ classes, classOf, source, readers }: LabelState, item: number) {
  const projectSourceName = { model: 'You', person: 'You', group: 'Your group label', imported: 'Imported' }[
    SOURCES[source[item]]
  ];
  const projectOpinions = classOf[item] === UNLABELED ? [] : [{ name: projectSourceName, classIndex: classOf[item] }];
  return [...projectOpinions, ...(readers.opinions.get(item) ?? [])].map(({ name, classIndex }, key) => ({
    key,
    name,
    labelClass: classIndex < 0 ? undefined : classes[classIndex],
  }));
}

export function Disagreements() {
  const session = useSession();
  const { labels } = session;
  const focused = getFocusedItem(session);
  // Class names would not fit on a card, so each class is shown by its shortcut key.
  const renderFooter = (item: number) =>
    listOpinions(labels, item).map(({ key, labelClass }) =>
      labelClass ? (
        <ClassTag key={key} name={getSlotKey(labelClass.slot) ?? labelClass.name} color={labelClass.color} />
      ) : (
        <span key={key} className="badge">
          Unsure
        </span>
      ),
    );
  return (
    <div className="workspace">
      <div>
        <div className="toolbar">
          <h1 className="unseen">Readers</h1>
          <strong role="status">{formatCountWithNoun(labels.readers.disputed.length, 'disagreement')}</strong>
          <span className="muted grow">Give each its final class. Until then the project’s label stands.</span>
          <Button look={focused === undefined ? 'primary' : ''} onClick={() => updateGalleryView({ settling: false })}>
            Back to the agreement
          </Button>
        </div>
        {focused === undefined ? (
          <EmptyState title="Nothing is left to settle" />
        ) : (
          <>
            <Gallery label="Disagreements" getCardAppearance={(item) => ({ footer: renderFooter(item) })} />
            <FocusPanel item={focused}>
              {listOpinions(labels, focused).map(({ key, name, labelClass }) => (
                <span key={key} className="row">
                  <span className="muted clipped">{name}:</span>
                  {labelClass ? <ClassTag {...labelClass} /> : <span className="badge">Unsure</span>}
                </span>
              ))}
            </FocusPanel>
          </>
        )}
      </div>
      <ClassPanel />
    </div>
  );
}
