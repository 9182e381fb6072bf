import { clearModel } from '../features/apply/inference.ts';
import { usePreview } from '../features/select/explaining.ts';
import { closeGroup } from '../state/grouping.ts';
import { closePanel } from '../state/panels.ts';
import { useReview } from '../state/review-lists.ts';
import { clearPreparedRound } from '../state/rounds.ts';
import { useRoute } from '../state/route.ts';

/**
 * Resets all module-level state that is derived from the open project. Call it when the project closes, which an append
 * also does. A screen's own cleanup is not sufficient, because a job can finish after its screen has unmounted.
 */
export function clearProjectCaches(): void {
  clearPreparedRound();
  closeGroup();
  closePanel();
  usePreview.setState({ current: false }, true);
  useReview.setState({}, true);
  // On the model page, the store holds a model file that was just opened.
  if (useRoute.getState().page !== 'model') clearModel();
}
