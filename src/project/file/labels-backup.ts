import type { Progress } from '../../common/parallel.ts';
import { readBundle, writeBundle } from '../../io/container/bundle.ts';
import type { ByteSource } from '../../io/source.ts';
import type { ProjectContents } from '../project-contents.ts';
import type { ProjectVersion } from '../project-versions.ts';
import { type ItemManifest, readItemManifest } from './item-manifest.ts';
import { decodeContents, omitLocalFields, PROJECT_FORMAT } from './project-file.ts';
import { isLabelsOnly, validateRecords } from './schema.ts';

/** A project without its samples. `restoreLabelsBackup` finds those again. */
export interface LabelsBackup extends ProjectVersion {
  readonly manifest: ItemManifest;
}

/** Reads no sample. `items` is the result of `createItemManifest` for the project's current items. */
export function writeLabelsBackup({ project, log, batches }: ProjectVersion, items: Uint8Array): Promise<Blob> {
  const contents = { project: omitLocalFields(project), log, batches, items };
  return writeBundle(PROJECT_FORMAT, { contents }, { isCompressed: true });
}

/** Reads a project file or a labels-only backup. */
export async function readBackupFile(file: ByteSource, progress?: Progress): Promise<ProjectContents | LabelsBackup> {
  const bundle = await readBundle(PROJECT_FORMAT, file, progress);
  if (!isLabelsOnly(bundle.contents)) return decodeContents(bundle, 2);
  const { project, log, batches } = validateRecords(bundle.contents, 2) as unknown as ProjectVersion;
  return { project, log, batches, manifest: await readItemManifest(bundle.contents.items, project.summary.items) };
}
