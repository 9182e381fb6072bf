import type { Progress } from '../../../common/parallel.ts';
import { computeSeriesChecksum } from '../../../data/series/series-checksum.ts';
import type { SelectOptions } from '../../../engine/engine.ts';
import { findGroupMembers, type GroupChoice, mapOf, similarTo, suspectsOf } from '../../../engine/inspection.ts';
import { createJobProgress } from './job.ts';
import { getEngine } from './open-pool.ts';

export const reviewApi = {
  map: (options: Parameters<typeof mapOf>[1], progress: Progress) =>
    mapOf(getEngine(), options, createJobProgress(progress)),

  similar: (options: Parameters<typeof similarTo>[1], progress: Progress) =>
    similarTo(getEngine(), options, createJobProgress(progress)),

  rank: (options: SelectOptions, progress: Progress) => getEngine().rank(options, createJobProgress(progress)),

  suspects: (options: Parameters<typeof suspectsOf>[1], progress: Progress) =>
    suspectsOf(getEngine(), options, createJobProgress(progress)),

  group: (choice: GroupChoice, options: Parameters<typeof findGroupMembers>[2], progress: Progress) =>
    findGroupMembers(getEngine(), choice, options, createJobProgress(progress)),

  checksum: () => computeSeriesChecksum(getEngine().series),
};
