import { sanitizeFileName } from '../../io/exports/names.ts';
import type { Table } from '../../lab/tables.ts';
import { callEngine } from '../../platform/browser/workers/bridge.ts';
import { runJob } from './job.ts';

export function downloadBlob(blob: Blob, name: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(blob);
  link.download = sanitizeFileName(name);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function downloadTable(table: Table, name: string): Promise<void> {
  const file = await runJob('Writing the file', (call) => callEngine(call, (api) => api.tableFile(table)), {
    outlivesPage: true,
  });
  if (file) downloadBlob(file, name);
}
