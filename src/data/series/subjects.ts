import { InputError } from '../../common/errors.ts';
import type { SeriesSet } from './series-set.ts';

/** The subjects are this extra column, so items inherit them wherever they inherit the others. */
export const SUBJECT_COLUMN = 'subject';

/** Without either, each recording is its own subject. */
export interface SubjectOptions {
  /** The column that names each recording's subject: a header name, or a column number from 1. */
  subjectColumn?: string;
  /** A regular expression on each file's path. The subject is its first group that matches, or else the whole match. */
  subjectPattern?: string;
}

export function hasSubjectOption({ subjectColumn, subjectPattern }: SubjectOptions): boolean {
  return (subjectColumn ?? subjectPattern) !== undefined;
}

/** Only the option that is present, so that the result can be spread. */
export function pickSubjectOption({ subjectColumn, subjectPattern }: SubjectOptions): SubjectOptions {
  if (subjectPattern !== undefined) return { subjectPattern };
  return subjectColumn === undefined ? {} : { subjectColumn };
}

/** Returns a function that gives the subject in a path, or '' if `pattern` does not match. */
export function createSubjectMatcher(pattern: string): (path: string) => string {
  let expression: RegExp;
  try {
    expression = new RegExp(pattern);
  } catch {
    throw new InputError(`The subject pattern "${pattern}" is not a valid regular expression (--subject-pattern).`);
  }
  return (path) => {
    const [match = '', ...groups] = expression.exec(path) ?? [];
    return groups.find((group) => group !== undefined) ?? match;
  };
}

export function findExtraCells({ extras }: Pick<SeriesSet, 'extras'>, name: string): readonly string[] | undefined {
  const key = name.trim().toLowerCase();
  return (extras?.find((extra) => extra.name === name) ?? extras?.find((extra) => extra.name.toLowerCase() === key))
    ?.cells;
}

/** Makes `cells` the subjects. Another column of that name is kept as `subject_2`, unless `replaces` is set. */
export function setSubjects(series: SeriesSet, cells: readonly string[], { replaces = false } = {}): SeriesSet {
  const others = (series.extras ?? []).flatMap((extra) => {
    if (extra.name.toLowerCase() !== SUBJECT_COLUMN) return extra;
    return replaces || extra.cells === cells ? [] : { ...extra, name: `${extra.name}_2` };
  });
  return { ...series, extras: [{ name: SUBJECT_COLUMN, cells }, ...others] };
}

export const getRecordingId = ({ ids, facts }: SeriesSet, item: number) => facts?.recording?.[item] ?? ids[item];

/** `options` are those that `series` was read with, and `additions` those of files that were added later. */
export function countSubjects(
  series: SeriesSet,
  options: SubjectOptions & { additions?: readonly SubjectOptions[] },
): number {
  const isChosen = [options, ...(options.additions ?? [])].some(hasSubjectOption);
  const cells = isChosen ? findExtraCells(series, SUBJECT_COLUMN) : undefined;
  if (!cells && !series.facts?.recording) return series.ids.length;
  return new Set(series.ids.values().map((_, item) => cells?.[item] || getRecordingId(series, item))).size;
}

/** Makes each recording without a subject its own. `missingCount` is the number of those. */
export function completeSubjects(series: SeriesSet): { series: SeriesSet; missingCount: number } {
  const given = findExtraCells(series, SUBJECT_COLUMN);
  const cells = series.ids.map((_, item) => given?.[item] || getRecordingId(series, item));
  const missingCount = new Set(cells.filter((_, item) => !given?.[item])).size;
  return { series: setSubjects(series, cells, { replaces: true }), missingCount };
}

export function createNoSubjectError(
  { subjectColumn, subjectPattern }: SubjectOptions,
  examplePath: string,
): InputError {
  return new InputError(
    subjectPattern === undefined
      ? `No recording has a subject in a column "${subjectColumn}" (--subject-column).`
      : `The subject pattern "${subjectPattern}" matches no path, such as "${examplePath}" (--subject-pattern).`,
  );
}
