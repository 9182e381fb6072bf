import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium, type Page } from '@playwright/test';
import { findChromium } from '../../scripts/chromium.ts';
import { createBenchDirectory } from './inputs.ts';

/** Serves the built workbench, and opens it in a Chromium with no projects. */
export async function runInWorkbench<Result>(callback: (page: Page) => Promise<Result>): Promise<Result> {
  const server = spawn(process.execPath, ['dist/lib/cli.js', '--port', '0']);
  const url = String((await once(server.stdout, 'data'))[0]).trim();
  return runInChromium(url, async (page) => {
    // The first pointer event triggers loading of the remaining pages, as it would for a user.
    await page.mouse.move(9, 9);
    await page.waitForTimeout(700);
    return callback(page);
  }).finally(() => server.kill());
}

export async function runInChromium<Result>(url: string, callback: (page: Page) => Promise<Result>): Promise<Result> {
  // A persistent profile, so that projects are written to disk as a user's are.
  const browser = await chromium.launchPersistentContext(createBenchDirectory(), {
    executablePath: findChromium(),
    viewport: { width: 1280, height: 720 },
  });
  try {
    const [page] = browser.pages();
    page.setDefaultTimeout(600_000);
    await page.goto(url);
    return await callback(page);
  } finally {
    await browser.close();
  }
}

/** Resolves in the first frame that contains `text`. Playwright's locator polling backs off to 500 ms. */
export async function waitForText(page: Page, text: string): Promise<void> {
  await page.waitForFunction((expectedText) => document.body.textContent?.includes(expectedText), text);
}

export function clickButton(page: Page, name: string | RegExp): Promise<void> {
  return page.getByRole('button', { name }).dispatchEvent('click');
}

export async function importFile(page: Page, path: string): Promise<void> {
  await page.locator('input[type=file]').first().setInputFiles(path);
  await waitForText(page, 'Samples each');
  await clickButton(page, 'Create project');
  await waitForText(page, 'How many will you label?');
}

export async function pickBatch(page: Page): Promise<void> {
  await clickButton(page, /^Pick/);
  await waitForText(page, 'Remove the label');
}
