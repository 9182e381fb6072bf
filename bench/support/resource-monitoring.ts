import { readdirSync, readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';

function readProcFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // The process has ended.
    return '';
  }
}

const getStatusField = (status: string, name: string) =>
  new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? '0';

/** Lists this process's descendants from Linux's `/proc`. */
function listDescendantProcesses(): { id: string; status: string }[] {
  const processes = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((id) => ({ id, status: readProcFile(`/proc/${id}/status`) }));
  const listDescendants = (parentId: string): typeof processes =>
    processes
      .filter(({ status }) => getStatusField(status, 'PPid') === parentId)
      .flatMap((child) => [child, ...listDescendants(child.id)]);
  return listDescendants(`${process.pid}`);
}

const getDescendantRssBytes = () =>
  listDescendantProcesses().reduce((total, { status }) => total + 1024 * Number(getStatusField(status, 'RssAnon')), 0);

/** Returns the CPU seconds that the browser's renderer processes, including workers, use during `callback`. */
export async function measureRendererCpuSeconds(callback: () => Promise<unknown>): Promise<number> {
  const renderers = listDescendantProcesses().filter(({ id }) =>
    readProcFile(`/proc/${id}/cmdline`).includes('--type=renderer'),
  );
  const readCpuTicks = () =>
    renderers
      .flatMap(({ id }) => readProcFile(`/proc/${id}/stat`).split(' ').slice(13, 15))
      .reduce((total, tickCount) => total + Number(tickCount), 0);
  const initialTicks = readCpuTicks();
  await callback();
  return (readCpuTicks() - initialTicks) / 100;
}

/** Returns the peak increase, in bytes, of all descendant processes' anonymous RSS during `callback`. */
export async function measureMemoryIncrease(
  callback: (monitor: { paused: boolean }) => Promise<unknown>,
): Promise<number> {
  const initialBytes = getDescendantRssBytes();
  let peakBytes = initialBytes;
  const monitor = { paused: false };
  const timer = setInterval(() => {
    if (!monitor.paused) peakBytes = Math.max(peakBytes, getDescendantRssBytes());
  }, 200);
  await callback(monitor).finally(() => clearInterval(timer));
  return peakBytes - initialBytes;
}

/** Returns the longest main-thread task during `callback`, in ms. Browsers do not report tasks under 50 ms. */
export async function measureLongestTask(page: Page, callback: () => Promise<unknown>): Promise<number> {
  const durationsHandle = await page.evaluateHandle(() => {
    const durations = [0];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    });
    return durations;
  });
  await callback();
  await page.waitForTimeout(200);
  return durationsHandle.evaluate((durations) => Math.max(...durations));
}

export const formatTaskDuration = (milliseconds: number) =>
  milliseconds ? `${Math.round(milliseconds)} ms` : 'under 50 ms';
export const formatBytes = (bytes: number) =>
  bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${Math.round(bytes / 1e6)} MB`;
