import { Pencil, Plus, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { demos } from '../../../data/demos/index.ts';
import { presets } from '../../../lab/presets.ts';
import { formatPipelineName } from '../../../lab/setup.ts';
import { getSlotColor } from '../../../project/labels/classes.ts';
import { Button, Field, Form, IconButton, Menu, MenuField, TextField } from '../../components/controls.tsx';
import { ClassTag } from '../../components/display.tsx';
import { FileButton } from '../../components/FileButton.tsx';
import { useBusy } from '../../state/job.ts';
import { refreshProjects, useProjects } from '../../state/projects.ts';
import { addFiles, addSource, addTestSplit, editDraft, openSetup, startRun, useLab } from './lab.ts';
import { createDemoDataset, createProjectDataset } from './lab-data.ts';
import { PipelineDialog } from './PipelineDialog.tsx';

const FIRST_ROUND_OPTIONS = [
  ['selector', 'By the selector'],
  ['random', 'Random'],
  ['balanced', 'Random by class'],
] as const;

const SPLIT_OPTIONS = [
  ['random', 'Items drawn by chance'],
  ['later', 'The later items'],
  ['later-by-class', 'The later items of each class'],
] as const;

function applyPreset(index: string): void {
  const { pipelines, budgets, rounds, split } = presets[Number(index)];
  editDraft({ pipelines, budgets, rounds, split });
}

function DatasetList() {
  const sources = useLab(({ draft }) => draft.sources);
  const { projects = [] } = useProjects();
  useEffect(() => void refreshProjects(), []);
  const availableDatasets = [
    ...demos.map((_, index) => createDemoDataset(index)),
    ...projects.filter(({ hasAnswerKey }) => hasAnswerKey).map(createProjectDataset),
  ];
  const options = availableDatasets.map(
    ({ name, train }, index) => [`${index}`, train.kind === 'demo' ? `${name} (synthetic)` : name] as const,
  );
  return (
    <section className="stack tight">
      <h2>Data sets</h2>
      <ul>
        {sources.map((source, index) => (
          <li key={source.name} className="row">
            <span className="grow clipped">{source.name}</span>
            {source.test || source.train.kind === 'demo' ? (
              <span className="badge">{source.test ? 'Test split' : 'Synthetic'}</span>
            ) : (
              <FileButton look="quiet small" onChoose={([file]) => file && addTestSplit(source, file)}>
                Add a test split
              </FileButton>
            )}
            <IconButton
              icon={X}
              label={`Remove ${source.name}`}
              onClick={() => editDraft({ sources: sources.toSpliced(index, 1) })}
            />
          </li>
        ))}
      </ul>
      <div className="row">
        <Menu
          className="grow"
          aria-label="Add a demo or a project"
          value=""
          options={[['', 'Add a demo or project'], ...options]}
          onChange={(index) => addSource(availableDatasets[Number(index)])}
        />
        <FileButton onChoose={addFiles}>Add files</FileButton>
      </div>
    </section>
  );
}

function PipelineList() {
  const pipelines = useLab(({ draft }) => draft.pipelines);
  const [editedIndex, setEditedIndex] = useState<number>();
  return (
    <section>
      <div className="row">
        <h2 className="grow">Pipelines</h2>
        <IconButton icon={Plus} label="Add a pipeline" onClick={() => setEditedIndex(pipelines.length)} />
      </div>
      <ul>
        {pipelines.map(formatPipelineName).map((name, index) => (
          <li key={name} className="row">
            <ClassTag name={name} color={getSlotColor(index)} />
            <span className="grow" />
            <IconButton icon={Pencil} label={`Edit ${name}`} onClick={() => setEditedIndex(index)} />
            <IconButton
              icon={X}
              label={`Remove ${name}`}
              onClick={() => editDraft({ pipelines: pipelines.toSpliced(index, 1) })}
            />
          </li>
        ))}
      </ul>
      <Menu
        className="full"
        aria-label="Use a preset"
        value=""
        options={[['', 'Use a preset'], ...presets.map(({ name }, index) => [`${index}`, name] as const)]}
        onChange={applyPreset}
      />
      {editedIndex !== undefined && (
        <PipelineDialog pipelines={pipelines} at={editedIndex} onClose={() => setEditedIndex(undefined)} />
      )}
    </section>
  );
}

export function SetupForm() {
  const { sources, pipelines, budgets, seeds, holdOut, split, rounds } = useLab(({ draft }) => draft);
  const busy = useBusy();
  return (
    <div className="setup stack">
      <DatasetList />
      <PipelineList />
      <Form className="stack" onSubmit={startRun}>
        <TextField
          label="Budgets"
          about="Counts or shares. Dots continue the last step."
          value={budgets}
          onChange={(text) => editDraft({ budgets: text })}
        />
        <div className="field-pairs">
          <TextField
            label="Labels a round"
            placeholder="One batch"
            value={rounds?.size ?? ''}
            onChange={(size) => editDraft({ rounds: size ? { start: 'selector', ...rounds, size } : undefined })}
          />
          <Field label="First round">
            {(control) => (
              <Menu
                {...control}
                disabled={!rounds}
                value={rounds?.start ?? 'selector'}
                options={FIRST_ROUND_OPTIONS}
                onChange={(start) => rounds && editDraft({ rounds: { ...rounds, start } })}
              />
            )}
          </Field>
          <TextField label="Seeds" value={seeds} onChange={(text) => editDraft({ seeds: text })} />
          <TextField
            label="Held out, %"
            inputMode="decimal"
            disabled={sources.length > 0 && sources.every(({ test }) => test)}
            value={holdOut}
            onChange={(text) => editDraft({ holdOut: text })}
          />
        </div>
        {sources.some(({ test, train }) => !test && train.kind !== 'demo') && (
          <MenuField
            label="Score on"
            value={split ?? 'random'}
            options={SPLIT_OPTIONS}
            onChange={(selectedSplit) => editDraft({ split: selectedSplit })}
          />
        )}
        <Button type="submit" look="primary large" disabled={busy || !sources.length || !pipelines.length}>
          Run
        </Button>
      </Form>
      <FileButton look="quiet" onChoose={([file]) => file && openSetup(file)}>
        Open a saved set-up
      </FileButton>
    </div>
  );
}
