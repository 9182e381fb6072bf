import type { Setting } from '../../../common/method.ts';
import {
  FAMILIES,
  type Family,
  findPipelineConflict,
  getPipelineMethod,
  type Pipeline,
  replacePipelineMethod,
} from '../../../methods/pipeline/pipeline.ts';
import { MenuField, TextField } from '../../components/controls.tsx';

const FAMILY_LABELS: Record<Family, string> = {
  representation: 'Compare by',
  distance: 'Distance',
  selector: 'Selector',
  model: 'Model',
};

interface SettingProps {
  setting: Setting;
  value: string | number | undefined;
  onChange(value: string | undefined): void;
}

function SettingField({ setting, value, onChange }: SettingProps) {
  const { name: label, about } = setting;
  if (setting.kind === 'choice') {
    const options = setting.options.map((option) => [option, option] as const);
    return (
      <MenuField
        label={label}
        about={about}
        value={String(value ?? setting.default)}
        options={options}
        onChange={onChange}
      />
    );
  }
  const placeholder = String(setting.default ?? 'From the data');
  return (
    <TextField
      label={label}
      about={about}
      inputMode="decimal"
      placeholder={placeholder}
      value={value ?? ''}
      onChange={(text) => onChange(text || undefined)}
    />
  );
}

interface Props {
  family: Family;
  pipeline: Pipeline;
  /** Methods selected elsewhere that this selection must be compatible with. */
  context?: Pipeline;
  /** The kind of data, where it is known. */
  data?: { table: boolean };
  onChange(pipeline: Pipeline): void;
}

/** A menu of a family's methods, and a form for the chosen one's settings. */
export function MethodFields({ family, pipeline, context, data, onChange }: Props) {
  const selectedMethod = getPipelineMethod(family, pipeline);
  const options = FAMILIES[family].map(({ id, name }) => {
    const conflict = id !== selectedMethod.id && findPipelineConflict({ ...context, ...pipeline, [family]: id }, data);
    return [id, conflict ? `${name} (${conflict.brief})` : name, Boolean(conflict)] as const;
  });
  const settings = Object.entries(selectedMethod.settings);
  return (
    <div className="stack tight">
      <MenuField
        label={FAMILY_LABELS[family]}
        about={selectedMethod.about}
        value={selectedMethod.id}
        options={options}
        onChange={(id) => onChange(replacePipelineMethod(pipeline, family, id))}
      />
      {settings.length > 0 && (
        <details>
          <summary className="small">Settings</summary>
          <div className="stack">
            {settings.map(([key, setting]) => (
              <SettingField
                key={key}
                setting={setting}
                value={pipeline.settings?.[key]}
                onChange={(value) => onChange({ ...pipeline, settings: { ...pipeline.settings, [key]: value } })}
              />
            ))}
          </div>
        </details>
      )}
    </div>
  );
}
