import { SOURCES, UNSURE } from '../../../data/label.ts';
import type { LabelState } from '../../../project/labels/label-state.ts';
import { ClassTag } from '../../components/display.tsx';

/** Shows an item's label or its "Unsure" mark, if it has either. */
export function Decision({ labels, item }: { labels: LabelState; item: number }) {
  const labelClass = labels.classes[labels.classOf[item]];
  if (!labelClass) return labels.classOf[item] === UNSURE && <span className="badge">Unsure</span>;
  return (
    <>
      <ClassTag {...labelClass} />
      {SOURCES[labels.source[item]] === 'group' && <span className="muted">group</span>}
    </>
  );
}
