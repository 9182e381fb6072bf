import { useCallback } from 'react';
import type { SeriesSet } from '../../../data/series/series-set.ts';
import type { LabelClass } from '../../../project/labels/log.ts';
import { ClassTag } from '../../components/display.tsx';
import { updateGalleryView } from '../../state/focus.ts';
import { showScreen } from '../../state/route.ts';
import { getSignals } from '../../state/session.ts';
import { Overview } from '../gallery/Overview.tsx';

interface Props {
  recordings: SeriesSet;
  classes: readonly LabelClass[];
  classOf: Int32Array;
}

function openItem(item: number): void {
  updateGalleryView({ batch: 0, filter: '', search: '', extra: undefined, focus: item });
  showScreen('label');
}

export function RecordingPredictions({ recordings, classes, classOf }: Props) {
  const getItemColor = useCallback((item: number) => classes[classOf[item]].color, [classes, classOf]);
  return (
    <Overview
      title="Along the recording"
      recordings={recordings}
      items={getSignals().series}
      colorOf={getItemColor}
      onPick={openItem}
    >
      <div className="row wrap small">
        {classes
          .toSorted((a, b) => a.slot - b.slot)
          .map((labelClass) => (
            <ClassTag key={labelClass.id} {...labelClass} />
          ))}
        <span className="muted">Rare classes are drawn on top. A click opens the series there.</span>
      </div>
    </Overview>
  );
}
