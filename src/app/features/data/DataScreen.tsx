import { formatCountWithNoun } from '../../../common/text-format.ts';
import { countSubjects } from '../../../data/series/subjects.ts';
import { getEvenlySpacedRows } from '../../../numerics/points.ts';
import type { ChosenFile } from '../../../platform/browser/workers/reading.ts';
import { findResegmentationObstacle } from '../../../project/resegmentation.ts';
import { Button } from '../../components/controls.tsx';
import { Heading } from '../../components/display.tsx';
import { FileButton } from '../../components/FileButton.tsx';
import { Notes } from '../../components/Notes.tsx';
import { updateGalleryView } from '../../state/focus.ts';
import { navigateTo, showScreen } from '../../state/route.ts';
import { getSignals, useSession } from '../../state/session.ts';
import { DatasetStatistics } from '../gallery/DatasetStatistics.tsx';
import { Overview } from '../gallery/Overview.tsx';
import { Samples } from '../gallery/Samples.tsx';
import { chooseFiles } from '../import/importing.ts';
import { LabelQuestionDialog } from './LabelQuestionDialog.tsx';
import { importLabels } from './label-import.ts';
import { TrackPanel } from './TrackPanel.tsx';

function browseAllSeries(): void {
  updateGalleryView({ batch: 0, filter: '', search: '', extra: undefined });
  showScreen('label');
}

export function DataScreen() {
  const project = useSession((session) => session.project);
  const otherSpanLabelCount = useSession(({ labels }) => labels.otherSpanLabelCount);
  const { files, synthetic, summary, notes } = project;
  const { series, answerKey, recordings } = getSignals();
  const addFiles = (chosenFiles: readonly ChosenFile[]) => chooseFiles(chosenFiles, { target: { project, series } });
  const originText = synthetic
    ? 'Synthetic: generated from a seed, not recorded.'
    : `Read from ${files.length > 3 ? formatCountWithNoun(files.length, 'file') : files.join(', ')}.`;
  const processingNotes = [
    summary.length.min < summary.length.max &&
      series.kind !== 'sound' &&
      'Series are stretched to one length when they are compared.',
    summary.missing > 0 &&
      (summary.table
        ? 'A missing value counts as its column’s mean.'
        : 'Gaps are bridged by a straight line when series are compared.'),
    summary.table && 'This is a feature table. Each bar runs from its column’s least value to its greatest.',
    otherSpanLabelCount > 0 &&
      `${formatCountWithNoun(otherSpanLabelCount, 'label is', 'labels are')} on stretches that are not series of this cut. They label the series that they mostly cover, and “Only my labels” exports them as they are.`,
    ...notes,
  ].filter((line) => line !== false);
  return (
    <div className="page stack">
      <div className="row wrap">
        <div className="grow">
          <Heading title="Data">
            {originText} {answerKey && 'It has a hidden answer key, which only scores the model.'}
          </Heading>
        </div>
        <Button look="large" onClick={browseAllSeries}>
          Browse every series
        </Button>
        <Button look="primary large" onClick={() => showScreen('select')}>
          Pick series to label
        </Button>
      </div>
      <div className="row wrap">
        <FileButton onChoose={addFiles}>Add files</FileButton>
        <FileButton folder onChoose={addFiles}>
          Add a folder
        </FileButton>
        {!findResegmentationObstacle({ project, series }) && (
          <Button onClick={() => navigateTo({ page: 'segmentation', projectId: project.id })}>
            {recordings ? 'Cut again' : 'Cut into parts'}
          </Button>
        )}
        <FileButton onChoose={(chosenFiles) => importLabels(chosenFiles)}>Import labels</FileButton>
        <span className="muted small">
          Adding and cutting keep every label. A label file has the columns id,label or file,start,end,label.
        </span>
      </div>
      {project.assignedTo === undefined && <TrackPanel />}
      <LabelQuestionDialog />
      <Notes notes={processingNotes} />
      {recordings && <Overview title="Recording" recordings={recordings} items={series} />}
      <section className="panel stack">
        <DatasetStatistics summary={summary} subjectCount={countSubjects(series, project.readOptions ?? {})} />
        <Samples series={series} items={getEvenlySpacedRows({ count: summary.items }, 40)} />
      </section>
    </div>
  );
}
