import { InputError } from '../common/errors.ts';
import { UNLABELED } from '../data/label.ts';
import { getRecordingLengths } from '../data/spans/recording-spans.ts';
import { SpanIndex } from '../data/spans/span-index.ts';
import type { Batch } from '../methods/selectors/batch.ts';
import { checkSubmission, createAssignmentContents, planMerge } from './assignment.ts';
import { createAuditSnapshot, getAuditAnswers, getRunningAudit } from './audit-state.ts';
import { getCurrentRound, getNextBatchNumber } from './batches.ts';
import { type DecisionOptions, type DecisionPlan, planDecision } from './decisions.ts';
import { type AuditEvent, hasFreshAnswers } from './labels/audit-log.ts';
import { type ClassChoice, findClassNameProblem, resolveClassChoice } from './labels/class-choice.ts';
import { planLabelFilesImport } from './labels/label-import.ts';
import { LabelReplayer } from './labels/label-state.ts';
import { type Action, type Change, replayLog } from './labels/log.ts';
import { getFreshResult } from './predictions.ts';
import type { ProjectContents, ProjectInfo, SavedBatch, Signals, TrainingResult } from './project-contents.ts';
import type { ProjectState } from './project-state.ts';
import { DEFAULT_SETTINGS, getStepPipeline, type ProjectSettings } from './settings.ts';
import {
  addSpanTables,
  decodeBatches,
  decodeLog,
  encodeBatch,
  encodeEntry,
  type StoredBatch,
  type StoredEntry,
} from './stored-log.ts';
import { findTrackNameProblem, listTracks } from './tracks.ts';

/** One change to a stored project. */
export type ProjectWrite =
  | { readonly kind: 'entry'; readonly position: number; readonly entry: StoredEntry }
  | { readonly kind: 'batch'; readonly batch: StoredBatch }
  | { readonly kind: 'project'; readonly fields: Partial<ProjectInfo> };

/** What a project needs from the program that opens it. */
export interface ProjectHost<ViewState extends ProjectSettings> {
  /** In milliseconds since 1970. */
  getTime(): number;
  createId(): string;
  /** Values for the fields of `place` that the project has not stored. */
  readonly defaultViewState?: ViewState;
  /** Receives the fields of the state that changed, and the writes that persist them, to be committed together. */
  onChange?(changedFields: Partial<ProjectState<ViewState>>, writes: readonly ProjectWrite[]): void;
}

/** An open project, with every rule that changes it and no interface or storage. Each command is one step to undo. */
export class Project<ViewState extends ProjectSettings = ProjectSettings> {
  state: ProjectState<ViewState>;
  private readonly allSignals: Signals;
  private readonly host: ProjectHost<ViewState>;
  /** Of all tracks, as they are stored. */
  private storedLog: readonly StoredEntry[];
  private storedBatches: readonly StoredBatch[];
  private replayer!: LabelReplayer;

  constructor(contents: ProjectContents, host: ProjectHost<ViewState>) {
    const { project, log, batches, ...signals } = addSpanTables(contents);
    const place = { ...DEFAULT_SETTINGS, ...host.defaultViewState, ...project.place } as ViewState;
    const spanIndex = new SpanIndex(signals.series);
    this.allSignals = signals;
    this.host = host;
    this.storedLog = log;
    this.storedBatches = batches;
    this.state = { project, itemIds: signals.series.ids, spanIndex, place, ...this.loadTrack(place.track, spanIndex) };
  }

  /** The ground truth answers the first track's question only, so other tracks do not see it. */
  get signals(): Signals {
    const { series, recordings } = this.allSignals;
    return this.state.track.id === undefined ? this.allSignals : { series, recordings };
  }

  /** What a project file holds. */
  getContents(): ProjectContents {
    return { ...this.allSignals, project: this.state.project, log: this.storedLog, batches: this.storedBatches };
  }

  private loadTrack(trackId: string | undefined, spanIndex: SpanIndex) {
    const tracks = listTracks(this.storedLog);
    const track = tracks.find(({ id }) => id === trackId) ?? tracks[0];
    const log = decodeLog(this.storedLog, track.id, spanIndex);
    const history = replayLog(log);
    this.replayer = new LabelReplayer(history, spanIndex);
    const batches = decodeBatches(this.storedBatches, track.id, spanIndex);
    return { tracks, track, log, history, labels: this.replayer.getState(), batches, result: undefined };
  }

  /** `view` changes with it, for an interface whose view state refers to the previous track. */
  selectTrack(trackId: string | undefined, view: Partial<ViewState> = {}): void {
    const loaded = this.loadTrack(trackId, this.state.spanIndex);
    const place = { ...this.state.place, ...view, track: loaded.track.id };
    const fields = { place, labeledCount: loaded.labels.labeledCount };
    this.updateState({ ...loaded, place }, [{ kind: 'project', fields }]);
  }

  /** Returns the id of the new track. It is not a step to undo. */
  createTrack(name: string): string {
    const trackId = this.host.createId();
    this.nameTrack(trackId, name);
    return trackId;
  }

  nameTrack(trackId: string | undefined, name: string): void {
    const problem = findTrackNameProblem(
      name,
      this.state.tracks.filter(({ id }) => id !== trackId),
    );
    if (problem) throw new InputError(problem);
    const at = this.host.getTime();
    const write = this.appendEntry({ kind: 'track', name, at, by: this.state.project.reader }, trackId);
    const tracks = listTracks(this.storedLog);
    const track = tracks.find(({ id }) => id === this.state.track.id);
    this.updateState({ tracks, track }, [write, { kind: 'project', fields: { changedAt: at } }]);
  }

  private appendEntry(encoded: StoredEntry, track: string | undefined): ProjectWrite {
    const entry = track === undefined ? encoded : { ...encoded, track };
    this.storedLog = [...this.storedLog, entry];
    return { kind: 'entry', position: this.storedLog.length - 1, entry };
  }

  private updateState(changedFields: Partial<ProjectState<ViewState>>, writes: readonly ProjectWrite[]): void {
    const fields = writes.flatMap((write) => (write.kind === 'project' ? write.fields : []));
    this.state = { ...this.state, ...changedFields, project: Object.assign({ ...this.state.project }, ...fields) };
    this.host.onChange?.(changedFields, writes);
  }

  /** Changes settings or view state. It is not a step to undo. */
  updateViewState(changes: Partial<ViewState>): void {
    const place = { ...this.state.place, ...changes };
    this.updateState({ place }, [{ kind: 'project', fields: { place } }]);
  }

  /** Appends to the log. `view` changes in the same commit, so a reload never finds one without the other. */
  recordAction(action: Action, view: Partial<ViewState> = {}): void {
    const before = this.state;
    const entry = { ...action, at: this.host.getTime(), by: before.project.reader };
    const log = [...before.log, entry];
    let { history, labels } = before;
    if (action.kind !== 'audit') {
      history = replayLog(log);
      const hasNewKeys = this.replayer.keyCount !== before.spanIndex.keyCount;
      if (history.done.length > before.history.done.length && !hasNewKeys)
        this.replayer.applyStep(history.done.at(-1) ?? []);
      else this.replayer = new LabelReplayer(history, before.spanIndex);
      labels = this.replayer.getState();
    }
    const place = { ...before.place, ...view };
    this.updateState({ log, history, labels, place }, [
      this.appendEntry(encodeEntry(entry, before.spanIndex), before.track.id),
      { kind: 'project', fields: { changedAt: entry.at, labeledCount: labels.labeledCount, place } },
    ]);
  }

  /** Records nothing if `changes` is empty. */
  recordStep(changes: readonly Change[], view?: Partial<ViewState>): void {
    if (changes.length) this.recordAction({ kind: 'step', changes }, view);
  }

  /** Returns the step that was undone, if there was one. */
  undoStep(view?: Partial<ViewState>): readonly Change[] | undefined {
    const step = this.state.history.done.at(-1);
    if (step) this.recordAction({ kind: 'undo' }, view);
    return step;
  }

  /** Returns the step that was redone, if there was one. */
  redoStep(view?: Partial<ViewState>): readonly Change[] | undefined {
    const step = this.state.history.undone.at(-1);
    if (step) this.recordAction({ kind: 'redo' }, view);
    return step;
  }

  /** Gives `items` a class or an "unsure" mark. See `planDecision` for the items that it leaves unchanged. */
  decideItems(
    items: readonly number[],
    decision: ClassChoice | 'unsure',
    options: DecisionOptions = {},
    view?: Partial<ViewState>,
  ): DecisionPlan {
    const resolved = decision === 'unsure' ? undefined : this.resolveClass(decision);
    const plan = planDecision(this.state, items, resolved?.classId, options);
    if (plan.change) this.recordStep([...(resolved?.creation ?? []), plan.change], view);
    return plan;
  }

  /** Removes labels and "unsure" marks, and returns how many. */
  clearItems(items: readonly number[], view?: Partial<ViewState>): number {
    const decidedItems = items.filter((item) => this.state.labels.classOf[item] !== UNLABELED);
    if (decidedItems.length) this.recordStep([{ type: 'clear', items: decidedItems }], view);
    return decidedItems.length;
  }

  /** An empty `text` removes the note. */
  setNote(item: number, text: string): void {
    if (text !== (this.state.labels.notes.get(item) ?? '')) this.recordStep([{ type: 'note', item, text }]);
  }

  private resolveClass(choice: ClassChoice) {
    return resolveClassChoice(choice, this.state.labels.classes, this.host.createId);
  }

  /** Returns the id of the chosen class, which is created if it is new. */
  ensureClass(choice: ClassChoice, { isUndoable = true } = {}): string {
    const { classId, creation } = this.resolveClass(choice);
    if (creation.length) this.recordAction({ kind: isUndoable ? 'step' : 'start', changes: creation });
    return classId;
  }

  editClass(classId: string, name: string, color: string): void {
    this.resolveClass({ id: classId });
    const problem = findClassNameProblem(name, this.state.labels.classes, classId);
    if (problem) throw new InputError(problem);
    this.recordStep([{ type: 'edit-class', classId, name, color }]);
  }

  mergeClass(classId: string, into: string): void {
    for (const id of [classId, into]) this.resolveClass({ id });
    if (classId !== into) this.recordStep([{ type: 'merge-class', classId, into }]);
  }

  deleteClass(classId: string): void {
    this.resolveClass({ id: classId });
    this.recordStep([{ type: 'delete-class', classId }]);
  }

  /** `settings` are those that the batch was picked with. */
  addBatch(picked: Batch, settings: ProjectSettings = this.state.place): SavedBatch {
    const number = getNextBatchNumber(this.state);
    const round = this.state.labels.latestRound + 1;
    const batch = {
      ...picked,
      number,
      ...(round > number && { round }),
      pipeline: getStepPipeline(settings, 'selecting'),
      seed: Number(settings.seed),
    };
    const { batches, track, spanIndex } = this.state;
    // Stored batches are numbered across all tracks.
    const replaced = this.storedBatches.filter((stored) => stored.track === track.id)[number - 1];
    const storedNumber = replaced?.number ?? this.storedBatches.length + 1;
    const stored = { ...encodeBatch(batch, spanIndex), number: storedNumber, ...(track.id && { track: track.id }) };
    this.storedBatches = this.storedBatches.toSpliced(storedNumber - 1, 1, stored);
    this.updateState({ batches: [...batches.slice(0, number - 1), batch] }, [{ kind: 'batch', batch: stored }]);
    return batch;
  }

  /** Ignores a result of another track, or one that was computed before series were appended. */
  setTrainingResult(result: TrainingResult | undefined): void {
    const { itemIds, track } = this.state;
    if (result?.prediction.classOf.length === itemIds.length && result.track === track.id)
      this.updateState({ result }, []);
  }

  private recordAuditEvent(event: AuditEvent): void {
    this.recordAction({ kind: 'audit', event });
  }

  /** Does nothing without fresh predictions. */
  startAudit(randomCheckCount: number): void {
    const result = getFreshResult(this.state);
    if (result)
      this.recordAuditEvent({
        type: 'start',
        frozen: createAuditSnapshot(result, this.state.labels, randomCheckCount),
      });
  }

  /** Answers the next check. An answer is not a step to undo, so neither is a class that it creates. */
  answerCheck(decision: ClassChoice | 'unsure'): void {
    const audit = getRunningAudit(this.state);
    if (!audit || audit.answers.length === audit.checks.length) return;
    const classId = decision === 'unsure' ? undefined : this.ensureClass(decision, { isUndoable: false });
    this.recordAuditEvent({ type: 'answer', classId });
  }

  retractAnswer(): void {
    const audit = getRunningAudit(this.state);
    if (audit && hasFreshAnswers(audit)) this.recordAuditEvent({ type: 'back' });
  }

  endAudit(): void {
    if (getRunningAudit(this.state)) this.recordAuditEvent({ type: 'end', excludesUnanswered: true });
  }

  /** Turns the audit answers into labels, from which the model learns. */
  labelAuditAnswers(): void {
    const answers = getAuditAnswers(this.state);
    const round = getCurrentRound(this.state);
    const itemsByClass = Map.groupBy(answers.keys(), (item) => this.state.labels.classes[answers.get(item) ?? -1].id);
    this.recordStep(
      Array.from(itemsByClass, ([classId, items]) => ({ type: 'label', items, classId, source: 'person', round })),
    );
  }

  /** Imports label files as one step. If their ids are ambiguous, it records nothing and returns the question. */
  importLabelFiles(files: Parameters<typeof planLabelFilesImport>[0]): ReturnType<typeof planLabelFilesImport> {
    const { project, spanIndex, history, result, labels } = this.state;
    const getPredictedClass = (item: number) =>
      labels.classes.find(({ id }) => id === result?.prediction.classes[result.prediction.classOf[item]])?.name;
    const recordingLengths = getRecordingLengths(this.signals);
    const round = getCurrentRound(this.state);
    const target = { spanIndex, recordingLengths, files: project.files, history, round, getPredictedClass };
    const plan = planLabelFilesImport(files, target, this.host.createId);
    if ('changes' in plan) this.recordStep(plan.changes);
    return plan;
  }

  /** The project that an annotator receives. */
  createAssignment(items: readonly number[], annotatorName: string): Promise<ProjectContents> {
    const request = {
      items,
      reader: annotatorName,
      id: this.host.createId(),
      at: this.host.getTime(),
      track: this.state.track.id,
    };
    return createAssignmentContents(this.state.project, this.signals, this.state.labels.classes, request);
  }

  /** Merges an annotator's returned project, and returns the changes: none if it, or a later copy, was merged before. */
  async mergeSubmission(returned: ProjectContents, signal?: AbortSignal): Promise<Change[]> {
    await checkSubmission(this.signals, this.state.spanIndex, returned);
    signal?.throwIfAborted();
    const { history, labels, spanIndex, tracks, track } = this.state;
    const sourceTrack = tracks.find(({ id }) => id === returned.project.sentFromTrack);
    if (sourceTrack && sourceTrack.id !== track.id && returned.project.sentFrom === this.state.project.id)
      throw new InputError(
        `This batch was sent from the track “${sourceTrack.name}”. Choose that track, and merge it again.`,
      );
    const round = getCurrentRound(this.state);
    const changes = planMerge({ spanIndex, history, labels, round }, returned);
    this.recordStep(changes);
    return changes;
  }
}
