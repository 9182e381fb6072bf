import 'fake-indexeddb/auto';
import { openDB } from 'idb';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../../io/container/migrations.ts';
import { loadBackupFile } from './backup-files.ts';

test('the upgrade from database 2 keeps the backup files, and locks the released build out', async () => {
  const released = await openDB('exemplar', 2, {
    upgrade(database) {
      for (const migrate of MIGRATIONS.database.slice(0, 2)) migrate(database);
    },
  });
  await released.put('backups', { name: 'stick.exemplar' }, 'project');
  released.close();
  expect(await loadBackupFile('project')).toEqual({ name: 'stick.exemplar' });
  await expect(openDB('exemplar', 2)).rejects.toMatchObject({ name: 'VersionError' });
});
