import react from '@vitejs/plugin-react';
import type { Plugin } from 'vite';
import { defineConfig } from 'vitest/config';
import { createLicencesPlugin, createPackageRecorderPlugin } from './scripts/offline/licences.ts';
import { createPolicyPlugin } from './scripts/offline/policy.ts';
import { writeServiceWorker } from './scripts/offline/service-worker.ts';
import { writeSingleFile } from './scripts/offline/single-file.ts';
import { createWorkerStubPlugin } from './scripts/offline/sound-decoders.ts';

const offlinePlugin: Plugin = {
  name: 'offline',
  async writeBundle({ dir = '' }) {
    await writeServiceWorker(dir);
    await writeSingleFile(dir);
  },
};

export default defineConfig({
  base: './',
  plugins: [react(), createWorkerStubPlugin(), createPolicyPlugin(), createLicencesPlugin(), offlinePlugin],
  // Each worker is one classic script, started from a blob: the only kind that runs from file://.
  worker: { format: 'iife', plugins: () => [createWorkerStubPlugin(), createPackageRecorderPlugin()] },
  build: {
    outDir: 'dist/app',
    // With these disabled, no script requests a file by name, so the single file can be built from the same output.
    cssCodeSplit: false,
    modulePreload: false,
    chunkSizeWarningLimit: 2000,
  },
  test: {
    include: ['{src,test}/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 60_000,
    maxWorkers: '100%',
  },
});
