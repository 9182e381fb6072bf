import type { Progress } from '../../../common/parallel.ts';

let cancelled = false;

/** Starts a job. It stops at its first report after `cancel`, and only visible changes are sent, as each is a message. */
export function createJobProgress(report: Progress): Progress {
  let reported = 0;
  cancelled = false;
  return (fraction) => {
    if (cancelled) throw new Error('The job was cancelled.');
    if (fraction - reported < 0.01) return;
    reported = fraction;
    report(fraction);
  };
}

export function cancel(): void {
  cancelled = true;
}
