import type { IDBPDatabase } from 'idb';

/**
 * Every step between versions of the database. A version is raised by adding a step here and a fixture to
 * `test/fixtures/stored`. Released steps and fixtures never change.
 */
export const MIGRATIONS: {
  /** Step `n` migrates from version `n`. Version 0 means that no database exists. */
  readonly database: readonly ((database: IDBPDatabase) => void)[];
} = {
  database: [
    (database) => {
      database.createObjectStore('projects', { keyPath: 'id' });
      for (const name of ['items', 'values', 'log', 'batches', 'caches', 'lab']) database.createObjectStore(name);
    },
    (database) => database.createObjectStore('backups'),
    // Logs now name spans, which earlier builds would misread as item indices. No record is rewritten here: each
    // project's samples are converted when it is first opened, so an upgrade needs neither time nor space.
    (database) => {
      for (const name of ['samples', 'pending']) database.createObjectStore(name);
    },
  ],
};
