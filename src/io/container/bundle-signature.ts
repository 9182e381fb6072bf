import { readAscii } from '../binary.ts';

export type BundleKind = 'project' | 'model';

export const MANIFEST_NAME = 'exemplar.json';

/** Where a zip gives the name of its first entry. */
const FIRST_NAME_OFFSET = 30;
export const SIGNATURE_BYTES = 200;

/** Detects a project or model file from its first bytes, without loading the zip library. */
export function parseBundleSignature(start: Uint8Array): BundleKind | undefined {
  if (readAscii(start, FIRST_NAME_OFFSET, MANIFEST_NAME.length) !== MANIFEST_NAME) return undefined;
  return readAscii(start, 0, start.length).includes('"exemplar-model"') ? 'model' : 'project';
}
