import { formatCountWithNoun } from '../../../common/text-format.ts';
import { describeStaleness } from '../../../project/predictions.ts';
import { Button, Form, Segmented } from '../../components/controls.tsx';
import { EmptyState } from '../../components/display.tsx';
import { updateGalleryView } from '../../state/focus.ts';
import { useBusy } from '../../state/job.ts';
import { canLabelMore, labelMore } from '../../state/rounds.ts';
import { showScreen } from '../../state/route.ts';
import { useSession } from '../../state/session.ts';
import { trainOpenProject } from '../../state/training.ts';
import { StepMethods } from '../methods/StepMethods.tsx';
import { PredictionFilters, PredictionGallery } from './PredictionGallery.tsx';
import { StalePredictionsNote } from './StalePredictionsNote.tsx';
import { TrainingSummary } from './Summary.tsx';
import './train.css';

const TABS = [
  ['summary', 'Summary'],
  ['guesses', 'Browse the guesses'],
] as const;

export function TrainScreen() {
  const session = useSession();
  const { labels, result, place, batches } = session;
  const busy = useBusy();
  const staleReason = describeStaleness(session);
  const canTrain = labels.labeledCount > 0 && !busy;

  const header = (
    <>
      <div className="toolbar">
        <h1 className="unseen">Train</h1>
        {result && (
          <Segmented
            label="View"
            value={place.trainTab}
            options={TABS}
            onChange={(trainTab) => updateGalleryView({ trainTab, focus: undefined })}
          />
        )}
        {result && place.trainTab === 'guesses' && <PredictionFilters result={result} />}
        <span className="grow" />
        {place.trainTab === 'summary' && (
          <Button disabled={busy || !canLabelMore(session)} onClick={labelMore}>
            Label more
          </Button>
        )}
        <Button look={result && !staleReason ? 'primary' : ''} disabled={!result} onClick={() => showScreen('export')}>
          Go to export
        </Button>
      </div>
      <StalePredictionsNote />
    </>
  );

  if (result && place.trainTab === 'guesses') return <PredictionGallery result={result} header={header} />;
  if (!result && labels.labeledCount === 0) {
    const nextScreen = batches.length ? 'label' : 'select';
    const action = (
      <Button look="primary" onClick={() => showScreen(nextScreen)}>
        {batches.length ? 'Label the batch' : 'Pick series to label'}
      </Button>
    );
    return (
      <EmptyState title="There are no labels to learn from yet" action={action}>
        Label a few series, and a model will label the rest.
      </EmptyState>
    );
  }
  return (
    <>
      {header}
      <div className="page beside training">
        <Form className="panel stack" onSubmit={trainOpenProject}>
          <StepMethods step="training" />
          <Button type="submit" look={result ? 'large' : 'primary large'} disabled={!canTrain}>
            Train on {formatCountWithNoun(labels.labeledCount, 'label')}
          </Button>
        </Form>
        {result ? (
          <TrainingSummary result={result} />
        ) : (
          <EmptyState title={busy ? 'Training…' : 'No model yet'}>
            The model gives every unlabeled series a class and a confidence.
          </EmptyState>
        )}
      </div>
    </>
  );
}
