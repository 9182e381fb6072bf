import { transfer } from 'comlink';
import { countValues, type DenseSeriesSet, type SeriesSet } from '../../../data/series/series-set.ts';
import { Engine } from '../../../engine/engine.ts';
import type { StoredView, ViewStore } from '../../../engine/views.ts';
import type { Points } from '../../../numerics/points.ts';
import { workerPool } from './threads.ts';

/** Its values are a blob, which passes through the page and into storage without being copied there. */
export type PackedView = Omit<StoredView, 'points'> & {
  readonly points: Omit<Points, 'values'>;
  readonly values?: Blob;
};

export interface PackedStore {
  load(): Promise<PackedView | undefined>;
  save(view: PackedView): void;
}

function createViewStore(store: PackedStore): ViewStore {
  return {
    async load() {
      const view = await store.load();
      const buffer = await view?.values?.arrayBuffer().catch(() => undefined);
      return view && buffer && { ...view, points: { ...view.points, values: new Float64Array(buffer) } };
    },
    save: ({ points: { values, ...points }, ...view }) =>
      store.save({ ...view, points, values: new Blob([values as BlobPart]) }),
  };
}

let currentEngine: Engine | undefined;
let pendingPool: { series: DenseSeriesSet; store: PackedStore } | undefined;

export function getEngine(): Engine {
  if (!currentEngine) throw new Error('No project is open.');
  return currentEngine;
}

export const poolApi = {
  /** Unless `series` has views, its values follow through `fill`. */
  open(series: SeriesSet, store: PackedStore): void {
    currentEngine?.close();
    currentEngine = series.views && new Engine(series, workerPool, createViewStore(store));
    pendingPool = series.views
      ? undefined
      : { series: { ...series, values: new Float64Array(countValues(series)) }, store };
  },

  /** Transfers `chunk` back, so that the caller can reuse it. */
  fill(start: number, chunk: Float64Array): Float64Array {
    if (!pendingPool) throw new Error('No project is being opened.');
    const { series, store } = pendingPool;
    series.values.set(chunk.subarray(0, series.values.length - start), start);
    if (start + chunk.length >= series.values.length) {
      currentEngine = new Engine(series, workerPool, createViewStore(store));
      pendingPool = undefined;
    }
    return transfer(chunk, [chunk.buffer]);
  },
};
