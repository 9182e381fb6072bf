import { create } from 'zustand';
import { stripFlagHints } from '../../../common/text-format.ts';
import type { LabelFileChoices } from '../../../io/label-files/options.ts';
import { callEngine } from '../../../platform/browser/workers/bridge.ts';
import type { ChosenFile } from '../../../platform/browser/workers/reading.ts';
import type { IdScopeQuestion } from '../../../project/labels/label-import.ts';
import { getLabelReadOptions } from '../../../project/session/job-options.ts';
import { updateGalleryView } from '../../state/focus.ts';
import { runJob } from '../../state/job.ts';
import { showError, showNotice } from '../../state/notice.ts';
import { showScreen } from '../../state/route.ts';
import { getOpenProject, getSignals, useSession } from '../../state/session.ts';

type Choices = LabelFileChoices & { idScope?: string };

interface PendingQuestion extends IdScopeQuestion {
  /** Restarts the import with the value of one of the answers. */
  submitAnswer(value: string): void;
}

export const useLabelImport = create<{ question?: PendingQuestion }>(() => ({}));

export function closeLabelQuestion(): void {
  useLabelImport.setState({ question: undefined });
}

function showDisagreements(): void {
  updateGalleryView({ settling: true });
  showScreen('readers');
}

/** Imports all of the files as one step to undo, or none of them. `choices` holds the answers so far, by file index. */
export async function importLabels(
  chosenFiles: readonly ChosenFile[],
  choices: Record<number, Choices> = {},
): Promise<void> {
  closeLabelQuestion();
  if (chosenFiles.length === 0) return;
  function askQuestion(question: IdScopeQuestion, option: keyof Choices): void {
    const { fileIndex } = question;
    const submitAnswer = (value: string) =>
      importLabels(chosenFiles, { ...choices, [fileIndex]: { ...choices[fileIndex], [option]: value } });
    useLabelImport.setState({ question: { ...question, submitAnswer } });
  }
  await runJob('Reading the labels', async (call) => {
    const options = getLabelReadOptions(useSession.getState().project, getSignals());
    const parsed = await callEngine(call, (api) => api.parseLabelFiles(chosenFiles, options, choices));
    call.signal.throwIfAborted();
    if (parsed.question) return askQuestion(parsed.question, parsed.question.option);

    const files = parsed.files.map((file, index) => ({ ...file, idScope: choices[index]?.idScope }));
    const plan = getOpenProject().importLabelFiles(files);
    if ('question' in plan) return askQuestion(plan.question, 'idScope');
    const text = stripFlagHints(plan.report.join('\n'));
    if (plan.conflictCount > 0) showNotice(text, { name: 'Settle the disagreements', run: showDisagreements });
    else (plan.isComplete ? showNotice : showError)(text);
  });
}
