import type { Schema } from '../../common/method.ts';
import { graphSettings } from '../../numerics/graphs/graph.ts';
import { fitOnGraph, type GraphState, graphModel } from './graph-model.ts';
import type { Model } from './model.ts';

const settings = {
  alpha: {
    kind: 'number',
    name: 'Alpha',
    about: 'How much a series listens to its neighbours, as against its own label.',
    default: 0.5,
    min: 0.001,
    max: 0.9999,
  },
  ...graphSettings,
} as const satisfies Schema;

export const llgc: Model<typeof settings, GraphState> = {
  ...graphModel,
  id: 'llgc',
  name: 'Label spreading (LLGC)',
  about: 'Labels spread through a graph and fade with each step. Helps when a few labels may be wrong.',
  cites: ['llgc'],
  settings,
  fit: (training, { alpha, ...graph }) => fitOnGraph(training, graph, { alpha, clamped: false }),
};
