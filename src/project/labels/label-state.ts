import { type Label, type LabelSource, type Prediction, SOURCES, UNLABELED, UNSURE } from '../../data/label.ts';
import { findCoveredItems } from '../../data/spans/span-coverage.ts';
import type { SpanIndex } from '../../data/spans/span-index.ts';
import { AnnotationMerger, type AnnotatorState } from './annotators.ts';
import type { Change, History, LabelClass } from './log.ts';

const PERSON = SOURCES.indexOf('person');

/** Label state computed by replaying the log. */
export interface LabelState {
  /** In the order of their keys. */
  readonly classes: readonly (LabelClass & { readonly count: number })[];
  /** The index in `classes` for the id of each class, and of each class that was merged into it. */
  readonly classIndexById: ReadonlyMap<string, number>;
  /** Each item's index in `classes`, or `UNLABELED` or `UNSURE`. */
  readonly classOf: Int32Array;
  /** Indices in `SOURCES`, and 0 where there is no label. */
  readonly source: Uint8Array;
  readonly round: Int32Array;
  /** The greatest round of any label, or 0. */
  readonly latestRound: number;
  readonly notes: ReadonlyMap<number, string>;
  readonly labeledCount: number;
  readonly unsureCount: number;
  readonly readers: AnnotatorState;
  /** How many labels are on spans that are not items of the current segmentation. */
  readonly otherSpanLabelCount: number;
}

type LabelColumns = Pick<LabelState, 'classOf' | 'source' | 'round'>;

/** Applies changes one at a time, so that the cost of a new label does not depend on the length of the log. */
export class LabelReplayer {
  /** Every class that was ever created. Within the replayer, a class number is an index in this list. */
  private readonly createdClasses: LabelClass[] = [];
  /** Of the classes that still exist. */
  private readonly classNumberById = new Map<string, number>();
  private readonly mergedInto = new Map<number, number>();
  private readonly classNumbers: Int32Array;
  private readonly sources: Uint8Array;
  private readonly rounds: Int32Array;
  private readonly notes = new Map<number, string>();
  private readonly merger = new AnnotationMerger();

  /** For each key, the number of the latest change that decided or cleared it. */
  private readonly changeNumbers: Int32Array;
  private changeCount = 0;
  /** The keys whose decisions pass to the items that they cover: those of other segmentations, and spans that are no item. */
  private readonly coveringKeys = new Set<number>();
  /** For each covered item, the key that it inherits from. Reset by any change that could alter it. */
  private inheritance?: Map<number, number>;
  private readonly spanIndex: SpanIndex;
  readonly keyCount: number;

  constructor({ start, done }: History, spanIndex: SpanIndex) {
    this.spanIndex = spanIndex;
    this.keyCount = spanIndex.keyCount;
    this.classNumbers = new Int32Array(this.keyCount).fill(UNLABELED);
    this.sources = new Uint8Array(this.keyCount);
    this.rounds = new Int32Array(this.keyCount);
    this.changeNumbers = new Int32Array(this.keyCount);
    for (const step of [start, ...done]) this.applyStep(step);
  }

  applyStep(changes: readonly Change[]): void {
    for (const change of changes) {
      this.trackCoverage(change);
      this.applyChange(change);
    }
  }

  private trackCoverage(change: Change): void {
    this.changeCount++;
    if (change.type === 'merge-class' || change.type === 'delete-class') this.inheritance = undefined;
    if (!('items' in change) || change.type === 'import-conflict') return;
    for (const key of change.items) {
      this.changeNumbers[key] = this.changeCount;
      if (change.isFromOtherSegmentation || key >= this.spanIndex.itemCount) this.coveringKeys.add(key);
      if (this.coveringKeys.has(key)) this.inheritance = undefined;
    }
  }

  private readonly findClassNumber = (classId: string) => this.classNumberById.get(classId) ?? UNLABELED;

  private applyChange(change: Change): void {
    const { classNumbers, sources, createdClasses, merger, findClassNumber } = this;
    switch (change.type) {
      case 'create-class':
        this.classNumberById.set(change.class.id, createdClasses.push(change.class) - 1);
        break;
      case 'edit-class': {
        const classNumber = findClassNumber(change.classId);
        if (classNumber >= 0)
          createdClasses[classNumber] = { ...createdClasses[classNumber], name: change.name, color: change.color };
        break;
      }
      case 'merge-class':
      case 'delete-class':
        this.removeClass(change.classId, 'into' in change ? findClassNumber(change.into) : UNLABELED);
        break;
      case 'label': {
        const [classNumber, source] = [findClassNumber(change.classId), SOURCES.indexOf(change.source)];
        for (const item of change.items) {
          // Confirming a label must not move it to a later round, which would change the model.
          if (classNumbers[item] !== classNumber) this.rounds[item] = change.round;
          classNumbers[item] = classNumber;
          sources[item] = source;
        }
        if (source === PERSON) merger.settleItems(change.items);
        break;
      }
      case 'unsure':
      case 'clear':
        for (const item of change.items) classNumbers[item] = change.type === 'unsure' ? UNSURE : UNLABELED;
        merger.settleItems(change.items);
        break;
      case 'reading':
        merger.addSubmission(change, change.classIds.map(findClassNumber), (item) =>
          sources[item] === PERSON ? classNumbers[item] : UNLABELED,
        );
        break;
      case 'import-conflict':
        merger.addImportConflict(change.fileName, change.items, change.classIds.map(findClassNumber));
        break;
      case 'note':
        if (change.text) this.notes.set(change.item, change.text);
        else this.notes.delete(change.item);
    }
  }

  private removeClass(classId: string, successor: number): void {
    const classNumber = this.findClassNumber(classId);
    if (classNumber < 0) return;
    const { classNumbers } = this;
    for (let item = 0; item < classNumbers.length; item++)
      if (classNumbers[item] === classNumber) classNumbers[item] = successor;
    if (successor >= 0) this.mergedInto.set(classNumber, successor);
    this.classNumberById.delete(classId);
  }

  private resolveMergedClass(classNumber: number): number {
    const successor = this.mergedInto.get(classNumber);
    return successor === undefined ? classNumber : this.resolveMergedClass(successor);
  }

  /** The decisions as they were recorded, with an element for every key of the span index and nothing inherited. */
  getRecordedState(): LabelState {
    const { classes, classIndexById, readers, ...columns } = this.resolveColumns();
    return summarizeLabels(classes, columns, {
      classIndexById,
      readers,
      notes: new Map(this.notes),
      otherSpanLabelCount: 0,
    });
  }

  /** The state of the items. Later changes do not affect it. */
  getState(): LabelState {
    const { itemCount } = this.spanIndex;
    const { classes, classIndexById, readers, classOf, source, round } = this.resolveColumns();
    const otherSpanLabelCount = classOf.subarray(itemCount).filter((classIndex) => classIndex >= 0).length;
    this.inheritance ??= this.findInheritance(classOf);
    for (const [item, key] of this.inheritance) {
      // A decision on the item itself always holds, and so does clearing it afterwards.
      if (classOf[item] !== UNLABELED || this.changeNumbers[item] > this.changeNumbers[key]) continue;
      [classOf[item], source[item], round[item]] = [classOf[key], source[key], round[key]];
    }
    const columns = {
      classOf: classOf.subarray(0, itemCount),
      source: source.subarray(0, itemCount),
      round: round.subarray(0, itemCount),
    };
    const itemReaders = { ...readers, disputed: readers.disputed.filter((key) => key < itemCount) };
    return summarizeLabels(classes, columns, {
      classIndexById,
      readers: itemReaders,
      notes: this.getItemNotes(),
      otherSpanLabelCount,
    });
  }

  private resolveColumns() {
    const { createdClasses, classNumbers } = this;
    const numbers = [...this.classNumberById.values()].sort(
      (a, b) => createdClasses[a].slot - createdClasses[b].slot || a - b,
    );
    const classIndices = createdClasses.map((_, classNumber) => numbers.indexOf(this.resolveMergedClass(classNumber)));
    const classOf = new Int32Array(classNumbers.length);
    for (let key = 0; key < classOf.length; key++)
      classOf[key] = classNumbers[key] < 0 ? classNumbers[key] : classIndices[classNumbers[key]];
    const columns = { classOf, source: this.sources.slice(), round: this.rounds.slice() };
    const readers = this.merger.mergeInto(columns, (classNumber) => ({
      index: classIndices[classNumber] ?? UNLABELED,
      id: createdClasses[this.resolveMergedClass(classNumber)]?.id,
    }));
    const classIndexById = new Map(
      createdClasses
        .map(({ id }, classNumber) => [id, classIndices[classNumber]] as const)
        .filter(([, index]) => index >= 0),
    );
    return { ...columns, readers, classIndexById, classes: numbers.map((classNumber) => createdClasses[classNumber]) };
  }

  private findInheritance(classOf: Int32Array): Map<number, number> {
    const covers = [...this.coveringKeys]
      .filter((key) => classOf[key] !== UNLABELED)
      .map((key) => ({
        key,
        span: this.spanIndex.getSpan(key),
        classKey: classOf[key],
        order: this.changeNumbers[key],
        isPersonal: classOf[key] >= 0 && this.sources[key] === PERSON,
      }));
    return new Map(Array.from(findCoveredItems(this.spanIndex, covers), ([item, { key }]) => [item, key]));
  }

  /** A note on a span that is no item shows on the first item that contains its middle, unless that has its own. */
  private getItemNotes(): Map<number, string> {
    const { spanIndex } = this;
    const notes = new Map<number, string>();
    for (const [key, text] of this.notes) {
      const item = key < spanIndex.itemCount ? key : spanIndex.findItemAtMiddle(spanIndex.getSpan(key));
      if (item === key) notes.set(item, text);
      else if (item !== undefined && !this.notes.has(item))
        notes.set(item, notes.has(item) ? `${notes.get(item)}; ${text}` : text);
    }
    return notes;
  }
}

function summarizeLabels(
  labelClasses: readonly LabelClass[],
  { classOf, source, round }: LabelColumns,
  rest: Pick<LabelState, 'classIndexById' | 'readers' | 'notes' | 'otherSpanLabelCount'>,
): LabelState {
  const classes = labelClasses.map((labelClass) => ({ ...labelClass, count: 0 }));
  let [labeledCount, unsureCount, latestRound] = [0, 0, 0];
  for (let item = 0; item < classOf.length; item++) {
    if (classOf[item] >= 0) {
      classes[classOf[item]].count++;
      labeledCount++;
      latestRound = Math.max(latestRound, round[item]);
    } else {
      source[item] = 0;
      if (classOf[item] === UNSURE) unsureCount++;
    }
  }
  return { classes, classOf, source, round, latestRound, labeledCount, unsureCount, ...rest };
}

/** The decisions of `history` as they were recorded, for every key of `spanIndex`. */
export function computeLabelState(history: History, spanIndex: SpanIndex): LabelState {
  return new LabelReplayer(history, spanIndex).getRecordedState();
}

/** Labels for the engine. They name classes by id, so a prediction outlives a change of name or colour. */
export function getEngineLabels({ classes, classOf, source, round }: LabelState, ids: readonly string[]): Label[] {
  const labels: Label[] = [];
  classOf.forEach((classIndex, item) => {
    if (classIndex >= 0)
      labels.push({
        id: ids[item],
        label: classes[classIndex].id,
        source: SOURCES[source[item]] as LabelSource,
        round: round[item],
      });
  });
  return labels;
}

/** Counts the items whose label has changed since `prediction` was computed from `getEngineLabels`. */
export function countLabelsChangedSince(prediction: Prediction, { classes, classOf, source }: LabelState): number {
  let changedCount = 0;
  for (let item = 0; item < classOf.length; item++) {
    const differs = source[item] && classes[classOf[item]].id !== prediction.classes[prediction.classOf[item]];
    if (differs || source[item] !== prediction.source[item]) changedCount++;
  }
  return changedCount;
}
