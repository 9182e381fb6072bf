import { type BrowserContext, chromium, type Page } from '@playwright/test';
import { findChromium } from '../../scripts/chromium.ts';
import { createBenchDirectory } from '../support/inputs.ts';

/** A Chromium that can be killed and restarted with the same profile. */
export class KillableBrowser {
  private readonly url: string;
  private readonly profileDirectory = createBenchDirectory();
  private instance?: { context: BrowserContext; pid: number };

  constructor(url: string) {
    this.url = url;
  }

  async start(): Promise<Page> {
    const context = await chromium.launchPersistentContext(this.profileDirectory, {
      executablePath: findChromium(),
      viewport: { width: 1280, height: 720 },
    });
    const cdpSession = await context.browser()?.newBrowserCDPSession();
    const processes = (await cdpSession?.send('SystemInfo.getProcessInfo'))?.processInfo;
    const pid = processes?.find(({ type }) => type === 'browser')?.id;
    if (!pid) throw new Error('SystemInfo.getProcessInfo returned no browser process id.');
    this.instance = { context, pid };
    const [page] = context.pages();
    page.setDefaultTimeout(60_000);
    await page.goto(this.url);
    return page;
  }

  /** Playwright makes the browser a process group leader, so signalling `-pid` kills all its processes at once. */
  async kill(): Promise<void> {
    if (!this.instance) return;
    const { context, pid } = this.instance;
    this.instance = undefined;
    const closed = context.waitForEvent('close');
    process.kill(-pid, 'SIGKILL');
    await closed;
  }
}
