import { Download } from 'lucide-react';
import { useMemo, useState } from 'react';
import { formatCount } from '../../../common/text-format.ts';
import type { ExportOptions } from '../../../io/exports/export.ts';
import { exportFormats } from '../../../io/exports/index.ts';
import { computeSum } from '../../../numerics/arrays.ts';
import { describeStaleness, needsTraining } from '../../../project/predictions.ts';
import { Button, MenuField, TextField } from '../../components/controls.tsx';
import { Callout, EmptyState, Heading, StatisticList } from '../../components/display.tsx';
import { useBusy } from '../../state/job.ts';
import { showScreen } from '../../state/route.ts';
import { getSignals, useSession } from '../../state/session.ts';
import { trainOpenProject } from '../../state/training.ts';
import { ExportContentsPreview, ExportRowsPreview } from './ExportPreview.tsx';
import { downloadExport, exportLabels, planExport } from './exporting.ts';
import './export.css';

const INCLUSION_OPTIONS = [
  ['all', 'Labels and every guess'],
  ['confident', 'Labels and confident guesses'],
  ['labels', 'Labels only'],
  ['person', 'Only labels given one by one'],
] as const;

type Inclusion = (typeof INCLUSION_OPTIONS)[number][0];

function buildExportOptions(format: string, include: Inclusion, minConfidenceText: string): ExportOptions {
  if (include !== 'confident') return { format, include };
  return { format, minConfidence: minConfidenceText.trim() ? Number(minConfidenceText.replace(',', '.')) : Number.NaN };
}

function ExportForm({ complete }: { complete: boolean }) {
  const session = useSession();
  const busy = useBusy();
  const [format, setFormat] = useState(exportFormats[0]);
  const [include, setInclude] = useState<Inclusion>('all');
  const [minConfidenceText, setMinConfidenceText] = useState('0.9');
  const options = useMemo(
    () => buildExportOptions(format.id, include, minConfidenceText),
    [format, include, minConfidenceText],
  );
  const plan = useMemo(() => planExport(session, options), [session, options]);
  const { series } = getSignals();
  const formatOptions = exportFormats.map(({ id, name, obstacle }) => {
    const disabledReason = obstacle?.(series);
    return [id, disabledReason ? `${name} (${disabledReason})` : name, disabledReason !== undefined] as const;
  });
  const counts = 'problem' in plan ? [] : plan.counts;
  const [labeledCount, predictedCount] = [
    computeSum(counts.map((classCounts) => classCounts.labeled)),
    computeSum(counts.map((classCounts) => classCounts.guessed)),
  ];
  const Preview = format === exportFormats[0] ? ExportRowsPreview : ExportContentsPreview;
  return (
    <div className="beside">
      <section className="panel stack">
        <MenuField
          label="Format"
          about={format.about}
          value={format.id}
          options={formatOptions}
          onChange={(formatId) => setFormat(exportFormats.find(({ id }) => id === formatId) ?? format)}
        />
        <MenuField<Inclusion> label="Include" value={include} options={INCLUSION_OPTIONS} onChange={setInclude} />
        {include === 'confident' && (
          <TextField
            label="Least confidence, from 0 to 1"
            inputMode="decimal"
            value={minConfidenceText}
            onChange={setMinConfidenceText}
          />
        )}
        <StatisticList
          facts={{
            Labeled: formatCount(labeledCount),
            Guessed: formatCount(predictedCount),
            'Left out': formatCount(series.ids.length - labeledCount - predictedCount),
          }}
        />
        <Button
          look={complete ? 'primary large' : 'large'}
          disabled={busy || 'problem' in plan}
          onClick={() => downloadExport(options)}
        >
          <Download /> Download {format.name}
        </Button>
        <p className="muted small">
          <strong>source</strong> is person, group, imported or model. <strong>confidence</strong> is 1 for a label. For
          a guess by Auto on series, it is about the chance of being right. Other models only rank their guesses.
        </p>
        <Button disabled={busy} onClick={exportLabels}>
          Only my labels, with rounds and notes
        </Button>
      </section>
      <section className="panel stack">
        {'problem' in plan ? <Callout tone="problem">{plan.problem}</Callout> : <Preview {...plan} />}
      </section>
    </div>
  );
}

export function ExportScreen() {
  const session = useSession();
  const busy = useBusy();
  const { labeledCount } = session.labels;
  if (labeledCount === 0) {
    const action = (
      <Button look="primary" onClick={() => showScreen(session.batches.length ? 'label' : 'select')}>
        Start labeling
      </Button>
    );
    return <EmptyState title="There is nothing to export yet" action={action} />;
  }

  const complete = !needsTraining(session);
  return (
    <div className="page stack">
      <Heading title="Export">
        Take the labels and the guesses to a spreadsheet, or to the tool that you work in.
      </Heading>
      {!complete && (
        <Callout
          tone="warning"
          action={
            <Button look="primary" disabled={busy} onClick={trainOpenProject}>
              {session.result ? 'Update the guesses' : 'Label the rest'}
            </Button>
          }
        >
          {session.result
            ? `${describeStaleness(session)} They are left out.`
            : 'There are no guesses yet, so only your labels are in the file.'}
        </Callout>
      )}
      <ExportForm complete={complete} />
    </div>
  );
}
