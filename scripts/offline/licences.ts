import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';
import { DECODER_LICENCES } from './sound-decoders.ts';

export const LICENCES_FILE_NAME = 'LICENSES.txt';

/** The directories of the bundled packages. Vite's licence list omits packages that only the workers import. */
const packageDirectories = new Set<string>();

function readLicenceText(directory: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  const texts = readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(directory, entry.name), 'utf8').trim());
  return [`===== ${name} ${version}${license ? ` (${license})` : ''} =====`, ...texts].join('\n\n');
}

export function createPackageRecorderPlugin(): Plugin {
  return {
    name: 'note-packages',
    renderChunk(_, { moduleIds }) {
      for (const id of moduleIds) {
        const directory = /^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0];
        if (directory) packageDirectories.add(directory);
      }
    },
  };
}

export function createLicencesPlugin(): Plugin {
  return {
    ...createPackageRecorderPlugin(),
    generateBundle() {
      // The service worker is bundled later.
      const directories = ['.', ...[...packageDirectories].sort(), 'node_modules/workbox-precaching'];
      this.emitFile({
        type: 'asset',
        fileName: LICENCES_FILE_NAME,
        source: [...directories.map(readLicenceText), `===== Sound decoders =====\n\n${DECODER_LICENCES}`].join(
          '\n\n\n',
        ),
      });
    },
  };
}
