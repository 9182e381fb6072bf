import { Download } from 'lucide-react';
import { formatCount, formatCountWithNoun, formatPercent, formatRate } from '../../../common/text-format.ts';
import { getChannelName } from '../../../data/series/channels.ts';
import { getPipelineMethod } from '../../../methods/pipeline/pipeline.ts';
import { describeSegmentation } from '../../../methods/segmentation/options.ts';
import { computeSum, createIndexRange } from '../../../numerics/arrays.ts';
import type { InferenceResult, ModelSummary, SeriesTally } from '../../../platform/browser/workers/models.ts';
import { Button } from '../../components/controls.tsx';
import { EmptyState, Heading, StatisticList } from '../../components/display.tsx';
import { FileButton } from '../../components/FileButton.tsx';
import { Notes } from '../../components/Notes.tsx';
import { downloadBlob } from '../../state/download.ts';
import { Samples } from '../gallery/Samples.tsx';
import { DeferredListField, DeferredTextField } from '../import/DeferredTextField.tsx';
import { applyLoadedModel, saveModel, useInference } from './inference.ts';

function describeInput({ expects, reading }: ModelSummary): string {
  const { channels, named, timing, samples, features, kind } = expects;
  if (features) return `It takes a table of ${formatCountWithNoun(features.names.length, 'feature')}.`;
  const channelList = named
    ? ` (${Array.from(createIndexRange(channels), (channelIndex) => getChannelName(expects, channelIndex)).join(', ')})`
    : '';
  const lengthText = samples.min === samples.max ? `, ${formatCountWithNoun(samples.min, 'sample')} long` : '';
  const segmentationText = describeSegmentation(reading.options);
  return `It takes ${kind === 'sound' ? 'sound' : 'series'} of ${formatCountWithNoun(channels, 'channel')}${channelList}${timing ? ` at ${formatRate(timing.rate.usual)}` : ''}${segmentationText ? `, which it cuts into ${segmentationText}` : lengthText}.`;
}

function ClassExamples({
  title,
  tally: { count, examples },
  total: totalCount,
}: {
  title: string;
  tally: SeriesTally;
  total: number;
}) {
  return (
    <section className="stack tight">
      <h2 className="row">
        <span className="clipped">{title}</span>
        <span className="muted numeric">
          {formatCount(count)} ({formatPercent(count / totalCount, 1)})
        </span>
      </h2>
      {examples && <Samples series={examples} items={[...examples.ids.keys()]} />}
    </section>
  );
}

function PredictionSummary({
  application,
  names: classNames,
}: {
  application: InferenceResult;
  names: readonly string[];
}) {
  const { csv, classes, unusual, notes, leftOut } = application;
  const totalCount = computeSum(classes.map(({ count }) => count));
  return (
    <div className="stack">
      <Notes notes={leftOut.map((reason) => `Left out ${reason}`)} tone="warning" />
      <Notes notes={notes} />
      {totalCount > 0 && (
        <section className="panel stack">
          <div className="row wrap">
            <div className="grow">
              <StatisticList facts={{ Classified: formatCount(totalCount), Unusual: formatCount(unusual.count) }} />
            </div>
            <Button look="primary large" onClick={() => downloadBlob(csv, 'answers.csv')}>
              <Download /> Download the answers
            </Button>
          </div>
          {unusual.count > 0 && (
            <ClassExamples
              title="Unlike anything in training, so trust these least"
              tally={unusual}
              total={totalCount}
            />
          )}
          {classes.map((tally, classIndex) => (
            <ClassExamples
              key={classNames[classIndex]}
              title={classNames[classIndex]}
              tally={tally}
              total={totalCount}
            />
          ))}
        </section>
      )}
    </div>
  );
}

interface Props {
  model: { readonly file: { readonly name: string }; readonly summary: ModelSummary };
  /** Whether to show the button that saves the model to a file. */
  savable?: boolean;
}

export function InferencePanel({ model: { file, summary }, savable }: Props) {
  const { options, application } = useInference();
  const updateOptions = (changes: typeof options) => applyLoadedModel({ options: { ...options, ...changes } });
  return (
    <div className="page stack">
      <Heading title="Apply the model">
        Classify new files. They are read and cut as the training files were, and are not stored.
      </Heading>
      <div className="beside">
        <section className="panel stack">
          <h2 className="clipped">{file.name}</h2>
          <p className="muted">
            {getPipelineMethod('model', summary.pipeline).name}, with{' '}
            {formatCountWithNoun(summary.classes.length, 'class', 'classes')} from{' '}
            {formatCountWithNoun(summary.labels, 'label')} among{' '}
            {formatCountWithNoun(summary.series, 'series', 'series')}. {describeInput(summary)}
          </p>
          <div className="row wrap">
            <FileButton look={application ? '' : 'primary'} onChoose={(files) => applyLoadedModel({ files })}>
              Choose new files
            </FileButton>
            <FileButton folder onChoose={(files) => applyLoadedModel({ files })}>
              Choose a folder
            </FileButton>
          </div>
          {savable && (
            <Button onClick={saveModel}>
              <Download /> Save the model
            </Button>
          )}
          {!summary.expects.features && (
            <details open={Boolean(application?.leftOut.length)}>
              <summary>If the new files differ</summary>
              <div className="stack">
                <DeferredTextField
                  label="Their rate, in Hz"
                  type="number"
                  placeholder="From the files"
                  value={options.rate}
                  onCommit={(text) => updateOptions({ rate: Number(text) || undefined })}
                />
                <DeferredListField
                  label="Their channels, in the model’s order"
                  placeholder="By name"
                  value={options.channels}
                  onCommit={(channels) => updateOptions({ channels })}
                />
                <DeferredTextField
                  label="Their class column"
                  placeholder="A name, a number or none"
                  value={options.labelColumn}
                  onCommit={(labelColumn) => updateOptions({ labelColumn })}
                />
                <DeferredTextField
                  label="Lines above their table"
                  type="number"
                  value={options.skipLines}
                  onCommit={(text) => updateOptions({ skipLines: text ? Number(text) : undefined })}
                />
                <DeferredTextField
                  label="Cut them into windows of"
                  placeholder="Such as 256 or 2s"
                  value={options.window}
                  onCommit={(window) => updateOptions({ window })}
                />
              </div>
            </details>
          )}
        </section>
        {application ? (
          <PredictionSummary application={application} names={summary.classes} />
        ) : (
          <EmptyState title="No new files yet">
            Each series gets a class, and those unlike anything in training are flagged.
          </EmptyState>
        )}
      </div>
    </div>
  );
}
