import { useEffect, useMemo } from 'react';
import { stripFlagHints } from '../../../common/text-format.ts';
import { isSameCut } from '../../../io/read-options.ts';
import { listRecordings } from '../../../project/resegmentation.ts';
import { Button } from '../../components/controls.tsx';
import { Callout, Heading } from '../../components/display.tsx';
import { Notes } from '../../components/Notes.tsx';
import { useBusy } from '../../state/job.ts';
import { navigateTo } from '../../state/route.ts';
import { TopBar } from '../../top-bar/TopBar.tsx';
import { Preview } from '../import/Preview.tsx';
import { SegmentationFields } from '../import/SegmentationFields.tsx';
import { commitSegmentation, openResegmentation, previewSegmentation, useResegmenting } from './resegmenting.ts';

/** Previews and applies another segmentation of a stored project's recordings. */
export function SegmentationPage({ projectId }: { projectId: string }) {
  const { contents, options, preview, problem } = useResegmenting();
  const isBusy = useBusy();
  useEffect(() => openResegmentation(projectId), [projectId]);
  const recordings = useMemo(() => contents && listRecordings(contents), [contents]);
  const isUnchanged = isSameCut(options, contents?.project.readOptions ?? {});
  const shown = isUnchanged ? contents : preview?.contents;
  const dataset = useMemo(() => shown && { series: shown.series, summary: shown.project.summary }, [shown]);
  return (
    <>
      <TopBar title={contents?.project.name} />
      <main>
        <div className="page stack">
          <div className="row wrap">
            <div className="grow">
              <Heading title="Cut the recordings again">
                Every label stays on the stretch that it was given on. A new series takes the label of the same stretch
                or beat, or else the class that covers more than half of it.
              </Heading>
            </div>
            <Button
              look="large quiet"
              onClick={() => navigateTo({ page: 'project', projectId, screen: 'data' }, { replace: true })}
            >
              Cancel
            </Button>
            <Button look="primary large" disabled={!preview || isUnchanged || isBusy} onClick={commitSegmentation}>
              Use this cut
            </Button>
          </div>
          <div className="beside">
            <section className="panel stack">
              {recordings && (
                <SegmentationFields
                  hasRateField={false}
                  whole={recordings}
                  options={options}
                  onChange={previewSegmentation}
                />
              )}
            </section>
            <div className="stack">
              {problem && <Callout tone="problem">{stripFlagHints(problem)}</Callout>}
              {contents && !shown && !problem && !isBusy && (
                <Callout action={<Button onClick={() => previewSegmentation({})}>Cut again</Button>}>
                  Cutting was cancelled.
                </Callout>
              )}
              {preview && !isUnchanged && <Callout>{preview.transfer}</Callout>}
              {preview && !isUnchanged && <Notes notes={preview.notes} />}
              <Preview whole={recordings} made={dataset} />
            </div>
          </div>
        </div>
      </main>
    </>
  );
}
