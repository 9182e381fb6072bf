import { formatCountWithNoun, formatTruncatedList } from '../common/text-format.ts';
import type { ClassSource } from './label.ts';

/** What a label file says about one series. */
export interface LabelFileRow {
  id: string;
  /** For a span, the sample that it was cut around. */
  anchor?: number;
  /** Empty in a row that has only an unsure mark or a note. */
  label: string;
  /** `model` marks a prediction, which is never used as a label. */
  source?: ClassSource;
  round?: number;
  confidence?: number;
  unsure?: boolean;
  note?: string;
}

export interface LabelFile {
  readonly name: string;
  /** Each id occurs once. */
  readonly rows: readonly LabelFileRow[];
  /** What the reader assumed or skipped. */
  readonly notes: readonly string[];
}

export const hasLabel = ({ label, source }: LabelFileRow) => label !== '' && source !== 'model';
export const hasPrediction = ({ label, source }: LabelFileRow) => label !== '' && source === 'model';

/** The first few values, ending a sentence. */
export function formatExamples<Value>(
  values: readonly Value[],
  format = (value: Value) => JSON.stringify(value),
): string {
  return `${formatTruncatedList(values.map(format))}.`;
}

/**
 * Counts the skipped predictions, and lists those that may have been corrected by hand: their class is not in
 * `classNames`, or differs from `getPredictedClass(id)`, which is undefined where there is no current prediction.
 */
export function describeSkippedPredictions(
  predictions: readonly LabelFileRow[],
  classNames: readonly string[],
  getPredictedClass: (id: string) => string | undefined,
): { messages: string[]; differingCount: number } {
  if (predictions.length === 0) return { messages: [], differingCount: 0 };
  const knownClasses = new Set(classNames);
  const differing = [
    ...predictions.filter(({ label }) => !knownClasses.has(label)),
    ...predictions.filter(({ id, label }) => knownClasses.has(label) && (getPredictedClass(id) ?? label) !== label),
  ];
  const formatRow = ({ id, label }: LabelFileRow) => `${JSON.stringify(id)} has ${JSON.stringify(label)}`;
  const messages = [
    `Skipped ${formatCountWithNoun(predictions.length, 'row')} whose source is "model", because a prediction is not a label. ` +
      'To make a corrected row count, change its source to "person".',
  ];
  if (differing.length > 0)
    messages.push(
      `${formatCountWithNoun(differing.length, 'skipped row differs', 'skipped rows differ')} from the model's prediction, ` +
        `and may have been corrected: ${formatExamples(differing, formatRow)}`,
    );
  return { messages, differingCount: differing.length };
}

/** Equal for spellings of one class: composed and decomposed accents, any kind of space, and `1` and `1.0`. */
export function getClassKey(name: string): string {
  return name
    .normalize()
    .replace(/(?<=\S)\p{Zs}+(?=\S)/gu, ' ')
    .replace(/^(-?\d+)(\.0+|,00?)$/, '$1');
}
