import { InputError } from '../../common/errors.ts';
import type { Dataset } from '../../data/series/series-set.ts';
import { listRecordingIds } from '../../data/spans/recording-spans.ts';
import { getExportItemColumns } from '../exports/columns.ts';

/** How to read a label file. Each absent field is detected. */
export interface LabelFileChoices {
  /** A header name, or a column number from 1. */
  idColumn?: string;
  /** A header name, or a column number from 1. */
  classColumn?: string;
  /** A workbook's sheet: a name, or a number from 1. */
  sheet?: string;
  encoding?: string;
}

export interface LabelReadOptions extends LabelFileChoices {
  /** The ids of the data. An id column of any name is found by its values matching these. */
  ids?: ReadonlySet<string>;
  /** The ids of the data's recordings. Each is an id too, and so is any `file:start-end` of it. */
  recordingIds?: ReadonlySet<string>;
  /** The names of the data's columns that `select` and `predict` copy to their output. */
  copiedColumns?: readonly string[];
  /** The data's encoding, used if `encoding` is absent and the file is not UTF-8. */
  fallbackEncoding?: string;
  /** Optional columns to parse. They are opt-in, so that a bad cell fails only a caller that uses it. */
  optionalColumns?: readonly ('confidence' | 'note')[];
}

/** The options by which the columns of a label file for `dataset` are recognised. */
export function describeLabeledData(dataset: Dataset): LabelReadOptions {
  return {
    ids: new Set(dataset.series.ids),
    recordingIds: new Set(listRecordingIds(dataset)),
    copiedColumns: getExportItemColumns(dataset.series).map(({ name }) => name),
  };
}

const FLAGS: Record<keyof LabelFileChoices, string> = {
  idColumn: '--labels-id-column',
  classColumn: '--labels-class-column',
  sheet: '--labels-sheet',
  encoding: '--labels-encoding',
};

export const SAVE_AS_HINT = 'Save the labels as CSV or xlsx, with the columns id,label.';

export interface LabelFileOptionChoice {
  readonly name: string;
  readonly value: string;
}

/** A label file can be read in several ways. Setting `option` to the value of one of the `answers` resolves it. */
export class AmbiguousLabelFileError extends InputError {
  readonly option: keyof LabelFileChoices;
  readonly answers: readonly LabelFileOptionChoice[];

  /** `message` has no final full stop, because the flag is appended to it. */
  constructor(message: string, option: keyof LabelFileChoices, answers: readonly LabelFileOptionChoice[]) {
    super(`${message} (${FLAGS[option]}).`);
    this.option = option;
    this.answers = answers;
  }
}
