import { rmSync, truncateSync } from 'node:fs';
import { writeTempFile } from '../test/support/files.ts';
import { encodeWav } from '../test/support/signals.ts';
import {
  expect,
  getButton,
  getCards,
  getFocusedId,
  goToScreen,
  pressKeys,
  reloadWhenSaved,
  test,
} from './support/workbench.ts';

const SAMPLE_COUNT = 9_000_000;
const SPIKE_FRACTION = 0.75;

/** A quiet tone with a spike of one sample. It is long enough to be drawn from a pyramid. */
function writeLongWav() {
  const samples = new Float32Array(SAMPLE_COUNT).map((_, index) => 0.05 * Math.sin(index / 3));
  samples[SPIKE_FRACTION * SAMPLE_COUNT] = 0.9;
  return writeTempFile('long.wav', encodeWav([samples], 8000));
}

const getRecordingPlot = (page) => page.getByRole('img', { name: 'Plot of the recording long.wav' });

/** The opaque pixels in the upper half of a plot's canvas and right of its y-axis, as fractions of the x-axis. */
const findUpperPixels = (plot) =>
  plot.evaluate((element) => {
    const canvas = element.querySelector('canvas') ?? element;
    if (!canvas.getContext) return [];
    const [left, width] = [52, canvas.width - 66];
    const { data } = canvas.getContext('2d').getImageData(left, canvas.height / 4, width, canvas.height / 4);
    const columnCounts = new Array(width).fill(0);
    for (let pixel = 0; pixel < data.length / 4; pixel++) if (data[4 * pixel + 3] > 100) columnCounts[pixel % width]++;
    return columnCounts.flatMap((count, column) => (count > canvas.height / 8 ? [column / width] : []));
  });

async function expectSpike(page) {
  await expect(async () => {
    const fractions = await findUpperPixels(getRecordingPlot(page));
    expect(fractions.length).toBeGreaterThan(0);
    for (const fraction of fractions) expect(fraction).toBeCloseTo(SPIKE_FRACTION, 2);
  }).toPass({ timeout: 20_000 });
}

test('a long recording is drawn with its spike, from the cache after a reload, and never from a failed read', async ({
  page,
}) => {
  await page.locator('input[type=file]').first().setInputFiles(writeLongWav());
  await expectSpike(page);
  await page.getByLabel('Cut into').selectOption('windows');
  await page.getByLabel('Window', { exact: true }).fill('2s');
  await pressKeys(page, 'Enter');
  await expect(page.getByRole('definition').first()).toHaveText('562');
  await getButton(page, 'Create project').click();
  await goToScreen(page, 'Data');
  await expectSpike(page);

  await page.addInitScript(() => {
    globalThis.workerNames = [];
    globalThis.Worker = class extends Worker {
      constructor(url, options) {
        super(url, options);
        globalThis.workerNames.push(options?.name);
      }
    };
  });
  await reloadWhenSaved(page);
  await expectSpike(page);
  expect(await page.evaluate(() => globalThis.workerNames)).not.toContain('pyramid');

  await getButton(page, 'Browse every series').click();
  const focusedPlot = page.getByRole('img', { name: /^Plot of series/ });
  await expect(getCards(page).first()).toBeVisible();
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  await expect.poll(() => findUpperPixels(focusedPlot)).not.toEqual([]);

  // From here on, every read waits until `failReads` rejects it.
  await page.evaluate(() => {
    const { promise, reject } = Promise.withResolvers();
    Blob.prototype.arrayBuffer = () => promise;
    globalThis.failReads = () => reject(new DOMException('The Blob is gone.', 'NotReadableError'));
  });
  await pressKeys(page, 'ArrowRight');
  await expect(getFocusedId(page)).toHaveText('long.wav:16000-32000');
  await expect(page.getByRole('region', { name: 'Focused series' }).locator('[aria-busy=true]')).toHaveCount(0);
  await pressKeys(page, 'End');
  await expect(focusedPlot).toHaveAttribute('aria-busy', 'true');
  await expect.poll(() => findUpperPixels(focusedPlot)).toEqual([]);
  await page.evaluate(() => globalThis.failReads());
  await expect(page.getByRole('alert').first()).toContainText('The samples cannot be read');
  await expect(getCards(page).last()).toContainText('Cannot be read');
});

test('the preview reports a source file that was removed', async ({ page }) => {
  // Silence in a sparse file, too large for the reader to keep in memory.
  const dataByteCount = 2 ** 27;
  const header = encodeWav([[]], 8000);
  header.writeUInt32LE(36 + dataByteCount, 4);
  header.writeUInt32LE(dataByteCount, 40);
  const path = writeTempFile('long.wav', header);
  truncateSync(path, header.length + dataByteCount);
  await page.locator('input[type=file]').first().setInputFiles(path);
  await expect(getRecordingPlot(page)).toBeVisible();
  rmSync(path);
  // If the pyramid is already complete, the file is next read for a close zoom.
  await expect(async () => {
    await getButton(page, /^Zoom in on the recording/).dispatchEvent('click');
    await expect(page.getByRole('alert')).toContainText('Their file was moved or changed', { timeout: 100 });
  }).toPass({ intervals: [100], timeout: 30_000 });
});
