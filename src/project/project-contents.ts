import type { Prediction } from '../data/label.ts';
import type { SeriesSet, SeriesSummary } from '../data/series/series-set.ts';
import type { ClassProfile } from '../methods/evaluation/class-profile.ts';
import type { RoundSummary } from '../methods/evaluation/rounds.ts';
import type { Pipeline } from '../methods/pipeline/pipeline.ts';
import type { Batch } from '../methods/selectors/batch.ts';
import type { LabelClass } from './labels/log.ts';
import type { StoredBatch, StoredEntry } from './stored-log.ts';

/** The metadata that the project list needs, without samples or log. */
export interface ProjectInfo {
  readonly id: string;
  readonly name: string;
  readonly createdAt: number;
  /** The time of the last change to the log, batches, series, name or settings. */
  readonly changedAt: number;
  /** The annotator id of this browser's log entries. */
  readonly reader: string;
  /** The files that it was read from, or none for a demo. */
  readonly files: readonly string[];
  readonly synthetic: boolean;
  readonly hasAnswerKey: boolean;
  /** What the reader assumed or left out. */
  readonly notes: readonly string[];
  /** The choices that its files were read with, as a start for the next ones. */
  readonly readOptions?: object;
  readonly summary: SeriesSummary;
  readonly labeledCount: number;
  /** The view state and settings. The interface gives every field a default. */
  readonly place: object;
  /** For an assignment: the annotator's name, and the id of the source project. */
  readonly assignedTo?: string;
  readonly sentFrom?: string;
  /** The id of the track that it was sent from, unless that was the first. */
  readonly sentFromTrack?: string;
  /** This and `deletedAt` are about this browser's copy, so they are in no file. */
  readonly backedUp?: BackupMark;
  /** As `backedUp`, for a file without the samples. */
  readonly labelsBackedUp?: BackupMark;
  /** A deleted project is kept until the user erases it. */
  readonly deletedAt?: number;
}

/** The time of the last backup, and the project's version at that time. */
export interface BackupMark {
  readonly at: number;
  readonly changedAt: number;
  readonly entries: number;
  readonly batches: number;
}

export interface SavedBatch extends Batch {
  /** From 1. */
  readonly number: number;
  readonly pipeline: Pipeline;
  readonly seed: number;
  /** Stored where imported labels have put the round ahead of `number`. */
  readonly round?: number;
  /** How many picks are missing from `items`, as they belong to another segmentation. It is never stored. */
  readonly absentCount?: number;
}

export interface TrainingResult {
  /** The id of its track, unless that is the first. */
  readonly track?: string;
  readonly pipeline: Pipeline;
  readonly seed: number;
  /** Its classes are class ids. */
  readonly prediction: Prediction;
  /** The prediction's classes at training time, since some may have been deleted. */
  readonly classes: readonly LabelClass[];
  readonly rounds: readonly RoundSummary[];
  readonly profiles: readonly ClassProfile[];
}

export interface Signals {
  readonly series: SeriesSet;
  /** The ground truth, which is used only for scoring. */
  readonly answerKey?: readonly (string | null)[];
  /** What the series were cut from. */
  readonly recordings?: SeriesSet;
}

/** The user data: everything that cannot be recomputed. */
export interface ProjectContents extends Signals {
  readonly project: ProjectInfo;
  readonly log: readonly StoredEntry[];
  readonly batches: readonly StoredBatch[];
}
