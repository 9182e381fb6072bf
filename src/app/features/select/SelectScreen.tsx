import { useEffect } from 'react';
import { getErrorMessage } from '../../../common/errors.ts';
import { formatCount, formatCountWithNoun, formatDuration, formatPercent } from '../../../common/text-format.ts';
import { getPipelineMethod } from '../../../methods/pipeline/pipeline.ts';
import { resolveBudget } from '../../../methods/selectors/budget.ts';
import { NOTICE_THRESHOLD_SECONDS } from '../../../numerics/cost/cost.ts';
import { countOpenItems, formatBudget, getBudget, getNextBatchNumber } from '../../../project/batches.ts';
import { Button, Field, Form, Segmented, TextField } from '../../components/controls.tsx';
import { Callout, Heading } from '../../components/display.tsx';
import { useBusy } from '../../state/job.ts';
import { selectBatch } from '../../state/selecting.ts';
import { type Session, updateViewState, useSession } from '../../state/session.ts';
import { StepMethods } from '../methods/StepMethods.tsx';
import { BatchList } from './BatchList.tsx';
import { BatchPreview } from './BatchPreview.tsx';
import { previewBatch, usePreview } from './explaining.ts';

const DEBOUNCE_MS = 150;

function checkBudget(session: Session): { count?: number; about: string } {
  const { items } = session.project.summary;
  try {
    const count = resolveBudget(formatBudget(session), items, countOpenItems(session));
    return {
      count,
      about: `${formatCount(count)} of ${formatCountWithNoun(items, 'series', 'series')}, or ${formatPercent(count / items, 1)}.`,
    };
  } catch (error) {
    return { about: countOpenItems(session) ? getErrorMessage(error) : 'No series is left to pick.' };
  }
}

export function SelectScreen() {
  const session = useSession();
  const busy = useBusy();
  const budget = getBudget(session);
  const { count, about } = checkBudget(session);
  const { items } = session.project.summary;
  const batchNumber = getNextBatchNumber(session);

  const { selecting, training, comparison, seed } = session.place;
  const { refusal, seconds, current } = usePreview();

  useEffect(() => () => usePreview.setState({ current: false }, true), []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the preview reads the form from the store
  useEffect(() => {
    usePreview.setState({ current: false });
    const timer = count && setTimeout(previewBatch, DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [count, selecting, training, comparison, seed]);

  /** Converts the budget to `unit`. */
  function switchUnit(unit: 'count' | 'share') {
    const amount = count && (unit === 'count' ? count : Number(((100 * count) / items).toPrecision(3)));
    updateViewState({ budget: { unit, amount: String(amount ?? budget.amount) } });
  }

  return (
    <div className="page stack">
      <Heading title={batchNumber === 1 ? 'Pick the series worth labeling' : `Pick batch ${batchNumber}`}>
        {session.labels.labeledCount
          ? 'The new batch covers what your labels so far do not.'
          : 'Each pick stands for a group of similar series, so a few labels go a long way.'}
      </Heading>
      <div className="beside">
        <Form className="panel stack" onSubmit={selectBatch}>
          <Field label="How many will you label?" about={about}>
            {(control) => (
              <div className="row">
                <input
                  {...control}
                  className="grow"
                  inputMode="decimal"
                  aria-invalid={!count}
                  value={budget.amount}
                  onChange={({ target }) => updateViewState({ budget: { ...budget, amount: target.value } })}
                />
                <Segmented
                  label="Unit"
                  value={budget.unit}
                  options={[
                    ['count', 'Series'],
                    ['share', 'Percent'],
                  ]}
                  onChange={switchUnit}
                />
              </div>
            )}
          </Field>
          <Button type="submit" look="primary large" disabled={!count || busy || (current && refusal !== undefined)}>
            Pick {count ? formatCountWithNoun(count, 'series', 'series') : 'series'}
          </Button>
          {current && refusal && <Callout tone="problem">{refusal}</Callout>}
          {current && seconds && seconds.select > NOTICE_THRESHOLD_SECONDS && (
            <Callout>This will take about {formatDuration(seconds.select)}.</Callout>
          )}
          {batchNumber <= session.batches.length && (
            <p className="muted small">This replaces batch {batchNumber}, which has no labels yet.</p>
          )}
          <StepMethods step="selecting" />
          <TextField
            label="Seed"
            about="The same seed gives the same picks."
            inputMode="numeric"
            value={session.place.seed}
            onChange={(seed) => updateViewState({ seed })}
          />
        </Form>
        <div className="stack">
          <BatchList />
          {countOpenItems(session) > 0 && (
            <BatchPreview selector={getPipelineMethod('selector', selecting).name} budget={count} />
          )}
        </div>
      </div>
    </div>
  );
}
