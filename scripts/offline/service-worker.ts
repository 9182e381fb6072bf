import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { bundleClassicScript } from './bundle.ts';
import { SINGLE_FILE_NAME } from './single-file.ts';

const SERVICE_WORKER_FILE_NAME = 'service-worker.js';

/** Embeds each file's hash, so that any change to the app changes the script and triggers a browser update. */
export async function writeServiceWorker(appDirectory: string): Promise<void> {
  const files = readdirSync(appDirectory, { recursive: true, encoding: 'utf8' })
    .filter(
      (path) =>
        statSync(join(appDirectory, path)).isFile() && ![SINGLE_FILE_NAME, SERVICE_WORKER_FILE_NAME].includes(path),
    )
    .sort()
    .map((path) => ({
      url: path.replaceAll(sep, '/'),
      revision: createHash('sha256')
        .update(readFileSync(join(appDirectory, path)))
        .digest('hex')
        .slice(0, 16),
    }));
  const script = await bundleClassicScript('src/platform/browser/service/service-worker.ts', {
    APP_FILES: JSON.stringify(files),
  });
  writeFileSync(join(appDirectory, SERVICE_WORKER_FILE_NAME), script);
}
