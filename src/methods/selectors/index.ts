import { auto } from './auto.ts';
import { betweenness } from './betweenness.ts';
import { degree } from './degree.ts';
import { densityPeaks } from './density-peaks.ts';
import { farthestFirst } from './farthest-first.ts';
import { gmm } from './gmm.ts';
import { kmeans } from './kmeans.ts';
import { kmedoids } from './kmedoids.ts';
import { margin } from './margin.ts';
import { pagerank } from './pagerank.ts';
import { random } from './random.ts';
import type { Selector } from './selector.ts';
import { unusual } from './unusual.ts';
import { ward } from './ward.ts';

/** Best first. If a job is rejected as too costly, the first of these within the limits is suggested. */
export const selectors: readonly Selector[] = [
  auto,
  ward,
  kmeans,
  kmedoids,
  gmm,
  margin,
  random,
  pagerank,
  betweenness,
  densityPeaks,
  unusual,
  farthestFirst,
  degree,
];
