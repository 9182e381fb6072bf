import { useEffect, useMemo } from 'react';
import { formatCountWithNoun, stripFlagHints } from '../../../common/text-format.ts';
import { listDistinctClasses } from '../../../methods/evaluation/ground-truth.ts';
import { getSegmentationMode } from '../../../methods/segmentation/options.ts';
import { MAX_CLASS_COUNT } from '../../../project/labels/classes.ts';
import { Button, MenuField, TextField } from '../../components/controls.tsx';
import { Callout, Heading } from '../../components/display.tsx';
import { FileButton } from '../../components/FileButton.tsx';
import { Notes } from '../../components/Notes.tsx';
import { useBusy } from '../../state/job.ts';
import { navigateTo, useRoute } from '../../state/route.ts';
import { TopBar } from '../../top-bar/TopBar.tsx';
import { changeOptions, chooseFiles, clearImport, finishImport, readWithOptions, useImporting } from './importing.ts';
import { Preview } from './Preview.tsx';
import { SegmentationFields } from './SegmentationFields.tsx';
import { SubjectFields } from './SubjectFields.tsx';
import './import.css';
import { RawTable } from './RawTable.tsx';
import { ReadOptionFields } from './ReadOptionFields.tsx';

/** With fewer series than this, training is rarely useful without segmentation. */
const MIN_SERIES_COUNT = 10;
const MIN_RECORDING_SAMPLE_COUNT = 100;

const CLASS_USE_DESCRIPTIONS = {
  'answer-key': 'Hidden while you label, and used only to score the model.',
  labels: 'The series that have a class start out labeled.',
};

export function ImportPage() {
  const { files, name, classUse, options, target, reading, items, current } = useImporting();
  const busy = useBusy();
  const [readResult, result] = [reading?.result, items?.result];
  const shownOptions = { ...reading?.addition?.usedOptions, ...options };
  const segmentation = getSegmentationMode(options);
  const needsSegmentation =
    readResult &&
    !readResult.series.features &&
    readResult.summary.items < MIN_SERIES_COUNT &&
    readResult.summary.length.max >= MIN_RECORDING_SAMPLE_COUNT &&
    !target;
  const isSingleUnsegmented = needsSegmentation && !segmentation && readResult.summary.items === 1;
  const errorMessage = reading?.problem ?? items?.problem;
  const skippedNotes = readResult?.skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`) ?? [];
  const classCount = useMemo(() => listDistinctClasses(result?.classes ?? []).length, [result]);
  const hasTooManyClasses = classUse === 'labels' && classCount > MAX_CLASS_COUNT;

  useEffect(() => {
    // The chosen files are held only in memory, so there are none after a reload.
    if (files.length === 0) navigateTo({ page: 'start' }, { replace: true });
    // Reading starts only after mount, because leaving a project cancels its jobs.
    else void readWithOptions(useImporting.getState().options);
  }, [files]);
  useEffect(() => () => void (useRoute.getState().page !== 'import' && clearImport()), []);

  return (
    <>
      <TopBar title={target ? `Add to ${target.project.name}` : 'New project'} />
      <main>
        <div className="page stack">
          <div className="row wrap">
            <div className="grow">
              <Heading title={`Check how the ${files.length > 1 ? 'files were' : 'file was'} read`}>
                {files.length === 1 ? files[0].name : formatCountWithNoun(files.length, 'file')}. Nothing is stored
                until you {target ? 'add to' : 'create'} the project.
              </Heading>
            </div>
            <Button look="large quiet" onClick={() => history.back()}>
              Cancel
            </Button>
            <Button
              look={isSingleUnsegmented ? 'large' : 'primary large'}
              disabled={!result || !current || busy || hasTooManyClasses}
              onClick={finishImport}
            >
              {target ? 'Add to the project' : isSingleUnsegmented ? 'Create it uncut' : 'Create project'}
            </Button>
          </div>
          <div className="beside">
            <section className="panel stack">
              {!target && (
                <TextField
                  label="Project name"
                  value={name}
                  maxLength={200}
                  onChange={(text) => useImporting.setState({ name: text })}
                />
              )}
              <SegmentationFields
                whole={readResult?.series}
                channels={reading?.preview?.channels}
                options={shownOptions}
              />
              {result?.classes && (
                <MenuField
                  label="Use the classes as"
                  about={CLASS_USE_DESCRIPTIONS[classUse]}
                  value={classUse}
                  options={[
                    ['answer-key', 'A hidden answer key'],
                    ['labels', 'Starting labels'],
                  ]}
                  onChange={(selectedUse) => useImporting.setState({ classUse: selectedUse })}
                />
              )}
              <ReadOptionFields
                preview={reading?.preview}
                options={shownOptions}
                hasDirectories={readResult?.files.some((file) => file.includes('/')) ?? false}
              />
              <SubjectFields options={shownOptions} />
            </section>
            <div className="stack">
              {!current && !busy && (
                <Callout action={<Button onClick={() => readWithOptions(options)}>Read again</Button>}>
                  Reading was cancelled.
                </Callout>
              )}
              {hasTooManyClasses && (
                <Callout tone="problem">
                  The class column has {formatCountWithNoun(classCount, 'class', 'classes')}, and a project can have{' '}
                  {MAX_CLASS_COUNT}. Is it the right column?
                </Callout>
              )}
              {errorMessage && (
                <Callout
                  tone={reading?.answers ? 'warning' : 'problem'}
                  action={
                    !readResult &&
                    !reading?.answers && (
                      <FileButton onChoose={(otherFiles) => chooseFiles(otherFiles, { target })}>
                        Choose other files
                      </FileButton>
                    )
                  }
                >
                  {stripFlagHints(errorMessage)}
                </Callout>
              )}
              <Notes notes={skippedNotes} tone="warning" />
              {reading?.answers && (
                <fieldset className="row wrap answers">
                  <legend>Which is it?</legend>
                  {reading.answers.map((answer) => (
                    <Button key={answer.name} onClick={() => changeOptions(answer.options)}>
                      {answer.name}
                    </Button>
                  ))}
                </fieldset>
              )}
              {needsSegmentation && !segmentation && (
                <Callout tone="warning">
                  {readResult.summary.items > 1
                    ? `These are only ${readResult.summary.items} long series`
                    : 'This is one long series'}
                  . To label its parts, choose what to cut it into, under “Cut into”.
                </Callout>
              )}
              <Notes notes={[...(readResult?.notes ?? []), ...(result?.notes ?? [])]} />
              <Preview whole={segmentation || needsSegmentation ? readResult?.series : undefined} made={result} />
              {reading?.preview?.table && <RawTable table={reading.preview.table} />}
            </div>
          </div>
        </div>
      </main>
    </>
  );
}
