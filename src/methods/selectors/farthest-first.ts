import type { Schema } from '../../common/method.ts';
import { estimateSearchSeconds } from '../../numerics/cost/cost.ts';
import { computeCentroid } from '../../numerics/linear/means.ts';
import type { PickRequest, Selector } from './selector.ts';
import { extendFarthestFirst } from './traversal.ts';

const settings = {
  start: {
    kind: 'choice',
    name: 'Start',
    about: 'The first pick: any series by chance, or the one nearest the mean of all.',
    default: 'random',
    options: ['random', 'central'],
  },
  from: {
    kind: 'choice',
    name: 'Farthest from',
    about: 'The nearest pick so far, or all of them by the sum of distances, which favours outliers more.',
    default: 'nearest',
    options: ['nearest', 'all'],
  },
} as const satisfies Schema;

async function chooseFirstPick({ space, open, random }: PickRequest, start: string): Promise<number> {
  const references = space.allRows.filter((row) => open[row]);
  if (start === 'random') return references[random.drawInteger(references.length)];
  const queries = { ...space.points, count: 1, values: computeCentroid(space.points, [...space.allRows]) };
  return references[(await space.findNearest({ queries, references, k: 1 })).columns[0]];
}

function extendBySums(picks: Set<number>, { space, budget, labeled, open, progress }: PickRequest): void {
  const sums = new Float64Array(space.size);
  for (let recentRows = [...labeled, ...picks]; picks.size < budget; progress(picks.size / budget)) {
    let farthest = -1;
    for (let row = 0; row < space.size; row++) {
      if (!open[row] || picks.has(row)) continue;
      for (const other of recentRows) sums[row] += Math.sqrt(space.metric.computeSquaredDistance(row, other));
      if (farthest < 0 || sums[row] > sums[farthest]) farthest = row;
    }
    picks.add(farthest);
    recentRows = [farthest];
  }
}

export const farthestFirst: Selector<typeof settings> = {
  id: 'farthest-first',
  name: 'Farthest first',
  about: 'Always the series least like those picked so far. Finds oddities, and misses the typical.',
  cites: ['selection'],
  settings,
  nested: true,
  cost(workload, { from }) {
    const { count, labels, exact } = workload;
    return {
      seconds: from === 'all' ? 2 * count * labels * exact : 4 * estimateSearchSeconds(workload, count, labels, 16),
    };
  },
  async pick(request, { start, from }) {
    const picks = new Set(request.labeled.length ? [] : [await chooseFirstPick(request, start)]);
    await (from === 'all' ? extendBySums : extendFarthestFirst)(picks, request);
    return picks;
  },
};
