import { useEffect } from 'react';
import { stripFlagHints } from '../../../common/text-format.ts';
import { Button } from '../../components/controls.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { closeLabelQuestion, useLabelImport } from './label-import.ts';

/** Asks how to read an ambiguous label file. Closing it cancels the import. */
export function LabelQuestionDialog() {
  const { question } = useLabelImport();
  // Close the question on mount and unmount, so that it cannot be answered in another project.
  useEffect(() => {
    closeLabelQuestion();
    return closeLabelQuestion;
  }, []);
  if (!question) return null;
  return (
    <Dialog title="Import labels" onClose={closeLabelQuestion}>
      <p>{stripFlagHints(question.message)}</p>
      {question.answers.map(({ name, value }) => (
        <Button key={value} title={name} onClick={() => question.submitAnswer(value)}>
          <span className="clipped">{name}</span>
        </Button>
      ))}
    </Dialog>
  );
}
