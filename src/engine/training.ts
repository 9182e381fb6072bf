import { resolveSettings } from '../common/method.ts';
import { ignoreProgress, type Progress } from '../common/parallel.ts';
import { computePoolMargins } from '../methods/models/model-fallbacks.ts';
import type { ResolvedPipeline } from '../methods/pipeline/pipeline.ts';
import type { PickRequest } from '../methods/selectors/selector.ts';
import { computeChecksum } from '../numerics/checksum.ts';
import type { Space } from '../numerics/neighbors/space.ts';
import type { Labeling } from './labeling.ts';
import { getRowsKey } from './views.ts';

/** The cache key of a pipeline's predictions, excluding the series and the labels. */
export function getModelKey(pipeline: ResolvedPipeline): string {
  const { model, settings, distance } = pipeline;
  return getRowsKey(pipeline) + JSON.stringify([distance, model.id, resolveSettings(model, settings)]);
}

/** Caches the last few fits, because prediction, review and the next round use the same labels. */
export function fitModel(
  pipeline: ResolvedPipeline,
  space: Space,
  { classes, labeled, classOf, round }: Labeling,
  progress: Progress,
): Promise<unknown> {
  const { model, settings } = pipeline;
  const key = computeChecksum(getModelKey(pipeline), classOf, round, labeled);
  return space.getOrCompute(
    key,
    () =>
      model.fit(
        { space, labeled, classOf, round, classes: classes.length, progress },
        resolveSettings(model, settings),
      ),
    space.allRows,
  );
}

/** What a selector may know of the labels so far. The model is trained only if the selector asks for its margins. */
export function createPickContext(
  pipeline: ResolvedPipeline,
  space: Space,
  labeling: Labeling,
): Pick<PickRequest, 'space' | 'labeled' | 'open' | 'margins'> {
  const { classes, labeled, source } = labeling;
  let cachedMargins: Promise<Float64Array> | undefined;
  const getMargins = (progress: Progress = ignoreProgress) => {
    cachedMargins ??= fitModel(pipeline, space, labeling, progress).then((state) =>
      computePoolMargins(pipeline.model, state, space, ignoreProgress),
    );
    return cachedMargins;
  };
  return {
    space,
    labeled,
    open: source.map((sourceIndex) => (sourceIndex ? 0 : 1)),
    margins: classes.length > 1 ? getMargins : undefined,
  };
}
