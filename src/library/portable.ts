// The package's entry in a browser or bundler. Everything here runs on the calling thread.

export type { TrainedModel } from '../core/applying/trained-model.ts';
export { distances } from '../core/distances/index.ts';
export { InputError } from '../core/errors.ts';
export type { ClassProfile } from '../core/evaluation/class-profile.ts';
export { compare, curveOf, labelsNeeded, type Results } from '../core/lab/analysis.ts';
export type { LabData } from '../core/lab/data.ts';
export type { Design, Setup } from '../core/lab/setup.ts';
export { models } from '../core/models/index.ts';
export type { Progress } from '../core/parallel.ts';
export type { Pipeline } from '../core/pipeline.ts';
export type { Label, Prediction } from '../core/project/label.ts';
export { representations } from '../core/representations/index.ts';
export type { Batch } from '../core/selectors/batch.ts';
export { selectors } from '../core/selectors/index.ts';
export { seriesFromRows } from '../core/series/from-rows.ts';
export { channelsOf, type Dataset, type SeriesSet, summarize } from '../core/series/series-set.ts';
export { type Answers, type Applied, answerColumns, answerRows, Classifier } from '../engine/applying.ts';
export { Engine, type Explanation, type PredictOptions, type SelectOptions } from '../engine/engine.ts';
export { mapOf, similarTo, suspectsOf } from '../engine/inspection.ts';
export { planExperiment, simulate } from '../engine/lab.ts';
export { type ResultRow, resultColumns, resultRows } from '../engine/results.ts';
export { readLabels } from '../formats/labels.ts';
export { readModel, writeModel } from '../formats/model-file.ts';
export { type ReadResult, readSeries } from '../formats/read.ts';
export type { ReadOptions } from '../formats/read-options.ts';
export type { SourceFile } from '../formats/source.ts';
