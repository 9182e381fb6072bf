import { rejectUnknownSettings } from '../../common/method.ts';
import { pickCutOptions } from '../../io/read-options.ts';
import {
  checkSeed,
  type Family,
  getPipelineMethod,
  listPipelineMethods,
  type Pipeline,
  replacePipelineMethod,
} from '../../methods/pipeline/pipeline.ts';
import { getSegmentationMode, type SegmentationOptions } from '../../methods/segmentation/options.ts';
import type { Budget } from '../../methods/selectors/budget.ts';
import type { ProjectSettings } from '../settings.ts';

/** Each field that is present replaces the project's own. */
export interface SettingOverrides extends Pipeline {
  readonly seed?: number;
  /** A count such as 40, or a percentage such as `10%`. */
  readonly budget?: Budget;
}

const FAMILIES_BY_PART = {
  comparison: ['representation', 'distance'],
  selecting: ['selector'],
  training: ['model'],
} as const;

function overridePart(part: Pipeline, families: readonly Family[], overrides: Pipeline): Pipeline {
  const changed = families.reduce(
    (pipeline, family) => (overrides[family] ? replacePipelineMethod(pipeline, family, overrides[family]) : pipeline),
    part,
  );
  const partSettings = Object.entries(overrides.settings ?? {}).filter(([key]) =>
    families.some((family) => key in getPipelineMethod(family, changed).settings),
  );
  return partSettings.length
    ? { ...changed, settings: { ...changed.settings, ...Object.fromEntries(partSettings) } }
    : changed;
}

/** Throws an `InputError` for an unknown method, or a setting that none of the resulting methods has. */
export function overrideSettings(settings: ProjectSettings, overrides: SettingOverrides): ProjectSettings {
  const { seed, budget, modelChannels } = overrides;
  const [comparison, selecting, training] = (['comparison', 'selecting', 'training'] as const).map((part) =>
    overridePart(settings[part], FAMILIES_BY_PART[part], overrides),
  );
  rejectUnknownSettings(listPipelineMethods({ ...comparison, ...selecting, ...training }), overrides.settings ?? {});
  const unit = String(budget).includes('%') ? 'share' : 'count';
  return {
    ...settings,
    comparison: modelChannels ? { ...comparison, modelChannels } : comparison,
    selecting,
    training,
    ...(seed !== undefined && { seed: String(checkSeed(seed)) }),
    ...(budget !== undefined && { budget: { amount: String(budget).replace(/%$/, ''), unit } }),
  };
}

/** `overrides` with the other options of `stored`, unless they choose another mode. Undefined if they are empty. */
export function overrideSegmentation(
  stored: SegmentationOptions,
  overrides: SegmentationOptions,
): SegmentationOptions | undefined {
  const given = Object.entries(pickCutOptions(overrides)).filter(([, value]) => value !== undefined);
  if (given.length === 0) return undefined;
  const storedMode = getSegmentationMode(stored);
  const isSameMode = (getSegmentationMode(overrides) ?? storedMode) === storedMode;
  return { ...(isSameMode && pickCutOptions(stored)), ...Object.fromEntries(given) };
}
