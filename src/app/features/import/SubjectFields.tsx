import type { SubjectOptions } from '../../../data/series/subjects.ts';
import { DeferredTextField } from './DeferredTextField.tsx';
import { changeOptions } from './importing.ts';

/** The two ways to name each recording's subject. Filling in one clears the other. */
export function SubjectFields({ options }: { options: SubjectOptions }) {
  return (
    <>
      <DeferredTextField
        label="Subject column"
        placeholder="None: each recording is its own"
        value={options.subjectColumn}
        onCommit={(subjectColumn) => changeOptions({ subjectColumn, subjectPattern: undefined })}
      />
      <DeferredTextField
        label="Subject pattern in the path"
        placeholder="Such as user(\d+)"
        value={options.subjectPattern}
        onCommit={(subjectPattern) => changeOptions({ subjectPattern, subjectColumn: undefined })}
      />
    </>
  );
}
