import type { SpanIndex } from '../data/spans/span-index.ts';
import type { LabelState } from './labels/label-state.ts';
import type { Entry, History } from './labels/log.ts';
import type { ProjectInfo, SavedBatch, TrainingResult } from './project-contents.ts';
import type { ProjectSettings } from './settings.ts';
import type { Track } from './tracks.ts';

/** An immutable snapshot of an open project, without its samples. Queries are pure functions of it. */
export interface ProjectState<ViewState extends ProjectSettings = ProjectSettings> {
  readonly project: ProjectInfo;
  readonly itemIds: readonly string[];
  readonly spanIndex: SpanIndex;
  readonly tracks: readonly Track[];
  /** The track that the log, labels, batches and result are of. */
  readonly track: Track;
  /** The settings, and any view state that the interface stores with them. */
  readonly place: ViewState;
  readonly log: readonly Entry[];
  readonly history: History;
  readonly labels: LabelState;
  readonly batches: readonly SavedBatch[];
  /** The latest training, which may be stale. */
  readonly result?: TrainingResult;
}
