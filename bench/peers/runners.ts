import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { build } from 'vite';
import { runInChromium } from '../support/browser.ts';
import { createBenchDirectory } from '../support/inputs.ts';
import { runPython } from '../support/python.ts';
import type { PeerJobRequest, PeerJobResult } from './jobs.ts';

const directory = createBenchDirectory();
const file = join(directory, 'values.f64');

await build({
  configFile: false,
  logLevel: 'error',
  worker: { format: 'es' },
  build: {
    outDir: directory,
    rolldownOptions: { input: 'bench/peers/in-browser.worker.ts', output: { entryFileNames: 'job.js' } },
  },
});
writeFileSync(join(directory, 'index.html'), '');
const server = createServer(sirv(directory, { dev: true }))
  .listen(0, '127.0.0.1')
  .unref();
await once(server, 'listening');

/** Writes the input that all three runners read for the next job. */
export function writeInputValues(values: Float64Array): void {
  writeFileSync(file, new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
}

export function runJobInNode(request: PeerJobRequest): PeerJobResult {
  const options = { input: JSON.stringify({ ...request, file }), encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  return JSON.parse(execFileSync(process.execPath, ['bench/peers/in-node.ts'], options));
}

export function runJobInBrowser(request: PeerJobRequest): Promise<PeerJobResult> {
  return runInChromium(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`, (page) =>
    page.evaluate(async (job) => {
      const worker = new Worker('/job.js', { type: 'module' });
      worker.postMessage(job);
      const { data } = await new Promise<MessageEvent<PeerJobResult>>((resolve) =>
        worker.addEventListener('message', resolve),
      );
      // A large result transfers from the page much faster as a string.
      return JSON.stringify(data);
    }, request),
  ).then(JSON.parse);
}

export function runJobInPython(request: PeerJobRequest, features?: number | string): PeerJobResult {
  return runPython('peers/peers.py', { ...request, file, features }, request.job === 'convolution' ? '-formats' : '');
}
