import { ClassTag } from '../../components/display.tsx';
import type { SuspectedError } from '../../state/review-lists.ts';
import { getSignals, useSession } from '../../state/session.ts';
import { Samples } from '../gallery/Samples.tsx';

export function SuspectNeighbors({ doubt: { rival, neighbors } }: { doubt: SuspectedError }) {
  const { classes, classOf } = useSession(({ labels }) => labels);
  const suggestedClass = classes.find(({ id }) => id === rival);
  return (
    <section className="neighbors row" aria-label="Its nearest labeled series">
      <p className="small stack tight">
        <span className="muted">Its nearest labeled series. The other labels suggest</span>
        {suggestedClass && <ClassTag {...suggestedClass} />}
      </p>
      <Samples series={getSignals().series} items={neighbors} classOf={(item) => classes[classOf[item]]} />
    </section>
  );
}
