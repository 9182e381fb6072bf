import { formatTruncatedList } from '../../common/text-format.ts';
import { quoteExcerpt } from '../messages.ts';
import type { ExportJob } from './format.ts';

/** Most file systems allow 255, and a browser adds to a name while it downloads. */
const MAX_NAME_BYTES = 200;
const WINDOWS_DEVICE_NAME = /^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))/i;

/** Returns a function that makes each name unique, ignoring case, by appending a number. */
export function createNameDeduplicator(reserved: readonly string[] = []): (name: string) => string {
  const normalizeName = (name: string) => name.normalize().toLowerCase();
  const usedNames = new Set(reserved.map(normalizeName));
  const lastNumber = new Map<string, number>();
  return (name) => {
    let [uniqueName, number] = [name, lastNumber.get(normalizeName(name)) ?? 1];
    while (usedNames.has(normalizeName(uniqueName))) uniqueName = `${name}_${++number}`;
    lastNumber.set(normalizeName(name), number);
    usedNames.add(normalizeName(uniqueName));
    return uniqueName;
  };
}

/** Returns a portable, non-hidden file name. A long one is truncated in the middle, to keep its extension. */
export function sanitizeFileName(name: string): string {
  const sanitized = name
    .replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}<>:"/\\|?*]/gu, '_')
    .replace(/^[.\s]|[.\s]$/g, '_')
    .replace(WINDOWS_DEVICE_NAME, '$1_');
  if (new TextEncoder().encode(sanitized).length <= MAX_NAME_BYTES) return sanitized || '_';
  const characters = [...sanitized];
  const half = MAX_NAME_BYTES / 8 - 1;
  return `${characters.slice(0, half).join('')}…${characters.slice(-half).join('')}`;
}

/** Returns a relative path that cannot escape the directory that it is unpacked in. */
export function sanitizePath(path: string): string {
  return path
    .replace(/^[/\\]+/, '')
    .split(/[/\\]+/)
    .map(sanitizeFileName)
    .join('/');
}

/** The indices in `outcome.classes` of the classes that are written. */
export function listExportedClassIndices({ items, outcome }: ExportJob): number[] {
  return [...new Set(items.map((item) => outcome.classOf[item]))].sort((a, b) => a - b);
}

export function listChanges(changes: readonly (readonly [from: string, to: string])[]): string {
  return formatTruncatedList(changes.map(([from, to]) => `${quoteExcerpt(from)} as ${quoteExcerpt(to)}`));
}

/** Encodes each class name with `encodeName`, keeps the results unique, and notes each name that changed. */
export function encodeClassNames(
  job: ExportJob,
  encodeName: (name: string) => string,
  { foldsCase = false } = {},
): string[] {
  const { classes } = job.outcome;
  const classIndices = listExportedClassIndices(job);
  const isUnchanged = (classIndex: number) => encodeName(classes[classIndex]) === classes[classIndex];
  const getUniqueName = createNameDeduplicator();
  const encodedNames: string[] = [];
  for (const classIndex of classIndices.filter(isUnchanged)) {
    const numbered = getUniqueName(classes[classIndex]);
    encodedNames[classIndex] = foldsCase ? numbered : classes[classIndex];
  }
  for (const classIndex of classIndices) encodedNames[classIndex] ??= getUniqueName(encodeName(classes[classIndex]));
  const changes = classIndices
    .map((classIndex) => [classes[classIndex], encodedNames[classIndex]] as const)
    .filter(([a, b]) => a !== b);
  if (changes.length) job.note(`The format cannot hold every class’s name as it is. It has ${listChanges(changes)}.`);
  return encodedNames;
}

/** A name that the tools of the UCR archive can take as a data set's. */
export function getProblemName({ name }: ExportJob): string {
  return name.replace(/_(train|test)$/i, '').replace(/[^\p{L}\p{M}\p{N}-]+/gu, '_') || 'labeled';
}
