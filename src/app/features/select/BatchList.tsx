import { formatCount } from '../../../common/text-format.ts';
import { getPipelineMethod } from '../../../methods/pipeline/pipeline.ts';
import { countDecidedItems } from '../../../project/batches.ts';
import { Button } from '../../components/controls.tsx';
import { updateGalleryView } from '../../state/focus.ts';
import { showScreen } from '../../state/route.ts';
import { useSession } from '../../state/session.ts';

function openBatch(batch: number): void {
  updateGalleryView({ batch });
  showScreen('label');
}

export function BatchList() {
  const { batches: allBatches, labels } = useSession();
  // A batch of another segmentation may have no item left.
  const batches = allBatches.filter(({ items }) => items.length);
  if (batches.length === 0) return null;
  return (
    <section className="panel stack tight">
      <h2>Batches</h2>
      {batches.map((batch) => (
        <div key={batch.number} className="row">
          <strong>Batch {batch.number}</strong>
          <span className="grow clipped muted">
            {getPipelineMethod('selector', batch.pipeline).name}, seed {batch.seed}
          </span>
          <span className="muted numeric">
            {formatCount(countDecidedItems(batch, labels))} of {formatCount(batch.items.length)} done
          </span>
          <Button aria-label={`Open batch ${batch.number}`} onClick={() => openBatch(batch.number)}>
            Open
          </Button>
        </div>
      ))}
    </section>
  );
}
