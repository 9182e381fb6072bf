import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';

/**
 * Returns a function that distributes jobs over one fork of this script per core. In a forked child, it instead
 * runs jobs from the parent and never returns.
 */
export async function createProcessPool<Job, Result>(
  runJob: (job: Job) => Promise<Result>,
): Promise<(jobs: readonly Job[]) => Promise<Result[]>> {
  if (process.env.EXEMPLAR_BENCH_COPY) {
    process.on('message', async (job) => process.send?.(await runJob(job as Job)));
    process.send?.('ready');
    await once(process, 'disconnect');
    process.exit();
  }
  return async (jobs) => {
    const results: Result[] = [];
    let nextJobIndex = 0;
    const runWorker = async () => {
      const child = fork(process.argv[1], { env: { ...process.env, EXEMPLAR_BENCH_COPY: '1' } });
      await once(child, 'message');
      while (nextJobIndex < jobs.length) {
        const index = nextJobIndex++;
        child.send(jobs[index] as object);
        [results[index]] = await once(child, 'message');
      }
      child.disconnect();
    };
    await Promise.all(Array.from({ length: availableParallelism() }, runWorker));
    return results;
  };
}
