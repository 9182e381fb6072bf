import type { Runner } from '../common/parallel.ts';
import { tasks } from './tasks.ts';

const runners = new Map<number, Runner<never, unknown>>();

let runQueue: Promise<unknown> = Promise.resolve();

/** What a helper thread exposes to the pool. */
export const helperApi = {
  ready(): void {},

  open(session: number, taskId: string, input: unknown): void {
    const task = tasks.find(({ id }) => id === taskId);
    if (!task) throw new Error(`The task "${taskId}" is not in the list of tasks.`);
    runners.set(session, task.start(input as never));
  },

  run(session: number, part: unknown): unknown {
    const runner = runners.get(session);
    if (!runner) throw new Error('The session is not open.');
    // A runner may wait between its steps, and must finish one part before it starts the next.
    const result = runQueue.then(() => runner(part as never));
    runQueue = result.catch(() => {});
    return result;
  },

  close(session: number): void {
    runners.delete(session);
  },
};

export type HelperApi = typeof helperApi;
