import { readFileSync } from 'node:fs';
import type { Plugin } from 'vite';

const WORKER_PACKAGE = '@eshaz/web-worker';
const STUB_ID = `\0${WORKER_PACKAGE}`;

/** The decoders' packages ship no licence files for the C libraries that they contain. */
export const DECODER_LICENCES = readFileSync(new URL('decoder-licences.txt', import.meta.url), 'utf8');

/**
 * The decoders import a `Worker` polyfill for classes that Exemplar does not use. It would bring Node's modules into
 * the portable library, and it throws in a worker that cannot start workers.
 */
export function createWorkerStubPlugin(): Plugin {
  return {
    name: 'worker-stub',
    enforce: 'pre',
    resolveId: { filter: { id: new RegExp(`^${WORKER_PACKAGE}$`) }, handler: () => STUB_ID },
    load: (id) => (id === STUB_ID ? 'export default class {}' : undefined),
  };
}

/** For the Node build, whose other licences Vite lists. */
export function createDecoderLicencesPlugin(): Plugin {
  return {
    name: 'decoder-licences',
    generateBundle() {
      this.emitFile({ type: 'asset', fileName: 'DECODER-LICENSES.txt', source: DECODER_LICENCES });
    },
  };
}
