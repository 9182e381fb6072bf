import { seriesFromRows } from '../../src/data/series/from-rows.ts';
import { summarize } from '../../src/data/series/series-set.ts';
import { SpanIndex } from '../../src/data/spans/span-index.ts';
import { Engine } from '../../src/engine/engine.ts';
import { createTrainingResult, getTrainOptions } from '../../src/project/predictions.ts';
import { Project } from '../../src/project/project.ts';
import { applySegmentation, segmentAgain } from '../../src/project/resegmentation.ts';

let counter = 0;

/** A clock and ids that are deterministic, and unique across projects. */
export const testHost = { getTime: () => ++counter, createId: () => `id${++counter}` };

export const createSpanIndex = (itemCount, ids?) => new SpanIndex(seriesFromRows(Array(itemCount).fill([0, 1]), ids));

export const openTestProject = (contents, host = {}) => new Project(contents, { ...testHost, ...host });

export function createTestContents(signals, startChanges = []) {
  const [id, time] = [testHost.createId(), testHost.getTime()];
  const project = {
    id,
    name: 'Test',
    createdAt: time,
    changedAt: time,
    reader: id,
    files: [],
    synthetic: true,
    hasAnswerKey: false,
    notes: [],
    summary: summarize(signals.series),
    labeledCount: 0,
    place: { comparison: { representation: 'raw' }, training: { model: '1nn' } },
  };
  return { ...signals, project, log: [{ kind: 'start', changes: startChanges, at: time, by: id }], batches: [] };
}

export async function trainTestProject(project) {
  const { state } = project;
  const prediction = await new Engine(project.signals.series).predict(getTrainOptions(state));
  project.setTrainingResult(createTrainingResult(state, { prediction, rounds: [], profiles: [] }));
}

/** One character for each item: its class name, `?` for unsure, or `.` for undecided. */
export const formatDecisions = ({ state: { labels } }) =>
  Array.from(labels.classOf, (classIndex) => labels.classes[classIndex]?.name ?? '.?'[-1 - classIndex]).join('');

/** The inverse of `formatDecisions`, with one step for each item. */
export function applyDecisions(project, text) {
  for (const [item, name] of [...text].entries())
    if (name !== '.') project.decideItems([item], name === '?' ? 'unsure' : { name });
  return project;
}

/** Returns a new project, and leaves `project` as it is. */
export function resegmentTestProject(project, options) {
  const contents = project.getContents();
  const segmented = segmentAgain(contents, options);
  return openTestProject(
    applySegmentation(contents, { ...segmented, summary: summarize(segmented.series) }, options, testHost),
  );
}

/** A new project of what `readSeries` returned for `readOptions`. */
export function createImportedContents({ series, classes, recordings, files = [] }, readOptions = {}) {
  const contents = createTestContents({ series, recordings, answerKey: classes });
  return { ...contents, project: { ...contents.project, files, readOptions, hasAnswerKey: classes !== undefined } };
}
