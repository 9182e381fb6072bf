import { joinViews, type SampleViews, subsetViews } from '../../data/samples/stored-recording.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import { getViews, materializeSeries } from '../../data/series/series-views.ts';
import { createIndexRange } from '../../numerics/arrays.ts';
import type { Signals } from '../project-contents.ts';
import {
  computeSourceChecksum,
  getSourceLength,
  type ItemManifest,
  listSources,
  PER_SAMPLE_FACTS,
  type Source,
} from './item-manifest.ts';

/** Collects series with the samples that a manifest describes, and builds the project's signals from them. */
export class SourceMatcher {
  readonly sources: readonly Source[];
  /** For each of `sources`, a series with the same samples, once one is found. */
  readonly matches: (Source | undefined)[];
  private readonly manifest: ItemManifest;
  private readonly sourceIndices: Int32Array;
  /** The indices of the unmatched sources, by length and then by key. */
  private readonly pending = new Map<number, Map<string, number[]>>();

  constructor(manifest: ItemManifest) {
    this.manifest = manifest;
    ({ sources: this.sources, sourceIndices: this.sourceIndices } = listSources(manifest));
    this.matches = this.sources.map(() => undefined);
    for (const [index, source] of this.sources.entries())
      this.pending
        .getOrInsertComputed(getSourceLength(source), () => new Map())
        .getOrInsert(manifest.checksums?.[index] ?? source.set.ids[source.index], [])
        .push(index);
  }

  get isComplete(): boolean {
    return this.pending.size === 0;
  }

  /**
   * Returns whether any of `candidates` was needed. Without checksums they are matched by id and length, so they must
   * then be from the backup's own project. `onRead` is called as their samples are read.
   */
  addCandidates(candidates: readonly Source[], onRead: () => void): boolean {
    let hasMatch = false;
    for (const candidate of candidates) {
      const length = getSourceLength(candidate);
      const indicesByKey = this.pending.get(length);
      if (!indicesByKey || candidate.set.channels !== this.manifest.series.channels) continue;
      const key = this.manifest.checksums
        ? computeSourceChecksum(candidate, onRead)
        : candidate.set.ids[candidate.index];
      for (const index of indicesByKey.get(key) ?? []) this.matches[index] = candidate;
      hasMatch = indicesByKey.delete(key) || hasMatch;
      if (indicesByKey.size === 0) this.pending.delete(length);
    }
    return hasMatch;
  }

  /** Call it only once `isComplete`. No sample is copied, unless the project held its series in memory. */
  createSignals(): Signals {
    const { series, recordings, answerKey, isDense } = this.manifest;
    const matches = this.matches as Source[];
    const firstIndexBySet = new Map<SeriesSet, number>();
    let joinedCount = 0;
    for (const { set } of matches)
      if (!firstIndexBySet.has(set)) {
        firstIndexBySet.set(set, joinedCount);
        joinedCount += set.ids.length;
      }
    const joined = joinViews(Array.from(firstIndexBySet.keys(), getViews));
    const joinedIndices = matches.map(({ set, index }) => (firstIndexBySet.get(set) as number) + index);

    const addSamples = (set: SeriesSet, sourceIndices: Int32Array): SeriesSet & { views: SampleViews } => {
      const facts: Record<string, readonly unknown[]> | undefined = set.facts && { ...set.facts };
      for (const key of PER_SAMPLE_FACTS)
        if (facts?.[key])
          facts[key] = facts[key].map((isPresent, item) => {
            const match = matches[sourceIndices[item]];
            return isPresent && match.set.facts?.[key]?.[match.index];
          });
      const views = subsetViews(
        joined,
        sourceIndices.map((index) => joinedIndices[index]),
      );
      return { ...set, ...(facts && { facts }), views };
    };
    const items = addSamples(series, this.sourceIndices);
    const recordingCount = recordings?.ids.length ?? 0;
    for (const [item, sourceIndex] of this.sourceIndices.entries())
      if (sourceIndex < recordingCount) items.views.starts[item] += series.facts?.start?.[item] ?? 0;
    return {
      series: isDense ? materializeSeries(items) : items,
      recordings: recordings && addSamples(recordings, createIndexRange(recordingCount)),
      answerKey,
    };
  }
}
