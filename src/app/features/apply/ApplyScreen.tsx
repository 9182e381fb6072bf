import { useEffect } from 'react';
import { Button } from '../../components/controls.tsx';
import { Callout, EmptyState } from '../../components/display.tsx';
import { useBusy } from '../../state/job.ts';
import { showScreen, useRoute } from '../../state/route.ts';
import { useSession } from '../../state/session.ts';
import { InferencePanel } from './InferencePanel.tsx';
import { clearModel, packModel, useInference } from './inference.ts';

/** Applies the open project's model to new files. */
export function ApplyScreen() {
  const hasLabels = useSession(({ labels }) => labels.labeledCount > 0);
  const hasBatch = useSession(({ batches }) => batches.length > 0);
  const model = useInference((state) => state.model);
  const busy = useBusy();
  useEffect(() => {
    if (hasLabels) void packModel();
    // A model file dropped on this screen opens on the model page, so its state must survive the unmount.
    return () => void (useRoute.getState().page !== 'model' && clearModel());
  }, [hasLabels]);

  if (model) {
    const { hasValues, description } = model.summary.storedData;
    return (
      <>
        {hasValues && (
          <div className="page" style={{ paddingBottom: 0 }}>
            <Callout tone="warning">{description}</Callout>
          </div>
        )}
        <InferencePanel model={model} savable />
      </>
    );
  }
  if (hasLabels)
    return (
      <EmptyState
        title={busy ? 'Preparing the model…' : 'The model is not ready'}
        action={!busy && <Button onClick={packModel}>Try again</Button>}
      />
    );
  const action = (
    <Button look="primary" onClick={() => showScreen(hasBatch ? 'label' : 'select')}>
      Start labeling
    </Button>
  );
  return (
    <EmptyState title="There is no model yet" action={action}>
      Once some series are labeled, the model can be saved, and applied to new files.
    </EmptyState>
  );
}
