import { InputError } from '../common/errors.ts';
import type { Progress } from '../common/parallel.ts';
import { createDataView } from './binary.ts';
import { isHidden } from './hidden.ts';
import { checkDeclaredSize, checkLimit, MAX_COMPRESSION_RATIO } from './limits.ts';
import { wrapLibraryErrors } from './messages.ts';
import { type ByteSource, getBaseName, readByteRange, removeExtension, toByteSource } from './source.ts';

/** Counts what is unpacked from all of one import's files. */
export interface UnpackedByteCounter {
  bytes: number;
}

export async function inflateBytes(
  bytes: Uint8Array,
  format: 'gzip' | 'deflate',
  byteCounter: UnpackedByteCounter,
): Promise<Uint8Array> {
  const reader = new Blob([bytes as BlobPart]).stream().pipeThrough(new DecompressionStream(format)).getReader();
  const chunks: Uint8Array[] = [];
  const initialByteCount = byteCounter.bytes;
  for (;;) {
    const { value } = await wrapLibraryErrors('compressed file', () => reader.read());
    if (!value) break;
    chunks.push(value);
    byteCounter.bytes += value.length;
    checkLimit('bytes once unpacked', byteCounter.bytes);
  }
  const inflated = new Uint8Array(byteCounter.bytes - initialByteCount);
  let offset = 0;
  for (const chunk of chunks) {
    inflated.set(chunk, offset);
    offset += chunk.length;
  }
  return inflated;
}

/** A zip's files, after their sizes have been checked, and before any is unpacked. */
export async function listZipEntries(file: ByteSource, byteCounter: UnpackedByteCounter) {
  const { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } = await import('@zip.js/zip.js/lib/zip-core-custom.js');
  const reader = new ZipReader(new Uint8ArrayReader(readByteRange(file)), {
    checkSignature: true,
    useWebWorkers: false,
  });
  const entries = (await wrapLibraryErrors('zip file', () => reader.getEntries())).filter((entry) => !entry.directory);
  checkLimit('files', entries.length);
  const declaredBytes = entries.reduce((total, entry) => total + entry.uncompressedSize, 0);
  byteCounter.bytes += declaredBytes;
  checkLimit('bytes once unpacked', byteCounter.bytes);
  checkDeclaredSize('its contents', declaredBytes, MAX_COMPRESSION_RATIO * file.size);
  if (entries.some((entry) => entry.encrypted)) throw new InputError('This zip file has a password. Unpack it first.');
  return entries.map((entry) => ({
    name: entry.filename.replaceAll('\\', '/').normalize(),
    unpack: () => wrapLibraryErrors('zip file', () => entry.getData(new Uint8ArrayWriter())),
  }));
}

export function detectArchiveKind(file: ByteSource): 'gzip' | 'zip' | undefined {
  if (!/\.(gz|zip)$|^[^.]*$|\.(csv|tsv|txt)$/i.test(getBaseName(file.name)) || /\.tar\.gz$/i.test(file.name))
    return undefined;
  const [a, b, c] = readByteRange(file, 0, 3);
  if (a === 0x1f && b === 0x8b) return 'gzip';
  return a === 0x50 && b === 0x4b && c <= 5 ? 'zip' : undefined;
}

function createMemberSource(archive: ByteSource, name: string, bytes: Uint8Array): ByteSource {
  return { ...toByteSource({ name, bytes }), spill: archive.spill?.bind(archive) };
}

export async function gunzipFile(file: ByteSource, byteCounter: UnpackedByteCounter): Promise<ByteSource> {
  const bytes = readByteRange(file);
  // The last four bytes give the size, so most files that are too large need not be unpacked to be refused.
  const declaredBytes = bytes.length > 18 ? createDataView(bytes).getUint32(bytes.length - 4, true) : 0;
  if (declaredBytes <= MAX_COMPRESSION_RATIO * bytes.length)
    checkLimit(
      'bytes once unpacked',
      byteCounter.bytes + declaredBytes,
      'Unpack it first. If that fails, it is cut short.',
    );
  return createMemberSource(file, file.name.replace(/\.gz$/i, ''), await inflateBytes(bytes, 'gzip', byteCounter));
}

/** Paths are the same as in the unpacked directory. `prefixed` prepends the archive's name, to avoid collisions. */
export async function unzipFile(
  file: ByteSource,
  prefixed: boolean,
  byteCounter: UnpackedByteCounter,
  progress: Progress,
): Promise<ByteSource[]> {
  const entries = (await listZipEntries(file, byteCounter)).filter(({ name }) => !isHidden(name));
  if (entries.length === 0) throw new InputError('This zip file holds no files.');
  const directoryPrefix = `${removeExtension(getBaseName(file.name))}/`;
  const start = entries.every(({ name }) => name.startsWith(directoryPrefix)) ? directoryPrefix.length : 0;
  const files: ByteSource[] = [];
  for (const { name, unpack } of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = (prefixed ? `${removeExtension(file.name)}/` : '') + name.slice(start);
    progress(files.push(createMemberSource(file, path, await unpack())) / entries.length);
  }
  return files;
}
