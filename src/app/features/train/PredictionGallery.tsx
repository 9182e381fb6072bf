import type { ReactNode } from 'react';
import { formatCountWithNoun } from '../../../common/text-format.ts';
import { UNSURE } from '../../../data/label.ts';
import { resolveResultClasses } from '../../../project/predictions.ts';
import type { TrainingResult } from '../../../project/project-contents.ts';
import { Menu } from '../../components/controls.tsx';
import { ClassTag, EmptyState } from '../../components/display.tsx';
import { updateGalleryView } from '../../state/focus.ts';
import { getSignals, useSession } from '../../state/session.ts';
import { getFocusedItem, getVisibleItems } from '../../state/visible-items.ts';
import { ExtraFilter } from '../gallery/ExtraFilter.tsx';
import { FocusPanel } from '../gallery/FocusPanel.tsx';
import { type CardAppearance, Gallery } from '../gallery/Gallery.tsx';
import { ClassPanel } from '../label/ClassPanel.tsx';

const ORDER_OPTIONS = [
  ['least', 'Least sure first'],
  ['most', 'Most sure first'],
  ['input', 'In input order'],
] as const;

export function PredictionFilters({ result }: { result: TrainingResult }) {
  const session = useSession();
  const { place, labels } = session;
  const classes = resolveResultClasses(result, labels.classes).sort((a, b) => a.slot - b.slot);
  const options = [['', 'Every class'] as const, ...classes.map(({ id, name }) => [id, name] as const)];
  return (
    <>
      <Menu
        aria-label="Guessed class"
        value={place.guessClass}
        options={options}
        onChange={(guessClass) => updateGalleryView({ guessClass, focus: undefined })}
      />
      <Menu
        aria-label="Order"
        value={place.guessOrder}
        options={ORDER_OPTIONS}
        onChange={(guessOrder) => updateGalleryView({ guessOrder, focus: undefined })}
      />
      <ExtraFilter />
      <span className="muted">{formatCountWithNoun(getVisibleItems(session).length, 'guess', 'guesses')}</span>
    </>
  );
}

/** Shows the model's predictions. The labeling keys confirm or correct the focused one. */
export function PredictionGallery({ result, header }: { result: TrainingResult; header: ReactNode }) {
  const session = useSession();
  const { labels } = session;
  const { classOf, confidence, basis } = result.prediction;
  const classes = resolveResultClasses(result, labels.classes);
  const focused = getFocusedItem(session);

  function getCardAppearance(item: number): CardAppearance {
    const label = labels.classes[labels.classOf[item]];
    const displayedClass = label ?? classes[classOf[item]];
    const statusText = label ? 'labeled' : labels.classOf[item] === UNSURE ? 'unsure' : confidence[item].toFixed(2);
    const footer = (
      <>
        <ClassTag {...displayedClass} />
        <span className="grow" />
        <span className="muted numeric">{statusText}</span>
      </>
    );
    return { color: displayedClass.color, labeled: label !== undefined, footer };
  }

  return (
    <div className="workspace">
      <div>
        {header}
        {focused === undefined ? (
          <EmptyState title="No guesses here">The model gave no unlabeled series this class.</EmptyState>
        ) : (
          <>
            <Gallery label="Guesses" getCardAppearance={getCardAppearance} />
            <FocusPanel item={focused} color={classes[classOf[focused]].color} beside={basis[focused]}>
              <ClassTag {...classes[classOf[focused]]} />
              <span
                className="muted clipped"
                title="With Auto on series, about the chance that the guess is right. With other models, it only ranks the guesses."
              >
                confidence {confidence[focused].toFixed(2)}, from labeled series{' '}
                {getSignals().series.ids[basis[focused]]} ({getSignals().series.features ? 'dots' : 'dashed'})
              </span>
            </FocusPanel>
          </>
        )}
      </div>
      <ClassPanel />
    </div>
  );
}
