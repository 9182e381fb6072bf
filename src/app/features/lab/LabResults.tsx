import { useMemo } from 'react';
import { formatCount } from '../../../common/text-format.ts';
import { compare } from '../../../lab/analysis.ts';
import { formatPipelineName } from '../../../lab/setup.ts';
import { TABLES } from '../../../lab/tables.ts';
import { Button, Menu, Segmented } from '../../components/controls.tsx';
import { Callout } from '../../components/display.tsx';
import { downloadTable } from '../../state/download.ts';
import { useBusy } from '../../state/job.ts';
import { LearningCurves } from './Curves.tsx';
import { MeansTable, PairComparison, RankComparison } from './comparisons.tsx';
import { editView, type Run, resumeRun, saveSetup, useLab } from './lab.ts';

const TABS = [
  ['curves', 'Curves'],
  ['table', 'Table'],
  ['pairs', 'Pairs'],
  ['ranks', 'Ranks'],
] as const;
const COMPARISON_VIEWS = { table: MeansTable, pairs: PairComparison, ranks: RankComparison };

function ComparisonTab({ run, names, tab }: { run: Run; names: string[]; tab: keyof typeof COMPARISON_VIEWS }) {
  const budget = useLab(({ view }) => view.budget);
  const comparison = useMemo(() => compare(run, budget), [run, budget]);
  const View = COMPARISON_VIEWS[tab];
  return <View setup={run.setup} names={names} comparison={comparison} />;
}

export function LabResults({ run }: { run: Run }) {
  const { setup, accuracies, running } = run;
  const view = useLab((lab) => lab.view);
  const busy = useBusy();
  const names = useMemo(() => setup.pipelines.map(formatPipelineName), [setup]);
  const completedTrialCount = accuracies.filter((accuracy) => !Number.isNaN(accuracy)).length;
  const budgetOptions = [
    ['', 'Mean of all budgets'] as const,
    ...setup.budgets.map((budget, index) => [`${index}`, `At ${budget}`] as const),
  ];
  const hasMultipleDatasets = setup.datasets.length > 1;

  return (
    <>
      <div className="toolbar">
        <Segmented label="View" value={view.tab} options={TABS} onChange={(tab) => editView({ tab })} />
        {hasMultipleDatasets && view.tab === 'curves' && (
          <Menu
            aria-label="Data set"
            value={`${view.dataset}`}
            options={setup.datasets.map(({ name }, index) => [`${index}`, name])}
            onChange={(index) => editView({ dataset: Number(index), target: undefined })}
          />
        )}
        {hasMultipleDatasets && view.tab !== 'curves' && (
          <Menu
            aria-label="Budget"
            value={`${view.budget ?? ''}`}
            options={budgetOptions}
            onChange={(index) => editView({ budget: index ? Number(index) : undefined })}
          />
        )}
        <span className="grow" />
        <span className="muted numeric" data-testid="trials">
          {completedTrialCount < accuracies.length && `${formatCount(completedTrialCount)} of `}
          {formatCount(accuracies.length)} trials
        </span>
        <Button disabled={busy} onClick={() => downloadTable(TABLES.runs(run), 'lab results.csv')}>
          Results as CSV
        </Button>
        <Button disabled={busy} onClick={() => saveSetup(run)}>
          Save the set-up
        </Button>
      </div>
      {!running && completedTrialCount < accuracies.length && (
        <Callout
          tone="warning"
          action={
            <Button disabled={busy} onClick={resumeRun}>
              Go on
            </Button>
          }
        >
          This run was stopped, so these results are partial.
        </Callout>
      )}
      <div className="page stack">
        {view.tab === 'curves' ? (
          <LearningCurves results={run} names={names} />
        ) : (
          <ComparisonTab run={run} names={names} tab={view.tab} />
        )}
      </div>
    </>
  );
}
