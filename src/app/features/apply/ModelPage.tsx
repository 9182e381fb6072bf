import { useEffect } from 'react';
import { navigateTo, useRoute } from '../../state/route.ts';
import { TopBar } from '../../top-bar/TopBar.tsx';
import { InferencePanel } from './InferencePanel.tsx';
import { clearModel, useInference } from './inference.ts';

/** Applies a model file without an open project. */
export function ModelPage() {
  const model = useInference((state) => state.model);
  useEffect(() => {
    // The model is held only in memory, so it is undefined after a reload.
    if (!model) navigateTo({ page: 'start' }, { replace: true });
  }, [model]);
  useEffect(() => () => void (useRoute.getState().page !== 'model' && clearModel()), []);
  return (
    <>
      <TopBar title="A saved model" />
      <main>{model && <InferencePanel model={model} />}</main>
    </>
  );
}
