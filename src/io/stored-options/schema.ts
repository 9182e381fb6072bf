import { InputError } from '../../common/errors.ts';
import { ignoreProgress } from '../../common/parallel.ts';
import { getRateQuantile } from '../../data/series/series-set.ts';
import { computeChecksum } from '../../numerics/checksum.ts';
import type { Preview } from '../format.ts';
import { linkFiles, unpackArchives } from '../import/directory.ts';
import { readFile } from '../import/read-file.ts';
import { catchInputError } from '../messages.ts';
import { hasReadChoices, type ReadOptions, type SourceSchema, type StoredReadOptions } from '../read-options.ts';
import { type ByteSource, readByteRange, type SourceFile, toByteSource } from '../source.ts';
import { createProbe, listColumns } from './probe.ts';
import { isSameRate } from './rate.ts';

const HASHED_BYTES = 1 << 16;

/** Hashes the size and the first and last `HASHED_BYTES`, which distinguishes files without reading them in full. */
export function computeFileHash(file: ByteSource): string {
  const ends = [readByteRange(file, 0, HASHED_BYTES), readByteRange(file, Math.max(0, file.size - HASHED_BYTES))];
  return computeChecksum(String(file.size), ...ends.map((bytes) => Uint32Array.from(bytes)));
}

export function toReadOptions(stored: StoredReadOptions): ReadOptions {
  const { schema: _schema, classUse: _classUse, additions: _additions, fileHashes: _fileHashes, ...options } = stored;
  return options;
}

/**
 * Returns `options` with what they mean in the first of `readFileNames`, for a project or a model to store.
 * `knownPreview` is that file's preview under `options`, where the caller has it.
 */
export async function recordReadOptions(
  files: readonly SourceFile[],
  options: ReadOptions,
  readFileNames: readonly string[],
  knownPreview?: Preview,
): Promise<StoredReadOptions> {
  const { skipLines, header, rate } = options;
  const isHeadChosen = skipLines !== undefined || header !== undefined;
  const needsFile = !knownPreview || hasReadChoices(options);
  const sources = needsFile
    ? linkFiles(await unpackArchives(files.map(toByteSource), [], ignoreProgress), new Set())
    : [];
  const file = sources.find(({ name }) => name === readFileNames[0]);
  const context = { isMultiFileImport: sources.length > 1, isImportedFileName: () => false };
  const probe = file && createProbe(file, context);
  const { table, parts } = knownPreview ?? (await probe?.(options)) ?? {};

  const detected = isHeadChosen && (await probe?.({ ...options, skipLines: undefined, header: undefined }))?.table;
  const withoutRate =
    file &&
    rate !== undefined &&
    (await catchInputError(() =>
      readFile(file, { ...context, options: { ...options, rate: undefined }, preview: {}, progress: ignoreProgress }),
    ));
  const statedRate =
    withoutRate && !(withoutRate instanceof InputError) ? getRateQuantile(withoutRate.series) : undefined;
  const schema: SourceSchema = {
    ...(table && { columns: listColumns(table).map(({ cells: _cells, ...column }) => column) }),
    ...(detected && { detected: { skipLines: detected.skipLines, header: detected.header } }),
    ...(parts && options.part !== undefined && { part: parts.chosen }),
    ...(statedRate && !isSameRate(statedRate, rate) && { statedRate }),
  };
  if (!hasReadChoices(options)) return { ...options, schema };
  const names = new Set(readFileNames);
  return { ...options, schema, fileHashes: sources.filter(({ name }) => names.has(name)).map(computeFileHash) };
}
