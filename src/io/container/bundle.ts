import type { FileEntry } from '@zip.js/zip.js';
import { getErrorMessage, InputError } from '../../common/errors.ts';
import { ignoreProgress, type Progress } from '../../common/parallel.ts';
import { type ByteChunk, type ByteStore, createByteStore } from '../../data/samples/byte-store.ts';
import { MAX_COMPRESSION_RATIO } from '../limits.ts';
import { quoteExcerpt } from '../messages.ts';
import { type ByteSource, createSourceStore, readByteRange, spillBytes } from '../source.ts';
import { type BundleKind, MANIFEST_NAME, parseBundleSignature, SIGNATURE_BYTES } from './bundle-signature.ts';
import { sliceStore } from './store-ranges.ts';
import { type ArrayLocation, decodeTaggedJson, encodeTaggedJson } from './tagged-json.ts';
import { convertStoreToBlob, createZipReader, createZipStore, loadZipLibrary } from './zip-store.ts';

export interface BundleFormat {
  readonly kind: BundleKind;
  /**
   * Step `n` migrates contents, which are not validated yet, from version `n + 1`. A version is raised by adding a step
   * and a fixture to `test/fixtures/stored`. Released steps and fixtures never change.
   */
  readonly migrations: readonly ((contents: unknown) => unknown)[];
}

export interface Bundle {
  /** Plain data and typed arrays. They are read into memory. */
  readonly contents: unknown;
  /** Bytes of any size. They are streamed when written, and stay in the file when read. */
  readonly samples?: ByteStore;
}

interface WriteOptions {
  readonly progress?: Progress;
  /** The compressed bytes are held in memory, so it is only for small bundles. */
  readonly isCompressed?: boolean;
}

const SAMPLES_ENTRY = 'samples';
/** A zip entry costs a millisecond, and a project may have a small array per series, so small arrays share one. */
const SHARED_ENTRY = { entry: 'arrays/shared', after: 64, bytes: 1 << 16 };
/** Strings are limited to about 512 MiB, and the largest dense project has two arrays of 1.6 GB. */
const MAX_BYTES = { manifest: 500_000_000, inMemory: 4_000_000_000 };

const getCurrentVersion = ({ migrations }: BundleFormat) => migrations.length + 1;

function serializeEntries(format: BundleFormat, contents: unknown): [name: string, bytes: Uint8Array][] {
  const arrays: [string, Uint8Array][] = [];
  const smallArrays: [start: number, bytes: Uint8Array][] = [];
  let end = 0;
  const storeArray = (bytes: Uint8Array): ArrayLocation => {
    if (arrays.length < SHARED_ENTRY.after || bytes.length > SHARED_ENTRY.bytes) {
      const entry = `arrays/${arrays.length}`;
      arrays.push([entry, bytes]);
      return { entry };
    }
    smallArrays.push([end, bytes]);
    end += bytes.length;
    return { entry: SHARED_ENTRY.entry, start: end - bytes.length, end };
  };
  const manifest = {
    format: `exemplar-${format.kind}`,
    version: getCurrentVersion(format),
    contents: encodeTaggedJson(contents, storeArray),
  };
  const shared = new Uint8Array(end);
  for (const [start, bytes] of smallArrays) shared.set(bytes, start);
  if (smallArrays.length) arrays.push([SHARED_ENTRY.entry, shared]);
  return [[MANIFEST_NAME, new TextEncoder().encode(JSON.stringify(manifest))], ...arrays];
}

/** A zip of a JSON manifest, the contents' typed arrays and the samples, to be read by range. `docs/saving.md` describes it. */
export function createBundleStore(
  format: BundleFormat,
  { contents, samples }: Bundle,
  { progress = ignoreProgress, isCompressed = false }: WriteOptions = {},
): Promise<ByteStore> {
  const entries = serializeEntries(format, contents).map(([name, bytes]) => [name, createByteStore([bytes])] as const);
  return createZipStore(samples ? [...entries, [SAMPLES_ENTRY, samples]] : entries, isCompressed, progress);
}

export async function writeBundle(format: BundleFormat, bundle: Bundle, options?: WriteOptions): Promise<Blob> {
  return convertStoreToBlob(await createBundleStore(format, bundle, options));
}

export function createDamagedFileError(kind: BundleKind, cause: string): InputError {
  return new InputError(`This ${kind} file is damaged: ${cause}. Use another copy of it.`);
}

const createWrongFormatError = (kind: BundleKind) => new InputError(`This is not an Exemplar ${kind} file.`);

async function readEntries(kind: BundleKind, file: ByteSource): Promise<Map<unknown, FileEntry>> {
  const { ZipReader } = await loadZipLibrary();
  const reader = await createZipReader(file.size, async (start, end) => readByteRange(file, start, end));
  const zipEntries = await new ZipReader(reader, { checkSignature: true, useWebWorkers: false })
    .getEntries()
    .catch((error) => {
      if (error instanceof InputError) throw error;
      return [];
    });
  const entries = new Map<unknown, FileEntry>();
  for (const entry of zipEntries) if (!entry.directory) entries.set(entry.filename, entry);
  if (entries.has(MANIFEST_NAME)) return entries;
  if (file.size === 0) throw createDamagedFileError(kind, 'it is empty');
  if (!parseBundleSignature(readByteRange(file, 0, SIGNATURE_BYTES))) throw createWrongFormatError(kind);
  throw createDamagedFileError(kind, 'it is cut short, or its list of contents cannot be read');
}

/** Returns the entries' declared uncompressed size. Throws if `file.size` cannot account for it. */
function sumDeclaredBytes(kind: BundleKind, file: ByteSource, entries: Map<unknown, FileEntry>): number {
  let [compressedBytes, declaredBytes, inMemoryBytes] = [0, 0, 0];
  for (const { filename, compressedSize, uncompressedSize, compressionMethod } of entries.values()) {
    compressedBytes += compressedSize;
    declaredBytes += uncompressedSize;
    if (filename !== SAMPLES_ENTRY || compressionMethod) inMemoryBytes += uncompressedSize;
    if (
      compressedBytes > file.size ||
      uncompressedSize > compressedSize * (compressionMethod ? MAX_COMPRESSION_RATIO : 1)
    )
      throw createDamagedFileError(kind, `it gives ${quoteExcerpt(filename)} more bytes than it has room for`);
    if (inMemoryBytes > MAX_BYTES.inMemory || (filename === MANIFEST_NAME && uncompressedSize > MAX_BYTES.manifest))
      throw createDamagedFileError(kind, `it unpacks to more than any ${kind} does`);
  }
  return declaredBytes;
}

type ByteCounter = (byteCount: number) => void;

/** Passes the entry's bytes to `consume`, and throws if they do not match its checksum. */
async function streamEntry(
  kind: BundleKind,
  entry: FileEntry,
  countBytes: ByteCounter,
  consume: (chunk: Uint8Array, offset: number) => void,
): Promise<void> {
  let offset = 0;
  let progressError: unknown;
  const writeChunk = (chunk: Uint8Array) => {
    consume(chunk, offset);
    offset += chunk.length;
    try {
      countBytes(chunk.length);
    } catch (error) {
      progressError = error;
      throw error;
    }
  };
  const createChecksumError = () =>
    createDamagedFileError(kind, `${quoteExcerpt(entry.filename)} in it does not match its checksum`);
  await entry.getData(new WritableStream({ write: writeChunk })).catch((error) => {
    throw progressError ?? (error instanceof InputError ? error : createChecksumError());
  });
  if (offset !== entry.uncompressedSize) throw createChecksumError();
}

async function unpackEntry(kind: BundleKind, entry: FileEntry, countBytes: ByteCounter): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(entry.uncompressedSize);
  await streamEntry(kind, entry, countBytes, (chunk, offset) => bytes.set(chunk, offset));
  return bytes.buffer;
}

/** The entry as a range of `file`. If another program has compressed it, it is unpacked outside the heap. */
async function verifySamples(kind: BundleKind, file: ByteSource, entry: FileEntry, countBytes: ByteCounter) {
  const unpackedChunks: ByteChunk[] = [];
  await streamEntry(kind, entry, countBytes, (chunk) => {
    if (entry.compressionMethod) unpackedChunks.push(spillBytes(file, chunk));
  });
  if (entry.compressionMethod) return createByteStore(unpackedChunks);
  const start = entry.localDirectory?.dataOffset as number;
  return createByteStore(sliceStore({ store: createSourceStore(file), start, end: start + entry.uncompressedSize }));
}

function runManifestParser<Result>(kind: BundleKind, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw createDamagedFileError(kind, `its description cannot be read (${quoteExcerpt(getErrorMessage(error))})`);
  }
}

function checkFormatAndVersion(expected: BundleFormat, format: unknown, version: number): void {
  const { kind } = expected;
  const other = kind === 'project' ? 'model' : 'project';
  if (format === `exemplar-${other}`) throw new InputError(`This is an Exemplar ${other} file, not a ${kind} file.`);
  if (format !== `exemplar-${kind}`) throw createWrongFormatError(kind);
  if (!Number.isInteger(version) || version < 1) throw createDamagedFileError(kind, 'it has no version');
  if (version > getCurrentVersion(expected))
    throw new InputError(
      `This ${kind} file is from a newer version of Exemplar: its format is ${version}, and this one reads up to ${getCurrentVersion(expected)}. Update Exemplar to open it.`,
    );
}

/** Returns the contents migrated to the current version. They are plain data; the caller must validate them. */
export async function readBundle(
  expected: BundleFormat,
  file: ByteSource,
  progress: Progress = ignoreProgress,
): Promise<Bundle> {
  const { kind, migrations } = expected;
  const entries = await readEntries(kind, file);
  const total = sumDeclaredBytes(kind, file, entries);
  let unpackedBytes = 0;
  const countBytes = (bytes: number) => {
    unpackedBytes += bytes;
    progress(unpackedBytes / total);
  };
  const text = await unpackEntry(kind, entries.get(MANIFEST_NAME) as FileEntry, countBytes);
  const { format, version, contents } = runManifestParser(kind, () => ({
    ...JSON.parse(new TextDecoder().decode(text)),
  }));
  checkFormatAndVersion(expected, format, version);
  const samplesEntry = entries.get(SAMPLES_ENTRY);
  const samples = samplesEntry && (await verifySamples(kind, file, samplesEntry, countBytes));
  for (const name of [MANIFEST_NAME, SAMPLES_ENTRY]) entries.delete(name);
  const buffers = new Map<unknown, ArrayBuffer>();
  for (const [name, entry] of entries) buffers.set(name, await unpackEntry(kind, entry, countBytes));
  let copiedBytes = 0;
  const getBuffer = ({ entry, start, end = 0 }: ArrayLocation) => {
    const buffer = buffers.get(entry);
    if (!buffer) throw new Error(`${entry} is missing`);
    if (start === undefined) return buffer;
    copiedBytes += end - start;
    if (!(start >= 0 && start <= end && end <= buffer.byteLength && copiedBytes <= total))
      throw new Error(`${entry} is too short`);
    return buffer.slice(start, end);
  };
  const migrated = runManifestParser(kind, () =>
    migrations.slice(version - 1).reduce((older, migrate) => migrate(older), decodeTaggedJson(contents, getBuffer)),
  );
  return { contents: migrated, samples };
}
