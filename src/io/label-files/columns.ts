import { InputError } from '../../common/errors.ts';
import { formatTruncatedList } from '../../common/text-format.ts';
import { quoteExcerpt } from '../messages.ts';
import { isClassHeader, isIdHeader, isLabelHeader } from '../text/column-names.ts';
import { isIdName, isIndexName, isKnownId, type TableHead } from './header.ts';
import { AmbiguousLabelFileError, type LabelReadOptions, SAVE_AS_HINT } from './options.ts';
import { findSpanColumns, type SpanColumnIndices } from './span-columns.ts';

/** Columns of our own output, which hold neither ids nor classes. */
const METADATA_NAMES = [
  'round',
  'source',
  'confidence',
  'unsure',
  'note',
  'stands_for',
  'unusual',
  'audit_answer',
] as const;

/** Indices from 0. An absent column has -1. `id` may be absent if there is `span`. */
export type LabelColumns = Record<'id' | 'label' | (typeof METADATA_NAMES)[number], number> & {
  count: number;
  span?: SpanColumnIndices;
};

interface Column {
  readonly index: number;
  readonly name: string;
  /** `name`, trimmed and in lower case. */
  readonly key: string;
  /** A sample. */
  readonly cells: readonly string[];
}

const NOUNS = { idColumn: 'ids', classColumn: 'classes' };

const formatColumn = ({ name, index }: Column) => (name ? quoteExcerpt(name) : `column ${index + 1}`);
const isMetadata = ({ key }: Column) => METADATA_NAMES.some((name) => name === key);

function createQuestion(problem: string, option: keyof typeof NOUNS, candidates: readonly Column[]): InputError {
  return new AmbiguousLabelFileError(
    `${problem} Choose the column of the ${NOUNS[option]} from ${formatTruncatedList(candidates.map(formatColumn))}`,
    option,
    candidates.map((column) => ({
      name: `${column.name || `Column ${column.index + 1}`}: ${[...new Set(column.cells)].filter(Boolean).slice(0, 3).join(', ') || 'blank'}`,
      value: String(column.index + 1),
    })),
  );
}

/** As in a data file, a number is a position before it is a name. */
function getChosenColumn(columns: readonly Column[], option: keyof typeof NOUNS, options: LabelReadOptions) {
  const choice = options[option];
  if (choice === undefined) return undefined;
  const column =
    (/^\d+$/.test(choice) ? columns[Number(choice) - 1] : undefined) ??
    columns.find(({ name }) => name === choice) ??
    columns.find(({ key }) => key === choice.trim().toLowerCase());
  if (!column) throw createQuestion(`There is no column ${quoteExcerpt(choice)}.`, option, columns);
  return column;
}

function detectIdColumn(candidates: readonly Column[], hasHeader: boolean, options: LabelReadOptions): Column {
  if (!hasHeader && candidates.length <= 2) return candidates[0];
  const countMatches = ({ cells }: Column) => new Set(cells.filter((cell) => isKnownId(cell, options))).size;
  const named = candidates.find(({ name }) => isIdHeader(name));
  if (named && countMatches(named) > 0) return named;

  // Classes such as 1 and 2 can match ids by chance, so a column must match nearly as many as the best one.
  const unclassed = candidates.filter(({ name }) => !isClassHeader(name));
  const maxMatchCount = Math.max(1, ...unclassed.map(countMatches));
  const matching = unclassed.filter((column) => countMatches(column) > maxMatchCount / 2);
  if (matching.some(({ cells }) => cells.some((cell, row) => cell !== matching[0].cells[row])))
    throw createQuestion('Several columns hold ids of the data.', 'idColumn', matching);
  const [match] = matching;
  // Where the ids are row numbers, any column of small integers matches by chance.
  const isNumeric = match?.cells.every((cell) => /^(0|[1-9]\d*)?$/.test(cell));
  if (named && match && !isNumeric)
    throw createQuestion(
      `${formatColumn(named)} holds no ids of the data, but ${formatColumn(match)} does.`,
      'idColumn',
      [match, named],
    );
  if (!named && isNumeric && options.copiedColumns?.includes(match.name))
    throw createQuestion(
      `The data was read with ${formatColumn(match)} as an extra column and not as its id (--id-column), so these numbers may mean other series.`,
      'idColumn',
      candidates,
    );
  const detected =
    named ??
    match ??
    candidates.find(({ name }) => isIdName(name)) ??
    candidates.find(({ name, index }) => hasHeader && isIndexName(name, index)) ??
    (unclassed.length === 1 ? unclassed[0] : undefined);
  if (!detected) throw createQuestion('No column is named "id", or holds ids of the data.', 'idColumn', candidates);
  return detected;
}

/** The columns `file,start,end`, unless they are the data's own extra columns beside another column of ids. */
function detectSpanColumns(columns: readonly Column[], options: LabelReadOptions): SpanColumnIndices | undefined {
  const span = findSpanColumns(columns.map(({ key }) => key));
  if (!span) return undefined;
  const hasKnownIds = ({ cells }: Column) => cells.some((cell) => isKnownId(cell, options));
  const others = columns.filter((column) => !Object.values(span).includes(column.index) && !isMetadata(column));
  const hasOtherIds = others.some((column) => !isClassHeader(column.name) && hasKnownIds(column));
  return hasOtherIds && !hasKnownIds(columns[span.file]) ? undefined : span;
}

function detectClassColumn(
  columns: readonly Column[],
  candidates: readonly Column[],
  options: LabelReadOptions,
  minColumnCount: number,
) {
  const hasColumn = (name: string) => columns.some(({ key }) => key === name);
  const isBatch = hasColumn('stands_for');
  // Without the data, any column of a batch but the last may have been copied from it.
  const isCopied = (column: Column) =>
    column.key !== 'label' &&
    (options.copiedColumns?.includes(column.name) ?? (isBatch && column !== candidates.at(-1)));
  const added = candidates.filter((column) => !isCopied(column));
  const hinted = candidates.filter(({ name }) => isClassHeader(name));
  const named = added.filter(({ name, key }) => (hasColumn('source') ? key === 'label' : isLabelHeader(name)));
  const preferred = named.length > 0 ? named : hinted;
  if (preferred.length > 1) throw createQuestion('Several columns could hold the classes.', 'classColumn', preferred);

  const [column] = columns.length === minColumnCount ? candidates : preferred;
  if (!column) throw createQuestion('No column is named "label".', 'classColumn', added.length ? added : candidates);
  if (isCopied(column) && (isBatch || added.length > 0))
    throw createQuestion(
      `The data has a column ${formatColumn(column)} too, so it may not hold your labels.`,
      'classColumn',
      [column, ...added],
    );
  return { column, ignored: hinted.filter((other) => other !== column && !isCopied(other)) };
}

/** Assigns the columns their roles, and appends its assumptions to `notes`. */
export function findLabelColumns(head: TableHead, options: LabelReadOptions, notes: string[]): LabelColumns {
  const { header, data } = head;
  const first = header ?? data[0];
  // Without a header, one row with a stray separator must not add a column.
  const count = header?.cells.length ?? data.find(({ cells }) => cells.length > 1)?.cells.length ?? 0;
  const columns = Array.from({ length: count }, (_, index): Column => {
    const name = header?.cells[index] ?? '';
    return { index, name, key: name.trim().toLowerCase(), cells: data.map(({ cells }) => cells[index] ?? '') };
  });
  const chosenId = getChosenColumn(columns, 'idColumn', options);
  const chosenClass = getChosenColumn(columns, 'classColumn', options);
  if (chosenId && chosenId === chosenClass)
    throw createQuestion(
      `The ids are in ${formatColumn(chosenId)}.`,
      'classColumn',
      columns.toSpliced(chosenId.index, 1),
    );
  const candidates = columns.filter(
    (column) =>
      column === chosenId || column === chosenClass || !isMetadata(column) || (count === 2 && column.key === 'note'),
  );
  const hasIds = header || count === 2 || chosenId || options.ids;
  if (candidates.length < 2 || !hasIds) {
    const found = first
      ? `line ${first.line} reads ${formatTruncatedList(first.cells.map(quoteExcerpt))}`
      : 'the file is empty';
    throw new InputError(`There are no id and label columns: ${found}. ${SAVE_AS_HINT}`);
  }
  const excludeColumn = (excluded?: Column) => candidates.filter((column) => column !== excluded);
  const span = chosenId ? undefined : detectSpanColumns(columns, options);
  const id = span
    ? excludeColumn(chosenClass).find(({ name }) => isIdHeader(name))
    : (chosenId ?? detectIdColumn(excludeColumn(chosenClass), header !== undefined, options));
  const spanIndices = span ? [span.file, span.start, span.end] : [];
  const classCandidates = excludeColumn(id).filter(({ index }) => !spanIndices.includes(index));
  const { column: label, ignored } = chosenClass
    ? { column: chosenClass, ignored: [] }
    : detectClassColumn(columns, classCandidates, options, span ? 4 : 2);

  if (head.isHeaderInferred)
    notes.push(`Read line ${first.line} as the header: ${formatTruncatedList(first.cells.map(quoteExcerpt))}.`);
  if (id && !chosenId && count > 2 && !isIdHeader(id.name))
    notes.push(`Read the ids from ${formatColumn(id)} (--labels-id-column).`);
  if (ignored.length > 0)
    notes.push(
      `Read the classes from ${formatColumn(label)}, and ignored ${formatTruncatedList(ignored.map(formatColumn))} (--labels-class-column).`,
    );

  const findIndex = (name: string) =>
    columns.findIndex((column) => column.key === name && column !== label && column !== id);
  const metadata = Object.fromEntries(METADATA_NAMES.map((name) => [name, findIndex(name)]));
  // `source` describes the column `label`. A column of corrections beside it holds no predictions.
  if (findIndex('label') >= 0) metadata.source = -1;
  return { ...metadata, id: id?.index ?? -1, label: label.index, count, span } as LabelColumns;
}
