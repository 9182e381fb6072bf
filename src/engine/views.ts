import { resolveSettings } from '../common/method.ts';
import { type Executor, ignoreProgress, type Progress, scaleProgress } from '../common/parallel.ts';
import type { SeriesSet } from '../data/series/series-set.ts';
import type { ResolvedPipeline } from '../methods/pipeline/pipeline.ts';
import { Space } from '../numerics/neighbors/space.ts';
import type { Points } from '../numerics/points.ts';

/** Increment it whenever a learned representation's output changes, to invalidate the stored ones. */
const ALGORITHM_VERSION = 4;

/** The pool under one representation and distance. */
export interface View {
  readonly space: Space;
  /** What the representation learned from the pool. */
  readonly learned: unknown;
  /** Represents other series as the pool was. */
  represent(series: SeriesSet, progress?: Progress): Promise<Points>;
}

export interface StoredView {
  readonly key: string;
  readonly state: unknown;
  readonly points: Points;
}

/** Somewhere to keep the pool's last learned representation between runs. */
export interface ViewStore {
  load(): Promise<StoredView | undefined>;
  save(view: StoredView): void;
}

/** The cache key of a pipeline's rows, excluding the series. */
export function getRowsKey({ representation, settings, seed, modelChannels }: ResolvedPipeline): string {
  return JSON.stringify([
    ALGORITHM_VERSION,
    representation.id,
    resolveSettings(representation, settings),
    representation.learned && seed,
    // Keys that were stored without this entry stay valid.
    ...(modelChannels ? [modelChannels] : []),
  ]);
}

/** Keeps the latest view, and with it the trees and neighbours found so far. Views are too large to keep several. */
export class ViewCache {
  private readonly series: SeriesSet;
  private readonly executor: Executor;
  private readonly store: ViewStore | undefined;
  private latest: { key: string; view: View } | undefined;

  constructor(series: SeriesSet, executor: Executor, store?: ViewStore) {
    this.series = series;
    this.executor = executor;
    this.store = store;
  }

  has(pipeline: ResolvedPipeline): boolean {
    return this.latest?.key === getViewKey(pipeline);
  }

  async getView(pipeline: ResolvedPipeline, progress: Progress = ignoreProgress): Promise<View> {
    if (this.latest && this.has(pipeline)) return this.latest.view;
    this.close();
    const { representation, distance, seed } = pipeline;
    const { executor } = this;
    const { state, points } = await this.computeRows(pipeline, progress);
    const represent = async (series: SeriesSet, transformProgress = ignoreProgress) =>
      representation.transform(series, state, { seed, executor, progress: transformProgress });
    this.latest = {
      key: getViewKey(pipeline),
      view: { space: new Space(points, distance, executor, pipeline.sampleSize), learned: state, represent },
    };
    return this.latest.view;
  }

  close(): void {
    this.latest?.view.space.close();
    this.latest = undefined;
  }

  private async computeRows(pipeline: ResolvedPipeline, progress: Progress): Promise<StoredView> {
    const { representation, settings, seed } = pipeline;
    const { series, executor } = this;
    const store = representation.learned && !series.features ? this.store : undefined;
    const key = getRowsKey(pipeline);
    const stored = await store?.load();
    if (stored?.key === key && stored.points.count === series.ids.length) return stored;
    // Learning takes about as long as representing a few thousand series.
    const fitFraction = 3000 / (3000 + series.ids.length);
    const createContext = (from: number, to: number) => ({
      seed,
      executor,
      progress: scaleProgress(progress, from, to),
    });
    const { state, points } = await representation.fit(
      series,
      resolveSettings(representation, settings),
      createContext(0, fitFraction),
    );
    const view = {
      key,
      state,
      points: points ?? (await representation.transform(series, state, createContext(fitFraction, 1))),
    };
    store?.save(view);
    return view;
  }
}

function getViewKey(pipeline: ResolvedPipeline): string {
  return getRowsKey(pipeline) + JSON.stringify([pipeline.distance, pipeline.sampleSize]);
}
