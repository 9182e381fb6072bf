import { useEffect } from 'react';
import { EmptyState } from '../../components/display.tsx';
import { navigateTo, useRoute } from '../../state/route.ts';
import { TopBar } from '../../top-bar/TopBar.tsx';
import { LabResults } from './LabResults.tsx';
import { openLab, useLab } from './lab.ts';
import './lab.css';
import { SetupForm } from './SetupForm.tsx';

export function LabPage() {
  const { status, run } = useLab();
  useEffect(() => {
    const route = useRoute.getState();
    // Remove the preset from the URL, so that a reload resumes the run instead of restarting it.
    navigateTo({ page: 'lab' }, { replace: true });
    const closing = new AbortController();
    void openLab(route.page === 'lab' ? route.preset : undefined, closing.signal);
    return () => closing.abort();
  }, []);

  return (
    <>
      <TopBar title="Lab" />
      {status === 'elsewhere' && (
        <main className="late">
          <h1 className="unseen">Lab</h1>
          <EmptyState title="The Lab is open in another tab">
            One tab has it at a time, so that no run is overwritten. Close the other, and it opens here.
          </EmptyState>
        </main>
      )}
      {status === 'open' && (
        <main className="lab">
          <h1 className="unseen">Lab</h1>
          <SetupForm />
          <div className="results">
            {run ? (
              <LabResults run={run} />
            ) : (
              <EmptyState title="Does choosing beat chance?">
                The Lab plays the expert from an answer key: it picks a batch, labels it, trains, and scores on series
                that were kept apart. Add a data set, then run.
              </EmptyState>
            )}
          </div>
        </main>
      )}
    </>
  );
}
