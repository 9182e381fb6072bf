import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { findFirefox } from '../scripts/firefox.ts';
import { createTempDirectory } from '../test/support/files.ts';
import { test as base, copySingleFile } from './support/hosting.ts';
import {
  ATTEMPTED_REQUEST_PATHS,
  attemptNetworkRequests,
  createWorkflowFixture,
  listFormatFixtures,
} from './support/offline-helpers.ts';
import { expect } from './support/workbench.ts';

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  downloads: ({}, use) => use(createTempDirectory()),

  /** Playwright supports only its patched Firefox build. Puppeteer drives the stock one through WebDriver BiDi. */
  launch: async ({ viewport, downloads }, use) => {
    const userDataDir = createTempDirectory();
    const errors = [];
    let browser = null;
    await use(async (url) => {
      await browser?.close();
      browser = await puppeteer.launch({
        browser: 'firefox',
        executablePath: findFirefox(),
        userDataDir,
        defaultViewport: viewport,
        timeout: 60_000,
        extraPrefsFirefox: {
          // Automation disables this preference, which is enabled in a user's Firefox.
          'security.fileuri.strict_origin_policy': true,
          'browser.download.folderList': 2,
          'browser.download.dir': downloads,
        },
      });
      const page = await browser.newPage();
      page.on('pageerror', ({ message }) => message.includes('/refused/') || errors.push(message));
      await page.goto(url);
      return page;
    });
    await browser?.close();
    expect(errors).toEqual([]);
  },
});

test.skip(!findFirefox(), 'firefox-esr is not on the PATH, and FIREFOX is not set.');

const getText = (page, selector) =>
  page.evaluate((query) => document.querySelector(query)?.textContent ?? '', selector);
const expectText = (page, selector, text) =>
  expect.poll(() => getText(page, selector), { intervals: [50] }).toMatch(text);
const getControl = (page, name) => page.locator(`::-p-xpath(//*[self::button or self::a][contains(., "${name}")])`);
const clickControl = (page, name) => getControl(page, name).click();

async function uploadFiles(page, files) {
  await expectText(page, 'main', 'Try a demo');
  await (await page.$('input[type=file]')).uploadFile(...files);
}

/** Tests cannot evaluate code in the app's workers in Firefox, so this starts a blob worker as the app does. */
function evaluateInWorker(expression) {
  const script = new Blob([`${expression}.then(postMessage)`], { type: 'text/javascript' });
  return new Promise((resolve) => new Worker(URL.createObjectURL(script)).addEventListener('message', () => resolve()));
}

const DISTRIBUTION_FORMS = {
  async 'after one visit'({ host, launch }) {
    const { address: url, stop } = await host();
    const page = await launch(url);
    await clickControl(page, 'Use offline');
    await expectText(page, 'dialog', 'now opens without a network');
    stop();
    return url;
  },
  'as a single file': copySingleFile,
};

for (const [form, prepareApp] of Object.entries(DISTRIBUTION_FORMS)) {
  test(`Firefox, ${form}: the main workflow survives a restart, every format loads, and network requests are blocked`, async ({
    host,
    launch,
    listen,
    downloads,
  }) => {
    test.slow();
    const url = await prepareApp({ host, launch });
    const { file, picks, expected } = createWorkflowFixture();

    let page = await launch(url);
    await uploadFiles(page, [file]);
    await clickControl(page, 'Create project');
    await page.locator('::-p-xpath(//input[@id = //label[. = "How many will you label?"]/@for])').click({ count: 3 });
    await page.keyboard.type('6');
    await clickControl(page, 'Pick 6 series');
    for (const [index, [id, label]] of picks.entries()) {
      await expectText(page, '[data-testid=focused-id]', new RegExp(`^${id}$`));
      await page.keyboard.press('c');
      await page.waitForSelector('dialog[open] input');
      await page.keyboard.type(label);
      await page.keyboard.press('Enter');
      await expectText(page, '.labeled-count', new RegExp(`^${index + 1} of`));
    }
    await expectText(page, '[data-testid=save-state]', /^Saved$/);
    expect(page.workers().length, 'the engine and a helper').toBeGreaterThanOrEqual(2);

    const otherServer = await listen((_, response) => response.end());
    await page.evaluate(evaluateInWorker, `(${attemptNetworkRequests})('${otherServer.origin}')`);
    await page.evaluate(attemptNetworkRequests, otherServer.origin);
    expect(otherServer.asked).toEqual([]);
    await page.goto(otherServer.origin);
    await page.evaluate(attemptNetworkRequests, otherServer.origin);
    expect(otherServer.asked).toEqual(expect.arrayContaining(ATTEMPTED_REQUEST_PATHS));

    page = await launch(url);
    await clickControl(page, 'walks');
    await expectText(page, '.labeled-count', /^6 of/);
    await clickControl(page, 'Label the rest');
    await expectText(page, 'main', 'Compared by');
    await page.locator('nav a[href$="/export"]').click();
    await clickControl(page, 'Download CSV');
    const readDownloads = (extension = '.csv') =>
      readdirSync(downloads)
        .filter((name) => name.endsWith(extension))
        .map((name) => readFileSync(join(downloads, name), 'utf8'));
    await expect.poll(readDownloads).toEqual([expected]);

    await page.locator('nav a[href$="/review"]').click();
    await page.waitForSelector('.map canvas');
    await page.mouse.move(100, 130);
    await page.mouse.down();
    for (const [x, y] of [
      [700, 130],
      [700, 700],
      [100, 700],
    ])
      await page.mouse.move(x, y);
    await page.mouse.up();
    await page.waitForSelector('.gallery .card');
    await page.locator('nav a[href$="/audit"]').click();
    await page.locator('main button[type=submit]').click();
    await expectText(page, 'main', 'Which class is this?');
    await page.keyboard.type('12');
    await clickControl(page, 'Stop early');
    await clickControl(page, 'Download the report');
    await expect
      .poll(() => readDownloads('.html'))
      .toEqual([expect.stringMatching(/@page.*Random checks right.*data:image\/png/s)]);

    await page.locator('.brand').click();
    for (const files of listFormatFixtures()) {
      await uploadFiles(page, files);
      await expectText(page, 'main button.large:enabled:not(.quiet)', /^Create/);
      await page.locator('main ::-p-text(Cancel)').click();
    }
  });
}
