import { parseCsvRows, runCli, writeTempFile } from '../../test/support/files.ts';
import {
  createRandomWalkCsv,
  expect,
  getButton,
  getFocusedId,
  goToScreen,
  importFile,
  pickSeries,
  pressKeys,
  test,
  waitForWorker,
} from '../support/workbench.ts';

/** Runs in a worker. On the next call of `methodName`, throws an uncaught error and stops responding. */
function injectCrash(methodName) {
  addEventListener('message', ({ data }) => {
    if (data.path?.[0] !== methodName) return;
    self.postMessage = () => {};
    throw new Error('Injected crash.');
  });
}

test('a crashed engine is replaced, and its job is reported', async ({ context, baseURL }) => {
  // The `page` fixture is not used, because it fails the test on any uncaught error.
  const page = await context.newPage();
  await page.goto(baseURL);
  await importFile(page, 'walks.csv', createRandomWalkCsv(60, 40));
  await pickSeries(page, '12');
  await pressKeys(page, '1', '2');
  await goToScreen(page, 'Train');
  const engineWorker = await waitForWorker(page, 'engine');
  await engineWorker.evaluate(injectCrash, 'crash');
  // A small job would finish before the crash, so the `train` message is replaced rather than delivered.
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.path?.[0] !== 'train') return postMessage.call(this, message, ...rest);
      Worker.prototype.postMessage = postMessage;
      this.postMessage({ path: ['crash'] });
    };
  });
  await getButton(page, /^Train on/).click();
  await expect(page.getByRole('alert')).toContainText('The background worker stopped');
  await expect.poll(() => page.workers().includes(engineWorker)).toBe(false);

  await getButton(page, /^Train on 2/).click();
  await expect(page.getByText('Compared by')).toBeVisible();
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a crashed helper worker’s tasks are retried, and the job continues', async ({ page }) => {
  const csv = createRandomWalkCsv(3000, 64);
  await importFile(page, 'walks.csv', csv);
  await expect(page.getByRole('img', { name: 'Coverage against budget' })).toBeVisible();
  const helperWorker = await waitForWorker(page, 'helper');
  await helperWorker.evaluate(injectCrash, 'run');
  await page.getByLabel('Selector').selectOption('ward');
  await page.getByLabel('Compare by').selectOption('raw');
  await pickSeries(page, '5');
  await expect.poll(() => page.workers().includes(helperWorker)).toBe(false);

  const methodFlags = ['--selector', 'ward', '--representation', 'raw'];
  for (const [id] of parseCsvRows(
    runCli('select', writeTempFile('walks.csv', csv), '--budget', 5, ...methodFlags).stdout,
  )) {
    await expect(getFocusedId(page)).toHaveText(id);
    await pressKeys(page, '1');
  }
  await expect(page.getByRole('alert')).toHaveCount(0);
});
