import { ignoreProgress, type Progress } from '../../common/parallel.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import type { Points } from '../../numerics/points.ts';
import type { Learner } from './model.ts';

export async function predictClassesCached(
  model: Learner,
  state: unknown,
  space: Space,
  unseen: Points,
): Promise<Int32Array> {
  return (
    (await model.classifyCached?.(state, space, unseen)) ??
    (await model.classify(state, space, unseen, ignoreProgress)).classOf
  );
}

/** Each pool row's margin (at least 0), or its confidence if `model` has no `margins`. */
export async function computePoolMargins(
  model: Learner,
  state: unknown,
  space: Space,
  progress: Progress,
): Promise<Float64Array> {
  return (await model.margins?.(state, space, progress)) ?? (await model.labelPool(state, space, progress)).confidence;
}
