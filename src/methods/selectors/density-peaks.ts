import type { Schema } from '../../common/method.ts';
import { CUTOFF_SAMPLE_SIZE, computeDensityPeaks as findPeaks } from '../../numerics/clustering/density.ts';
import { estimateSearchSeconds } from '../../numerics/cost/cost.ts';
import { rankByDescendingScore } from './ranking.ts';
import type { PickRequest, Selector } from './selector.ts';

const settings = {
  cutoff: {
    kind: 'number',
    name: 'Cutoff distance',
    about: 'Series this near count as neighbours. By default, the distance that makes 2% of all pairs neighbours.',
    default: undefined,
    min: 0,
    max: Infinity,
  },
} as const satisfies Schema;

async function rankByDensityPeaks({ space, random, progress }: PickRequest, cutoff: number | undefined) {
  const peaks = await findPeaks(space, cutoff, progress);
  return {
    peaks,
    ranked: rankByDescendingScore(
      peaks.density.map((density, row) => density * peaks.separation[row]),
      random,
    ),
  };
}

export const densityPeaks: Selector<typeof settings> = {
  id: 'density-peaks',
  name: 'Density peaks',
  about: 'Series in a crowd, and far from any denser crowd. Finds the main kinds, and ignores rare ones.',
  cites: ['densityPeaks', 'selection'],
  settings,
  nested: true,
  cost(workload) {
    const { count, exact } = workload;
    return {
      seconds:
        2 * estimateSearchSeconds(workload, count, count, count / 100) +
        (exact * Math.min(count, CUTOFF_SAMPLE_SIZE) ** 2) / 2,
    };
  },
  pick: async (request, { cutoff }) => (await rankByDensityPeaks(request, cutoff)).ranked,
  async explain(request, { cutoff }) {
    const { peaks, ranked } = await rankByDensityPeaks(request, cutoff);
    return {
      kind: 'decision graph',
      ...peaks,
      picks: [...ranked.filter((row) => request.open[row]).subarray(0, request.budget)],
    };
  },
};
