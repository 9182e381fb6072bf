import { getFileColumnName } from '../../data/series/id-origins.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import {
  completeSubjects,
  createNoSubjectError,
  createSubjectMatcher,
  findExtraCells,
  getRecordingId,
  hasSubjectOption,
  pickSubjectOption,
  type SubjectOptions,
  setSubjects,
} from '../../data/series/subjects.ts';
import type { StoredReadOptions } from '../../io/read-options.ts';
import type { ProjectContents } from '../project-contents.ts';

/** The project with the subjects of `options`, taken from its extra columns or from its files' names. */
export function reassignSubjects(contents: ProjectContents, options: SubjectOptions): ProjectContents {
  const { series, recordings, project } = contents;
  const {
    subjectColumn: _column,
    subjectPattern: _pattern,
    ...otherOptions
  }: StoredReadOptions = project.readOptions ?? {};
  const { subjectColumn = '', subjectPattern } = options;
  function listSubjects(set: SeriesSet): readonly string[] {
    if (subjectPattern === undefined) return findExtraCells(set, subjectColumn) ?? [];
    const paths = findExtraCells(set, getFileColumnName(set));
    const getPath = (item: number) =>
      project.files.length === 1 ? project.files[0] : paths?.[item] || getRecordingId(set, item);
    const matchSubject = createSubjectMatcher(subjectPattern);
    return set.ids.map((_, item) => matchSubject(getPath(item)));
  }
  if (!listSubjects(series).some(Boolean)) throw createNoSubjectError(options, project.files[0] ?? series.ids[0]);
  const replaces = hasSubjectOption(project.readOptions ?? {});
  const assign = (set: SeriesSet) => completeSubjects(setSubjects(set, listSubjects(set), { replaces })).series;
  return {
    ...contents,
    series: assign(series),
    recordings: recordings && assign(recordings),
    project: { ...project, readOptions: { ...otherOptions, ...pickSubjectOption(options) } },
  };
}
