/** Reports the completed fraction of a job, from 0 to 1. */
export type Progress = (fraction: number) => void;

export const ignoreProgress: Progress = () => {};

/** Maps a subtask's progress (0 to 1) onto the range `from` to `to` of the parent's `progress`. */
export function scaleProgress(progress: Progress, from: number, to: number): Progress {
  return (fraction) => progress(from + fraction * (to - from));
}

export type Runner<Part, Result> = (part: Part) => Result | Promise<Result>;

/** Work that splits into parts. Inputs, parts and results are plain data, as they are copied between threads. */
export interface Task<Input, Part, Result> {
  readonly id: string;
  /** Set where one part may take longer than starting a thread does. */
  readonly slowParts?: boolean;
  /** Called once on each participating thread. */
  start(input: Input): Runner<Part, Result>;
}

export interface Session<Part, Result> {
  /** Creates and runs parts 0 to `count - 1`, and passes each result to `onResult`, in any order. */
  run(
    count: number,
    createPart: (index: number) => Part,
    onResult: (result: Result, index: number) => void,
  ): Promise<void>;
  /** Frees the other threads' copies of the input. */
  close(): void;
}

export interface Executor {
  /** `inputBytes` bounds how many copies are made. `local` is this thread's runner, where the caller already has one. */
  open<Input, Part, Result>(
    task: Task<Input, Part, Result>,
    input: Input,
    options: { inputBytes: number; local?: Runner<Part, Result> },
  ): Session<Part, Result>;
}

export const currentThreadExecutor: Executor = {
  open(task, input, { local = task.start(input) }) {
    return {
      async run(count, createPart, onResult) {
        for (let index = 0; index < count; index++) onResult(await local(createPart(index)), index);
      },
      close() {},
    };
  },
};
