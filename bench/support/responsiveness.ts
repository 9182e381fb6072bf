import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { computeQuantile } from '../../src/numerics/arrays.ts';
import { Random } from '../../src/numerics/random.ts';
import { clickButton, importFile, pickBatch, runInChromium, runInWorkbench, waitForText } from './browser.ts';
import { generateDataset, writeBenchFile, writeSeriesCsvFile } from './inputs.ts';
import { formatMarkdownTable, formatSeconds, measureTime, publishResults } from './report.ts';
import {
  formatBytes,
  formatTaskDuration,
  measureLongestTask,
  measureMemoryIncrease,
  measureRendererCpuSeconds,
} from './resource-monitoring.ts';

type Rows = [what: string, measured: string][];

const formatMilliseconds = (value: number) => `${Math.round(value)} ms`;

/** Returns the 95th percentile, in ms, of the time from a key event's timestamp to just after the next frame. */
export async function measureKeyLatency(page: Page, pressCount: number): Promise<number> {
  const delays = await page.evaluateHandle(() => {
    const latenciesMs: number[] = [];
    addEventListener('keydown', ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => latenciesMs.push(performance.now() - timeStamp))),
    );
    return latenciesMs;
  });
  for (let pressIndex = 0; pressIndex < pressCount; pressIndex++) {
    await page.keyboard.press(`${pressIndex % 10}`);
    await page.waitForTimeout(120);
  }
  return computeQuantile(await delays.jsonValue(), 0.95);
}

/** Measures frames per second while the element receives one step of `gestureType` per frame. */
async function measureFrameRate(
  page: Page,
  selector: string,
  gestureType: 'scroll' | 'zoom' | 'pan' | 'wheel',
): Promise<string> {
  const seconds = await page
    .locator(selector)
    .first()
    .evaluate(async (element, gesture) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      const eventInit = { clientX: left + width / 2, clientY: top + height / 2, bubbles: true, cancelable: true };
      const start = performance.now();
      if (gesture === 'pan') element.dispatchEvent(new MouseEvent('mousedown', eventInit));
      for (let frame = 0; frame < 120; frame++) {
        if (gesture === 'scroll') element.scrollTop += 30;
        else if (gesture === 'wheel')
          element.dispatchEvent(new WheelEvent('wheel', { ...eventInit, deltaY: frame < 60 ? -10 : 10 }));
        else if (gesture === 'zoom')
          element.dispatchEvent(new WheelEvent('mousewheel', { ...eventInit, deltaY: frame < 90 ? -120 : 120 }));
        else
          element.dispatchEvent(new MouseEvent('mousemove', { ...eventInit, clientX: eventInit.clientX - 2 * frame }));
        await new Promise(requestAnimationFrame);
      }
      return (performance.now() - start) / 1000;
    }, gestureType);
  return `${Math.round(120 / seconds)} frames a second`;
}

async function benchmarkLargeProject(page: Page, file: string, rows: Rows): Promise<void> {
  const timeStep = async (stepName: string, runStep: () => Promise<unknown>) => {
    let seconds = 0;
    const longestTaskMs = await measureLongestTask(page, async () => ({ seconds } = await measureTime(runStep)));
    rows.push([stepName, `${formatSeconds(seconds)}, longest task ${formatTaskDuration(longestTaskMs)}`]);
  };
  const bytes = await measureMemoryIncrease(async (monitor) => {
    await timeStep('Import', () => importFile(page, file));
    await page.getByLabel('How many will you label?').fill('500');
    await timeStep('Pick 500', () => pickBatch(page));
    await page.waitForTimeout(1000);
    // Pause memory sampling, because its CPU use would inflate the measured key latency.
    monitor.paused = true;
    rows.push(['Key press to painted label, 95th percentile', formatMilliseconds(await measureKeyLatency(page, 100))]);
    monitor.paused = false;
    await timeStep('Label the rest', () =>
      clickButton(page, 'Label the rest').then(() => waitForText(page, 'Compared by')),
    );
    await page.getByRole('link', { name: 'Export' }).click();
    await timeStep('Export', () => Promise.all([page.waitForEvent('download'), clickButton(page, 'Download CSV')]));
  });
  rows.push(['Rise in memory through all of that', formatBytes(bytes)]);

  const waitForSelector = (selector: string) =>
    page.waitForFunction((query) => document.querySelector(query), selector);
  await timeStep('Draw the map', () =>
    page
      .getByRole('link', { name: 'Review' })
      .click()
      .then(() => waitForSelector('.map')),
  );
  await page.waitForTimeout(1000);
  rows.push(['Zoom the map', await measureFrameRate(page, '.map canvas', 'wheel')]);
  await page.mouse.move(100, 130);
  await page.mouse.down();
  for (const [x, y] of [
    [600, 130],
    [600, 710],
    [100, 710],
  ])
    await page.mouse.move(x, y, { steps: 30 });
  await timeStep('Open half of it with the lasso', () => page.mouse.up().then(() => waitForSelector('.gallery')));
  await timeStep('Find similar', () => page.keyboard.press('f').then(() => waitForSelector('[aria-label=Similar]')));
  await timeStep('Find the unusual', () =>
    page
      .getByRole('radio', { name: 'Unusual' })
      .dispatchEvent('click')
      .then(() => waitForSelector('[aria-label=Unusual]')),
  );
  await page.getByRole('link', { name: 'Audit' }).click();
  await timeStep('Write the report', () =>
    Promise.all([page.waitForEvent('download'), clickButton(page, 'Download the report')]),
  );
  await clickButton(page, /^Check/);
  await page.waitForTimeout(1000);
  rows.push(['Key press to the next check, 95th percentile', formatMilliseconds(await measureKeyLatency(page, 60))]);

  const paintMs = await page.getByRole('link', { name: 'Label', exact: true }).evaluate(async (link: HTMLElement) => {
    const start = performance.now();
    link.click();
    while (!document.querySelector('.gallery canvas')) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  });
  rows.push(['Paint the batch of 500', formatMilliseconds(paintMs)]);
  await page.getByLabel('Show', { exact: true }).selectOption('0');
  await page.waitForTimeout(3000);
  rows.push(['Scroll all series', await measureFrameRate(page, '.gallery', 'scroll')]);
  await page.getByLabel('Show', { exact: true }).selectOption('1');
  rows.push([
    'Reopen',
    formatSeconds((await measureTime(() => page.reload().then(() => waitForText(page, 'Remove the label')))).seconds),
  ]);
  await page.waitForTimeout(1500);
  rows.push([
    'Processor time in the next five seconds',
    formatMilliseconds(1000 * (await measureRendererCpuSeconds(() => page.waitForTimeout(5000)))),
  ]);

  await page.getByRole('link', { name: 'Select' }).click();
  await page.getByLabel('Seed').fill('1');
  await clickButton(page, /^Pick/);
  await page.waitForTimeout(4000);
  const cancelTiming = await measureTime(() =>
    clickButton(page, 'Cancel').then(() => page.waitForFunction(() => !document.querySelector('.job'))),
  );
  await page.waitForTimeout(200 - 1000 * cancelTiming.seconds);
  const cpuSecondsAfterCancel = await measureRendererCpuSeconds(() => page.waitForTimeout(1000));
  rows.push([
    'Cancel',
    `${formatSeconds(cancelTiming.seconds)}, and ${formatMilliseconds(1000 * cpuSecondsAfterCancel)} of processor time in the second after 200 ms`,
  ]);
}

/** One channel in WFDB's format 16. */
async function benchmarkLongRecording(page: Page, rows: Rows): Promise<void> {
  const random = new Random(1);
  let level = 0;
  const samples = new Int16Array(30_000_000).map(() => {
    level = 0.999 * level + random.drawUniform(-50, 50);
    return level;
  });
  const files = [
    writeBenchFile('long.hea', `long 1 360 ${samples.length}\nlong.dat 16\n`),
    writeBenchFile('long.dat', new Uint8Array(samples.buffer)),
  ];
  await page.locator('input[type=file]').first().setInputFiles(files);
  await waitForText(page, 'Samples each');
  await page.getByLabel('Cut into').selectOption('windows');
  await waitForText(page, 'after the last whole window');
  await page.waitForTimeout(1500);
  rows.push(['Zoom 30 million samples', await measureFrameRate(page, '.overview canvas', 'zoom')]);
  rows.push(['Pan them', await measureFrameRate(page, '.overview canvas', 'pan')]);
}

async function measureStartScriptSize(page: Page): Promise<string> {
  const names = await runInChromium(page.url(), async (freshPage) => {
    await freshPage.waitForLoadState('networkidle');
    return freshPage.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  });
  const sizes = names
    .filter((name) => name.endsWith('.js'))
    .map((name) => gzipSync(readFileSync(`dist/app/assets/${basename(name)}`)).length);
  return formatBytes(sizes.reduce((a, b) => a + b));
}

export async function benchmarkResponsiveness(): Promise<void> {
  const rows: Rows = [];
  const file = writeSeriesCsvFile(generateDataset('families', 100_000, 256).series);
  await runInWorkbench((page) => benchmarkLargeProject(page, file, rows));
  await runInWorkbench(async (page) => {
    rows.push(['The start page’s script, in gzip', await measureStartScriptSize(page)]);
    await benchmarkLongRecording(page, rows);
  });
  publishResults('speed', 'feel', formatMarkdownTable(['In Chromium', 'Measured'], rows));
}
