import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun, formatTruncatedList } from '../../common/text-format.ts';
import { getFileColumnName } from '../../data/series/id-origins.ts';
import { quoteExcerpt } from '../../io/messages.ts';
import { getBaseName, removeExtension } from '../../io/source.ts';
import type { Source } from './item-manifest.ts';
import type { SourceMatcher } from './source-matcher.ts';

export interface MissingSources {
  /** The project's names for the files of which nothing was found. */
  readonly missing: readonly string[];
  /** Those that were given, by name or in part, but hold other samples. */
  readonly different: readonly string[];
}

export class MissingSourcesError extends InputError {
  readonly sources: MissingSources;

  constructor(sources: MissingSources) {
    const { missing, different } = sources;
    const sentences = [
      'The labels were not restored, because not all of their source files were found.',
      missing.length > 0 && `Missing: ${formatTruncatedList(missing)}.`,
      different.length > 0 && `With other samples than were labeled: ${formatTruncatedList(different)}.`,
    ];
    super(sentences.filter(Boolean).join(' '));
    this.sources = sources;
  }
}

/** A project does not record each series' file, but nearly always its id or an extra column names it. */
function createFileFinder(fileNames: readonly string[]): (source: Source) => string | undefined {
  // A WFDB record is named without its header's extension.
  const stems = fileNames.filter((name) => /\.hea$/i.test(name)).map((name) => [removeExtension(name), name] as const);
  const fileByName = new Map([...stems, ...fileNames.map((name) => [name, name] as const)]);
  return ({ set, index }) => {
    if (fileNames.length === 1) return fileNames[0];
    const id = set.ids[index];
    const names = [
      set.extras?.find(({ name }) => name === getFileColumnName(set))?.cells[index] ?? '',
      id,
      id.replace(/ \(\d+\)$/, ''),
      ...Array.from(id.matchAll(/:/g), (colon) => id.slice(0, colon.index)),
    ];
    return fileByName.get(names.find((name) => fileByName.has(name)) ?? '');
  };
}

export interface FileSearch {
  /** The given files that could be read, and those of them in which something was found. */
  readonly readNames: ReadonlySet<string>;
  readonly usedNames: ReadonlySet<string>;
  /** Why a given file could not be read, by its base name. */
  readonly errorByName: ReadonlyMap<string, string>;
}

export function describeMissingSources(
  { sources, matches }: SourceMatcher,
  projectFiles: readonly string[],
  { readNames, usedNames, errorByName }: FileSearch,
): MissingSources {
  const findFile = createFileFinder(projectFiles);
  const indicesByFile = Map.groupBy(sources.keys(), (index) => findFile(sources[index]));
  const [missing, different]: string[][] = [[], []];
  // A file that supplied another source is not a changed version of this one, though it may have its name.
  const unusedBaseNames = new Set(readNames.difference(usedNames).values().map(getBaseName));
  for (const [file, indices] of indicesByFile) {
    const unmatchedIds = indices
      .filter((index) => !matches[index])
      .map((index) => quoteExcerpt(sources[index].set.ids[sources[index].index]));
    if (unmatchedIds.length === 0) continue;
    const seriesText = `${formatCountWithNoun(unmatchedIds.length, 'series', 'series')}: ${formatTruncatedList(unmatchedIds)}`;
    if (file === undefined) {
      const otherFiles = projectFiles.filter((name) => !indicesByFile.has(name));
      const absentFiles = otherFiles.filter((name) => !usedNames.has(name));
      const suspects = absentFiles.length ? absentFiles : otherFiles;
      const isChanged = !absentFiles.length || absentFiles.every((name) => unusedBaseNames.has(getBaseName(name)));
      const origin = `${suspects.length > 1 ? 'one or more of ' : ''}${formatTruncatedList(suspects) || 'the project'}`;
      (isChanged && suspects.length ? different : missing).push(`${origin} (${seriesText})`);
    } else if (unmatchedIds.length < indices.length) different.push(`${file} (${seriesText})`);
    else if (unusedBaseNames.has(getBaseName(file))) different.push(file);
    else {
      const error = errorByName.get(getBaseName(file));
      missing.push(error ? `${file} (it cannot be read: ${error})` : file);
    }
  }
  return { missing, different };
}
