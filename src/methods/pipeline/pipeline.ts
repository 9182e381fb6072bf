import { InputError } from '../../common/errors.ts';
import {
  findMethod,
  type Method,
  type RawSettings,
  rejectUnknownSettings,
  resolveSettings,
} from '../../common/method.ts';
import { type DistanceChoice, distances } from '../../numerics/distances/index.ts';
import { models } from '../models/index.ts';
import type { Model } from '../models/model.ts';
import { representations } from '../representations/index.ts';
import { raw } from '../representations/raw.ts';
import type { Representation } from '../representations/representation.ts';
import { selectors } from '../selectors/index.ts';
import type { Selector } from '../selectors/selector.ts';
import { normalizeModelChannels, restrictToChannels } from './model-channels.ts';

/** Method ids by family. An omitted family uses its default. */
export interface Pipeline {
  readonly representation?: string;
  readonly distance?: string;
  readonly selector?: string;
  readonly model?: string;
  /** The channels that are represented, by name or by number from 1. The default is all of them. */
  readonly modelChannels?: readonly string[];
  /** By name, for whichever of the chosen methods has a setting of that name. */
  readonly settings?: RawSettings;
}

export interface ResolvedPipeline {
  /** It is restricted to `modelChannels`. */
  readonly representation: Representation;
  readonly modelChannels?: readonly string[];
  readonly distance: DistanceChoice;
  readonly selector: Selector;
  readonly model: Model;
  readonly settings: RawSettings;
  readonly seed: number;
  readonly sampleSize?: number;
}

/** The pipeline that the selection paper recommends. */
export const PAPER_PIPELINE = { selector: 'ward', model: '1nn', representation: 'raw' } as const;

/** The first method of each family is its default. */
export const FAMILIES = { representation: representations, distance: distances, selector: selectors, model: models };
export type Family = keyof typeof FAMILIES;

export function getPipelineMethod<F extends Family>(family: F, pipeline: Pipeline): (typeof FAMILIES)[F][number] {
  const methods: readonly (typeof FAMILIES)[F][number][] = FAMILIES[family];
  return findMethod(family, methods, pipeline[family] ?? methods[0].id);
}

export function listPipelineMethods(pipeline: Pipeline): Method[] {
  return (Object.keys(FAMILIES) as Family[]).map((family) => getPipelineMethod(family, pipeline));
}

/** Changes one method, and drops the settings that no method of the pipeline has any more. */
export function replacePipelineMethod(pipeline: Pipeline, family: Family, id: string): Pipeline {
  const changed = { ...pipeline, [family]: id };
  const methods = listPipelineMethods(changed);
  const retainedSettings = Object.entries(pipeline.settings ?? {}).filter(([key]) =>
    methods.some((method) => key in method.settings),
  );
  return { ...changed, settings: Object.fromEntries(retainedSettings) };
}

/** Describes why the methods are incompatible with each other or with `data`. Undefined if they are compatible. */
export function findPipelineConflict(
  pipeline: Pipeline,
  data?: { table?: boolean },
): { brief: string; full: string } | undefined {
  const createConflict = (brief: string, advice: string) => ({ brief, full: `This cannot work: ${brief}. ${advice}` });
  const kind = data?.table ? 'feature tables' : 'series';
  const incompatibleMethod = data && listPipelineMethods(pipeline).find(({ onlyFor = kind }) => onlyFor !== kind);
  if (incompatibleMethod)
    return createConflict(`${incompatibleMethod.id} is only for ${incompatibleMethod.onlyFor}`, 'Use the default.');
  const [representation, distance] = [
    getPipelineMethod('representation', pipeline),
    getPipelineMethod('distance', pipeline),
  ];
  if (distance.hasMeans) return undefined;
  if (representation.unordered)
    return createConflict(`${representation.id} has no time for ${distance.id} to warp`, 'Use raw or shape.');
  const averagingMethod = listPipelineMethods(pipeline).find(({ needsMeans }) => needsMeans);
  const alternativeId = averagingMethod === getPipelineMethod('model', pipeline) ? '1nn' : 'kmedoids';
  return (
    averagingMethod &&
    createConflict(
      `${averagingMethod.id} averages series, which ${distance.id} cannot`,
      `Use ${alternativeId}, or the euclidean distance.`,
    )
  );
}

/** Checks every id and setting before any work starts. */
export function resolvePipeline(
  pipeline: Pipeline & { seed?: number; sampleSize?: number },
  data?: { table?: boolean },
): ResolvedPipeline {
  const { settings = {}, sampleSize = 2 } = pipeline;
  if (!(sampleSize >= 2 && Number.isInteger(sampleSize)))
    throw new InputError('The sample size must be a whole number from 2 up.');
  const distance = getPipelineMethod('distance', pipeline);
  const requestedRepresentation = getPipelineMethod('representation', pipeline);
  // Learned features have no time axis to warp, so Auto falls back to the raw representation.
  const representation = requestedRepresentation.learned && !distance.hasMeans ? raw : requestedRepresentation;
  const selector = getPipelineMethod('selector', pipeline);
  const model = getPipelineMethod('model', pipeline);
  const methods = listPipelineMethods(pipeline);
  const conflict = findPipelineConflict(pipeline, data);
  if (conflict) throw new InputError(conflict.full);
  rejectUnknownSettings(methods, settings);
  for (const method of methods) resolveSettings(method, settings);
  const modelChannels = normalizeModelChannels(pipeline.modelChannels);
  return {
    representation: modelChannels ? restrictToChannels(representation, modelChannels) : representation,
    modelChannels,
    distance: { id: distance.id, settings: resolveSettings(distance, settings) },
    selector,
    model,
    settings,
    seed: checkSeed(pipeline.seed ?? 0),
    sampleSize: pipeline.sampleSize,
  };
}

export function checkSeed(seed: number): number {
  if (Number.isInteger(seed) && seed >= 0 && seed < 2 ** 32) return seed;
  throw new InputError('The seed must be a whole number from 0 to 4294967295.');
}
