import {
  type Family,
  getPipelineMethod,
  listPipelineMethods,
  PAPER_PIPELINE,
  type Pipeline,
} from '../../../methods/pipeline/pipeline.ts';
import { Segmented } from '../../components/controls.tsx';
import { getSignals, updateViewState, useSession } from '../../state/session.ts';
import { MethodFields } from './MethodFields.tsx';
import { ModelChannelsField } from './ModelChannels.tsx';

const VIEW_STATE_KEY_BY_FAMILY = {
  selector: 'selecting',
  model: 'training',
  representation: 'comparison',
  distance: 'comparison',
} as const;

const PRESETS: Record<string, Pipeline> = { Auto: {}, 'The paper’s advice': PAPER_PIPELINE };

function applyPreset({ selector, model, representation }: Pipeline): void {
  const { modelChannels } = useSession.getState().place.comparison;
  updateViewState({ selecting: { selector }, training: { model }, comparison: { representation, modelChannels } });
}

/** Shows the method fields for `step`, and the representation and distance fields that both steps share. */
export function StepMethods({ step }: { step: 'selecting' | 'training' }) {
  const { place, project, labels } = useSession();
  const selectorUsesModel = getPipelineMethod('selector', place.selecting).consultsModel && labels.labeledCount > 0;
  const stepFamilies: Family[] =
    step === 'training' ? ['model'] : selectorUsesModel ? ['selector', 'model'] : ['selector'];
  // A method selected here must also be compatible with the other step, or that step would fail.
  const context = { ...place.selecting, ...place.training, ...place.comparison };
  const renderFields = (family: Family) => (
    <MethodFields
      key={family}
      family={family}
      pipeline={place[VIEW_STATE_KEY_BY_FAMILY[family]]}
      context={context}
      data={project.summary}
      onChange={(pipeline) => updateViewState({ [VIEW_STATE_KEY_BY_FAMILY[family]]: pipeline })}
    />
  );
  const joinMethodIds = (pipeline: Pipeline) =>
    listPipelineMethods(pipeline)
      .map(({ id }) => id)
      .join();
  const preset =
    Object.entries(PRESETS).find(([, pipeline]) => joinMethodIds(pipeline) === joinMethodIds(context))?.[0] ?? '';
  return (
    <>
      <Segmented
        label="Preset"
        value={preset}
        options={Object.keys(PRESETS).map((name) => [name, name])}
        onChange={(name) => applyPreset(PRESETS[name])}
      />
      {[...stepFamilies, 'representation' as const].map(renderFields)}
      <ModelChannelsField
        series={getSignals().series}
        pipeline={place.comparison}
        onChange={(comparison) => updateViewState({ comparison })}
      />
      {renderFields('distance')}
    </>
  );
}
