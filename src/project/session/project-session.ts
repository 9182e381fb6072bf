import { InputError } from '../../common/errors.ts';
import type { Executor, Progress } from '../../common/parallel.ts';
import type { Label } from '../../data/label.ts';
import { type Dataset, summarize } from '../../data/series/series-set.ts';
import type { SubjectOptions } from '../../data/series/subjects.ts';
import { resolveRowSpans } from '../../data/spans/span-rows.ts';
import { Engine } from '../../engine/engine.ts';
import type { TrainedModel } from '../../engine/inference/trained-model.ts';
import { type Export, type ExportOptions, exportOf } from '../../io/exports/export.ts';
import type { ExportedPrediction } from '../../io/exports/format.ts';
import type { LabelFileChoices } from '../../io/label-files/options.ts';
import type { SourceFile } from '../../io/source.ts';
import type { SegmentationOptions } from '../../methods/segmentation/options.ts';
import type { Batch } from '../../methods/selectors/batch.ts';
import { getCurrentRound, getSelectOptions } from '../batches.ts';
import { getWholeRecordings } from '../context-excerpts.ts';
import { getExportOutcome } from '../export-outcome.ts';
import { writeProjectFile } from '../file/project-file.ts';
import { resolveClassChoice } from '../labels/class-choice.ts';
import { createTrainingResult, getTrainOptions, needsTraining } from '../predictions.ts';
import { Project, type ProjectHost } from '../project.ts';
import type { ProjectContents } from '../project-contents.ts';
import { applySegmentation, findResegmentationObstacle, segmentAgain } from '../resegmentation.ts';
import type { ProjectSettings } from '../settings.ts';
import { importLabelSources } from './import-labels.ts';
import { getModelOptions, listNamedLabels } from './job-options.ts';
import { overrideSettings, type SettingOverrides } from './setting-overrides.ts';
import { reassignSubjects } from './stored-subjects.ts';

/** A project in memory with its engine, for the library and the command line. No method writes to its file. */
export class ProjectSession {
  project: Project;
  private currentEngine?: Engine;
  private readonly host: ProjectHost<ProjectSettings>;
  private readonly executor?: Executor;

  constructor(contents: ProjectContents, host: ProjectHost<ProjectSettings>, executor?: Executor) {
    this.project = new Project(contents, host);
    this.host = host;
    this.executor = executor;
  }

  get name(): string {
    return this.project.state.project.name;
  }

  /** The items, their ground truth if there is one, and the recordings that they were cut from. */
  get data(): Dataset {
    const { series, answerKey, recordings } = this.project.signals;
    return { series, classes: answerKey, recordings: getWholeRecordings(recordings) };
  }

  /** The engine of the current items. */
  get engine(): Engine {
    this.currentEngine ??= new Engine(this.project.signals.series, this.executor);
    return this.currentEngine;
  }

  get tracks(): string[] {
    return this.project.state.tracks.map(({ name }) => name);
  }

  /** The track that the other members refer to. */
  get track(): string {
    return this.project.state.track.name;
  }

  /** The class names, in the workbench's order. */
  get classes(): string[] {
    return this.project.state.labels.classes.map(({ name }) => name);
  }

  /** The items' labels, in the order of the items. */
  get labels(): Label[] {
    return listNamedLabels(this.project.state);
  }

  selectTrack(name: string): void {
    const track = this.project.state.tracks.find((candidate) => candidate.name === name);
    if (!track)
      throw new InputError(
        `The project has no track "${name}". Choose from ${this.tracks.map((other) => `"${other}"`).join(', ')} (--track).`,
      );
    this.project.selectTrack(track.id);
  }

  /** Changes the methods, their settings, the seed or the budget. */
  updateSettings(overrides: SettingOverrides): void {
    this.project.updateViewState(overrideSettings(this.project.state.place, overrides));
  }

  /** Cuts the recordings again and keeps every label. Without a cut, each recording is one item. Returns the notes. */
  segmentRecordings(options: SegmentationOptions, progress?: Progress): string[] {
    const contents = this.project.getContents();
    const obstacle = findResegmentationObstacle(contents);
    if (obstacle) throw new InputError(obstacle);
    const { notes, ...signals } = segmentAgain(contents, options, progress);
    const summary = summarize(signals.series);
    this.project = new Project(applySegmentation(contents, { ...signals, summary }, options, this.host), this.host);
    this.close();
    return notes;
  }

  /** Takes the subjects from one of the project's extra columns, or from its files' names. */
  assignSubjects(options: SubjectOptions): void {
    this.project = new Project(reassignSubjects(this.project.getContents(), options), this.host);
    this.close();
  }

  /** Gives an item, or any `file:start-end`, a person's label in place of any earlier one. A new class is created. */
  setLabel(id: string, className: string): void {
    const { spanIndex, labels } = this.project.state;
    const { classId, creation } = resolveClassChoice({ name: className }, labels.classes, this.host.createId);
    const key =
      this.engine.itemById.get(id) ??
      spanIndex.getOrCreateKey(resolveRowSpans(this.project.signals, [{ id, label: className }])[0]);
    const round = getCurrentRound(this.project.state);
    this.project.recordStep([...creation, { type: 'label', items: [key], classId, source: 'person', round }]);
  }

  /** Imports label files as the workbench does, replacing no label. Resolves to the report. */
  importLabels(files: readonly SourceFile[], choices: LabelFileChoices = {}): Promise<string[]> {
    return importLabelSources(this.project, files, choices);
  }

  /** Picks the next batch and adds it to the project. `round` is that of the labels that follow. */
  async selectBatch(progress?: Progress): Promise<Batch & { round: number }> {
    const batch = await this.engine.select(getSelectOptions(this.project.state), progress);
    this.project.addBatch(batch);
    return { ...batch, round: getCurrentRound(this.project.state) };
  }

  /** A class for every item: its label, its audit answer or the model's prediction. It trains only if it must. */
  async predictClasses(progress?: Progress): Promise<ExportedPrediction & { note?: string }> {
    const { project } = this;
    const { state } = project;
    if (needsTraining(state)) {
      const prediction = await this.engine.predict(getTrainOptions(state), progress);
      project.setTrainingResult(createTrainingResult(state, { prediction, rounds: [], profiles: [] }));
    }
    return getExportOutcome(project.state);
  }

  /** The model as plain data, for a `Classifier` or `writeModel`. */
  trainModel(progress?: Progress): Promise<TrainedModel> {
    return this.engine.train(getModelOptions(this.project.state), progress);
  }

  /** The workbench's export. It has predictions if `predictClasses` has run since the labels or settings changed. */
  createExport(options: ExportOptions = {}, progress?: Progress): Export {
    return exportOf(this.data, getExportOutcome(this.project.state), { name: this.name, ...options }, progress);
  }

  /** A project file with every change, which the workbench opens as a later state of the project. */
  createProjectFile(progress?: Progress): Promise<Blob> {
    return writeProjectFile(this.project.getContents(), progress);
  }

  /** Frees the engine's caches. The project can still be used afterwards. */
  close(): void {
    this.currentEngine?.close();
    this.currentEngine = undefined;
  }
}
