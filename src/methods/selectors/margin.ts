import { coverageStrategy } from './auto.ts';
import { rankByAscendingMargin } from './ranking.ts';
import type { Selector } from './selector.ts';

export const margin: Selector = {
  id: 'margin',
  name: 'Least sure (margin)',
  about: 'The series nearest the model’s boundaries. For later rounds: it needs two labeled classes.',
  cites: ['lowRank'],
  settings: {},
  consultsModel: true,
  cost: (workload) => (workload.classes > 1 ? { seconds: 0 } : coverageStrategy.cost(workload)),
  pick: (request) => (request.margins ? rankByAscendingMargin(request) : coverageStrategy.pick(request)),
};
