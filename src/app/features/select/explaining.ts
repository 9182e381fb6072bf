import { create } from 'zustand';
import { getErrorMessage } from '../../../common/errors.ts';
import type { Explanation } from '../../../engine/engine.ts';
import { getSelectOptions } from '../../../project/batches.ts';
import { isBusy, runJob } from '../../state/job.ts';
import { callOnPool, useSession } from '../../state/session.ts';

/** Explanations that are estimated to take longer run only on request. */
const MAX_AUTO_EXPLAIN_SECONDS = 2;

interface Preview {
  /** Why the batch cannot be picked as the form stands. */
  readonly refusal?: string;
  readonly seconds?: { readonly select: number; readonly explain: number };
  readonly explanation?: Explanation;
  /** Whether the above are for the form as it stands. */
  readonly current: boolean;
}

export const usePreview = create<Preview>(() => ({ current: false }));

/** Estimates and explains the batch that the form describes. Any job that the user starts preempts it. */
export async function previewBatch({ asked = false } = {}): Promise<void> {
  if (!asked && isBusy()) return;
  const options = getSelectOptions(useSession.getState());
  const preview = await runJob(
    'Working out the coverage',
    (call) =>
      callOnPool(call, async (api, progress): Promise<Preview> => {
        const seconds = await api.forecast(options);
        if (!asked && seconds.explain >= MAX_AUTO_EXPLAIN_SECONDS) return { seconds, current: true };
        if (!asked) await api.prepare(options);
        call.signal.throwIfAborted();
        return { seconds, explanation: await api.explain(options, progress), current: true };
      }).catch((error): Preview => ({ refusal: getErrorMessage(error), current: true })),
    { quiet: !asked, supersedeKey: 'batch-preview' },
  );
  if (preview) usePreview.setState(preview, true);
}
