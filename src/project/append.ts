import type { SeriesSummary } from '../data/series/series-set.ts';
import { SpanIndex } from '../data/spans/span-index.ts';
import { getCurrentRound } from './batches.ts';
import { createImportedLabelChanges } from './labels/classes.ts';
import type { Project, ProjectHost, ProjectWrite } from './project.ts';
import type { ProjectInfo, Signals } from './project-contents.ts';
import type { ProjectSettings } from './settings.ts';
import { encodeEntry } from './stored-log.ts';

/** Series whose ids the project does not have yet, and what is known of their files. */
export type AddedSeries = Signals & Pick<ProjectInfo, 'files' | 'notes' | 'summary' | 'readOptions'>;

function joinSummaries(first: SeriesSummary, second: SeriesSummary): SeriesSummary {
  const joinRanges = (a: SeriesSummary['length'], b = a) => ({
    min: Math.min(a.min, b.min),
    max: Math.max(a.max, b.max),
  });
  return {
    ...first,
    items: first.items + second.items,
    missing: first.missing + second.missing,
    length: joinRanges(first.length, second.length),
    rate: first.rate ? joinRanges(first.rate, second.rate) : second.rate,
  };
}

/**
 * The writes that accompany `added` into the project, with `startingLabels` as one step on the current track.
 * Commit them together with the series, and open the project again.
 */
export function planAppend(
  project: Project,
  added: AddedSeries,
  startingLabels: readonly (string | null)[] | undefined,
  { getTime, createId }: ProjectHost<ProjectSettings>,
): ProjectWrite[] {
  const { project: info, labels, track } = project.state;
  const changes = createImportedLabelChanges(startingLabels ?? [], createId, labels.classes, {
    round: getCurrentRound(project.state),
  });
  const at = getTime();
  const entry = encodeEntry({ kind: 'step', changes, at, by: info.reader }, new SpanIndex(added.series));
  const position = project.getContents().log.length;
  const fields = {
    changedAt: at,
    files: [...info.files, ...added.files],
    notes: [...info.notes, ...added.notes],
    readOptions: added.readOptions,
    summary: joinSummaries(info.summary, added.summary),
    hasAnswerKey: info.hasAnswerKey || added.answerKey !== undefined,
    labeledCount: labels.labeledCount + (startingLabels?.filter(Boolean).length ?? 0),
  };
  const entryWrite = { kind: 'entry', position, entry: { ...entry, ...(track.id && { track: track.id }) } } as const;
  return [...(changes.length ? [entryWrite] : []), { kind: 'project', fields }];
}
