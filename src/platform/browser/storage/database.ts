import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { InputError } from '../../../common/errors.ts';
import type { ChannelLayout } from '../../../data/samples/channel-layout.ts';
import type { SampleViews } from '../../../data/samples/stored-recording.ts';
import { MIGRATIONS } from '../../../io/container/migrations.ts';
import type { SeriesDescription } from '../../../project/file/stored-series.ts';
import type { Entry } from '../../../project/labels/log.ts';
import type { ProjectContents, ProjectInfo, SavedBatch } from '../../../project/project-contents.ts';

/** `store` is an index in the record's `packIds`. */
type StoredLayout = Omit<ChannelLayout, 'store'> & { readonly store: number };

export interface StoredSeries extends SeriesDescription {
  /** Absent for a dense set, whose float64 values are the record's only pack. */
  readonly views?: Omit<SampleViews, 'recordings'> & {
    readonly recordings: readonly {
      readonly length: number;
      readonly channels: readonly (readonly StoredLayout[])[];
    }[];
  };
}

export interface StoredSignals extends Pick<ProjectContents, 'answerKey'> {
  readonly series: StoredSeries;
  readonly recordings?: StoredSeries;
  readonly packIds: readonly string[];
}

/** An import as databases 1 and 2 hold it. It is converted when its project is first opened. */
export interface ReleasedImport extends SeriesDescription, Pick<ProjectContents, 'answerKey'> {
  readonly recordings?: SeriesDescription;
}

/** Every part of a project is keyed by the project's id and a second part, so one range covers a project. */
export interface Stores extends DBSchema {
  projects: { key: string; value: ProjectInfo };
  /** One record for each import into the project, from 0. */
  items: { key: [string, number]; value: StoredSignals | ReleasedImport };
  /** The Blobs of each pack, keyed by its owner (a project or a Lab file), its id and their byte offsets. */
  samples: { key: [string, string, number]; value: Blob };
  /** The owner of each pack that no record names yet, by the pack's id. */
  pending: { key: string; value: string };
  /** Each `ReleasedImport`'s values and then its recordings', keyed by where each chunk starts. */
  values: { key: [string, number]; value: Float64Array };
  log: { key: [string, number]; value: Entry };
  batches: { key: [string, number]; value: SavedBatch };
  /** Whatever can be computed again. */
  caches: { key: [string, string]; value: unknown };
  /** The Lab's state, and the files that were added to it. */
  lab: { key: string; value: unknown };
  /** The file that each project's backups go to. */
  backups: { key: string; value: FileSystemFileHandle };
}

export const PROJECT_PARTS = ['items', 'samples', 'values', 'log', 'batches', 'caches'] as const;

export type Database = IDBPDatabase<Stores>;

/** The project is not in storage, though it was. */
export class ProjectMissingError extends Error {}

let connection: Promise<Database> | undefined;
const closeListeners: ((cause: string) => void)[] = [];

/** Calls `listener` when the browser or another tab closes or deletes the database. */
export function onStorageClosed(listener: (cause: string) => void): void {
  closeListeners.push(listener);
}

function handleClose(): void {
  connection = undefined;
  for (const listener of closeListeners) listener('The browser has closed or cleared its storage.');
}

export async function getDatabase(): Promise<Database> {
  connection ??= openDB<Stores>('exemplar', MIGRATIONS.database.length, {
    upgrade(upgrading, oldVersion) {
      for (const migrate of MIGRATIONS.database.slice(oldVersion)) migrate(upgrading as IDBPDatabase);
    },
    // A newer version is waiting in another tab. Once it has upgraded, this one can no longer open or write.
    blocking(_current, newVersion, event) {
      (event.target as IDBDatabase).close();
      connection = undefined;
      if (newVersion === null) handleClose();
    },
    terminated: handleClose,
  }).catch((error) => {
    connection = undefined;
    throw error;
  });
  return connection;
}

/** The keys that start with `prefix`. Arrays sort after every number and string. */
export function getKeyRange(...prefix: string[]): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}

export function isQuotaError(error: unknown): boolean {
  return error instanceof Error && error.name === 'QuotaExceededError';
}

export function describeStorageFailure(error: unknown): string {
  const name = error instanceof Error ? error.name : '';
  if (error instanceof InputError) return error.message;
  if (error instanceof ProjectMissingError) return 'The project is no longer in this browser.';
  if (isQuotaError(error)) return 'The browser’s storage is full. Free some disk space, or erase a project.';
  if (name === 'SecurityError') return 'The browser refuses to store anything for this page.';
  if (name === 'VersionError') return 'A newer version of Exemplar has opened these projects. Use that one.';
  if (name === 'ConstraintError') return 'Another tab has changed this project.';
  return `The browser’s storage failed${error instanceof Error ? `: ${error.message}` : '.'}`;
}
