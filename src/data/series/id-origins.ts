import type { Extra, SeriesSet } from './series-set.ts';

type SeriesDescription = Pick<SeriesSet, 'ids' | 'extras' | 'facts'>;

const ORIGINAL_ID_COLUMN = 'original_id';
const QUALIFIED_ID = /^(.+?\.[a-z]\w{0,7}):./is;

const findExtra = ({ extras }: Pick<SeriesSet, 'extras'>, name: string) => extras?.find((extra) => extra.name === name);

export const hasIdOrigins = (series: Pick<SeriesSet, 'extras'>) => findExtra(series, ORIGINAL_ID_COLUMN) !== undefined;

/** `file`, unless the user has a column of that name. */
export function getFileColumnName(...sets: Pick<SeriesSet, 'extras'>[]): string {
  const isTaken = sets.some((set) => findExtra(set, hasIdOrigins(set) ? 'from_file' : 'file'));
  return isTaken ? 'from_file' : 'file';
}

/** Appends the extra columns with each series' file and its id in that file. `series.ids` must not be qualified yet. */
export function addIdOrigins<Series extends SeriesDescription>(
  series: Series,
  fileNames: readonly string[],
  fileColumnName = getFileColumnName(series),
): Series {
  if (series.facts?.recording || hasIdOrigins(series)) return series;
  const origins: Extra[] = [
    { name: fileColumnName, cells: [...fileNames] },
    { name: ORIGINAL_ID_COLUMN, cells: [...series.ids] },
  ];
  return { ...series, extras: [...(series.extras ?? []), ...origins] };
}

/** Puts `file:` before the ids, and before the names of the recordings, unless the file itself names them. */
export function qualifyIds(series: SeriesSet, file: string): SeriesSet {
  const recordings = series.facts?.recording;
  if ((recordings ?? series.ids)[0] === file) return series;
  const qualifyId = (id: string | undefined) => `${file}:${id}`;
  return {
    ...series,
    ids: series.ids.map(qualifyId),
    facts: recordings ? { ...series.facts, recording: recordings.map(qualifyId) } : series.facts,
  };
}

/**
 * Adds or completes those columns for a set in which some ids have the form `file:id`. Ids without that form are from
 * the one file of `fileNames` that no id names. Without `fileNames`, two files must share an id, as in a pool.
 */
export function deriveIdOrigins<Series extends SeriesDescription>(
  series: Series,
  fileNames?: readonly string[],
): Series {
  const { ids, extras = [], facts } = series;
  if (facts?.recording || (fileNames ? fileNames.length < 2 : hasIdOrigins(series))) return series;
  const knownFiles = new Set(fileNames);
  const findFile = (id: string) => {
    if (!fileNames) return QUALIFIED_ID.exec(id)?.[1];
    for (let end = id.indexOf(':'); end > 0; end = id.indexOf(':', end + 1))
      if (knownFiles.has(id.slice(0, end))) return id.slice(0, end);
    return undefined;
  };
  if (!ids.some(findFile)) return series;
  const prefixes = ids.map(findFile);
  const originalIds = ids.map((id, index) => id.slice((prefixes[index]?.length ?? -1) + 1));
  const fileColumnName = getFileColumnName(series);
  if (!fileNames) {
    const hasFileColumn = extras.some(({ cells }) => cells.every((cell, index) => cell === prefixes[index]));
    if (hasFileColumn || new Set(originalIds).size === ids.length) return series;
  }
  const [storedFiles, storedIds] = [fileColumnName, ORIGINAL_ID_COLUMN].map((name) => findExtra(series, name)?.cells);
  const files = ids.map((id, index) => storedFiles?.[index] || prefixes[index] || (knownFiles.has(id) ? id : ''));
  const remainingFiles = [...knownFiles.difference(new Set(files))];
  const unqualified = {
    ...series,
    ids: originalIds.map((id, index) => storedIds?.[index] || id),
    extras: extras.filter(({ name }) => name !== fileColumnName && name !== ORIGINAL_ID_COLUMN),
  };
  const defaultFile = remainingFiles.length === 1 ? remainingFiles[0] : '';
  const completeFiles = files.map((file) => file || defaultFile);
  return { ...addIdOrigins(unqualified, completeFiles, fileColumnName), ids };
}

/** The names of the extra columns that came from the user's files. */
export function listUserExtraNames(series: Pick<SeriesSet, 'extras'>): string[] {
  const addedNames = hasIdOrigins(series) ? [getFileColumnName(series), ORIGINAL_ID_COLUMN] : [];
  return (series.extras ?? []).map(({ name }) => name).filter((name) => !addedNames.includes(name));
}
