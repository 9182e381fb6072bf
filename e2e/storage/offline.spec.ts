import { readFileSync, statSync } from 'node:fs';
import { demos } from '../../src/data/demos/index.ts';
import { writeTempFile } from '../../test/support/files.ts';
import { copySingleFile, expectOfflineReady, test } from '../support/hosting.ts';
import {
  ATTEMPTED_REQUEST_PATHS,
  attemptNetworkRequests,
  createWorkflowFixture,
  listFormatFixtures,
} from '../support/offline-helpers.ts';
import { goToStartPage } from '../support/persistence-helpers.ts';
import {
  createRandomWalkCsv,
  downloadText,
  expect,
  expectAccessible,
  expectLabeled,
  expectSaved,
  exportCsv,
  getButton,
  getFocusedId,
  goToScreen,
  pickSeries,
  pressKeys,
  waitForWorker,
} from '../support/workbench.ts';

const uploadFiles = (page, files) => page.locator('input[type=file]').first().setInputFiles(files);

/** Each entry returns a URL that must work with no server running. */
const DISTRIBUTION_FORMS = {
  async 'after one visit'({ host, launch }) {
    const { address: url, asked, stop } = await host();
    await expectOfflineReady(await launch(url));
    stop();
    expect(asked.filter((path) => !path.startsWith(new URL(url).pathname))).toEqual([]);
    return url;
  },
  'as a single file': copySingleFile,
};

async function readEveryFormat(page) {
  for (const files of listFormatFixtures()) {
    await uploadFiles(page, files);
    await expect(page.getByRole('button', { name: /^Create (project|it uncut)$/ }).first(), files[0]).toBeEnabled();
    await getButton(page, 'Cancel').click();
    await expect(page.getByText('Try a demo')).toBeVisible();
  }
}

for (const [form, prepareApp] of Object.entries(DISTRIBUTION_FORMS)) {
  test(`${form}: the main workflow survives a restart, every format loads, and network requests are blocked`, async ({
    host,
    launch,
    listen,
  }) => {
    const url = await prepareApp({ host, launch });
    const { file, picks, expected } = createWorkflowFixture();

    let page = await launch(url);
    await uploadFiles(page, file);
    await getButton(page, 'Create project').click();
    await pickSeries(page, '6');
    for (const [index, [id, label]] of picks.entries()) {
      await expect(getFocusedId(page)).toHaveText(id);
      await pressKeys(page, 'c');
      await page.getByLabel('Class name').fill(label);
      await pressKeys(page, 'Enter');
      await expectLabeled(page, index + 1);
    }
    await expectSaved(page);

    const otherServer = await listen((_, response) => response.end());
    const workers = [await waitForWorker(page, 'engine'), await waitForWorker(page, 'helper')];
    for (const worker of workers) await worker.evaluate(attemptNetworkRequests, otherServer.origin);
    const secondPage = await page.context().newPage();
    await secondPage.goto(url);
    await secondPage.evaluate(attemptNetworkRequests, otherServer.origin);
    expect(otherServer.asked).toEqual([]);
    // Control: the same requests succeed from a page with no Content Security Policy.
    await secondPage.goto(otherServer.origin);
    await secondPage.evaluate(attemptNetworkRequests, otherServer.origin);
    expect(otherServer.asked).toEqual(expect.arrayContaining(ATTEMPTED_REQUEST_PATHS));

    page = await launch(url);
    await page.getByRole('link', { name: /walks/ }).click();
    await expectLabeled(page, picks.length);
    await getButton(page, 'Label the rest').click();
    await expect(page.getByText('Compared by')).toBeVisible();
    expect(await exportCsv(page)).toBe(expected);

    await goToStartPage(page);
    await readEveryFormat(page);
  });
}

test('after one visit, every demo, screen and method works with no network', async ({ host, launch }) => {
  const page = await launch(await DISTRIBUTION_FORMS['after one visit']({ host, launch }));
  await page.context().setOffline(true);
  for (const { name } of demos) {
    await getButton(page, `Label it: ${name}`).click();
    await expectLabeled(page, 0);
    await goToStartPage(page);
  }

  await uploadFiles(page, writeTempFile('walks.csv', createRandomWalkCsv(80, 64)));
  await getButton(page, 'Create project').click();
  const listEnabledOptions = async (menu) => {
    await expect(page.getByLabel(menu)).toBeVisible();
    return page
      .getByLabel(menu)
      .locator('option:enabled')
      .evaluateAll((options) => options.map(({ value }) => value));
  };
  await pickSeries(page, '2');
  await pressKeys(page, '1', '2');
  let labeledCount = 2;
  await goToScreen(page, 'Select');
  for (const menu of ['Compare by', 'Selector']) {
    for (const method of await listEnabledOptions(menu)) {
      await page.getByLabel(menu).selectOption(method);
      await pickSeries(page, '2');
      await pressKeys(page, '1', '2');
      labeledCount += 2;
      await expectLabeled(page, labeledCount);
      await goToScreen(page, 'Select');
    }
  }
  await goToScreen(page, 'Train');
  for (const model of await listEnabledOptions('Model')) {
    const [name] = await page.getByLabel('Model').locator(`option[value="${model}"]`).allTextContents();
    await page.getByLabel('Model').selectOption(model);
    await getButton(page, /^Train on/).click();
    await expect(page.getByRole('definition').filter({ hasText: name }).first()).toBeVisible();
  }

  await page.getByLabel('Model').selectOption('1nn');
  await page.getByLabel('Compare by').selectOption('raw');
  await page.getByLabel('Distance').selectOption('dtw');
  await getButton(page, /^Train on/).click();
  await expect(page.getByRole('definition').filter({ hasText: 'Raw values' })).toBeVisible();

  for (const screen of await page.getByRole('navigation').getByRole('link').allTextContents()) {
    await goToScreen(page, screen);
    await expect(page.getByRole('main')).toBeVisible();
    await expect(page.getByRole('alert')).toHaveCount(0);
  }
  await goToStartPage(page);
  await page.getByRole('link', { name: 'Compare with random: Heartbeats' }).click();
  await expect(page.getByRole('button', { name: /^Save as SVG/ }).first()).toBeVisible();
});

test('the app can be installed, and offers the single file, which carries its licences', async ({ host, launch }) => {
  const page = await launch((await host()).address);
  await expectOfflineReady(page);
  const devTools = await page.context().newCDPSession(page);
  expect(await devTools.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });

  await getButton(page, 'Use offline').click();
  await expectAccessible(page);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download the single file' }).click(),
  ]);
  expect(readFileSync(await download.path()).equals(readFileSync('dist/exemplar.html'))).toBe(true);
  expect(statSync('dist/exemplar.html').size).toBeLessThanOrEqual(5e6);

  const singleFilePage = await launch(copySingleFile());
  await getButton(singleFilePage, 'Use offline').click();
  const licences = await downloadText(singleFilePage, 'Licences');
  for (const text of [
    'Apache ECharts',
    '== react ',
    '== hyparquet ',
    '== @zip.js/zip.js ',
    '== codec-parser ',
    'mpg123 (LGPL-2.1)',
    'Permission is hereby granted',
  ])
    expect(licences).toContain(text);
});

test('where site data is blocked, the single file still opens, and its theme can be switched', async ({ context }) => {
  await context.addInitScript(() =>
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('Access is denied.', 'SecurityError');
      },
    }),
  );
  const page = await context.newPage();
  await page.goto(copySingleFile());
  await getButton(page, 'Dark theme').click();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});
