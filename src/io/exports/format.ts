import type { Prediction } from '../../data/label.ts';
import type { Dataset, SeriesSet } from '../../data/series/series-set.ts';

/** A `SeriesSet` without its samples. */
export type SeriesDescription = Omit<SeriesSet, 'values'>;

/** Each series' label or prediction. `classOf` is negative where it has neither. */
export type ExportedPrediction = Pick<Prediction, 'classes' | 'classOf' | 'source' | 'confidence'>;

export interface ExportJob extends Dataset {
  /** Sanitized for use in a file name. */
  readonly name: string;
  /** What the user left out has no class here. */
  readonly outcome: ExportedPrediction;
  /** The series that have a class, in input order. */
  readonly items: Int32Array;
  /** Takes a sentence on what the format changes or cannot hold. */
  note(text: string): void;
  /** Adds `fraction` to the progress. */
  advance(fraction: number): void;
}

export interface ExportFile {
  readonly path: string;
  /** Generated lazily, so that a large file is never held in memory. */
  parts(): Iterable<string | Uint8Array>;
}

export interface ExportFormat {
  readonly id: string;
  readonly name: string;
  readonly about: string;
  /** Whether it writes the original data too, and so needs its `classes` and `recordings`. */
  readonly joins?: boolean;
  /** Where the files are one archive's members however few they are, its extension. */
  readonly archive?: string;
  /** Why it does not apply to these series, in a few words. */
  obstacle?(series: SeriesDescription): string | undefined;
  /**
   * Lists the files without writing them. Throws an `InputError` if the job cannot be exported. It must read no sample of
   * a view, as the page calls it.
   */
  files(job: ExportJob): ExportFile[];
}

export const rejectFeatureTable = ({ features }: SeriesDescription) =>
  features ? 'not for a feature table' : undefined;

/** Yields `items`, and advances the job's progress by `1 / total` after each. */
export function* iterateWithProgress(job: ExportJob, items: Iterable<number> = job.items, total = job.items.length) {
  for (const item of items) {
    yield item;
    job.advance(1 / total);
  }
}
