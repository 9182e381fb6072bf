import { InputError } from '../common/errors.ts';
import { formatCountWithNoun, formatPercent } from '../common/text-format.ts';
import { SOURCES } from '../data/label.ts';
import { haveSameSamples } from '../data/series/duplicates.ts';
import { getSeriesLength, type SeriesSet, subsetSeries, summarize } from '../data/series/series-set.ts';
import { loadSeriesSamples, viewRanges } from '../data/series/series-views.ts';
import { getItemSpan } from '../data/spans/span.ts';
import { SpanIndex } from '../data/spans/span-index.ts';
import { getRangeUnit, measureColumns } from '../methods/representations/columns.ts';
import { computeSum, createIndexRange, findIndices } from '../numerics/arrays.ts';
import { reserveUniqueName } from './addition.ts';
import { extractExcerpts, findContextRanges, getContextFactor } from './context-excerpts.ts';
import { isLogPrefix } from './labels/annotators.ts';
import { findFirstFreeSlot, getSlotColor, isPlaceholder, MAX_CLASS_COUNT } from './labels/classes.ts';
import { computeLabelState, type LabelState } from './labels/label-state.ts';
import { type Change, type History, type LabelClass, replayLog } from './labels/log.ts';
import type { ProjectContents, ProjectInfo, Signals } from './project-contents.ts';
import { decodeLog } from './stored-log.ts';

function removeAnnotations({
  facts: { marks: _marks, groundTruth: _groundTruth, ...facts } = {},
  ...rest
}: SeriesSet): SeriesSet {
  return { ...rest, facts };
}

interface AssignmentRequest {
  readonly items: readonly number[];
  /** The annotator's name. */
  readonly reader: string;
  readonly id: string;
  readonly at: number;
  /** The id of the track that the classes are from. */
  readonly track?: string;
}

/** Creates an annotator's project: `items`, their context and the classes. No labels, notes or ground truth. */
export async function createAssignmentContents(
  { id: sentFrom, name, synthetic }: ProjectInfo,
  signals: Signals,
  classes: readonly LabelClass[],
  { items, reader, id, at, track }: AssignmentRequest,
): Promise<ProjectContents> {
  // The samples are copied, as views would take the whole recordings along.
  const { features } = signals.series;
  const series = {
    ...removeAnnotations(await loadSeriesSamples(subsetSeries(signals.series, Int32Array.from(items)))),
    features: features && {
      ...features,
      scales: measureColumns(signals.series, getRangeUnit).map(({ origin, factor }) => ({ origin, factor })),
    },
  };
  const { recordings } = signals;
  const contextRanges = recordings ? findContextRanges(signals.series, items, recordings) : [];
  const changes = classes.map(
    ({ id, name, color, slot, hint }): Change => ({ type: 'create-class', class: { id, name, color, slot, hint } }),
  );
  return {
    project: {
      id,
      name: `${name}, for ${reader}`,
      createdAt: at,
      changedAt: at,
      reader: id,
      files: [],
      synthetic,
      hasAnswerKey: false,
      notes: [],
      summary: summarize(series),
      labeledCount: 0,
      place: { screen: 'label', batch: 1 },
      assignedTo: reader,
      sentFrom,
      ...(track && { sentFromTrack: track }),
    },
    series,
    recordings:
      recordings && contextRanges.length
        ? await loadSeriesSamples(extractExcerpts(recordings, contextRanges))
        : undefined,
    log: [{ kind: 'start', changes, at, by: id }],
    batches: [
      { number: 1, items: [...createIndexRange(items.length)], standsFor: items.map(() => 1), pipeline: {}, seed: 0 },
    ],
  };
}

/** Tells the sender what `createAssignmentContents` puts in the file. */
export function describeAssignment({ series, recordings }: Signals, items: readonly number[]): string {
  const ranges = recordings ? findContextRanges(series, items, recordings) : [];
  const sentFraction = computeSum(ranges.map(({ start, end }) => end - start)) / (recordings?.offsets.at(-1) ?? 1);
  const contextFactor = getContextFactor(series);
  const extraNames = series.extras?.map(({ name }) => name) ?? [];
  return [
    `The file holds the values of ${formatCountWithNoun(items.length, 'series', 'series')}, their ids${series.facts?.time ? ' and times' : ''}, and the names of the project and its classes.`,
    ranges.length > 0 &&
      `Around each it holds ${contextFactor > 1 ? `${contextFactor} times ` : ''}its own length of the recording on either side, which makes ${formatPercent(sentFraction)} of the recordings in all.`,
    extraNames.length > 0 && `It holds your ${extraNames.length > 1 ? 'columns' : 'column'} ${extraNames.join(', ')}.`,
    'It holds no other series, and no label, note, guess or answer key.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Whether `span` has the same samples in the project as in the returned series. */
async function hasSameSamples(
  { series, recordings }: Signals,
  spanIndex: SpanIndex,
  returned: SeriesSet,
  returnedItem: number,
) {
  const span = getItemSpan(returned, returnedItem);
  const item = spanIndex.findItem({ ...span, anchor: undefined });
  const recordingIndex = item === undefined && recordings ? recordings.ids.indexOf(span.recording) : -1;
  const start = returned.facts?.start?.[returnedItem] ?? 0;
  const range = { item: recordingIndex, start, end: start + getSeriesLength(returned, returnedItem) };
  const localSeries =
    item !== undefined
      ? subsetSeries(series, Int32Array.of(item))
      : recordings &&
        recordingIndex >= 0 && {
          ids: [span.recording],
          channels: recordings.channels,
          ...viewRanges(recordings, [range]),
        };
  if (!localSeries) return false;
  const sets = [localSeries, subsetSeries(returned, Int32Array.of(returnedItem))];
  const [localSamples, returnedSamples] = await Promise.all(sets.map(loadSeriesSamples));
  return haveSameSamples(localSamples, 0, returnedSamples, 0);
}

/** Throws unless `returned` is an annotator's project whose series are all in this one, under any segmentation. */
export async function checkSubmission(
  signals: Signals,
  spanIndex: SpanIndex,
  returned: ProjectContents,
): Promise<void> {
  if (returned.project.assignedTo === undefined)
    throw new InputError(
      'This is a whole project, not a batch that was sent to a colleague. Open it from the start page.',
    );
  const matches: boolean[] = [];
  for (const item of returned.series.ids.keys())
    matches.push(await hasSameSamples(signals, spanIndex, returned.series, item));
  const unknownCount = matches.filter((isMatch) => !isMatch).length;
  if (unknownCount)
    throw new InputError(
      `This batch is from another project: ${formatCountWithNoun(unknownCount, 'of its series is', 'of its series are')} not in this one.`,
    );
}

interface MergeTarget {
  readonly spanIndex: SpanIndex;
  readonly history: History;
  readonly labels: LabelState;
  readonly round: number;
}

/** Converts an annotator's labels to changes. Returns none if this submission, or a later one, is already merged. */
export function planMerge({ spanIndex, history, labels, round }: MergeTarget, returned: ProjectContents): Change[] {
  const { assignedTo: name = '' } = returned.project;
  const returnedIndex = new SpanIndex(returned.series);
  const annotatorLabels = computeLabelState(
    replayLog(decodeLog(returned.log, undefined, returnedIndex)),
    returnedIndex,
  );
  const labeled = findIndices(annotatorLabels.source.length, (item) => annotatorLabels.source[item]);
  const logTimestamps = returned.log.map(({ at }) => at);
  if (labels.readers.trails.some((merged) => isLogPrefix(logTimestamps, merged))) return [];
  if (labeled.length + annotatorLabels.notes.size === 0)
    throw new InputError(`${name} has not labeled any series in this file yet.`);

  const findItem = (returnedItem: number) => spanIndex.getOrCreateKey(returnedIndex.getSpan(returnedItem));
  const items = Array.from(labeled, findItem);
  const notes = Array.from(annotatorLabels.notes, ([returnedItem, text]) => [findItem(returnedItem), text] as const);

  const classes: LabelClass[] = [...labels.classes];
  const changes: Change[] = [];
  const previousMatches = new Map(
    history.done.flat().flatMap((change) => (change.type === 'reading' ? change.matches : [])),
  );
  /** Matches by id (sent or previously matched, following merges), then by name, and otherwise creates a class. */
  function resolveClassId(annotatorClass: LabelClass): string {
    const knownId = previousMatches.get(annotatorClass.id) ?? annotatorClass.id;
    const byId = labels.classes[labels.classIndexById.get(knownId) ?? -1];
    const byName = classes.find((other) => other.name === annotatorClass.name);
    // A placeholder name does not identify a class.
    const existingClass = byId ?? (isPlaceholder(annotatorClass.name) ? undefined : byName);
    if (existingClass) return existingClass.id;
    if (classes.length >= MAX_CLASS_COUNT) throw new InputError(`That makes more than ${MAX_CLASS_COUNT} classes.`);
    const slot = findFirstFreeSlot(classes);
    const preferredName = isPlaceholder(annotatorClass.name)
      ? `${annotatorClass.name} of ${name}`
      : annotatorClass.name;
    const created = {
      id: annotatorClass.id,
      name: reserveUniqueName(preferredName, new Set(classes.map((other) => other.name))),
      color: getSlotColor(slot),
      slot,
    };
    classes.push(created);
    changes.push({ type: 'create-class', class: created });
    return created.id;
  }
  const matches = new Map(
    annotatorLabels.classes
      .filter(({ count }) => count)
      .map((annotatorClass) => [annotatorClass.id, resolveClassId(annotatorClass)]),
  );
  const classIds = Array.from(
    labeled,
    (returnedItem) => matches.get(annotatorLabels.classes[annotatorLabels.classOf[returnedItem]].id) as string,
  );
  const grouped = items.filter((_, index) => SOURCES[annotatorLabels.source[labeled[index]]] !== 'person');
  return [
    ...changes,
    {
      type: 'reading',
      name,
      trail: logTimestamps,
      items,
      classIds,
      grouped,
      matches: [...matches],
      round,
      notes,
      keepsDecisions: true,
    },
  ];
}
