import { SOURCES, UNLABELED } from '../../data/label.ts';
import { compareNames } from '../../methods/evaluation/ground-truth.ts';
import { type Agreement, computeAgreement } from '../../methods/evaluation/kappa.ts';
import type { AnnotatorSubmission } from './log.ts';

export interface Annotator {
  readonly name: string;
  /** Class ids by item. A deleted class keeps its id here, so that deleting it cannot change the agreement. */
  readonly classOf: ReadonlyMap<number, string>;
}

/** The class that an annotator or a label file gives an item. */
export interface Opinion {
  readonly name: string;
  readonly classIndex: number;
}

export interface AnnotatorState {
  /** The user's individual labels as they were before the first merge of each item. */
  readonly blind: Annotator['classOf'];
  readonly colleagues: readonly Annotator[];
  /** The log timestamps of each submission that no later one has superseded. */
  readonly trails: readonly AnnotatorSubmission['trail'][];
  /** The items that have an unsettled disagreement, in ascending order. */
  readonly disputed: Int32Array;
  /** For each disputed item, every opinion other than the project's own. */
  readonly opinions: ReadonlyMap<number, readonly Opinion[]>;
  /** The annotators' notes on each item, as `name: text`. */
  readonly notes: ReadonlyMap<number, readonly string[]>;
}

interface Submission extends AnnotatorSubmission {
  readonly classNumbers: ReadonlyMap<number, number>;
  readonly groupedItems: ReadonlySet<number>;
}

/** Follows merges. `index` is negative for a deleted class. */
type ClassResolver = (classNumber: number) => { readonly index: number; readonly id: string | undefined };

type LabelColumns = { readonly classOf: Int32Array; readonly source: Uint8Array; readonly round: Int32Array };

const [PERSON, GROUP] = [SOURCES.indexOf('person'), SOURCES.indexOf('group')];

export const isLogPrefix = (prefix: AnnotatorSubmission['trail'], timestamps: AnnotatorSubmission['trail']) =>
  prefix.every((timestamp, index) => timestamp === timestamps[index]);

const normalizeName = (name: string) => name.normalize().toLowerCase().replace(/\s+/g, ' ');

/** Tracks annotators' submissions and conflicting label files through the log. The result does not depend on their order. */
export class AnnotationMerger {
  private submissions: Submission[] = [];
  private readonly blindClassNumbers = new Map<number, number>();
  private readonly unsettledItems = new Set<number>();
  private readonly importConflicts = new Map<number, { name: string; classNumber: number }[]>();

  /** `getOwnClassNumber` is negative for an item that the user has not labeled individually. */
  addSubmission(
    incoming: AnnotatorSubmission,
    numbers: readonly number[],
    getOwnClassNumber: (item: number) => number,
  ): void {
    if (this.submissions.some(({ trail }) => isLogPrefix(incoming.trail, trail))) return;
    const superseded = this.submissions.find(({ trail }) => isLogPrefix(trail, incoming.trail));
    const classNumbers = new Map(incoming.items.map((item, index) => [item, numbers[index]]));
    this.submissions = [
      ...this.submissions.filter((submission) => submission !== superseded),
      { ...incoming, classNumbers, groupedItems: new Set(incoming.grouped) },
    ].sort(
      (a, b) => compareNames(normalizeName(a.name), normalizeName(b.name)) || (`${a.trail}` < `${b.trail}` ? -1 : 1),
    );
    for (const [item, classNumber] of classNumbers) {
      if (!this.blindClassNumbers.has(item)) this.blindClassNumbers.set(item, getOwnClassNumber(item));
      if (superseded?.classNumbers.get(item) !== classNumber) this.unsettledItems.add(item);
    }
  }

  addImportConflict(name: string, items: readonly number[], classNumbers: readonly number[]): void {
    for (const [index, item] of items.entries())
      this.importConflicts.getOrInsert(item, []).push({ name, classNumber: classNumbers[index] });
  }

  /** An individual decision that follows a merge or an import is final. */
  settleItems(items: readonly number[]): void {
    if (this.unsettledItems.size + this.importConflicts.size === 0) return;
    for (const item of items) {
      this.unsettledItems.delete(item);
      this.importConflicts.delete(item);
    }
  }

  /** Writes the annotators' unanimous labels into `columns` where no other decision opposes them, and lists the disagreements. */
  mergeInto(columns: LabelColumns, resolveClass: ClassResolver): AnnotatorState {
    const opinions = new Map<number, Opinion[]>();
    for (const item of this.unsettledItems) {
      const disagreement = this.mergeItem(item, columns, resolveClass);
      if (disagreement) opinions.set(item, disagreement);
    }
    for (const [item, conflicts] of this.importConflicts) {
      for (const { name, classNumber } of conflicts) {
        const classIndex = resolveClass(classNumber).index;
        if (classIndex >= 0 && classIndex !== columns.classOf[item])
          opinions.getOrInsert(item, []).push({ name, classIndex });
      }
    }
    const toClassIds = (classNumbers: Iterable<readonly [number, number]>) => {
      const classIds = new Map<number, string>();
      for (const [item, classNumber] of classNumbers) {
        const { id } = resolveClass(classNumber);
        if (id !== undefined) classIds.set(item, id);
      }
      return classIds;
    };
    const notes = new Map<number, string[]>();
    for (const { name, notes: itemNotes = [] } of this.submissions)
      for (const [item, text] of itemNotes) notes.set(item, [...new Set(notes.get(item)).add(`${name}: ${text}`)]);
    return {
      blind: toClassIds(this.blindClassNumbers),
      colleagues: groupByAnnotator(this.submissions).map(({ name, submissions }) => ({
        name,
        classOf: toClassIds(submissions.flatMap(({ classNumbers }) => [...classNumbers])),
      })),
      trails: this.submissions.map(({ trail }) => trail),
      disputed: Int32Array.from(opinions.keys()).sort(),
      opinions,
      notes,
    };
  }

  /** Returns the annotators' opinions if the item is disputed. */
  private mergeItem(item: number, { classOf, source, round }: LabelColumns, resolveClass: ClassResolver) {
    const getClassIndex = ({ classNumbers }: Submission) => resolveClass(classNumbers.get(item) ?? UNLABELED).index;
    const submissions = this.submissions.filter((submission) => getClassIndex(submission) >= 0);
    if (submissions.length === 0) return undefined;
    const isIndividual = classOf[item] >= 0 && source[item] === PERSON;
    // A decision that a submission without `keepsDecisions` has replaced is not restored by a later one.
    const isProtected =
      isIndividual || (classOf[item] !== UNLABELED && submissions.every(({ keepsDecisions }) => keepsDecisions));
    const classIndex = isProtected ? classOf[item] : getClassIndex(submissions[0]);
    if (submissions.some((submission) => getClassIndex(submission) !== classIndex))
      return submissions.map((submission) => ({ name: submission.name, classIndex: getClassIndex(submission) }));
    if (!isProtected || source[item] === GROUP) {
      classOf[item] = classIndex;
      source[item] = submissions.some(({ groupedItems }) => !groupedItems.has(item)) ? PERSON : GROUP;
      round[item] = Math.min(...submissions.map((submission) => submission.round));
    }
    return undefined;
  }
}

/** Whether one sent file was labeled twice on the same items. A log's first timestamp is when the file was sent. */
function areOverlappingCopies(first: Submission, second: Submission): boolean {
  return first.trail[0] === second.trail[0] && first.items.some((item) => second.classNumbers.has(item));
}

/** Groups submissions by normalized name, except that overlapping copies count as separate annotators. */
function groupByAnnotator(submissions: readonly Submission[]) {
  const annotators: { key: string; name: string; submissions: Submission[] }[] = [];
  for (const submission of submissions) {
    const key = normalizeName(submission.name);
    const sameNameAnnotators = annotators.filter((annotator) => annotator.key === key);
    const match = sameNameAnnotators.find(
      (other) => !other.submissions.some((copy) => areOverlappingCopies(copy, submission)),
    );
    const name = sameNameAnnotators.length ? `${submission.name} (${sameNameAnnotators.length + 1})` : submission.name;
    if (match) match.submissions.push(submission);
    else annotators.push({ key, name, submissions: [submission] });
  }
  return annotators;
}

/** Covers each pair of annotators with items in common. Settling a disagreement does not change the result. */
export function computePairwiseAgreements(
  { blind, colleagues }: AnnotatorState,
  userName: string,
): (Agreement & { names: string[] })[] {
  const annotators = [{ name: userName, classOf: blind }, ...colleagues];
  return annotators
    .flatMap((first, index) =>
      annotators
        .slice(index + 1)
        .map((second) => ({ names: [first.name, second.name], ...computeAgreement(first.classOf, second.classOf) })),
    )
    .filter(({ shared }) => shared > 0);
}
