import { defineConfig } from 'vite';
import { createDecoderLicencesPlugin, createWorkerStubPlugin } from './scripts/offline/sound-decoders.ts';

// The command line and the library. Dependencies are bundled, as resolving them at run time adds 60 ms to each command.
export default defineConfig({
  plugins: [createWorkerStubPlugin(), createDecoderLicencesPlugin()],
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node26',
    outDir: 'dist/lib',
    license: { fileName: 'LICENSES.md' },
    rolldownOptions: {
      input: {
        cli: 'src/cli/main.ts',
        node: 'src/library/node.ts',
        portable: 'src/library/portable.ts',
        'helper-thread': 'src/platform/node/helper-thread.ts',
      },
      output: { chunkFileNames: 'shared-[hash].js' },
    },
  },
});
