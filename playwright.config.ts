import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/chromium.ts';

const PORT = Number(process.env.E2E_PORT ?? 7464);

export default defineConfig({
  testDir: 'e2e',
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    baseURL: `http://127.0.0.1:${PORT}/`,
    viewport: { width: 1280, height: 720 },
    // The service worker tests allow it. In other tests it would only re-fetch the app each time.
    serviceWorkers: 'block',
    launchOptions: { executablePath: findChromium() },
  },
  webServer: { command: `node dist/lib/cli.js --port ${PORT}`, port: PORT },
});
