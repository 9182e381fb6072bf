// Runs one job in a Web Worker, using the workbench's thread pool.
import { workerPool } from '../../src/platform/browser/workers/threads.ts';
import { type PeerJobRequest, runJob } from './jobs.ts';

addEventListener('message', async ({ data }: MessageEvent<PeerJobRequest>) => {
  const values = new Float64Array(await (await fetch('/values.f64')).arrayBuffer());
  postMessage(await runJob(data, values, workerPool));
});
