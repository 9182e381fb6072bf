import { getDatabase } from './database.ts';

export async function loadBackupFile(projectId: string): Promise<FileSystemFileHandle | undefined> {
  return (await getDatabase()).get('backups', projectId);
}

export async function saveBackupFile(projectId: string, file: FileSystemFileHandle | undefined): Promise<void> {
  const connection = await getDatabase();
  await (file ? connection.put('backups', file, projectId) : connection.delete('backups', projectId));
}
