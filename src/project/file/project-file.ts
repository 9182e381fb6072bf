import { InputError } from '../../common/errors.ts';
import type { Progress } from '../../common/parallel.ts';
import { type ByteStore, createByteStore } from '../../data/samples/byte-store.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import { getViews } from '../../data/series/series-views.ts';
import { type Bundle, type BundleFormat, createBundleStore, readBundle } from '../../io/container/bundle.ts';
import { convertStoreToBlob } from '../../io/container/zip-store.ts';
import type { ByteSource } from '../../io/source.ts';
import type { ProjectContents, ProjectInfo } from '../project-contents.ts';
import { addSpanTables } from '../stored-log.ts';
import { encodeColumn } from './columns.ts';
import {
  checkSchema,
  denseSeries,
  isLabelsOnly,
  type StoredDescription,
  type StoredViews,
  validateRecords,
  viewSeries,
} from './schema.ts';
import { checkDenseSeries, decodeDescription, encodeDescription, readAnswerKey } from './stored-series.ts';
import { decodeViews, packViews } from './stored-views.ts';

function decodeSeries(stored: unknown, samples: ByteStore, name: string): SeriesSet {
  const hasViews = Object(stored).views !== undefined;
  checkSchema(hasViews ? viewSeries : denseSeries, stored, name);
  if (!hasViews) {
    checkDenseSeries(stored as SeriesSet, name);
    return stored as SeriesSet;
  }
  const { views, ...storedDescription } = stored as StoredDescription & { views: StoredViews };
  const description = decodeDescription(storedDescription, name);
  return { ...description, views: decodeViews(views, description, samples, name) };
}

export function decodeContents({ contents, samples = createByteStore([]) }: Bundle, version: 1 | 2): ProjectContents {
  const records = validateRecords(contents, version);
  const stored = contents as { series?: unknown; recordings?: unknown };
  const series = decodeSeries(stored.series, samples, 'series');
  const recordings = stored.recordings ? decodeSeries(stored.recordings, samples, 'recordings') : undefined;
  const answerKey = readAnswerKey(records.answerKey, series.ids.length, records.project.summary.items);
  return { ...(records as unknown as ProjectContents), series, recordings, answerKey };
}

export const PROJECT_FORMAT: BundleFormat = {
  kind: 'project',
  // Version 2 names spans where version 1 named item indices. It also allows views, but dense sets remain valid.
  migrations: [(contents) => addSpanTables(decodeContents({ contents }, 1))],
};

/** Without the fields that are about this browser's copy. */
export function omitLocalFields({
  backedUp: _b,
  labelsBackedUp: _l,
  deletedAt: _d,
  ...project
}: ProjectInfo): ProjectInfo {
  return project;
}

function encodeContents(contents: ProjectContents): Bundle {
  const { series, recordings, answerKey } = contents;
  const records = { ...addSpanTables(contents), project: omitLocalFields(contents.project) };
  if (series.values && !recordings) return { contents: records };
  const sets = recordings ? [series, recordings] : [series];
  const allViews = sets.map(getViews);
  const { samples, encodeViews } = packViews(allViews);
  const [storedSeries, storedRecordings] = sets.map((set, index) => ({
    ...encodeDescription(set),
    views: encodeViews(allViews[index]),
  }));
  const storedKey = answerKey && encodeColumn(answerKey);
  return {
    contents: { ...records, series: storedSeries, recordings: storedRecordings, answerKey: storedKey },
    samples,
  };
}

/** The file's bytes, to be read by range. They refer to the project's own stores, so memory stays bounded. */
export function createProjectFileStore(contents: ProjectContents, progress?: Progress): Promise<ByteStore> {
  return createBundleStore(PROJECT_FORMAT, encodeContents(contents), { progress });
}

/** Samples that are in blobs are not copied. Others are, so in Node write a large file from `createProjectFileStore`. */
export async function writeProjectFile(contents: ProjectContents, progress?: Progress): Promise<Blob> {
  return convertStoreToBlob(await createProjectFileStore(contents, progress));
}

/** Verifies every checksum. The result's views refer to `file`, which must stay unchanged while they are in use. */
export async function readProjectFile(file: ByteSource, progress?: Progress): Promise<ProjectContents> {
  const bundle = await readBundle(PROJECT_FORMAT, file, progress);
  if (isLabelsOnly(bundle.contents))
    throw new InputError('This is a labels-only backup, which has no samples. Open it together with its source files.');
  return decodeContents(bundle, 2);
}
