import type { Schema } from '../../common/method.ts';
import { ignoreProgress, type Progress } from '../../common/parallel.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import type { Points } from '../../numerics/points.ts';
import type { Model, RowPredictions } from './model.ts';
import { type Examples, reindexExamples } from './one-nn.ts';
import { findNearestExampleInClass } from './scores.ts';

export interface MarginDecisions {
  readonly classOf: Int32Array;
  /** The predicted class's score minus the runner-up's. */
  readonly margins: Float64Array;
  readonly confidence: Float64Array;
}

/** Implements a model's prediction methods from `computeDecisions`, which gives each point a class and a margin. */
export function createMarginModel<State extends { readonly examples: Examples; readonly rows?: Int32Array }>(
  computeDecisions: (state: State, space: Space, points: Points, progress: Progress) => Promise<MarginDecisions>,
): Required<Pick<Model<Schema, State>, 'labelPool' | 'classify' | 'classifyCached' | 'margins' | 'narrowed'>> {
  async function classifyPoints(
    state: State,
    space: Space,
    points: Points,
    progress: Progress,
  ): Promise<RowPredictions> {
    const { classOf, confidence } = await computeDecisions(state, space, points, progress);
    return {
      classOf,
      confidence,
      basis: await findNearestExampleInClass(state.examples, space, points, classOf),
    };
  }
  return {
    classify: classifyPoints,
    narrowed: (state, getNewIndex) => ({
      ...state,
      examples: reindexExamples(state.examples, getNewIndex),
      rows: state.rows?.map(getNewIndex),
    }),
    labelPool: (state, space, progress) => classifyPoints(state, space, space.points, progress),
    classifyCached: async (state, space, unseen) =>
      (await computeDecisions(state, space, unseen, ignoreProgress)).classOf,
    margins: async (state, space, progress) => (await computeDecisions(state, space, space.points, progress)).margins,
  };
}
