import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun } from '../../common/text-format.ts';
import type { Dataset } from '../../data/series/series-set.ts';
import {
  completeSubjects,
  createNoSubjectError,
  createSubjectMatcher,
  findExtraCells,
  hasSubjectOption,
  SUBJECT_COLUMN,
  type SubjectOptions,
  setSubjects,
} from '../../data/series/subjects.ts';
import type { FileContents, Preview, ReadContext } from '../format.ts';
import { catchInputError } from '../messages.ts';
import type { ByteSource } from '../source.ts';
import { getExtraColumnName } from '../table/column.ts';

type Reader = (file: ByteSource, context: ReadContext) => FileContents | Promise<FileContents>;

function findPreviewColumn({ table }: Preview, choice: string) {
  const key = choice.trim().toLowerCase();
  return table?.columns.find(({ name, number }) =>
    /^\d+$/.test(key) ? number === Number(key) : name.trim().toLowerCase() === key,
  );
}

/** Whether detection takes the column for samples or drops it, or may, since a preview omits a wide table's middle. */
function isColumnLost(preview: Preview, choice: string): boolean {
  const { table } = preview;
  const role = findPreviewColumn(preview, choice)?.role;
  return role
    ? role === 'value' || role === 'ignored'
    : table !== undefined && table.columns.length < table.columnCount;
}

/** The column keeps a detected role such as the id, which tells a long table's series apart. Else it is an extra column. */
async function readKeepingColumn(reader: Reader, file: ByteSource, context: ReadContext, choice: string) {
  const { options, preview } = context;
  const progress = (fraction: number) => {
    if (isColumnLost(preview, choice)) throw new InputError('The subject column needs a role.');
    context.progress(fraction);
  };
  const detected = await catchInputError(() => reader(file, { ...context, progress }));
  if (!isColumnLost(preview, choice)) {
    if (detected instanceof InputError) throw detected;
    return detected;
  }
  const readAgain = (extraColumns: string[] | undefined) => {
    Object.assign(preview, { table: undefined, channels: undefined });
    return reader(file, { ...context, options: { ...options, extraColumns } });
  };
  const kept = await catchInputError(() => readAgain([...(options.extraColumns ?? []), choice]));
  if (!(kept instanceof InputError)) return kept;
  if (findPreviewColumn(preview, choice)) throw kept;
  return readAgain(options.extraColumns);
}

function getColumnCells({ series, classes }: FileContents, preview: Preview, choice: string) {
  const column = findPreviewColumn(preview, choice);
  const extraCells = findExtraCells(
    series,
    column ? getExtraColumnName({ name: column.name, index: column.number - 1 }) : choice,
  );
  if (extraCells) return extraCells;
  if (column?.role === 'id') return series.ids;
  return column?.role === 'class' ? classes?.map((className) => className ?? '') : undefined;
}

/** Runs `reader`, and adds the subjects that the options ask for, where this file gives them. */
export async function readWithSubjects(reader: Reader, file: ByteSource, context: ReadContext): Promise<FileContents> {
  const { subjectColumn, subjectPattern } = context.options;
  if (subjectPattern !== undefined) {
    const matchSubject = createSubjectMatcher(subjectPattern);
    const subject = matchSubject(file.name) || matchSubject(file.path ?? '');
    const contents = await reader(file, context);
    if (contents.describesFiles) return contents;
    return { ...contents, series: setSubjects(contents.series, Array(contents.series.ids.length).fill(subject)) };
  }
  if (subjectColumn === undefined) return reader(file, context);
  const contents = await readKeepingColumn(reader, file, context, subjectColumn);
  const cells = getColumnCells(contents, context.preview, subjectColumn);
  // Without cells there is no column, so that a table that lists the files can still give it.
  const { extras = [], ...series } = setSubjects(contents.series, cells ?? []);
  return { ...contents, series: { ...series, extras: cells ? extras : extras.slice(1) } };
}

/** Makes each recording without a subject its own, and appends a note on those to `notes`. */
export function fillSubjects<Contents extends Dataset>(
  contents: Contents,
  options: SubjectOptions,
  notes: string[],
  { isRequired = false, examplePath = '' } = {},
): Contents {
  if (!hasSubjectOption(options)) return contents;
  if (isRequired && !findExtraCells(contents.series, SUBJECT_COLUMN)?.some(Boolean))
    throw createNoSubjectError(options, examplePath);
  const { series, missingCount } = completeSubjects(contents.series);
  if (missingCount > 0)
    notes.push(
      `${formatCountWithNoun(missingCount, 'recording has no subject, so it is', 'recordings have no subject, so each is')} its own.`,
    );
  return { ...contents, series };
}

/** Throws for subject options that no file could be read with. */
export function checkSubjectOptions({ subjectColumn, subjectPattern }: SubjectOptions): void {
  if (subjectPattern === undefined) return;
  if (subjectColumn !== undefined)
    throw new InputError(
      'Choose a subject column or a subject pattern, not both (--subject-column, --subject-pattern).',
    );
  createSubjectMatcher(subjectPattern);
}
