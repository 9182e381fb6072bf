import { InputError } from '../common/errors.ts';
import type { Progress } from '../common/parallel.ts';
import { formatCount, formatCountWithNoun } from '../common/text-format.ts';
import { joinSeries } from '../data/series/join.ts';
import { type SeriesSet, type SeriesSummary, subsetSeries } from '../data/series/series-set.ts';
import { getSegmentationMode, type SegmentationOptions } from '../methods/segmentation/options.ts';
import { segmentRecordings } from '../methods/segmentation/segment-recordings.ts';
import { findIndices } from '../numerics/arrays.ts';
import { getRunningAudit } from './audit-state.ts';
import { Project, type ProjectHost } from './project.ts';
import type { ProjectContents, Signals } from './project-contents.ts';
import type { ProjectSettings } from './settings.ts';

/** Why the project cannot be segmented again, if it cannot. */
export function findResegmentationObstacle({ project, series }: Pick<ProjectContents, 'project' | 'series'>) {
  if (series.features) return 'A feature table has no time, so it cannot be cut.';
  return project.assignedTo === undefined ? undefined : 'A batch that was sent to an annotator cannot be cut again.';
}

/** The stored recordings, followed by the series that were imported whole. */
export function listRecordings({ series, recordings }: Signals): SeriesSet {
  if (!recordings) return series;
  const uncutItems = findIndices(series.ids.length, (item) => series.facts?.recording?.[item] === undefined);
  return uncutItems.length ? joinSeries([recordings, subsetSeries(series, uncutItems)]) : recordings;
}

/** A recording without annotations gave its own class to each of its items. It is kept even if no item remains. */
function addRecordingClasses(recordings: SeriesSet, { series, answerKey }: Signals): SeriesSet {
  if (!answerKey) return recordings;
  const classById = new Map(series.ids.map((id, item) => [series.facts?.recording?.[item] ?? id, answerKey[item]]));
  const uncutIds = new Set(series.ids);
  const { marks, groundTruth: knownClasses } = recordings.facts ?? {};
  const groundTruth = recordings.ids.map(
    (id, index) =>
      knownClasses?.[index] ?? (marks?.[index] && !uncutIds.has(id) ? undefined : (classById.get(id) ?? undefined)),
  );
  return { ...recordings, facts: { ...recordings.facts, groundTruth } };
}

/** Cuts the project's recordings with `options`. Without a cut, each recording is one item. */
export function segmentAgain(
  signals: Signals,
  options: SegmentationOptions,
  progress?: Progress,
): Signals & { notes: string[] } {
  const recordings = addRecordingClasses(listRecordings(signals), signals);
  const recordingClasses = recordings.facts?.groundTruth?.map((className) => className ?? null);
  const { classes, ...segmented } = segmentRecordings(
    { series: recordings, classes: recordingClasses },
    options,
    progress,
  );
  return { ...segmented, answerKey: classes?.some(Boolean) ? classes : undefined };
}

function formatSegmentationKey(options: SegmentationOptions): string {
  const { window = '', step = '', threshold = '' } = options;
  return [getSegmentationMode(options) ?? 'whole', window, step, threshold].join(' ').trim();
}

/**
 * The project with the items of `segmentAgain(signals, options)`. No label changes, as the log names spans. Running
 * audits end, because an audit belongs to the segmentation that it checked.
 */
export function applySegmentation(
  contents: ProjectContents,
  { series, recordings, answerKey, summary }: Signals & { summary: SeriesSummary },
  options: SegmentationOptions,
  { getTime, createId }: ProjectHost<ProjectSettings>,
): ProjectContents {
  const obstacle = findResegmentationObstacle(contents);
  if (obstacle) throw new InputError(obstacle);
  const previous = new Project(contents, { getTime, createId });
  const { tracks, track: currentTrack } = previous.state;
  for (const track of tracks) {
    previous.selectTrack(track.id);
    if (getRunningAudit(previous.state)) previous.endAudit();
  }
  const { log, batches, project } = previous.getContents();
  const readOptions: SegmentationOptions & { classUse?: string; labelColumn?: string } = project.readOptions ?? {};
  const at = getTime();
  const [from, to] = [readOptions, options].map(formatSegmentationKey);
  // Annotations that were imported as labels, or left out, must not come back as ground truth.
  const keepsGroundTruth =
    contents.answerKey || (readOptions.classUse !== 'labels' && readOptions.labelColumn !== 'none');
  const { cut, window, step, threshold } = options;
  const resegmented: ProjectContents = {
    series,
    recordings,
    answerKey: keepsGroundTruth ? answerKey : undefined,
    log: [...log, { kind: 'segment', from, to, at, by: project.reader }],
    batches,
    project: {
      ...project,
      changedAt: at,
      summary,
      hasAnswerKey: Boolean(keepsGroundTruth && answerKey),
      readOptions: { ...readOptions, cut, window, step, threshold },
      // These fields of the view state are item indices, or depend on them.
      place: { ...project.place, track: currentTrack.id, batch: 0, focus: undefined, similarTo: undefined },
    },
  };
  const { labeledCount } = new Project(resegmented, { getTime, createId }).state.labels;
  return { ...resegmented, project: { ...resegmented.project, labeledCount } };
}

/** Says what the labels of the current track give the items of `resegmented`. */
export function describeLabelTransfer(resegmented: ProjectContents, host: ProjectHost<ProjectSettings>): string {
  const { labels, itemIds } = new Project(resegmented, host).state;
  const counts = `${formatCount(labels.labeledCount)} of the ${formatCountWithNoun(itemIds.length, 'series', 'series')}`;
  return `With this cut, ${counts} ${labels.labeledCount === 1 ? 'has' : 'have'} a label. Every label is kept, and cutting as before brings them all back.`;
}
