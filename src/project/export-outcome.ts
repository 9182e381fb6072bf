import { type Prediction, SOURCES } from '../data/label.ts';
import { getAuditAnswers } from './audit-state.ts';
import { getFreshResult, resolveResultClasses } from './predictions.ts';
import type { ProjectState } from './project-state.ts';

type ExportedPrediction = Omit<Prediction, 'basis'>;

function getLabelsAndPredictions(state: ProjectState): ExportedPrediction {
  const { classes, classOf, source } = state.labels;
  const result = getFreshResult(state);
  if (result) return { ...result.prediction, classes: resolveResultClasses(result, classes).map(({ name }) => name) };
  return {
    classes: classes.map(({ name }) => name),
    classOf,
    source,
    confidence: new Float64Array(classOf.length).fill(1),
  };
}

/** The labels by class name, with the predictions if they are fresh. An audit answer overrides a prediction. */
export function getExportOutcome(state: ProjectState): ExportedPrediction {
  const outcome = getLabelsAndPredictions(state);
  const auditAnswers = getAuditAnswers(state);
  if (auditAnswers.size === 0) return outcome;
  const classes = [...outcome.classes];
  const [classOf, source, confidence] = [outcome.classOf.slice(), outcome.source.slice(), outcome.confidence.slice()];
  for (const [item, classIndex] of auditAnswers) {
    if (item >= classOf.length) continue;
    const { name } = state.labels.classes[classIndex];
    classOf[item] = classes.includes(name) ? classes.indexOf(name) : classes.push(name) - 1;
    source[item] = SOURCES.indexOf('person');
    confidence[item] = 1;
  }
  return { ...outcome, classes, classOf, source, confidence };
}
