import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { Random } from '../../src/numerics/random.ts';
import { clickButton } from '../support/browser.ts';
import type { KillableBrowser } from './killable-browser.ts';

export interface SoakCounts {
  kills: number;
  /** Kills that occurred before the page reported the operation as complete. */
  interruptedCount: number;
  /** Labels that had been shown as saved, counted again after each kill. */
  checked: number;
  /** The checked labels that were missing or changed. */
  lost: number;
  /** Kills after which a project did not open intact, or contained a label that was never entered. */
  broken: number;
}

/** Owns a browser profile, in which its phases are killed. */
export interface SoakScenario {
  readonly browser: KillableBrowser;
  prepareProject(): Promise<void>;
  /** Throws if a project is broken. */
  restartAndCheck(counts: SoakCounts): Promise<void>;
}

export const goToScreen = (page: Page, screen: string) =>
  page.getByRole('navigation').getByRole('link', { name: screen, exact: true }).click();
export const goToStartPage = (page: Page) => page.getByRole('link', { name: 'Exemplar' }).click();
export const waitUntilSaved = (page: Page) =>
  page.getByTestId('save-state').getByText('Saved', { exact: true }).waitFor();

export async function downloadBytes(page: Page, name: string | RegExp): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent('download'), clickButton(page, name)]);
  return readFileSync(await download.path());
}

/** The class names of the open project's labels, by id. */
export async function exportLabels(page: Page): Promise<Map<string, string>> {
  await goToScreen(page, 'Export');
  const lines = String(await downloadBytes(page, /^Only my labels/))
    .trim()
    .split('\n');
  return new Map(lines.slice(1).map((line) => line.split(',', 2) as [string, string]));
}

export function countLostLabels(counts: SoakCounts, expected: Map<string, string>, actual: Map<string, string>): void {
  counts.checked += expected.size;
  for (const [id, name] of expected) if (actual.get(id) !== name) counts.lost++;
}

/**
 * Kills the browser at a random time during or just after `runPhase`, which is expected to take `expectedSeconds`.
 * Returns how long it took, if it had ended.
 */
export async function killDuringPhase(
  browser: KillableBrowser,
  random: Random,
  expectedSeconds: number,
  runPhase: () => Promise<unknown>,
): Promise<number | undefined> {
  let seconds: number | undefined;
  const startMs = performance.now();
  runPhase().then(
    () => (seconds = (performance.now() - startMs) / 1000),
    () => {},
  );
  await sleep(random.drawUniform(0, 1200 * expectedSeconds));
  await browser.kill();
  return seconds;
}
