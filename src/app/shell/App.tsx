import { useEffect, useState } from 'react';
import { getErrorMessage } from '../../common/errors.ts';
import { StartPage } from '../features/start/StartPage.tsx';
import { useFileDrop } from '../features/start/useFileDrop.ts';
import { preloadWorker } from '../state/job.ts';
import { showError } from '../state/notice.ts';
import { useRoute } from '../state/route.ts';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { StatusOverlay } from './Status.tsx';
import './shell.css';
import { useDoubleClickGuard } from './useDoubleClickGuard.ts';

/** Whether any pointer, key or drag event has occurred. The other pages are preloaded then, before the first click. */
function useHasInteracted(): boolean {
  const [hasInteracted, setHasInteracted] = useState(false);
  useEffect(() => {
    const abortController = new AbortController();
    for (const type of hasInteracted ? [] : ['pointermove', 'pointerdown', 'keydown', 'dragenter'])
      addEventListener(type, () => setHasInteracted(true), { signal: abortController.signal });
    return () => abortController.abort();
  }, [hasInteracted]);
  return hasInteracted;
}

export function App() {
  const route = useRoute();
  const isDragging = useFileDrop();
  useDoubleClickGuard();
  const shouldLoadPages = useHasInteracted() || route.page !== 'start';
  // `lazy` is not used, because it delays each page by 300 ms even when the module is already loaded.
  const [pages, setPages] = useState<typeof import('./pages.ts')>();
  useEffect(() => {
    if (!shouldLoadPages) return;
    preloadWorker();
    import('./pages.ts').then(setPages, (error) =>
      showError(`Part of the workbench did not load, so reload the page. ${getErrorMessage(error)}`),
    );
  }, [shouldLoadPages]);

  return (
    <div className={`app ${isDragging ? 'dragging' : ''}`}>
      <ErrorBoundary key={route.page}>
        {route.page === 'start' && <StartPage />}
        {pages && route.page === 'import' && <pages.ImportPage />}
        {pages && route.page === 'segmentation' && <pages.SegmentationPage projectId={route.projectId} />}
        {pages && route.page === 'model' && <pages.ModelPage />}
        {pages && route.page === 'lab' && <pages.LabPage />}
        {pages && route.page === 'project' && (
          <pages.ProjectPage key={route.projectId} projectId={route.projectId} screenId={route.screen} />
        )}
      </ErrorBoundary>
      <StatusOverlay />
    </div>
  );
}
