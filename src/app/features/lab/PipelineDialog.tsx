import { useState } from 'react';
import { getErrorMessage } from '../../../common/errors.ts';
import { formatPipelineName } from '../../../lab/setup.ts';
import { type Pipeline, resolvePipeline } from '../../../methods/pipeline/pipeline.ts';
import { Button, Form } from '../../components/controls.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Callout } from '../../components/display.tsx';
import { MethodFields } from '../methods/MethodFields.tsx';
import { ModelChannelsText } from '../methods/ModelChannels.tsx';
import { editDraft } from './lab.ts';

const FAMILIES = ['selector', 'model', 'representation', 'distance'] as const;

function findPipelineError(pipeline: Pipeline, otherPipelines: readonly Pipeline[]): string | undefined {
  try {
    resolvePipeline(pipeline);
    return otherPipelines.map(formatPipelineName).includes(formatPipelineName(pipeline))
      ? 'This pipeline is in the list already.'
      : undefined;
  } catch (error) {
    return getErrorMessage(error);
  }
}

/** Edits the pipeline at `pipelineIndex`, or appends one if that equals `pipelines.length`. */
export function PipelineDialog({
  pipelines,
  at: pipelineIndex,
  onClose,
}: {
  pipelines: readonly Pipeline[];
  at: number;
  onClose(): void;
}) {
  const [pipeline, setPipeline] = useState(pipelines[pipelineIndex] ?? {});
  const errorMessage = findPipelineError(pipeline, pipelines.toSpliced(pipelineIndex, 1));

  function savePipeline() {
    editDraft({ pipelines: pipelines.toSpliced(pipelineIndex, 1, pipeline) });
    onClose();
  }

  return (
    <Dialog title={pipelines[pipelineIndex] ? 'Edit the pipeline' : 'Add a pipeline'} onClose={onClose}>
      <Form className="stack" onSubmit={savePipeline}>
        {FAMILIES.map((family) => (
          <MethodFields key={family} family={family} pipeline={pipeline} onChange={setPipeline} />
        ))}
        <ModelChannelsText pipeline={pipeline} onChange={setPipeline} />
        {errorMessage && <Callout tone="warning">{errorMessage}</Callout>}
        <div className="row actions">
          <Button type="submit" look="primary" disabled={errorMessage !== undefined}>
            Save
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
