import { graphSettings } from '../../numerics/graphs/graph.ts';
import { fitOnGraph, type GraphState, graphModel } from './graph-model.ts';
import type { Model } from './model.ts';

/** The harmonic solution has alpha = 1. Slightly less keeps the system solvable if a group is very weakly connected. */
const ALPHA = 1 - 1e-10;

export const gfhf: Model<typeof graphSettings, GraphState> = {
  ...graphModel,
  id: 'gfhf',
  name: 'Harmonic fields (GFHF)',
  about: 'Each series takes the mean opinion of its neighbours in a graph. Helps when classes form separate clumps.',
  cites: ['gfhf'],
  settings: graphSettings,
  fit: (training, settings) => fitOnGraph(training, settings, { alpha: ALPHA, clamped: true }),
};
