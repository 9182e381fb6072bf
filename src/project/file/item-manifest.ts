// The part of a labels-only backup that changes only with the items: their description, and checksums for their samples.

import { ignoreProgress, type Progress } from '../../common/parallel.ts';
import type { MetadataColumns } from '../../data/series/metadata.ts';
import { getSeriesLength, iterateValueBlocks, type SeriesSet } from '../../data/series/series-set.ts';
import { type BundleFormat, readBundle, writeBundle } from '../../io/container/bundle.ts';
import { toByteSource } from '../../io/source.ts';
import { computeSum } from '../../numerics/arrays.ts';
import { computeStreamChecksum } from '../../numerics/checksum.ts';
import type { Signals } from '../project-contents.ts';
import { encodeColumn } from './columns.ts';
import { checkSchema, itemManifest, type StoredItemManifest } from './schema.ts';
import { decodeDescription, encodeDescription, readAnswerKey, readColumn } from './stored-series.ts';

/** Its sets have neither values nor views. */
export interface ItemManifest extends Signals {
  /** Whether the series had `values`. */
  readonly isDense: boolean;
  /** For each of `listSources`. Absent if the samples could not be read when the manifest was created. */
  readonly checksums?: readonly string[];
}

/** A series that was read from a file as a whole. */
export interface Source {
  readonly set: SeriesSet;
  readonly index: number;
}

/** These facts have a value for each sample, so the manifest records only which series have them. */
export const PER_SAMPLE_FACTS = ['times', 'slower'] as const;

const MANIFEST_FORMAT: BundleFormat = { kind: 'project', migrations: [] };

/** The recordings, followed by the items that were not cut from one of them, and each item's index in that list. */
export function listSources({ series, recordings }: Signals): { sources: Source[]; sourceIndices: Int32Array } {
  const sources: Source[] = recordings?.ids.map((_, index) => ({ set: recordings, index })) ?? [];
  const indexById = new Map<string | undefined, number>(recordings?.ids.map((id, index) => [id, index]));
  const sourceIndices = Int32Array.from(
    series.ids,
    (_, index) => indexById.get(series.facts?.recording?.[index]) ?? sources.push({ set: series, index }) - 1,
  );
  return { sources, sourceIndices };
}

export const getSourceLength = ({ set, index }: Source) => getSeriesLength(set, index);

/** Covers the decoded values, so it depends neither on the file's name and format nor on how a project stores them. */
export function computeSourceChecksum(source: Source, countValues: (valueCount: number) => void): string {
  function* iterateParts() {
    for (const block of iterateValueBlocks(source.set, source.index)) {
      // The bits of a NaN differ between files and processors.
      yield block.includes(Number.NaN) ? block.map((value) => (Number.isNaN(value) ? Number.NaN : value)) : block;
      countValues(block.length);
    }
    yield `${source.set.channels} ${getSourceLength(source)}`;
  }
  return computeStreamChecksum(iterateParts());
}

function computeChecksums(signals: Signals, progress: Progress): string[] {
  const { sources } = listSources(signals);
  const totalCount = computeSum(sources.map(getSourceLength)) * signals.series.channels;
  let readCount = 0;
  const countValues = (valueCount: number) => {
    readCount += valueCount;
    progress(readCount / totalCount);
  };
  return sources.map((source) => computeSourceChecksum(source, countValues));
}

function encodeWithoutSamples(set: SeriesSet) {
  const facts: Record<string, readonly unknown[]> | undefined = set.facts && { ...set.facts };
  for (const key of PER_SAMPLE_FACTS) if (facts?.[key]) facts[key] = facts[key].map((fact) => fact && true);
  return encodeDescription({ ...set, facts: facts as MetadataColumns });
}

/** Reads every sample once, unless `hasChecksums` is false. The result is valid until the project's items change. */
export async function createItemManifest(
  signals: Signals,
  { hasChecksums = true, progress = ignoreProgress }: { hasChecksums?: boolean; progress?: Progress } = {},
): Promise<Uint8Array> {
  const { series, recordings, answerKey } = signals;
  const contents: StoredItemManifest = {
    series: encodeWithoutSamples(series),
    recordings: recordings && encodeWithoutSamples(recordings),
    answerKey: answerKey && encodeColumn(answerKey),
    isDense: series.values !== undefined && !recordings,
    checksums: hasChecksums ? computeChecksums(signals, progress) : undefined,
  };
  return (await writeBundle(MANIFEST_FORMAT, { contents }, { isCompressed: true })).bytes();
}

export async function readItemManifest(bytes: Uint8Array, itemCount: number): Promise<ItemManifest> {
  const { contents } = await readBundle(MANIFEST_FORMAT, toByteSource({ name: 'items', bytes }));
  checkSchema(itemManifest, contents, 'items');
  const { isDense, checksums, ...stored } = contents as StoredItemManifest;
  const series = decodeDescription(stored.series, 'series');
  const recordings = stored.recordings && decodeDescription(stored.recordings, 'recordings');
  const answerKey = readAnswerKey(stored.answerKey, series.ids.length, itemCount);
  if (checksums) readColumn(checksums, listSources({ series, recordings }).sources.length, 'recordings');
  return { series, recordings, answerKey, isDense, checksums };
}
