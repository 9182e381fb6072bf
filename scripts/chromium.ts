import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findOnPath } from './on-path.ts';

/** `CHROMIUM` if it is set, else the one on the PATH, else Playwright's own. */
export function findChromium(): string | undefined {
  return (
    process.env.CHROMIUM ??
    findOnPath(['chromium', 'chromium-browser', 'google-chrome']) ??
    [chromium.executablePath()].find((path) => existsSync(path))
  );
}
