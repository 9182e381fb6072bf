import { InputError } from '../../common/errors.ts';
import { SOURCES } from '../../data/label.ts';
import { getPredictionCells } from './columns.ts';
import type { ExportedPrediction } from './format.ts';

/** Labels and predictions; every label; or only the labels that a person gave to that very series. */
export const INCLUSIONS = ['all', 'labels', 'person'] as const;

export interface PredictionFilter {
  readonly include?: (typeof INCLUSIONS)[number];
  /** Predictions with a lower confidence are excluded. From 0 to 1. */
  readonly minConfidence?: number;
}

/**
 * Clears the class of each series that the filter excludes. The classes in use are sorted by name, so that their
 * indices are the same under any filter, and from any interface.
 */
export function filterPrediction(
  prediction: ExportedPrediction,
  { include = 'all', minConfidence = 0 }: PredictionFilter,
): ExportedPrediction {
  if (!INCLUSIONS.includes(include)) throw new InputError(`Include one of ${INCLUSIONS.join(', ')} (--include).`);
  if (!(minConfidence >= 0 && minConfidence <= 1))
    throw new InputError('The least confidence must be a number from 0 to 1 (--min-confidence).');
  const { classOf, source, confidence } = prediction;
  const used = new Set(classOf);
  const classes = prediction.classes.filter((_, classIndex) => used.has(classIndex)).sort();
  const sortedIndices = prediction.classes.map((name) => classes.indexOf(name));
  const isKept = (item: number) => {
    if (source[item]) return include !== 'person' || SOURCES[source[item]] === 'person';
    // Compares the rounded confidence, so that an exported file is filtered exactly as the predictions are.
    return include === 'all' && Number(getPredictionCells(prediction, item)[2]) >= minConfidence;
  };
  return {
    classes,
    classOf: classOf.map((classIndex, item) => (classIndex >= 0 && isKept(item) ? sortedIndices[classIndex] : -1)),
    source,
    confidence,
  };
}
