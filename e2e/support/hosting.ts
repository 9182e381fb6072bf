import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test as base, chromium } from '@playwright/test';
import { findChromium } from '../../scripts/chromium.ts';
import { createTempDirectory } from '../../test/support/files.ts';
import { collectPageErrors, expect, getButton, pressKeys } from './workbench.ts';

const SUB_PATH = '/tools/exemplar/';
const CONTENT_TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

export const test = base.extend({
  /** Starts a loopback server that records the requested paths. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  listen: async ({}, use) => {
    const stopCallbacks = [];
    await use(async (handleRequest) => {
      const requestedPaths = [];
      const server = createServer((request, response) => {
        requestedPaths.push(request.url);
        handleRequest(request, response);
      }).listen(0, '127.0.0.1');
      await once(server, 'listening');
      const stopServer = () => server.close().closeAllConnections();
      stopCallbacks.push(stopServer);
      return { origin: `http://127.0.0.1:${server.address().port}`, asked: requestedPaths, stop: stopServer };
    });
    for (const stopServer of stopCallbacks) stopServer();
  },

  /** Serves `directory` under a sub-path with only a Content-Type header, so that nothing is HTTP-cached. */
  host: ({ listen }, use) =>
    use(async (directory = 'dist/app') => {
      const server = await listen(({ url }, response) => {
        const path = url.startsWith(SUB_PATH) ? url.slice(SUB_PATH.length) || 'index.html' : 'outside';
        readFile(join(directory, path)).then(
          (bytes) =>
            response.writeHead(200, { 'Content-Type': CONTENT_TYPES[extname(path)] ?? 'text/plain' }).end(bytes),
          () => response.writeHead(404).end(),
        );
      });
      return { ...server, address: server.origin + SUB_PATH };
    }),

  /** Launches Chromium with this test's persistent profile, after closing the previous instance. */
  launch: async ({ viewport }, use) => {
    const profileDirectory = createTempDirectory();
    const errors = [];
    let context = null;
    await use(async (url) => {
      await context?.close();
      context = await chromium.launchPersistentContext(profileDirectory, {
        executablePath: findChromium(),
        viewport,
        serviceWorkers: 'allow',
      });
      const page = await context.newPage();
      errors.push(collectPageErrors(page, url));
      await page.goto(url);
      return page;
    });
    await context?.close();
    expect(errors.flat()).toEqual([]);
  },
});

/** Copies the single-file build to an empty directory, and returns its file URL. */
export function copySingleFile() {
  const path = join(createTempDirectory(), 'my exemplar.html');
  copyFileSync('dist/exemplar.html', path);
  return pathToFileURL(path).href;
}

export async function expectOfflineReady(page) {
  await getButton(page, 'Use offline').click();
  await expect(page.getByRole('dialog')).toContainText('now opens without a network');
  await pressKeys(page, 'Escape');
}
