import type { Remote } from 'comlink';
import type { Executor, Runner, Session, Task } from '../common/parallel.ts';
import type { HelperApi } from './helper.ts';
import { prepareTransfer } from './transfer.ts';

/** The limit on the total size of the workers' copies of one input. */
const MAX_INPUT_COPY_BYTES = 2 ** 29;
/** With fewer parts than this, copying the input costs more than parallelism saves. */
const MIN_PARALLEL_PART_COUNT = 3;
/** Each worker has its next part queued, as this thread cannot send one while running a part itself. */
const PARTS_IN_FLIGHT = 2;

export interface Helper {
  readonly api: Remote<HelperApi>;
  /** Calls back if the thread dies, since its calls would never settle. */
  onCrash(listener: () => void): void;
  /** Says whether anything waits for the helper, where an idle thread would keep a process alive. */
  setNeeded?(needed: boolean): void;
}

export interface Platform {
  readonly cores: number;
  spawn(): Helper;
  /** Resolves after waiting messages have been handled. */
  yieldToEventLoop(): Promise<void>;
}

/** A helper whose calls reject once it has crashed. */
class PoolWorker {
  readonly ready: Promise<void>;
  crashed = false;
  private readonly helper: Helper;
  private readonly pendingRejections = new Set<(error: Error) => void>();

  constructor(helper: Helper) {
    this.helper = helper;
    helper.onCrash(() => {
      this.crashed = true;
      for (const reject of this.pendingRejections) reject(new Error('A helper thread stopped.'));
    });
    this.ready = this.call((api) => api.ready());
  }

  call<Result>(send: (api: Remote<HelperApi>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.crashed) throw new Error('A helper thread stopped.');
      this.pendingRejections.add(reject);
      this.helper.setNeeded?.(true);
      send(this.helper.api)
        .then(resolve, reject)
        .finally(() => {
          this.pendingRejections.delete(reject);
          this.helper.setNeeded?.(this.pendingRejections.size > 0);
        });
    });
  }
}

/** Distributes parts between this thread and one worker on each other core. It needs no shared memory. */
export class Pool implements Executor {
  /** Leaves a core to the page, for work that nobody waits for. */
  isBackground = false;

  private readonly platform: Platform;
  private workers: PoolWorker[] = [];
  private nextSessionId = 0;

  constructor(platform: Platform) {
    this.platform = platform;
  }

  open<Input, Part, Result>(
    task: Task<Input, Part, Result>,
    input: Input,
    { inputBytes, local = task.start(input) }: { inputBytes: number; local?: Runner<Part, Result> },
  ): Session<Part, Result> {
    const session = this.nextSessionId++;
    const opened = new Set<PoolWorker>();
    const maxCopyCount = Math.max(1, Math.floor(MAX_INPUT_COPY_BYTES / (2 * inputBytes + 1)));

    return {
      run: async (count, getPart, onResult) => {
        let nextPartIndex = 0;
        const delegated: Promise<void>[] = [];

        const dispatchParts = async (worker: PoolWorker) => {
          await worker.ready;
          while (nextPartIndex < count && !worker.crashed) {
            if (!opened.has(worker)) worker.call((api) => api.open(session, task.id, input)).catch(() => {});
            opened.add(worker);
            const index = nextPartIndex++;
            const part = getPart(index);
            const done = (worker.call((api) => api.run(session, prepareTransfer(part))) as Promise<Result>)
              // A part that fails in a worker is retried on this thread, where an error keeps its type.
              .catch(() => local(part))
              .then((result) => onResult(result, index));
            delegated.push(done);
            await done;
          }
        };

        const minPartCount = task.slowParts ? 2 : MIN_PARALLEL_PART_COUNT;
        const workers =
          count < minPartCount || (this.isBackground && this.platform.cores <= 2)
            ? []
            : this.acquireWorkers(
                Math.min(maxCopyCount, count - minPartCount + 1, this.platform.cores - (this.isBackground ? 2 : 1)),
              );
        // A browser starts a worker's helper only while that worker is idle, which it hardly is once it has begun.
        if (task.slowParts) await Promise.allSettled(workers.map(({ ready }) => ready));
        for (let slot = 0; slot < PARTS_IN_FLIGHT; slot++)
          for (const worker of workers) dispatchParts(worker).catch(() => {});
        try {
          while (nextPartIndex < count) {
            const index = nextPartIndex++;
            if (count >= minPartCount) await this.platform.yieldToEventLoop();
            onResult(await local(getPart(index)), index);
          }
          await Promise.all(delegated);
        } finally {
          nextPartIndex = count;
        }
      },
      close() {
        for (const worker of opened) worker.call((api) => api.close(session)).catch(() => {});
        opened.clear();
      },
    };
  }

  private acquireWorkers(requestedCount: number): PoolWorker[] {
    const count = Math.min(requestedCount, this.platform.cores - 1);
    this.workers = this.workers.filter((worker) => !worker.crashed);
    while (this.workers.length < count) this.workers.push(new PoolWorker(this.platform.spawn()));
    return this.workers.slice(0, count);
  }
}
