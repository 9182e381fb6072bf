import type { Prediction } from '../../data/label.ts';
import { isDistinctive } from '../../data/series/duplicates.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import { findIndices } from '../../numerics/arrays.ts';
import { computeProbeHash, computeSeriesHash } from './series-hash.ts';

type PredictionColumns = Pick<Prediction, 'classOf' | 'confidence' | 'source'>;

/**
 * The project's predictions, by series hash. A model's rule for new series can contradict a label, and graph models
 * use another rule for their pool.
 */
export interface TrainingPredictions extends PredictionColumns {
  /** One for each entry: of the samples, or of the samples and an id. */
  readonly hashes: Float64Array;
  readonly probeHashes: Int32Array;
}

/** The id without the directory or the table name, which depend on the other files of a run. */
function getLocalId({ ids, facts }: SeriesSet, index: number): string {
  return ids[index].replace(facts?.recording?.[index] ? /^.*\//s : /^.*[/:]/s, '');
}

/** The labeled series, and those that may be duplicates of one. */
export function findLabeledAndDuplicates(series: SeriesSet, source: Uint8Array): Int32Array {
  const labeled = findIndices(source.length, (index) => source[index]);
  const probeHashes = new Set(labeled.map((index) => computeProbeHash(series, index)));
  const hashes = new Set(Array.from(labeled, (index) => computeSeriesHash(series, index)));
  return findIndices(
    source.length,
    (index) => probeHashes.has(computeProbeHash(series, index)) && hashes.has(computeSeriesHash(series, index)),
  );
}

/** `prediction` is indexed as `series`, and is read at `indices` only. `seriesIndices` has each entry's series. */
export function createTrainingPredictions(
  series: SeriesSet,
  indices: Int32Array,
  { classOf, confidence, source }: PredictionColumns,
): { trainingPredictions: TrainingPredictions; seriesIndices: Int32Array } {
  const entries = new Map<number, { index: number; source: number }>();
  const groups = Map.groupBy(indices, (index) => computeSeriesHash(series, index));
  const canRecur = (index: number) => (series.features ? groups.size < indices.length : !isDistinctive(series, index));
  for (const [hash, duplicates] of groups) {
    const fallback = duplicates.find((index) => !source[index]) ?? duplicates[0];
    // Ids are hashed only where the samples do not identify a series, as a guessed id can be tested against its hash.
    const needsIds = duplicates.some((index) =>
      source[index]
        ? duplicates.length > 1 || canRecur(index)
        : classOf[index] !== classOf[fallback] || confidence[index] !== confidence[fallback],
    );
    entries.set(hash, { index: fallback, source: needsIds ? 0 : source[fallback] });
    if (!needsIds) continue;
    // A later entry replaces an earlier one: full ids win over local ids, and predictions over labels.
    const labeledFirst = duplicates.toSorted((a, b) => source[b] - source[a]);
    for (const getId of [(index: number) => getLocalId(series, index), (index: number) => series.ids[index]])
      for (const index of labeledFirst)
        entries.set(computeSeriesHash(series, index, getId(index)), { index, source: source[index] });
  }
  const seriesIndices = Int32Array.from(entries.values(), ({ index }) => index);
  const trainingPredictions = {
    hashes: Float64Array.from(entries.keys()),
    probeHashes: Int32Array.from(new Set(indices.map((index) => computeProbeHash(series, index)))),
    classOf: seriesIndices.map((index) => classOf[index]),
    confidence: Float64Array.from(seriesIndices, (index) => confidence[index]),
    source: Uint8Array.from(entries.values(), (entry) => entry.source),
  };
  return { trainingPredictions, seriesIndices };
}

/** Recognizes training series among a model's input. */
export class TrainingLookup {
  private readonly stored: TrainingPredictions;
  private readonly probeHashes: Set<number>;
  private readonly entryByHash: Map<number, number>;

  constructor(stored: TrainingPredictions) {
    this.stored = stored;
    this.probeHashes = new Set(stored.probeHashes);
    this.entryByHash = new Map(Array.from(stored.hashes, (hash, entry) => [hash, entry]));
  }

  /** Overwrites `prediction` for the training series. Returns each series' entry, or -1. */
  restorePredictions(series: SeriesSet, prediction: PredictionColumns, fileNames?: readonly string[]): Int32Array {
    return Int32Array.from(series.ids, (_, index) => {
      const entry = this.findEntry(series, index, fileNames?.[index]);
      if (entry === undefined) return -1;
      for (const column of ['classOf', 'confidence', 'source'] as const)
        prediction[column][index] = this.stored[column][entry];
      return entry;
    });
  }

  private findEntry(series: SeriesSet, index: number, fileName?: string): number | undefined {
    if (!this.probeHashes.has(computeProbeHash(series, index))) return undefined;
    const getEntry = (id?: string) => this.entryByHash.get(computeSeriesHash(series, index, id));
    const fallback = getEntry();
    if (fallback === undefined) return undefined;
    const id = series.ids[index];
    // In a pool of several tables, ids start with the file name.
    const qualified = fileName === undefined ? undefined : getEntry(`${fileName}:${id}`);
    return qualified ?? getEntry(id) ?? getEntry(getLocalId(series, index)) ?? fallback;
  }
}
