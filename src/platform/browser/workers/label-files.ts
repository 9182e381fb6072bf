import type { LabelFile } from '../../../data/label-file.ts';
import { parseLabelFile, unpackLabelFiles } from '../../../io/label-files/labels.ts';
import {
  AmbiguousLabelFileError,
  type LabelFileChoices,
  type LabelReadOptions,
} from '../../../io/label-files/options.ts';
import { type ChosenFile, createBlobSource } from './reading.ts';

/** A `AmbiguousLabelFileError` as plain data, because an error loses its fields between threads. */
export type FileQuestion = Pick<AmbiguousLabelFileError, 'message' | 'option' | 'answers'> & {
  readonly fileIndex: number;
};

export const labelFileApi = {
  /** `choices` and `fileIndex` refer to the files after unpacking. Stops at the first ambiguous file. */
  async parseLabelFiles(
    chosenFiles: readonly ChosenFile[],
    options: LabelReadOptions,
    choices: Readonly<Record<number, LabelFileChoices>>,
  ): Promise<{ files: LabelFile[]; question?: FileQuestion }> {
    const files: LabelFile[] = [];
    for (const [fileIndex, file] of (await unpackLabelFiles(chosenFiles.map(createBlobSource))).entries()) {
      try {
        files.push(await parseLabelFile(file, { ...options, ...choices[fileIndex], optionalColumns: ['note'] }));
      } catch (error) {
        if (!(error instanceof AmbiguousLabelFileError)) throw error;
        return { files, question: { fileIndex, message: error.message, option: error.option, answers: error.answers } };
      }
    }
    return { files };
  },
};
