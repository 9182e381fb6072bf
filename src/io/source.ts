import { type ByteChunk, type ByteStore, createByteStore } from '../data/samples/byte-store.ts';
import { checkLimit } from './limits.ts';

/** An input file. `name` may be a relative path inside a directory. */
export type SourceFile = { readonly name: string; readonly bytes: Uint8Array } | ByteSource;

/** A file that is read by range on demand, so that neither a large file nor a large directory is held in memory. */
export interface ByteSource {
  readonly name: string;
  /** The path that was given for it, where that has more than `name`. */
  readonly path?: string;
  /** For a zip, whether its members' names start with its own. By default they do if there are other files. */
  readonly prefixesMembers?: boolean;
  readonly size: number;
  read(start: number, end: number): Uint8Array;
  /** The whole file in a form that can be kept and posted to a worker: its `Blob` in a browser, its bytes if in memory. */
  readonly chunk?: ByteChunk;
  /** Copies decoded bytes to storage outside the heap: a `Blob` in a browser, an unlinked temporary file in Node. */
  spill?(bytes: Uint8Array): ByteChunk;
  /** Opens a sibling in the same directory, for formats that keep one record in several files. */
  beside?(name: string): ByteSource | undefined;
  /** For a sound, the rows of its Raven and Audacity files. */
  readonly annotations?: readonly SoundAnnotation[];
}

export interface SoundAnnotation {
  readonly startSeconds: number;
  readonly endSeconds: number;
  readonly text: string;
  readonly isPrediction: boolean;
}

export function toByteSource(file: SourceFile): ByteSource {
  if (!('bytes' in file)) return file;
  // A plain view, since a Node buffer's `slice` shares its memory.
  const bytes = new Uint8Array(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  return { name: file.name, size: bytes.length, read: (start, end) => bytes.subarray(start, end), chunk: bytes };
}

/** The whole file as a store. No byte is read or copied. */
export function createSourceStore(file: ByteSource): ByteStore {
  return createByteStore([file.chunk ?? { size: file.size, read: (start, end) => file.read(start, end) }]);
}

/** Keeps a copy of `bytes`, outside the heap if the source can spill. The caller may reuse `bytes`. */
export function spillBytes(file: ByteSource, bytes: Uint8Array): ByteChunk {
  return file.spill?.(bytes) ?? new Uint8Array(bytes);
}

export function readByteRange(file: ByteSource, start = 0, end = file.size): Uint8Array {
  const [from, to] = [Math.min(start, file.size), Math.min(end, file.size)];
  checkLimit('bytes in a file that is read whole', to - from);
  return file.read(from, to);
}

/** `a.wav` for `day 1/a.wav`. */
export function getBaseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

export const SOUND_EXTENSIONS = ['wav', 'wave', 'flac', 'mp3', 'ogg', 'oga', 'opus'];

export function isSoundFile({ name }: { readonly name: string }): boolean {
  return SOUND_EXTENSIONS.includes(name.slice(removeExtension(name).length + 1).toLowerCase());
}

export function removeExtension(path: string): string {
  return path.replace(/\.[^./\\]*$/, '');
}
