import { formatTruncatedList } from '../../common/text-format.ts';

/** The ids that were renamed in the same way when their file was added to a project. */
interface IdScope {
  /** Names the data files, for the user. */
  readonly name: string;
  /** By the id that the item had in its file. */
  readonly items: Map<string, number>;
}

export interface IdIndex {
  /** By the project's id. */
  readonly items: ReadonlyMap<string, number>;
  /** The ids that were not renamed are under `UNCHANGED_SCOPE`. Empty for a project of one file. */
  readonly scopes: ReadonlyMap<string, IdScope>;
}

export type IdResolution =
  | { readonly items: (number | undefined)[] }
  | { readonly ambiguousIds: string[]; readonly answers: { name: string; value: string }[] };

const UNCHANGED_SCOPE = '';
/** What `reserveUniqueName` appends to an id, or to the recording's name in a segmented item's id. */
const COPY_SUFFIX = / \((\d+)\)(?=$|:\d+-\d+$)/;

/** Splits `april.csv:001 (2)` into the file, the original id and the copy number. */
function parseId(id: string, files: ReadonlySet<string>, items: ReadonlyMap<string, number>) {
  const [suffix, copyNumber] = COPY_SUFFIX.exec(id) ?? [];
  const isCopy = suffix !== undefined && items.has(id.replace(COPY_SUFFIX, ''));
  const baseId = isCopy ? id.replace(COPY_SUFFIX, '') : id;
  let index = baseId.indexOf(':');
  while (index >= 0 && !files.has(baseId.slice(0, index))) index = baseId.indexOf(':', index + 1);
  // A cut item is `file:start-end` from the start, so that prefix is not a renaming.
  const isPrefixed = index >= 0 && !/^\d+-\d+$/.test(baseId.slice(index + 1));
  return {
    file: isPrefixed ? baseId.slice(0, index) : undefined,
    originalId: isPrefixed ? baseId.slice(index + 1) : baseId,
    copyNumber: isCopy ? copyNumber : undefined,
  };
}

/** Recovers the ids that items had before a collision renamed them. `files` is `project.files`. */
export function buildIdIndex(ids: readonly string[], files: readonly string[]): IdIndex {
  const items = new Map(ids.map((id, item) => [id, item]));
  const scopes = new Map<string, IdScope>();
  if (files.length < 2) return { items, scopes };
  const fileSet = new Set(files);
  const unprefixedFiles = [...files];
  for (const [item, id] of ids.entries()) {
    const { file, originalId, copyNumber } = parseId(id, fileSet, items);
    const key = [file, copyNumber && `(${copyNumber})`].filter(Boolean).join(' ');
    const scope = scopes.getOrInsertComputed(key, () => {
      if (file && unprefixedFiles.includes(file)) unprefixedFiles.splice(unprefixedFiles.lastIndexOf(file), 1);
      return { name: `${file ?? 'Added later'} (ids like ${id})`, items: new Map() };
    });
    scope.items.set(originalId, item);
  }
  const unchanged = scopes.get(UNCHANGED_SCOPE);
  if (unchanged) {
    const fileNames = formatTruncatedList(unprefixedFiles, unprefixedFiles.length, 2);
    const [example] = unchanged.items.keys();
    scopes.set(UNCHANGED_SCOPE, { ...unchanged, name: `${fileNames} (ids like ${example})` });
  }
  return { items, scopes };
}

/** Every id that a label file may use: the project's, and the original ones. */
export function listAcceptedIds({ items, scopes }: IdIndex): Set<string> {
  return new Set(
    [items.keys(), ...Array.from(scopes.values(), (scope) => scope.items.keys())].flatMap((ids) => [...ids]),
  );
}

/**
 * Finds the item of each of a label file's ids, or undefined for an unknown id. If ids occur in several data files,
 * it returns the answers instead; call it again with the value of one as `scopeKey`.
 */
export function resolveIds(ids: readonly string[], { items, scopes }: IdIndex, scopeKey?: string): IdResolution {
  const unchanged = scopes.get(UNCHANGED_SCOPE)?.items;
  const isRenamedId = (id: string) => items.has(id) && !unchanged?.has(id);
  // A file that uses a renamed id was written from the project, so its other ids are the project's too.
  if (scopes.size === 0 || (ids.some(isRenamedId) && ids.every((id) => items.has(id))))
    return { items: ids.map((id) => items.get(id)) };
  if (scopeKey !== undefined)
    return {
      items: ids.map((id) => scopes.get(scopeKey)?.items.get(id) ?? (isRenamedId(id) ? items.get(id) : undefined)),
    };

  const matches = new Map(ids.map((id) => [id, [] as number[]]));
  const answers = Array.from(scopes).flatMap(([value, scope]) => {
    let matchCount = 0;
    for (const [id, item] of scope.items) if (matches.get(id)?.push(item)) matchCount++;
    return matchCount > 0 ? { name: scope.name, value } : [];
  });
  const ambiguousIds = ids.filter((id) => (matches.get(id)?.length ?? 0) > 1);
  if (ambiguousIds.length > 0) return { ambiguousIds, answers };
  return { items: ids.map((id) => items.get(id) ?? matches.get(id)?.[0]) };
}
