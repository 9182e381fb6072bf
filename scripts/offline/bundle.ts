import { build, type Rolldown } from 'vite';

/** Bundles `input` and its static and dynamic imports into one classic script. */
export async function bundleClassicScript(input: string, define: Record<string, string> = {}): Promise<string> {
  const { output } = (await build({
    configFile: false,
    publicDir: false,
    logLevel: 'warn',
    define: { 'import.meta': '{}', ...define },
    build: {
      write: false,
      modulePreload: false,
      chunkSizeWarningLimit: Infinity,
      rolldownOptions: { input, output: { format: 'iife', strict: true } },
    },
  })) as Rolldown.RolldownOutput;
  return output[0].code;
}
